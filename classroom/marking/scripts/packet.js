// The page's desk in a packet. It answers as the server does, and keeps marks in the browser.

const packet = JSON.parse(document.getElementById("packet").textContent);
const storageKey = `mlcourse-packet-${packet.id}`;

// Read afresh each time, since the packet may be open in two tabs.
function load() {
  const empty = { marks: {}, items: {}, history: [], changes: 0, downloaded: 0 };
  return JSON.parse(localStorage.getItem(storageKey)) ?? empty;
}

function store(kept) {
  localStorage.setItem(storageKey, JSON.stringify(kept));
}

function change(kept, question, answer, mark) {
  kept.changes += 1;
  // By the clock, so that a later file wins even if this browser has forgotten an earlier one.
  const number = Math.max(Date.now(), (kept.marks[answer]?.number ?? 0) + 1);
  kept.marks[answer] = { question, mark, number };
  store(kept);
}

function asHtml(text) {
  return Object.assign(document.createElement("p"), { textContent: text }).outerHTML;
}

function questionView(kept, id) {
  const question = packet.questions.find((each) => each.id === id) ?? packet.questions[0];
  const added = Object.entries(kept.items)
    .filter(([, item]) => item.question === question.id)
    .map(([key, item]) => ({ ...item, id: key, html: asHtml(item.text) }));
  const comments = new Map(question.comments.map((each) => [each.text, each]));
  for (const answer of question.answers) {
    const text = kept.marks[answer.id]?.mark?.comment;
    if (text && !comments.has(text)) comments.set(text, { text, html: asHtml(text) });
  }
  const view = {
    ...question,
    rubric: [...question.rubric, ...added],
    comments: [...comments.values()],
  };
  view.answers = question.answers.map((answer) => withMark(view, answer, kept.marks[answer.id]));
  return view;
}

function withMark(question, answer, given) {
  const state = String(given?.number ?? 0);
  const mark = given?.mark;
  if (!mark) return { ...answer, state };
  const points = window.totalOf(question, answer, mark);
  return {
    ...answer,
    state,
    mark,
    points,
    items: mark.items,
    isMarked: true,
    isFlagged: mark.flagged,
  };
}

function screenOf(kept, question, answer) {
  const blocks = (keys) => keys.map((key) => packet.blocks[key]);
  const progress = packet.questions.map(({ id, title, isFunction, answers }) => {
    const marked = answers.filter((each) => kept.marks[each.id]?.mark).length;
    return { id, title, isFunction, marked, total: answers.length };
  });
  const shown = answer && {
    ...answer,
    answer: blocks(answer.answer),
    context: blocks(answer.context),
  };
  const hint =
    kept.changes > kept.downloaded
      ? "Save your marks to a file, and send that to the instructor."
      : "";
  return { progress, question, answer: shown ?? null, hint };
}

const requests = {
  open(kept, sent) {
    const question = questionView(kept, sent.question);
    const wanted = question.answers.find((answer) => answer.id === sent.answer);
    if (wanted) return screenOf(kept, question, wanted);
    const others = !sent.question || "after" in sent ? packet.questions : [];
    for (const candidate of [question, ...others.map(({ id }) => questionView(kept, id))]) {
      const waiting = candidate.answers.filter((answer) => !answer.isMarked);
      const later =
        candidate === question && waiting.find((answer) => answer.id > (sent.after ?? ""));
      if (waiting.length) return screenOf(kept, candidate, later || waiting[0]);
    }
    return screenOf(kept, question, null);
  },

  save(kept, sent) {
    const before = kept.marks[sent.after];
    if (String(before?.number ?? 0) !== sent.state) {
      const conflict = "Your mark was not saved: this answer was marked in another tab.";
      return { ...requests.open(kept, { ...sent, answer: sent.after }), conflict };
    }
    kept.history.push([sent.question, sent.after, before?.mark ?? null]);
    change(kept, sent.question, sent.after, sent.mark);
    return requests.open(kept, sent);
  },

  undo(kept) {
    if (!kept.history.length) throw new Error("There is nothing to undo.");
    const [question, answer, mark] = kept.history.pop();
    change(kept, question, answer, mark);
    return requests.open(kept, { question, answer });
  },

  item(kept, { question, points, text }) {
    const added = `new-${Object.keys(kept.items).length + 1}`;
    kept.items[added] = { question, points, text };
    store(kept);
    return { question: questionView(kept, question), added };
  },

  list: (kept, sent) => ({ answers: questionView(kept, sent.question).answers }),

  notebook(kept, sent) {
    const answer = questionView(kept, sent.question).answers.find(({ id }) => id === sent.answer);
    return { blocks: answer.notebook.map((key) => packet.blocks[key]) };
  },

  preview: () => ({ html: asHtml("The student will see this with its mathematics typeset.") }),
};

window.desk = {
  isLive: false,
  ask: async (request, values) => requests[request](load(), values),
};

document.getElementById("download").addEventListener("click", (event) => {
  const kept = load();
  const content = JSON.stringify({
    version: packet.version,
    packet: packet.id,
    marks: kept.marks,
    items: kept.items,
  });
  const href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  Object.assign(document.createElement("a"), {
    href,
    download: `${packet.file}-marks.json`,
  }).click();
  store({ ...kept, downloaded: kept.changes });
  event.currentTarget.blur();
});
