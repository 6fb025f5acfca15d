// Keeps the tail of a long table behind a button.

function foldTables(root) {
  for (const table of root.querySelectorAll("table[data-fold]")) {
    const rows = [...table.tBodies[0].rows];
    const tail = rows.slice(Number(table.dataset.fold));
    if (tail.length < 3) continue;
    const button = element("button", { className: "more" });
    const fold = (isFolded) => {
      tail.forEach((row) => row.classList.toggle("folded", isFolded));
      button.textContent = isFolded ? `Show ${counted(tail.filter((row) => !row.ariaCurrent).length)} more` : "Show fewer";
      button.ariaExpanded = String(!isFolded);
      table.refold = () => fold(isFolded); // the chosen row is never folded away
      button.onclick = () => {
        fold(!isFolded);
        if (isFolded) moveFocus(tail[0].querySelector("button") ?? tail[0]);
      };
    };
    fold(true);
    table.parentElement.after(button);
  }
}
