// The picture: a backdrop with a frame's shapes on one canvas, and the handles over it.
import { element } from "./elements.js";
import { makeGrip } from "./grips.js";
import { paint } from "./painter.js";
import { eachPoint } from "./reel.js";

const NARROW_PIXELS = 620;

/** `dragging` is what each handle needs: `setting()` and `move(changes)`. */
export function makeStage(demo, dragging) {
  const canvas = element("canvas", { role: "img", "aria-label": demo.description });
  const context = canvas.getContext("2d", { alpha: false });
  const grips = demo.handles.map((handle) => makeGrip(handle, dragging));
  const node = element(
    "div",
    { class: "mlcourse-stage" },
    canvas,
    ...grips.map((grip) => grip.node),
  );
  const scaled = { canvas: document.createElement("canvas"), of: null };
  const layout = { narrow: false, inches: demo.wide, pixels: 0 };

  function panelsOf(backdrop) {
    return backdrop.panels.map(([left, bottom, width, height]) => ({
      left: left * canvas.width,
      top: (1 - bottom - height) * canvas.height,
      width: width * canvas.width,
      height: height * canvas.height,
    }));
  }

  function drawBackdrop(backdrop) {
    const { image } = backdrop;
    const size = {
      width: layout.pixels,
      height: Math.round((layout.pixels * image.height) / image.width),
    };
    if (canvas.width !== size.width || canvas.height !== size.height) {
      Object.assign(canvas, size);
      scaled.of = null;
    }
    if (scaled.of !== backdrop) {
      const copier = Object.assign(scaled.canvas, size).getContext("2d", { alpha: false });
      copier.imageSmoothingQuality = "high";
      copier.drawImage(image, 0, 0, size.width, size.height);
      scaled.of = backdrop;
    }
    context.drawImage(scaled.canvas, 0, 0);
  }

  return {
    node,
    layout,

    /** Chooses the layout for the room that there is. Returns whether anything changed. */
    fit(root) {
      const before = `${layout.narrow},${layout.pixels}`;
      layout.narrow = Boolean(demo.narrow) && root.clientWidth < NARROW_PIXELS;
      layout.inches = layout.narrow ? demo.narrow : demo.wide;
      root.classList.toggle("mlcourse-narrow", root.clientWidth < NARROW_PIXELS);
      root.style.setProperty("--shape", layout.inches[0] / layout.inches[1]);
      root.style.setProperty("--zoom", Math.max(1, node.clientWidth / layout.inches[0] / 100));
      layout.pixels = Math.floor(node.clientWidth * devicePixelRatio);
      return before !== `${layout.narrow},${layout.pixels}`;
    },

    draw(frame, backdrop) {
      const inches = backdrop.narrow ? demo.narrow : demo.wide;
      drawBackdrop(backdrop);
      const [panels, placed] = [panelsOf(backdrop), new Set()];
      for (const shape of frame.shapes) {
        const { handle, panel } = shape.style;
        if (handle === undefined) {
          paint(context, shape, panels[panel], canvas.width / inches[0] / 72);
          continue;
        }
        placed.add(grips[handle]);
        eachPoint(shape, panels[panel], (x, y) => {
          const place = [x / canvas.width, y / canvas.height];
          grips[handle].place(place, backdrop.panels[panel], backdrop.tracks[handle]);
        });
      }
      for (const grip of grips) grip.node.classList.toggle("mlcourse-placed", placed.has(grip));
      node.classList.add("mlcourse-drawn");
    },
  };
}
