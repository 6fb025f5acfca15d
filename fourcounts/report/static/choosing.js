// Swaps in the sections of the chosen model, reference version and split.

const cards = index.cards.map(([key, scope, model, reference, split]) => ({ key, scope, model, reference, split }));
const slots = [...document.querySelectorAll("[data-slot]")];
const CHOICES = ["reference", "split", "model"]; // each narrows the next
let chosen = cards.find((card) => card.key === Number(document.querySelector("[data-slot=panel]").dataset.key));

function fill(slot, key) {
  if (slot.dataset.key === String(key)) return;
  const name = slot.dataset.slot;
  const template = document.getElementById(`${name}-${key}`) ?? document.getElementById(`${name}-none`);
  releaseCharts(slot);
  slot.replaceChildren(template.content.cloneNode(true));
  slot.dataset.key = key;
  for (const wire of [foldTables, wireItems, wireChartSwitches, drawCharts]) wire(slot);
}

function choose(card) {
  chosen = card;
  for (const slot of slots) fill(slot, slot.dataset.slot === "panel" ? card.key : card.scope);
  let among = cards;
  for (const name of CHOICES) {
    const values = distinct(among.map((other) => other[name]));
    const select = document.getElementById(name);
    select.replaceChildren(...values.map((value) => new Option(value, value, false, value === card[name])));
    select.disabled = values.length < 2;
    among = among.filter((other) => other[name] === card[name]);
  }
  for (const row of document.querySelectorAll("tr[data-card]")) {
    const own = cards.find((other) => other.key === Number(row.dataset.card));
    row.ariaCurrent = own === card ? "true" : null;
    row.querySelector("button").onclick = () => {
      choose(own);
      const panel = document.querySelector("[data-slot=panel]");
      panel.scrollIntoView();
      moveFocus(panel.querySelector("h2"));
      noteAddress();
    };
  }
  document.querySelector("#leaderboard table")?.refold?.();
  const sections = [...document.querySelectorAll("main section[data-title]")];
  const links = sections.map((section) => element("a", { href: addressOf({ ...card, section: section.id }), onclick: () => goTo(section.id, true) }, section.dataset.title));
  document.getElementById("contents").replaceChildren(...links);
}

function noteAddress() {
  writeAddress({ ...chosen, section: sectionInView(readAddress().section) });
}

function followAddress() {
  const { section, ...wanted } = readAddress();
  choose(nearest({ ...chosen, ...wanted }));
  if (location.hash) writeAddress({ ...chosen, section });
  goTo(section);
}

// Keeps as much of the choice as still exists.
function nearest(wanted) {
  let among = cards;
  for (const name of CHOICES) {
    const kept = among.filter((card) => card[name] === wanted[name]);
    among = kept.length ? kept : among.filter((card) => card[name] === among[0][name]);
  }
  return among[0];
}

// The first choice is in the page itself, so that it shows without scripts.
for (const slot of slots) {
  const template = element("template", { id: `${slot.dataset.slot}-${slot.dataset.key}` });
  template.content.append(...slot.childNodes);
  document.body.append(template);
  delete slot.dataset.key;
}
for (const name of CHOICES) {
  document.getElementById(name).onchange = (event) => {
    choose(nearest({ ...chosen, [name]: event.target.value }));
    noteAddress();
  };
}
document.querySelectorAll("#checks").forEach(foldTables);
document.getElementById("bar").hidden = false;
history.scrollRestoration = "manual";
addEventListener("hashchange", followAddress);
addEventListener("scrollend", noteAddress);
followAddress();
