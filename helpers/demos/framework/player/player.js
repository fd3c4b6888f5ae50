// A demo: its controls, its picture and its caption.
//
// A source gives the pictures. `frame(setting)` resolves to a frame, or to null once a later
// request has taken its place. `backdrop(scene, layout)` resolves to what stands still.
// `ahead(settings)` hears which frames will be wanted next.
import { button, element, keepControlKeys, withBold } from "./elements.js";
import { makeInput } from "./inputs.js";
import { decodePictures } from "./painter.js";
import { makeStage } from "./stage.js";

const FRAMES_AHEAD = 16;
const LONG_WAIT_MS = 1500;

export function mountPlayer(host, demo, source, onMove = () => {}) {
  const opening = demo.controls.map((control) => control.opening);
  let setting = demo.setting ?? opening;
  // A frame that came with its setting, for values that lie between the controls' stops.
  let given = null;
  let [asked, drawn] = [0, 0];
  let [playing, poster, longWait] = [null, null, null];

  const stage = makeStage(demo, { setting: () => setting, move: byHand });
  const caption = element("p", { class: "mlcourse-caption", role: "status" });
  const inputs = demo.controls.map((control, number) => {
    const input = makeInput(control, (place) => byHand({ [number]: place }));
    if (control.interval) {
      const key = button("Play", () => (playing?.key === key ? stop() : play(number, key)));
      input.node.append(key);
    }
    return input;
  });
  const reset = button("Reset", () => byHand(opening));
  const bar = element("div", { class: "mlcourse-controls" }, ...inputs.map((i) => i.node), reset);
  const room = element("div", { class: "mlcourse-room" }, stage.node);
  const root = element("div", { class: "mlcourse-live" }, bar, room, caption);
  root.style.setProperty("--wide", `${100 * demo.wide[0]}px`);
  keepControlKeys(root);
  host.append(root);

  function showControls() {
    inputs.forEach((input, k) => {
      input.show(setting[k], given?.texts[k] ?? demo.controls[k].texts[setting[k]]);
    });
  }

  /** A picture that lags behind its controls says so, but only once the wait is long. */
  function setWaiting(isWaiting) {
    root.setAttribute("aria-busy", isWaiting);
    if (isWaiting) {
      longWait ??= setTimeout(() => root.classList.add("mlcourse-waiting"), LONG_WAIT_MS);
    } else {
      clearTimeout(longWait);
      longWait = null;
      root.classList.remove("mlcourse-waiting");
    }
  }

  /** Replies may come late or out of turn. None is drawn over a later one. */
  async function redraw() {
    if (!stage.layout.pixels) return;
    const [ticket, wanted] = [++asked, setting];
    setWaiting(true);
    const scene = demo.scenery.map((number) => wanted[number]);
    let frame, backdrop;
    try {
      [frame, backdrop] = await Promise.all([
        given?.frame ?? source.frame(wanted),
        source.backdrop(scene, stage.layout),
      ]);
      if (!frame) return;
      await decodePictures(frame);
    } catch (error) {
      frame = { caption: `**Could not draw.** ${error.message}`, shapes: [] };
    }
    if (ticket < drawn) return;
    drawn = ticket;
    if (backdrop) stage.draw(frame, backdrop);
    root.classList.toggle("mlcourse-failed", !backdrop);
    setWaiting(ticket < asked);
    root.dataset.shown = wanted;
    caption.replaceChildren(...withBold(frame.caption));
  }

  function move(changes) {
    const next = setting.map((place, number) => changes[number] ?? place);
    if (!given && `${next}` === `${setting}`) return;
    [setting, given] = [next, null];
    poster?.remove();
    root.classList.remove("mlcourse-with-poster");
    if (!drawn) caption.replaceChildren();
    const done = redraw();
    showControls();
    onMove(setting);
    return done;
  }

  /** A path plays on while another control moves, but not when its own does. */
  function byHand(changes) {
    if (playing && playing.number in changes) stop();
    move(changes);
  }

  async function play(number, key) {
    stop();
    const [run, { texts, values, interval }] = [{ number, key }, demo.controls[number]];
    playing = run;
    key.textContent = "Pause";
    caption.setAttribute("aria-live", "off");
    let place = setting[number] + 1 < texts.length ? setting[number] + 1 : 0;
    for (; place < texts.length && playing === run; place++) {
      const pause = interval * ((values[place + 1] ?? values[place]) - values[place]);
      const shown = move({ [number]: place });
      const count = Math.min(FRAMES_AHEAD, texts.length - 1 - place);
      source.ahead?.(Array.from({ length: count }, (_, k) => setting.with(number, place + 1 + k)));
      await Promise.all([shown, new Promise((done) => setTimeout(done, pause))]);
    }
    if (playing === run) stop();
  }

  function stop() {
    if (playing) playing.key.textContent = "Play";
    playing = null;
    caption.removeAttribute("aria-live");
  }

  const refit = () => stage.fit(root) && redraw();
  const watcher = new ResizeObserver(() => requestAnimationFrame(refit));
  watcher.observe(root);
  watcher.observe(stage.node);
  addEventListener("resize", refit); // Zooming changes the screen's density, and maybe no size.
  showControls();
  stage.fit(root);
  queueMicrotask(() => asked || redraw());

  return {
    root,
    stage,
    redraw,

    /** A picture and a caption of the opening setting, for as long as that setting stands. */
    showUntilDrawn(picture, words) {
      poster = picture;
      root.classList.add("mlcourse-with-poster");
      stage.node.prepend(picture);
      caption.append(...withBold(words));
    },

    /** Goes to a setting without telling `onMove`. */
    jump(next, exact = null) {
      stop();
      [setting, given] = [next, exact];
      showControls();
      return redraw();
    },

    close() {
      stop();
      watcher.disconnect();
      removeEventListener("resize", refit);
    },
  };
}

export async function loadBackdrop(backdrop, narrow) {
  const image = Object.assign(new Image(), { src: backdrop.picture });
  await image.decode();
  return { ...backdrop, image, narrow };
}
