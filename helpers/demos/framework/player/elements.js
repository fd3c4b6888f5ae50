export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(label, onClick) {
  const made = element("button", { type: "button" }, label);
  made.addEventListener("click", onClick);
  return made;
}

/** Plain text as nodes. Line breaks are kept, and **two stars** make bold. */
export function withBold(text) {
  return text
    .split(/\*\*(.+?)\*\*/)
    .map((part, place) => (place % 2 ? element("b", {}, part) : part));
}

/** A notebook would take these keys to move between its cells. */
export function keepControlKeys(root) {
  root.addEventListener("keydown", (event) => {
    const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey);
    if (isPlain && /^(Arrow.*|Home|End|Enter| )$/.test(event.key)) event.stopPropagation();
  });
}

/** In a notebook, a still version follows each widget. */
export function hideStillVersion(host, key) {
  host.append(element("style", {}, `.still-${key} { display: none; }`));
}
