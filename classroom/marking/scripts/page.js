// The marking page. `desk` comes from server.js or packet.js. All HTML from it has been cleaned.

const { desk } = window;
const ADJUSTMENT_STEP = 0.5;
const OUTPUTS = {
  saved: "Above this answer, nearest first",
  computed: "The student saved no outputs, so these were computed",
  awaited: "The student saved no outputs, and they are not computed yet",
};
const $ = (id) => document.getElementById(id);

let question = null;
let answer = null;
// The mark on the screen. It is saved only on Enter, so that half a mark never counts.
let draft = null;
let isChanged = false;
let showsNames = false;
let itemInEditor = null;
let queue = Promise.resolve();
// Keys that were pressed before a refusal were meant for another screen, and are dropped.
let interruptions = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function button(className, action, ...children) {
  return element("button", { className, onclick: (event) => act(event, action) }, ...children);
}

function totalOf(asked, given, mark) {
  const applied = asked.rubric.filter((item) => mark.items.includes(item.id));
  const sum = applied.reduce((total, item) => total + item.points, given.start + mark.adjustment);
  return Math.round(100 * Math.min(Math.max(sum, 0), asked.max)) / 100;
}

// A packet's desk adds up marks in the same way.
window.totalOf = totalOf;

// Actions run one after another, so a key pressed ahead of a reply acts on the answer that follows.
function later(action) {
  const asked = interruptions;
  queue = queue
    .then(() => asked === interruptions && action())
    .catch((error) => {
      $("alert").textContent = error.message;
      interruptions += 1;
    });
}

// After a click, Enter should save the mark and not press that button again.
function act(event, action) {
  if (event.detail) event.currentTarget.blur();
  later(action);
}

function ask(request, values = {}) {
  return desk.ask(request, { question: question?.id, names: showsNames, ...values });
}

function show(screen, status = "") {
  answer = screen.answer;
  draft = answer && structuredClone(answer.mark);
  isChanged = false;
  $("alert").textContent = "";
  showQuestion(screen.question);
  showProgress(screen.progress);
  showAnswer(screen);
  showDraft();
  $("status").textContent = status;
  $("work").scrollTop = 0;
}

function showQuestion(shown) {
  if (shown.id !== question?.id) {
    $("question").innerHTML = shown.text;
    $("model").innerHTML = shown.model;
    $("guidance").innerHTML = shown.guidance;
  }
  question = shown;
  $("rubric").replaceChildren(...question.rubric.map(itemRow));
  const comments = question.comments.map(({ text, html }) =>
    button("saved-comment", () => edit({ comment: text }), element("div", { innerHTML: html })),
  );
  $("comments").replaceChildren(
    ...(comments.length ? [element("h2", {}, "Use a comment again"), ...comments] : []),
  );
}

function itemRow(item, place) {
  const key = element("kbd", { hidden: place > 9 }, String((place + 1) % 10));
  const points = element("b", {}, `${item.points < 0 ? "−" : "+"}${Math.abs(item.points)}`);
  const row = element(
    "li",
    {},
    button("item", () => toggle(item), key, points, element("span", { innerHTML: item.html })),
  );
  row.append(
    button(
      "small",
      () => list("Answers with this item", (each) => each.items.includes(item.id)),
      "Who has it",
    ),
  );
  if (desk.isLive) row.append(button("small", () => openEditor(item), "Change"));
  return row;
}

function showProgress(progress) {
  const options = progress.map(({ id, title, isFunction, marked, total }) => {
    const count = isFunction && marked === total ? "a function" : `${marked} of ${total} marked`;
    return element("option", { value: id, selected: id === question.id }, `${title} (${count})`);
  });
  $("questions").replaceChildren(...options);
  const { marked, total } = progress.find(({ id }) => id === question.id);
  Object.assign($("progress"), { max: total || 1, value: marked });
}

function showAnswer({ outdated, hint }) {
  $("marking").hidden = $("beside").hidden = !answer;
  if (!answer) {
    $("label").textContent = "Nothing is left for you here";
    const words = ["Choose another question above, or open any answer from All answers.", hint];
    if (outdated) words.push(`Work that awaits regrading is not shown (${outdated}).`);
    $("answer").replaceChildren(...words.filter(Boolean).map((text) => element("p", {}, text)));
    $("remarks").textContent = "";
    return;
  }
  const shared = answer.students > 1 ? `, the same from ${answer.students} students` : "";
  const by = answer.isMarked && answer.mark.marker ? `, marked by ${answer.mark.marker}` : "";
  $("label").textContent = answer.label + shared + by;
  $("remarks").textContent = answer.remarks.join(" ");
  $("answer").innerHTML = answer.answer.join("");
  showContext(answer);
}

function showContext({ id, context, outputs }) {
  $("outputs").textContent = context.length || outputs === "awaited" ? OUTPUTS[outputs] : "";
  $("context").replaceChildren(...context.map((innerHTML) => element("div", { innerHTML })));
  if (outputs !== "awaited" || !desk.isLive) return;
  setTimeout(async () => {
    if (answer?.id !== id) return;
    const again = await ask("open", { answer: id }).catch(() => null);
    if (again?.answer?.id === id && answer?.id === id) showContext(again.answer);
  }, 1500);
}

function showDraft() {
  if (!draft) return;
  for (const [place, item] of question.rubric.entries()) {
    $("rubric").children[place].firstChild.setAttribute(
      "aria-pressed",
      draft.items.includes(item.id),
    );
  }
  const hasMark = isChanged || answer.isMarked || draft.marker;
  $("total").textContent = `${hasMark ? totalOf(question, answer, draft) : "–"} of ${question.max}`;
  $("flag").setAttribute("aria-pressed", draft.flagged);
  if (document.activeElement !== $("adjustment")) $("adjustment").value = draft.adjustment;
  if ($("comment").value !== draft.comment) $("comment").value = draft.comment;
  if (!draft.comment.includes("$")) $("preview").textContent = "";
}

function edit(changes) {
  if (!draft) return;
  Object.assign(draft, changes);
  isChanged = true;
  $("status").textContent = "Not saved yet";
  showDraft();
}

function toggle(item) {
  if (!item || !draft) return;
  const others = draft.items.filter((id) => id !== item.id);
  edit({ items: others.length < draft.items.length ? others : [...others, item.id] });
}

async function saveAndNext() {
  const adopts = answer && draft.marker && !answer.isMarked && !answer.isFlagged;
  if (!isChanged && !adopts) return show(await ask("open", { after: answer?.id ?? "" }));
  const [mine, seen, total] = [draft, answer, totalOf(question, answer, draft)];
  const screen = await ask("save", { after: answer.id, state: answer.state, mark: draft });
  if (!screen.conflict)
    return show(screen, `Saved: ${mine.flagged ? "flagged" : `${total} of ${question.max}`}`);
  show(screen, "Not saved");
  interruptions += 1;
  const described = (given, mark) =>
    `${totalOf(question, given, mark)} of ${question.max}${mark.comment && `, “${mark.comment}”`}`;
  const parts = [
    element("b", {}, screen.conflict),
    element("p", {}, `You gave ${described(seen, mine)}.`),
  ];
  if (answer?.id === seen.id) {
    const now =
      answer.isMarked || answer.isFlagged
        ? `${described(answer, draft)}, from ${draft.marker || "formgrader"}`
        : "no mark";
    parts.push(
      element("p", {}, `It now has ${now}.`),
      button("", () => edit(mine), "Use mine"),
    );
  } else {
    parts.push(
      element(
        "p",
        {},
        answer ? "The new answer is below. You saw this one:" : "You saw this answer:",
      ),
    );
    parts.push(element("div", { innerHTML: seen.answer.join("") }));
  }
  $("alert").replaceChildren(...parts);
}

function mayLeave() {
  return !isChanged || confirm("This mark is not saved. Leave it?");
}

async function open(values) {
  if (mayLeave()) show(await ask("open", values));
  else $("questions").value = question.id;
}

function view(title, ...children) {
  $("viewer-title").textContent = title;
  $("listing").replaceChildren(...children);
  if (!$("viewer").open) $("viewer").showModal();
}

async function list(title = "All answers", wanted = () => true) {
  const answers = (await ask("list")).answers.filter(wanted);
  answers.sort(
    (a, b) => b.isFlagged - a.isFlagged || (showsNames && a.label.localeCompare(b.label)),
  );
  const rows = answers.map((each) => {
    const mark = each.isFlagged
      ? "flagged"
      : each.isMarked
        ? `${each.points} of ${question.max}`
        : "not marked";
    const go = () => {
      $("viewer").close();
      open({ answer: each.id });
    };
    return button("listed", go, element("b", {}, `${each.label}: ${mark}. `), each.excerpt);
  });
  view(`${title} (${rows.length})`, ...rows);
}

async function notebook() {
  if (!answer) return;
  const { blocks } = await ask("notebook", { answer: answer.id });
  view(
    `The notebook of ${answer.label}`,
    ...blocks.map((innerHTML) => element("div", { innerHTML })),
  );
}

async function means() {
  const row = (tag, cells) =>
    element("tr", {}, ...cells.map((text) => element(tag, {}, String(text))));
  const rows = (await ask("means")).means.map((m) =>
    row("td", [m.question, m.marker, m.count, m.mean.toFixed(2)]),
  );
  view(
    "Markers' means",
    element(
      "table",
      { className: "ruled" },
      row("th", ["Question", "Marker", "Answers", "Mean"]),
      ...rows,
    ),
  );
}

async function toggleNames() {
  if (!$("names")) return;
  showsNames = !showsNames;
  $("names").setAttribute("aria-pressed", showsNames);
  if (!answer) return;
  const again = (await ask("open", { answer: answer.id })).answer;
  if (again?.id !== answer.id) return;
  answer.label = again.label;
  showAnswer({});
}

function openEditor(item = null) {
  itemInEditor = item;
  $("item-text").value = item?.text ?? "";
  $("item-points").value = item?.points ?? "";
  $("editor").showModal();
}

async function saveItem() {
  $("editor").close();
  const seen = itemInEditor && {
    id: itemInEditor.id,
    points: itemInEditor.points,
    text: itemInEditor.text,
  };
  const sent = { seen, points: $("item-points").valueAsNumber, text: $("item-text").value };
  const reply = await ask("item", sent);
  showQuestion(reply.question);
  showDraft();
  $("alert").textContent = reply.conflict
    ? `${reply.conflict} Yours was ${sent.points}: ${sent.text}`
    : "";
  if (reply.added && draft && !draft.items.includes(reply.added)) toggle({ id: reply.added });
}

const ACTIONS = {
  next: saveAndNext,
  zero: () => answer && edit({ items: [], adjustment: -answer.start || 0 }),
  flag: () => draft && edit({ flagged: !draft.flagged }),
  undo: async () =>
    show(await (isChanged ? ask("open", { answer: answer.id }) : ask("undo")), "Undone"),
  add: () => openEditor(),
  list: () => list(),
  names: toggleNames,
  close: () => $("viewer").close(),
  cancel: () => $("editor").close(),
  notebook,
  means,
};
const adjust = (step) => () => draft && edit({ adjustment: draft.adjustment + step });
const KEYS = {
  enter: ACTIONS.next,
  z: ACTIONS.zero,
  f: ACTIONS.flag,
  u: ACTIONS.undo,
  a: ACTIONS.add,
  l: ACTIONS.list,
  n: ACTIONS.names,
  w: ACTIONS.notebook,
  c: () => $("comment").focus(),
  "+": adjust(ADJUSTMENT_STEP),
  "=": adjust(ADJUSTMENT_STEP),
  "-": adjust(-ADJUSTMENT_STEP),
};

for (const [id, action] of Object.entries(ACTIONS))
  $(id)?.addEventListener("click", (event) => act(event, action));

document.addEventListener("keydown", (event) => {
  if ($("viewer").open || $("editor").open || event.altKey) return;
  const { key, target } = event;
  const isTyping = target.matches("input, textarea, select");
  const withControl = event.ctrlKey || event.metaKey;
  if (
    isTyping &&
    (key === "Escape" || (key === "Enter" && (withControl || target === $("adjustment"))))
  ) {
    target.blur();
    if (key === "Escape") return;
  } else if (
    isTyping ||
    withControl ||
    event.repeat ||
    (key === "Enter" && target.matches("button, a, summary"))
  ) {
    return;
  }
  const digit = /^\d$/.test(key)
    ? key
    : /^Digit(\d)$/.exec(key in KEYS || event.shiftKey ? "" : event.code)?.[1];
  const action = digit
    ? () => toggle(question.rubric[(Number(digit) + 9) % 10])
    : KEYS[key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  later(action);
});

$("questions").addEventListener("change", ({ target }) => {
  const chosen = target.value;
  target.blur();
  later(() => open({ question: chosen }));
});
$("adjustment").addEventListener("input", ({ target }) =>
  edit({ adjustment: target.valueAsNumber || 0 }),
);
$("comment").addEventListener("input", async ({ target }) => {
  const text = target.value;
  edit({ comment: text });
  const preview = text.includes("$") && (await ask("preview", { text }).catch(() => null));
  if (preview && draft?.comment === text) $("preview").innerHTML = preview.html;
});
$("item-form").addEventListener("submit", (event) => {
  event.preventDefault();
  later(saveItem);
});
// A dialog gives the focus back to the button that opened it, where Enter would press it again.
for (const dialog of [$("viewer"), $("editor")])
  dialog.addEventListener("close", () => $("work").focus());
window.addEventListener("beforeunload", (event) => isChanged && event.preventDefault());

later(async () => show(await ask("open")));
