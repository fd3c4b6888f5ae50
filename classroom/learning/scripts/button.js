// The button under a notebook's summary, and the frame in which it shows the learner's pages.

const PATIENCE_MS = 5000;
const POLL_MS = 400;
const POLLS_BEFORE_ASKING = 6;
const MOST_POLLS = 300;
const SILENT =
  "The kernel has not answered yet. If it is busy, wait. If it was restarted, run all cells again.";
const BUTTON = "font:inherit;padding:.6em 1em;margin:.3em .6em .3em 0;cursor:pointer";

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** Returns a function that sends a request to the kernel, and resolves to its reply. */
function connect(model, onSilence) {
  const waiting = new Map();
  model.on("msg:custom", (reply) => {
    const request = waiting.get(reply.id);
    clearTimeout(request?.timer);
    if (request && !reply.heard) {
      waiting.delete(reply.id);
      request.resolve(reply);
    }
  });
  return (request) =>
    new Promise((resolve) => {
      const id = `${Math.random()}`;
      waiting.set(id, { resolve, timer: setTimeout(onSilence, PATIENCE_MS) });
      try {
        model.send({ ...request, id });
      } catch {
        onSilence();
      }
    });
}

/** Presses the Save button of JupyterLab's toolbar. In another editor, the learner is asked to. */
function save(host) {
  host.closest(".jp-NotebookPanel")?.querySelector('[data-command="docmanager:save"]')?.click();
}

/** A file's path in this JupyterLab and its address there, or nothing in another editor. */
function placeOf(file, home) {
  const settings = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
  const [root, whole] = [`${settings.serverRoot?.replace(/^~/, () => home)}/`, file].map((path) =>
    path.replace(/[\\/]+/g, "/"),
  );
  if (!whole.toLowerCase().startsWith(root.toLowerCase())) return {};
  const path = whole.slice(root.length);
  const steps = path.split("/").map(encodeURIComponent).join("/");
  // A workspace of its own, or that tab would open this notebook a second time.
  return { path, address: `${settings.baseUrl}lab/workspaces/${Date.now()}/tree/${steps}` };
}

function isOpenHere(path) {
  return [...document.querySelectorAll(".lm-TabBar-tab")].some((tab) => tab.title.includes(path));
}

/** A new one for each page: Chromium can leave a frame blank that was hidden and is used again. */
function frameOf(html) {
  return element("iframe", {
    title: "Your feedback and progress",
    sandbox: "allow-scripts allow-forms allow-popups allow-popups-to-escape-sandbox",
    style: "width:100%;border:1px solid #c5ccd4;box-sizing:border-box;background:#fff",
    srcdoc: html,
  });
}

function render({ model, el }) {
  const judge = element("button", { textContent: "Judge my notebook", style: BUTTON });
  const progress = element("button", { textContent: "My progress", style: BUTTON });
  const status = element("p", { role: "status", style: "margin:.3em 0" });
  const holder = element("div");
  const hideStill = element("style", { textContent: `.still-${model.get("key")}{display:none}` });
  // The still version hides this output, in case it is a lost widget's error.
  const style = "visibility:visible;font-size:var(--jp-content-font-size1, 14px)";
  el.appendChild(element("div", { style })).append(hideStill, judge, progress, status, holder);
  // Or the notebook would take Enter for one of its own commands.
  el.dataset.lmSuppressShortcuts = "true";

  const say = (words) => {
    status.textContent = words;
  };
  const ask = connect(model, () => say(SILENT));
  const tell = (message) => holder.firstChild?.contentWindow?.postMessage(message, "*");
  let shown = {};
  let isJudging = false;

  function show(reply, anchor, words = "") {
    say(reply.error ?? words);
    if (reply.html) {
      shown = { page: reply.page, anchor, isNew: true };
      holder.replaceChildren(frameOf(reply.html));
      // A frame that is out of sight is not laid out, and would never tell its height.
      if (anchor) holder.scrollIntoView();
    }
  }

  async function judgeOnceSaved() {
    say("Saving the notebook…");
    await ask({ pressed: true });
    save(el);
    for (let poll = 0; poll < MOST_POLLS; poll++) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const working = setTimeout(say, POLL_MS * 2, "Judging it with the hidden cases…");
      const reply = await ask({ judgeOnceSaved: true });
      clearTimeout(working);
      if (!reply.unsaved) return show(reply, "", "The notebook was saved and judged.");
      if (poll >= POLLS_BEFORE_ASKING)
        say("Save the notebook now, with Ctrl+S or ⌘S. Only a saved notebook can be judged.");
    }
    say("The notebook was not saved, so it was not judged. Press the button again, and save.");
  }

  async function follow({ page, anchor, notebook }) {
    // A new tab of JupyterLab does not scroll to a section, so that is shown here.
    const { path, address } = notebook && !anchor ? placeOf(notebook, model.get("home")) : {};
    if (path && !isOpenHere(path)) window.open(address);
    else if (page) show(await ask({ page }), anchor || "top");
    else {
      say(path ? `${path} is open in this window.` : `Open ${notebook}.`);
      status.scrollIntoView({ block: "nearest" });
    }
  }

  async function onMessage({ source, data }) {
    if (source !== holder.firstChild?.contentWindow) return;
    if (data.height) holder.firstChild.style.height = `${data.height + 2}px`;
    if (data.link) await follow(data.link);
    if (data.mark) tell({ id: data.id, reply: await ask({ mark: data.mark }) });
    if (data.loaded && shown.isNew) {
      shown.isNew = false;
      if (shown.anchor) tell({ anchor: shown.anchor });
    } else if (data.loaded) {
      // A frame that is moved loads its first text again, without the marks given since.
      show(await ask({ page: shown.page }));
    }
  }

  judge.onclick = async () => {
    if (isJudging) return;
    isJudging = true;
    holder.replaceChildren();
    await judgeOnceSaved();
    isJudging = false;
  };
  progress.onclick = async () => {
    say("Reading your progress…");
    show(await ask({ page: "progress.html" }));
  };
  window.addEventListener("message", onMessage);
  return () => window.removeEventListener("message", onMessage);
}

export default { render };
