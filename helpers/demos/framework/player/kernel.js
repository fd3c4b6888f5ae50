// Frames from a notebook's kernel. It keeps those that it has seen, and asks for one lot at a time,
// so that a quick hand never builds a queue.
import { loadBackdrop } from "./player.js";
import { readReel } from "./reel.js";

const MOST_FRAMES_KEPT = 3000;
const FRAMES_A_REQUEST = 4;
const MOST_SCENES_FETCHED_EARLY = 8;
// A request is lost if the connection drops.
const ASK_AGAIN_MS = 15_000;

export function kernelSource(model, onSharper) {
  const demo = model.get("content");
  const [styles, frames, backdrops, replies] = [[], new Map(), new Map(), new Map()];
  let [wanted, coming, busy] = [null, [], false];

  function hear(reply, buffers) {
    replies.get(reply.id)?.(reply, buffers?.[0] ?? new Uint8Array());
  }

  function ask(request) {
    const id = Math.random().toString(36).slice(2);
    return new Promise((resolve, reject) => {
      const timer = setInterval(send, ASK_AGAIN_MS);
      function settle(reply, bytes) {
        clearInterval(timer);
        replies.delete(id);
        if (reply.error) reject(new Error(reply.error));
        else resolve({ ...reply, bytes });
      }
      function send() {
        try {
          model.send({ ...request, id });
        } catch {
          settle({ error: "The kernel has been stopped or restarted. Run the notebook again." });
        }
      }
      replies.set(id, settle);
      send();
    });
  }

  async function fetchFrames(settings) {
    const { index, bytes } = await ask({ frames: settings, knownStyles: styles.length });
    readReel(index, bytes, styles).forEach((frame, k) => {
      frames.set(`${settings[k]}`, frame);
      if (frames.size > MOST_FRAMES_KEPT) frames.delete(frames.keys().next().value);
    });
  }

  async function work() {
    if (busy) return;
    busy = true;
    while (wanted || coming.length) {
      const job = wanted;
      wanted = null;
      const settings = job ? [job.setting] : coming.splice(0, FRAMES_A_REQUEST);
      const unseen = settings.filter((setting) => !frames.has(`${setting}`));
      try {
        if (unseen.length) await fetchFrames(unseen);
        job?.resolve(frames.get(`${job.setting}`));
      } catch (error) {
        job?.reject(error);
      }
    }
    busy = false;
  }

  /** The backdrop at hand serves until a sharper one has come. */
  function backdrop(scene, { narrow, pixels, inches }) {
    const [key, dpi] = [`${scene}/${narrow}`, 25 * Math.ceil(pixels / inches[0] / 25)];
    const known = backdrops.get(key);
    if (known?.dpi >= dpi) return known.loaded;
    const loaded = ask({ scene, narrow, dpi }).then((reply) => loadBackdrop(reply, narrow));
    const entry = { dpi, loaded: known?.loaded ?? loaded };
    backdrops.set(key, entry);
    loaded.then(
      () => {
        entry.loaded = loaded;
        if (known) onSharper();
      },
      () => backdrops.delete(key),
    );
    return entry.loaded;
  }

  const first = demo.backdrop;
  backdrops.set(`${first.scene}/false`, { dpi: first.dpi, loaded: loadBackdrop(first, false) });
  model.on("msg:custom", hear);

  return {
    backdrop,

    frame(setting) {
      wanted?.resolve(null);
      [wanted, coming] = [null, []];
      return (
        frames.get(`${setting}`) ??
        new Promise((resolve, reject) => {
          wanted = { setting, resolve, reject };
          work();
        })
      );
    },

    ahead(settings) {
      coming = settings.filter((setting) => !frames.has(`${setting}`));
      work();
    },

    /** A scene takes far longer to draw than a frame, so a few are fetched before they are chosen. */
    async fetchScenes(layout) {
      const scenes = demo.scenery.reduce(
        (found, k) =>
          found.flatMap((scene) => demo.controls[k].texts.map((_, place) => [...scene, place])),
        [[]],
      );
      if (scenes.length > MOST_SCENES_FETCHED_EARLY) return;
      for (const scene of scenes) await backdrop(scene, layout);
    },

    /** The frame that the kernel sent unasked. */
    read: (shown) => readReel(shown.index, shown.data, styles)[0],
    keep: (setting, frame) => frames.set(`${setting}`, frame),
    tell: (setting) => ask({ moved: setting }).catch(() => {}),

    close() {
      model.off("msg:custom", hear);
      for (const settle of replies.values()) settle({ error: "This demo was closed." });
    },
  };
}
