// Fits jupyterlab-deck 0.2 to JupyterLab 4. The deck listens for keys on the notebook, but the focus
// is on a cell, where the arrows skip slides. So keys and clickers are sent to the deck's buttons.
const MOVES = {
  " ": "forward",
  ArrowRight: "forward",
  ArrowDown: "forward",
  PageDown: "forward",
  ArrowLeft: "back",
  ArrowUp: "back",
  PageUp: "back",
  Home: "first",
  End: "last",
  Escape: "leave",
};
const SETTINGS = "@deathbeds/jupyterlab-deck:plugin";
// By then the deck has saved its setting and read it back.
const SETTLED_MS = 2000;

const isPresenting = () => document.body.dataset.jpDeckMode === "presenting";
const cells = () => [...document.querySelectorAll(".jp-Deck .jp-Cell")];
const activeCell = () => document.querySelector(".jp-Deck .jp-Cell.jp-mod-active");
const visible = () =>
  cells()
    .map((cell) => +cell.classList.contains("jp-deck-mod-visible"))
    .join("");
const activate = (cell) => cell?.dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
const nextPaint = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

async function turn(move) {
  const before = visible();
  if (move === "leave") return document.querySelector(".jp-deck-mod-stop")?.click();
  if (move === "first" || move === "last") return activate(cells().at(move === "first" ? 0 : -1));
  if (!before.includes("1")) {
    // Shift+Enter can land on a lecturer's note, from which the deck knows no way out.
    return activate(move === "back" ? activeCell().previousSibling : activeCell().nextSibling);
  }
  // The deck also stops at cells that are already showing. One press should show something new.
  for (let stop = 0; stop < 10 && visible() === before; stop++) {
    document.querySelector(`.jp-deck-mod-direction-${move}`)?.click();
    await nextPaint();
  }
}

/** A control keeps the keys that it uses. After a click, though, the space bar turns the slide. */
function controlKeeps(event, wasClicked) {
  const { target, key } = event;
  if (target.closest(".cm-editor, .jp-Dialog, .lm-Menu, .lm-CommandPalette")) return true;
  if (key.startsWith("Page")) return false;
  const isPressed = target.matches("button, summary, select, [type=checkbox], [type=radio]");
  if (target.matches(":read-write")) return true;
  if (key === " ") return isPressed && !wasClicked;
  return key !== "Escape" && target.matches("select, [type=range], [type=radio], .noUi-handle");
}

/** The deck stores that it is on. If the browser were closed now, every notebook would open as one. */
async function forgetThatItIsOn() {
  const { baseUrl, token } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  const headers = { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "" };
  if (token) headers.Authorization = `token ${token}`;
  const address = `${baseUrl}lab/api/settings/${SETTINGS}`;
  const { settings } = await (await fetch(address, { headers })).json();
  const body = JSON.stringify({ raw: JSON.stringify({ ...settings, active: false }) });
  await fetch(address, { method: "PUT", headers, body });
}

async function onStart() {
  setTimeout(forgetThatItIsOn, SETTLED_MS);
  while (isPresenting() && !activeCell()) await nextPaint();
  // Run All ends on the last cell, and nobody means to start there.
  if (activeCell() === cells().at(-1)) turn("first");
}

/** A slide is laid out for 1280 by 720, and fills the same share of any other screen. */
function scaleToScreen() {
  document.body.style.setProperty("--deck-scale", Math.min(innerWidth / 1280, innerHeight / 720));
}

function install() {
  scaleToScreen();
  addEventListener("resize", scaleToScreen);
  let [turning, wasClicked] = [Promise.resolve(), false];
  const notePointer = () => {
    wasClicked = true;
  };
  function onKey(event) {
    wasClicked &&= event.key !== "Tab";
    const move = event.key === " " && event.shiftKey ? "back" : MOVES[event.key];
    if (!move || !isPresenting() || event.ctrlKey || event.metaKey || event.altKey) return;
    if (controlKeeps(event, wasClicked)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.target.matches("input, select, button, summary")) event.target.blur();
    turning = turning.finally(() => turn(move));
  }
  addEventListener("pointerdown", notePointer, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
  const mode = { attributeFilter: ["data-jp-deck-mode"] };
  new MutationObserver(() => isPresenting() && onStart()).observe(document.body, mode);
  if (isPresenting()) onStart();
}

if (!window.mlcourseDeck) install();
window.mlcourseDeck = true;
