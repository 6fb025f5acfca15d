// Lists items: the failure queue with its search and filters.

const [RANK, ID, REFERENCE, PREDICTED, OUTCOME, OTHERS] = [0, 1, 2, 3, 4, 5];
const FIRST_ROWS = 10;
const MORE_ROWS = 50;
const TONES = { cross_bucket: "bad", confident_guess: "bad", invalid: "bad", missing: "bad", correct: "good", correct_abstention: "good" };

function itemTable(rows, columns, isRanked) {
  const cell = (tag, column, text) =>
    element(tag, { className: column.isNumber ? "n" : text.length > 40 ? "prose" : "", hidden: !!column.isHidden }, text);
  const head = element("tr", {},
    element("th", { className: "n", hidden: !isRanked }, "#"),
    ...["Item", "Reference", "Predicted", "Outcome"].map((name) => element("th", {}, name)),
    ...columns.map((column) => cell("th", column, column.name)));
  const line = (row) => element("tr", {},
    element("td", { className: "n", hidden: !isRanked }, String(row[RANK] ?? "")),
    element("th", {}, row[ID]),
    element("td", {}, row[REFERENCE]),
    element("td", {}, row[PREDICTED]),
    element("td", {}, element("span", { className: `tag ${TONES[row[OUTCOME]] ?? ""}` }, index.kinds[row[OUTCOME]])),
    ...columns.map((column, i) => cell("td", column, row[OTHERS + i])));
  const table = element("table", { className: "small" }, element("thead", {}, head), element("tbody", {}, ...rows.map(line)));
  return element("div", { className: "scroll", tabIndex: 0, role: "group", ariaLabel: "Items" }, table);
}

const quoted = (text) => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

// The command that lists all of the chosen model's items that pass some filters of `failures`.
function commandFor(filters) {
  const options = Object.entries({ reference: chosen.reference, split: chosen.split, ...filters, limit: "0" });
  const words = options.flatMap(([name, value]) => (value.startsWith("-") ? [`--${name}=${value}`] : [`--${name}`, value]));
  const model = chosen.model.startsWith("-") ? [...words, "--", chosen.model] : [chosen.model, ...words];
  const parts = ["fourcounts", "failures", ...model].flatMap((word) => [" ", element("span", {}, quoted(word))]);
  return element("code", { className: "command" }, ...parts.slice(1));
}

// Returns its elements, and `show(rows, describe)`; `describe` gives the parts of a note on how many are on view.
function itemList(columns, isRanked) {
  const holder = element("div");
  const status = element("p", { className: "note", role: "status" });
  const more = element("button", { className: "more", hidden: true }, "Show more");
  function show(rows, describe, most = FIRST_ROWS) {
    holder.replaceChildren(rows.length ? itemTable(rows.slice(0, most), columns, isRanked) : "");
    status.replaceChildren(...describe(counted(Math.min(most, rows.length))));
    more.hidden = rows.length <= most;
    more.onclick = () => {
      show(rows, describe, most + MORE_ROWS);
      moveFocus(holder.querySelector("tbody").rows[most]);
    };
  }
  return { parts: [holder, status, more], show };
}

function wireQueue(holder, items) {
  const queue = items.rows.filter((row) => row[RANK]);
  const columns = items.columns.map((column) => ({ ...column }));
  const list = itemList(columns, true);
  const heading = element("h3", { hidden: true });
  const search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search the failures" });
  const filters = [["Outcome", OUTCOME, "outcome"], ["Reference", REFERENCE, "label"], ["Predicted", PREDICTED, "predicted"]].map(([name, place, option]) => {
    const values = distinct(queue.map((row) => row[place])).sort();
    const options = values.map((value) => new Option(place === OUTCOME ? index.kinds[value] : value));
    const select = element("select", { name: name.toLowerCase() }, new Option("All"), ...options);
    const passes = (row) => !select.selectedIndex || row[place] === values[select.selectedIndex - 1];
    return { label: element("label", { className: "control" }, name, select), passes, name, option, select, values };
  });
  const toggles = columns.map((column) => {
    const box = element("input", { type: "checkbox", checked: true, oninput: () => (column.isHidden = !box.checked) });
    return element("label", { className: "control" }, box, column.name);
  });
  function update() {
    const wanted = search.value.trim().toLowerCase();
    const texts = (row) => [...row.slice(ID), index.kinds[row[OUTCOME]]];
    const found = queue.filter((row) =>
      filters.every(({ passes }) => passes(row)) && texts(row).some((text) => text.toLowerCase().includes(wanted)));
    const which = found.length < queue.length ? "that match" : "in this file";
    const active = filters.filter(({ select }) => select.selectedIndex);
    const names = active.map(({ name, select }) => `${name}: ${select.selectedOptions[0].text}`);
    if (wanted) names.push(`Search: “${search.value.trim()}”`);
    heading.hidden = !names.length;
    heading.textContent = `${names.join("; ")} (${counted(found.length)} of ${counted(queue.length)})`;
    // `failures` takes single labels, and no search.
    const hasCommand = "cut" in holder.dataset && active.length && !wanted && (!items.ends || active.every(({ option }) => option === "outcome"));
    const asked = Object.fromEntries(active.map(({ option, select, values }) => [option, values[select.selectedIndex - 1]]));
    list.show(found, (n) => [
      found.length ? `Showing ${n} of the ${counted(found.length)} ${which}.` : "No failure in this file matches.",
      ...(hasCommand ? [" For those beyond this file too:", commandFor(asked)] : []),
    ]);
  }
  holder.append(
    element("div", { className: "controls", oninput: update }, search, ...filters.map(({ label }) => label)),
    element("div", { className: "controls", oninput: update, hidden: !toggles.length },
      element("span", { className: "control" }, "Columns"), ...toggles),
    heading, ...list.parts);
  update();
}

function wireItems(root) {
  const source = root.querySelector("[data-items]");
  if (!source) return;
  const items = dataOf(source);
  const queue = root.querySelector("[data-queue]");
  if (queue) wireQueue(queue, items);
  const section = root.querySelector("#confusion");
  if (section) wireLevels(section, items);
}
