// The matrix: folding it by level, and listing the items of a cell. Depth 0 is that of the labels themselves.

function wireMatrix(matrix, holder, items, depth) {
  const heading = element("h3", { hidden: true });
  const list = itemList(items.columns, false);
  const predictions = [...matrix.querySelectorAll("th[scope=col] span")].map((name) => name.textContent);
  const grid = [...matrix.tBodies[0].rows].map((row) => [...row.querySelectorAll("td")].map((cell) => cell.querySelector("button")));
  const buttons = grid.flat().filter(Boolean);
  const paths = new Map((items.paths ?? []).map((path) => [path.at(-1), path]));
  const folded = (name) => [paths.get(name)?.[depth - 1] ?? name];
  const ends = items.ends ?? items.rows.map((row) => [folded(row[REFERENCE]), folded(row[PREDICTED])]);
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  holder.replaceChildren(heading, ...list.parts);
  grid.forEach((line, y) => line.forEach((button, x) => {
    if (!button) return;
    const reference = button.closest("tr").querySelector("th[scope=row]").textContent;
    const name = items.ends ? `Missed ${reference}, added ${predictions[x]}` : `${reference} → ${predictions[x]}`;
    Object.assign(button, { title: name, ariaLabel: `${name}: ${button.textContent}`, tabIndex: button === buttons[0] ? 0 : -1 });
    button.onfocus = () => buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1));
    button.onclick = (event) => {
      buttons.forEach((other) => (other.ariaPressed = String(other === button)));
      Object.assign(heading, { hidden: false, textContent: name });
      const found = items.rows.filter((_, i) => ends[i][0].includes(reference) && ends[i][1].includes(predictions[x]));
      // `failures` leaves out what is right, or excluded, unless it is asked for all.
      const areFailures = button.className === "costly" && reference !== predictions[x];
      const filters = { label: reference, predicted: predictions[x], ...(areFailures ? {} : { outcome: "all" }) };
      const isWhole = counted(found.length) === button.textContent;
      const rest = isWhole ? [] : [` This file holds ${counted(found.length)} of its rows. For the rest:`, commandFor(filters)];
      list.show(found, (n) => [`Showing ${n} of ${button.textContent}.`, ...rest]);
      holder.scrollIntoView({ block: "nearest" });
      if (!event.detail) moveFocus(heading); // by the keyboard
      holder.onkeydown = ({ key }) => key === "Escape" && button.focus();
    };
    // Arrows move to the next cell that has items; left and right run on into the next row.
    button.onkeydown = (event) => {
      if (!steps[event.key]) return;
      event.preventDefault();
      const [down, across] = steps[event.key];
      const column = grid.map((cells) => cells[x]).filter(Boolean);
      const path = across ? buttons : column;
      path[path.indexOf(button) + down + across]?.focus();
    };
  }));
}

function wireLevels(section, items) {
  const [place, holder] = ["[data-matrix]", "[data-cell-items]"].map((name) => section.querySelector(name));
  const levels = [...section.querySelectorAll("template")].map((own) => [Number(own.dataset.depth), own.content]);
  const labels = document.createDocumentFragment();
  labels.append(...place.childNodes);
  levels.push([0, labels]);
  const buttons = levels.map(([depth, content]) => {
    const name = !depth ? "Labels" : levels.length > 2 ? `Depth ${depth}` : "Buckets";
    const onclick = () => {
      buttons.forEach((other) => (other.ariaPressed = String(other === button)));
      place.replaceChildren(content.cloneNode(true));
      wireMatrix(place.querySelector(".matrix"), holder, items, depth);
    };
    const button = element("button", { onclick }, name);
    return button;
  });
  if (levels.length > 1) {
    place.before(element("div", { className: "levels", role: "group", ariaLabel: "Fold the matrix" }, "Fold to", ...buttons));
  }
  buttons.at(-1).onclick();
}
