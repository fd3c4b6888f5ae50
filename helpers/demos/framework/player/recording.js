// Frames from a recording, which `recording.py` writes.
import { element } from "./elements.js";
import { loadBackdrop } from "./player.js";
import { readReel } from "./reel.js";

const arrivals = new Map();
window.mlcourseRecording = (name, content) => {
  arrivals.set(name, content);
};

function fetchScript(address) {
  return new Promise((resolve, reject) => {
    const script = element("script", { src: address });
    script.onload = resolve;
    script.onerror = () => reject(new Error("Its recording did not load."));
    document.head.append(script);
  });
}

async function unpack(content) {
  const packed = atob(content);
  const bytes = new Uint8Array(packed.length);
  for (let k = 0; k < packed.length; k++) bytes[k] = packed.charCodeAt(k);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const index = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  return { index, frames: readReel(index, new Uint8Array(buffer, 4 + length), []) };
}

/** Nothing is loaded before the promise `near` resolves. */
export function recordedSource(demo, folder, near) {
  let loading = null;
  const backdrops = new Map();

  function recording() {
    loading ??= near
      .then(() => fetchScript(`${folder}/${demo.recording}.js`))
      .then(() => unpack(arrivals.get(demo.recording)))
      .catch((error) => {
        loading = null; // A phone's connection comes and goes, so the next move tries again.
        throw error;
      });
    return loading;
  }

  return {
    async frame(setting) {
      const { index, frames } = await recording();
      const size = (k) => demo.controls[k].texts.length;
      return frames[index.order.reduce((number, k) => number * size(k) + setting[k], 0)];
    },

    async backdrop(scene, { narrow }) {
      const { index } = await recording();
      for (const [name, layouts] of Object.entries(index.backdrops)) {
        const key = `${name}/${narrow}`;
        if (!backdrops.has(key)) backdrops.set(key, loadBackdrop(layouts[Number(narrow)], narrow));
      }
      return backdrops.get(`${scene}/${narrow}`);
    },
  };
}
