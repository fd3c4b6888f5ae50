// Lists the sections that hold every word typed, lectures first, and headings before text.
const MOST_RESULTS = 40;
const box = document.getElementById("search");
const results = document.getElementById("results");
const menu = document.getElementById("menu");

/** Without case or accents, with R² as r2, and with American spellings as British ones. */
function plain(text) {
  const bare = text
    .normalize("NFKD")
    .replace(/\p{M}|\p{Cf}/gu, "")
    .toLowerCase();
  return bare
    .replace(/([iy])z/g, "$1s")
    .replace(/(\w\w\w)our/g, "$1or")
    .replace(/[\^_]/g, "");
}

const sections = window.SECTIONS.map((section) => ({
  ...section,
  plainHeading: plain(section.heading),
  plainText: plain(section.text),
}));

function add(tag, text, parent) {
  return Object.assign(parent.appendChild(document.createElement(tag)), { textContent: text });
}

function search(query) {
  const words = plain(query).split(/\s+/).filter(Boolean);
  results.replaceChildren();
  if (!words.length) return;
  const count = (text) => words.filter((word) => text.includes(word)).length;
  const mentions = (section) => section.plainText.split(words[0]).length;
  const found = sections.filter((s) => count(`${s.plainHeading} ${s.plainText}`) === words.length);
  const rank = (s) => 1000 * s.isLecture + 100 * count(s.plainHeading) + mentions(s);
  found.sort((a, b) => rank(b) - rank(a));
  add("h2", `${found.length} ${found.length === 1 ? "section" : "sections"}`, results);
  for (const section of found.slice(0, MOST_RESULTS)) {
    add("a", section.heading, add("h3", "", results)).href = section.url;
    const start = Math.max(0, section.plainText.indexOf(words[0]) - 80);
    add("p", `${section.page}: …${section.text.slice(start, start + 240)}…`, results);
  }
  results.scrollTop = 0;
}

/** The search belongs to this step of the history, so Back returns to its results. */
function restore() {
  box.value = history.state?.query ?? "";
  search(box.value);
}

box.addEventListener("input", () => {
  search(box.value);
  if (!box.value) history.replaceState(null, "");
});
results.addEventListener("click", (event) => {
  if (!event.target.closest("a")) return;
  // A result that is the present address would replace this step, and lose the search.
  const isHere = event.target.closest("a").href === location.href;
  history.replaceState(isHere ? null : { query: box.value }, "");
  if (isHere) restore();
});
addEventListener("popstate", restore);
addEventListener("pageshow", () => history.state && restore());

function showMenu(isOpen) {
  menu.setAttribute("aria-expanded", isOpen);
  document.body.classList.toggle("with-menu", isOpen);
}
menu.addEventListener("click", () => showMenu(menu.getAttribute("aria-expanded") !== "true"));
document.querySelector("nav").addEventListener("click", () => showMenu(false));
box.addEventListener("focus", () => showMenu(false));
