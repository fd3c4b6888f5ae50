// Lists the sections that hold every word typed, those with a word in the heading first.
const results = document.getElementById("results");

function element(tag, text, parent) {
  const made = parent.appendChild(document.createElement(tag));
  made.textContent = text;
  return made;
}

document.getElementById("search").addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/).filter(Boolean);
  results.replaceChildren();
  if (!words.length) return;
  const count = (text) => words.filter((word) => text.toLowerCase().includes(word)).length;
  const found = SECTIONS.filter((s) => count(s.heading + s.text) === words.length);
  found.sort((a, b) => count(b.heading) - count(a.heading));
  element("h1", `${found.length} ${found.length === 1 ? "section" : "sections"}`, results);
  for (const section of found.slice(0, 40)) {
    const link = element("a", section.heading, element("h3", "", results));
    link.href = section.url;
    link.addEventListener("click", () => results.replaceChildren());
    const start = Math.max(0, section.text.toLowerCase().indexOf(words[0]) - 80);
    element("p", `${section.page}: …${section.text.slice(start, start + 240)}…`, results);
  }
});
