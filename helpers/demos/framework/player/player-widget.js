// A demo in a notebook.
import { hideStillVersion } from "./elements.js";
import { kernelSource } from "./kernel.js";
import { mountPlayer } from "./player.js";

// Python's `values` follow once the hand has rested this long.
const REST_MS = 400;

function render({ model, el }) {
  const demo = { ...model.get("content"), setting: model.get("shown").setting };
  const source = kernelSource(model, () => player.redraw());
  let resting;
  const player = mountPlayer(el, demo, source, (setting) => {
    clearTimeout(resting);
    resting = setTimeout(source.tell, REST_MS, setting);
  });

  function show() {
    const shown = model.get("shown");
    const frame = source.read(shown);
    if (shown.onStops) source.keep(shown.setting, frame);
    clearTimeout(resting);
    player.jump(shown.setting, shown.onStops ? null : { frame, texts: shown.texts });
  }
  const follow = () => model.get("shown").byPlayer || show();

  show();
  model.on("change:shown", follow);
  hideStillVersion(el, demo.key);
  player.root.classList.add("mlcourse-kernel");
  const inView = new IntersectionObserver(([seen]) => {
    if (seen.isIntersecting && player.stage.layout.pixels)
      source.fetchScenes(player.stage.layout).catch(() => {});
  });
  inView.observe(player.stage.node);

  return () => {
    clearTimeout(resting);
    model.off("change:shown", follow);
    inView.disconnect();
    player.close();
    source.close();
  };
}

export default { render };
