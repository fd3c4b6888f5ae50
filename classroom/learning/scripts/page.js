// The learner's pages: sending a mark and, inside a notebook, following links.

const isInNotebook = window.parent !== window;
const waiting = new Map();
const UNSERVED = "To keep a mark, run “mlcourse progress” in a terminal, and mark it there.";
const PATIENCE_MS = 8000;

async function send(mark) {
  if (isInNotebook) {
    const id = Math.random();
    window.parent.postMessage({ id, mark }, "*");
    return new Promise((resolve) => waiting.set(id, resolve));
  }
  try {
    const headers = { "Content-Type": "application/json" };
    const body = JSON.stringify({ mark });
    return await (await fetch(location.pathname, { method: "POST", headers, body })).json();
  } catch {
    return { error: UNSERVED };
  }
}

function setUp(form) {
  const { points, result } = form.elements;
  const ticked = () => [...form.querySelectorAll("[type=checkbox]:checked")];
  if (location.protocol === "file:") {
    form.querySelector("fieldset").disabled = true;
    result.value = UNSERVED;
  }
  form.oninput = ({ target }) => {
    const sum = ticked().reduce((total, box) => total + Number(box.dataset.points), 0);
    if (target !== points) points.value = Math.min(sum, Number(points.max));
    result.value = "Not saved yet.";
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    result.value = "Saving…";
    const slow = setTimeout(() => {
      result.value = "Not saved yet. If the kernel was restarted, run all cells again.";
    }, PATIENCE_MS);
    if (!isInNotebook) clearTimeout(slow);
    const items = ticked().map((box) => box.value);
    const reply = await send({ ...form.dataset, items, points: points.valueAsNumber });
    clearTimeout(slow);
    result.value = reply.error ? `Not saved. ${reply.error}` : "Saved.";
    if (reply.html) renew(new DOMParser().parseFromString(reply.html, "text/html"));
  };
}

/** Only the parts that a mark changes, so that folds and the keyboard's place stay as they are. */
function renew(page) {
  for (const part of document.querySelectorAll("[data-live]"))
    part.replaceChildren(...(page.getElementById(part.id)?.childNodes ?? part.childNodes));
}

function goTo(anchor) {
  const target = document.getElementById(anchor);
  target?.classList.add("reached");
  target?.setAttribute("tabindex", "-1");
  target?.focus({ preventScroll: true });
  target?.scrollIntoView();
}

/** Until the frame is as tall as its page, scrolling would move only the inside of the frame. */
function goToOnceFitted(anchor) {
  const height = document.body.offsetHeight;
  if (height > 0 && window.innerHeight >= height - 1) goTo(anchor);
  else window.addEventListener("resize", () => goToOnceFitted(anchor), { once: true });
}

function followInNotebook(event) {
  const link = event.target.closest("a[href]");
  const address = link?.getAttribute("href");
  if (!link || /^(https?|mailto):/.test(address)) return link?.setAttribute("target", "_blank");
  event.preventDefault();
  const [page, anchor = ""] = address.split("#").map(decodeURIComponent);
  const { notebook } = link.dataset;
  if (page || notebook) window.parent.postMessage({ link: { page, anchor, notebook } }, "*");
  else goTo(anchor);
}

function linkNotebooks() {
  for (const link of document.querySelectorAll("a[data-notebook]:not([href])")) link.href = "#";
}

for (const form of document.forms) setUp(form);
if (isInNotebook) {
  const report = () => window.parent.postMessage({ height: document.body.offsetHeight }, "*");
  document.body.classList.add("framed");
  linkNotebooks();
  new MutationObserver(linkNotebooks).observe(document.body, { childList: true, subtree: true });
  new ResizeObserver(report).observe(document.body);
  document.addEventListener("click", followInNotebook);
  window.addEventListener("message", ({ source, data }) => {
    if (source !== window.parent) return;
    if (data.anchor) goToOnceFitted(data.anchor);
    waiting.get(data.id)?.(data.reply);
  });
  report();
  window.parent.postMessage({ loaded: true }, "*");
}
