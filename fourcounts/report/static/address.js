// Keeps the choice and the section in the address, so that a reload or a link has them too.

const ADDRESS = ["model", "reference", "split", "section"];

// A plain anchor, such as #checks, names only a section.
function readAddress() {
  const text = location.hash.slice(1);
  const given = new URLSearchParams(text.includes("=") ? text : { section: text });
  return Object.fromEntries([...given].filter(([name, value]) => value && ADDRESS.includes(name)));
}

const addressOf = (place) => `#${new URLSearchParams(ADDRESS.filter((name) => place[name]).map((name) => [name, place[name]]))}`;
const writeAddress = (place) => history.replaceState(null, "", addressOf(place));
const sectionsOnPage = () => [...document.querySelectorAll("main section[id]")];

// Charts take their room only once they are drawn, which moves what lies below them.
function goTo(id, takesFocus) {
  const section = sectionsOnPage().find((other) => other.id === id);
  if (!section) return;
  section.scrollIntoView();
  if (takesFocus) moveFocus(section.querySelector("h2") ?? section);
  const charts = [...document.querySelectorAll(".chart")].filter((chart) => chart.drawn && !chart.querySelector("svg"));
  if (charts.length) Promise.allSettled(charts.map((chart) => chart.drawn)).then(() => section.scrollIntoView());
}

// The section that is named, for as long as any of it can be seen; and none at the top of the page.
function sectionInView(named) {
  const edge = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  const seen = sectionsOnPage().filter((section) => {
    const { top, bottom } = section.getBoundingClientRect();
    return bottom > edge && top < innerHeight;
  });
  return scrollY ? (seen.find((section) => section.id === named) ?? seen[0])?.id : undefined;
}
