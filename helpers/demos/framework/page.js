// jupyterlab-deck 0.2 listens for keys on the notebook, but JupyterLab 4 gives the focus to a cell,
// where the arrows skip slides. Send the keys, and a presenter's clicker, to the deck's buttons.
(() => {
  if (window.mlcourseDeckKeys) return;
  window.mlcourseDeckKeys = true;

  const FORWARD = [" ", "ArrowRight", "ArrowDown", "PageDown"];
  const BACK = ["ArrowLeft", "ArrowUp", "PageUp"];
  const visible = () =>
    [...document.querySelectorAll(".jp-Deck .jp-Cell")]
      .map((cell) => +cell.classList.contains("jp-deck-mod-visible"))
      .join("");

  async function turn(direction) {
    const before = visible();
    if (!before.includes("1")) {
      // Shift+Enter can land on a lecturer's note, from which the deck knows no way out.
      const note = document.querySelector(".jp-Deck .jp-Cell.jp-mod-active");
      const neighbour = direction === "back" ? note.previousSibling : note.nextSibling;
      neighbour?.dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
      return;
    }
    // The deck also stops at cells that are already showing. One press should show something new.
    for (let stop = 0; stop < 10 && visible() === before; stop++) {
      document.querySelector(`.jp-deck-mod-direction-${direction}`)?.click();
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    }
  }

  let turning = Promise.resolve();
  window.addEventListener(
    "keydown",
    (event) => {
      if (document.body.dataset.jpDeckMode !== "presenting") return;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (![...FORWARD, ...BACK].includes(event.key)) return;
      if (event.target.closest(".cm-editor, [contenteditable=true], .jp-Dialog")) return;
      // A control with the focus keeps its arrows and space bar.
      const control = event.target.closest("input, select, textarea, summary, .jupyter-widgets");
      if (control && !event.key.startsWith("Page")) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      const back = BACK.includes(event.key) || (event.key === " " && event.shiftKey);
      turning = turning.finally(() => turn(back ? "back" : "forward"));
    },
    { capture: true },
  );
})();
