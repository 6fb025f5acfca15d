// Draws the Vega-Lite charts. Their colours are CSS variables, so they follow dark mode and print.

const ERRORS_ONLY = 1; // `vega.Error`, which the bundle does not export
const colour = (name) => `var(--${name})`;
const CHART_LOOKS = {
  background: null,
  font: getComputedStyle(document.body).fontFamily,
  view: { stroke: null },
  axis: {
    domain: false, ticks: false, tickCount: 6, labelPadding: 8, titlePadding: 10,
    labelFontSize: 12, titleFontSize: 12, titleFontWeight: 400,
    gridColor: colour("line"), labelColor: colour("soft"), titleColor: colour("soft"),
  },
  legend: {
    orient: "bottom", direction: "vertical", symbolType: "stroke", symbolSize: 400, symbolStrokeWidth: 2,
    labelFontSize: 12, labelLimit: 260, labelColor: colour("ink"),
  },
  range: { category: ["good", "bad", "third", "fourth", "fifth"].map(colour) },
  mark: { color: colour("good") },
  rule: { color: colour("good") },
  point: { filled: true, size: 60, opacity: 1 },
  text: { color: colour("ink"), fontSize: 12 },
  style: {
    guide: { color: colour("grey"), strokeDash: [4, 4], strokeWidth: 1.5 },
    zero: { color: colour("ink") },
    tipping: { color: colour("ink"), shape: "diamond", size: 170 },
  },
};

function drawCharts(root) {
  for (const chart of root.querySelectorAll(".chart")) {
    const source = chart.querySelector("script");
    if (!source || chart.closest("[hidden]")) continue;
    const size = { width: "container", height: 240, autosize: { type: "fit-x", contains: "padding" } };
    const spec = { ...dataOf(source), ...size, config: CHART_LOOKS };
    source.remove();
    // Vega would warn of each layer with nothing to draw, such as that of tipping points.
    const options = { mode: "vega-lite", renderer: "svg", actions: false, logLevel: ERRORS_ONLY };
    chart.drawn = window.vegaEmbed(chart, spec, options);
  }
}

// Vega listens to the window until it is told to stop.
function releaseCharts(root) {
  for (const chart of root.querySelectorAll(".chart")) chart.drawn?.then((drawn) => drawn.finalize());
}

function wireChartSwitches(root) {
  for (const group of root.querySelectorAll("[data-switch]")) {
    const select = group.querySelector("select");
    select.onchange = () => {
      group.querySelectorAll(":scope > div").forEach((part, i) => (part.hidden = i !== select.selectedIndex));
      drawCharts(group);
      window.dispatchEvent(new Event("resize")); // it may have been hidden when the window last changed
    };
  }
}
