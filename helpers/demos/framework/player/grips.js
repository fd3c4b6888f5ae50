// A handle on the picture. Only it takes a finger's drag, so the rest of the picture still scrolls.
import { element } from "./elements.js";

/**
 * `handle` maps "x", "y" or "along" to a control. That control's track holds the handle's place at
 * each stop, and a drag chooses the stop that is nearest to the pointer.
 */
export function makeGrip(handle, { setting, move }) {
  const node = element("div", { class: "mlcourse-grip", "aria-hidden": "true" });
  let panel, tracks, drag;

  function follow(event) {
    const changes = {};
    for (const [way, control] of Object.entries(handle)) {
      const track = drag.tracks[way];
      const from = track[drag.setting[control]] ?? track.findLast(Boolean);
      const [right, up] = [event.clientX - drag.x, drag.y - event.clientY];
      const miss = (place) =>
        place
          ? Math.hypot(
              (place[0] - from[0]) * drag.width - right,
              (place[1] - from[1]) * drag.height - up,
            )
          : Infinity;
      let best = setting()[control];
      track.forEach((place, stop) => {
        if (miss(place) < miss(track[best])) best = stop;
      });
      changes[control] = best;
    }
    move(changes);
  }

  node.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const picture = node.parentNode.getBoundingClientRect();
    const [width, height] = [panel[2] * picture.width, panel[3] * picture.height];
    drag = { x: event.clientX, y: event.clientY, width, height, tracks, setting: setting() };
    node.setPointerCapture(event.pointerId);
    event.preventDefault();
  });
  node.addEventListener("pointermove", (event) => drag && follow(event));
  node.addEventListener("lostpointercapture", () => {
    drag = null;
  });

  return {
    node,
    place([across, down], itsPanel, itsTracks) {
      if (tracks !== itsTracks) node.dataset.ways = waysOf(itsTracks);
      [panel, tracks] = [itsPanel, itsTracks];
      Object.assign(node.style, { left: `${100 * across}%`, top: `${100 * down}%` });
    },
  };
}

/** Whether it goes sideways, up and down, or both, for its arrows. */
function waysOf(tracks) {
  const spans = [0, 1].map((axis) =>
    Math.max(
      ...Object.values(tracks).map((track) => {
        const places = track.filter(Boolean).map((place) => place[axis]);
        return Math.max(...places) - Math.min(...places);
      }),
    ),
  );
  return ["x", "y"].filter((_, axis) => spans[axis] > Math.max(...spans) / 4).join(" ");
}
