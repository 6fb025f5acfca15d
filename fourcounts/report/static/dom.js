// Makes elements. Strings become text nodes, so no data is ever read as HTML.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const dataOf = (script) => JSON.parse(script.textContent);
const counted = (n) => n.toLocaleString("en-US");
const distinct = (values) => [...new Set(values)];
const index = dataOf(document.getElementById("index"));

// So that the keyboard goes on from what has just been shown.
function moveFocus(target) {
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}
