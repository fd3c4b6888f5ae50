// The demos and quizzes of a page on the site. Each is described in its element's data.
import { element } from "./elements.js";
import { mountPlayer } from "./player.js";
import { mountQuiz } from "./quiz.js";
import { recordedSource } from "./recording.js";

// Safari refuses a page that rewrites its address many times a second.
const ADDRESS_MS = 300;

function whenNear(node) {
  return new Promise((resolve) => {
    const near = (seen) => seen.some((entry) => entry.isIntersecting) && resolve();
    new IntersectionObserver(near, { rootMargin: "100% 0px" }).observe(node);
  });
}

/** Values and not places, so that a printed link outlives a change to the demo's steps. */
function linkPart(demo, setting) {
  const written = ({ name, values, texts }, k) => [
    name,
    values ? +values[setting[k]].toPrecision(6) : texts[setting[k]],
  ];
  return `#${new URLSearchParams(demo.controls.map(written))}`;
}

/** The nearest recorded setting. What the link lacks or garbles stays as the demo opens. */
function linkedSetting(demo) {
  const asked = new URLSearchParams(location.hash.slice(1));
  return demo.controls.map(({ name, values, texts }, k) => {
    const text = asked.get(name)?.trim();
    if (!values) return texts.includes(text) ? texts.indexOf(text) : demo.setting[k];
    const misses = values.map((value) => Math.abs(value - Number(text)));
    return text && Number.isFinite(misses[0])
      ? misses.indexOf(Math.min(...misses))
      : demo.setting[k];
  });
}

function showDemo(figure) {
  const demo = JSON.parse(figure.dataset.demo);
  const [link, host] = [figure.querySelector("figcaption a"), element("div")];
  let later;
  function onMove(setting) {
    const part = linkPart(demo, setting);
    if (link) link.hash = part;
    clearTimeout(later);
    if (!link) later = setTimeout(() => history.replaceState(null, "", part), ADDRESS_MS);
  }
  figure.prepend(host);
  const source = recordedSource(demo, "recordings", whenNear(figure));
  const player = mountPlayer(
    host,
    { ...demo, setting: link ? demo.setting : linkedSetting(demo) },
    source,
    onMove,
  );
  // Until the recording has come, the poster shows how the demo opens.
  if (link || !location.hash) {
    const poster = {
      src: `recordings/${demo.recording}.png`,
      alt: demo.description,
      loading: "lazy",
    };
    player.showUntilDrawn(element("img", poster), demo.caption);
  }
  if (!link) addEventListener("hashchange", () => player.jump(linkedSetting(demo)));
}

document.querySelectorAll("[data-demo]").forEach(showDemo);
for (const host of document.querySelectorAll("[data-quiz]")) {
  mountQuiz(host, JSON.parse(host.dataset.quiz));
}

const fullScreen = document.getElementById("full-screen");
if (fullScreen && document.fullscreenEnabled) {
  fullScreen.hidden = false;
  fullScreen.addEventListener("click", () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen(),
  );
}
