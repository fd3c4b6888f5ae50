// Draws shapes on a canvas, as matplotlib would have drawn their artists.
import { eachPoint } from "./reel.js";

const CORNER_BYTES = 8;
// A shading is smooth, so more pixels than this cost time and show nothing new.
const MOST_SHADED_PIXELS = 300_000;

/** A picture must be decoded before its frame is drawn. */
export function decodePictures(frame) {
  const pictures = frame.shapes.filter((shape) => shape.style.kind === "picture" && !shape.bitmap);
  return Promise.all(
    pictures.map(async (shape) => {
      const png = new Uint8Array(shape.buffer, shape.start, shape.length).subarray(CORNER_BYTES);
      shape.bitmap = await createImageBitmap(new Blob([png]));
    }),
  );
}

/** `point` is the size of a typographic point in the canvas's pixels. */
export function paint(context, shape, panel, point) {
  const { style } = shape;
  context.save();
  if (style.clipped) {
    context.beginPath();
    context.rect(...wholePixels(panel));
    context.clip();
  }
  PAINTERS[style.kind]?.(context, shape, panel, point);
  context.restore();
}

const PAINTERS = {
  path(context, shape, panel, point) {
    const path = new Path2D();
    // Solid upright and level lines are moved onto whole pixels, where they are sharp.
    const half = (Math.round(shape.style.width * point) % 2) / 2;
    const isSnapped = !shape.style.dashes.length && isRectilinear(shape, panel);
    eachPoint(shape, panel, (exactX, exactY, startsStroke) => {
      const x = isSnapped ? Math.round(exactX) + half : exactX;
      const y = isSnapped ? Math.round(exactY) + half : exactY;
      if (!startsStroke) return path.lineTo(x, y);
      if (shape.style.closed) path.closePath();
      path.moveTo(x, y);
    });
    if (shape.style.closed) path.closePath();
    takePen(context, shape.style, point);
    ink(context, shape.style, path);
  },

  markers(context, shape, panel, point) {
    const outline = new Path2D(shape.style.outline);
    takePen(context, shape.style, 1);
    eachPoint(shape, panel, (x, y) => {
      // As matplotlib places them, so that a ring sits squarely on a point of the backdrop.
      context.setTransform(point, 0, 0, point, Math.round(x) + 0.5, Math.round(y) + 0.5);
      ink(context, shape.style, outline);
    });
  },

  text(context, shape, panel, point) {
    const { text, font, stroke, angle, place } = shape.style;
    const [right, up, width] = place;
    eachPoint(shape, panel, (x, y) => context.setTransform(point, 0, 0, point, x, y));
    context.translate(right, -up);
    context.rotate((-angle * Math.PI) / 180);
    context.font = `${font} "DejaVu Sans", Verdana, sans-serif`;
    context.fillStyle = stroke;
    context.textAlign = "center";
    context.fillText(text, width / 2, 0, 1.05 * width);
  },

  shading(context, shape, panel) {
    const [left, top, width, height] = wholePixels(panel);
    const share = Math.min(1, Math.sqrt(MOST_SHADED_PIXELS / (width * height)));
    const field = shaded(shape, Math.ceil(share * width), Math.ceil(share * height));
    context.globalCompositeOperation = "darken";
    context.drawImage(field, left, top, width, height);
  },

  picture(context, shape, panel) {
    const corners = [];
    eachPoint(shape, panel, (x, y) => corners.push(x, y), 2);
    const [left, top, right, bottom] = corners;
    context.drawImage(shape.bitmap, left, top, right - left, bottom - top);
  },
};

function isRectilinear(shape, panel) {
  let [lastX, lastY, isSo] = [0, 0, true];
  eachPoint(shape, panel, (x, y, startsStroke) => {
    isSo &&= Boolean(startsStroke) || x === lastX || y === lastY;
    [lastX, lastY] = [x, y];
  });
  return isSo;
}

function wholePixels({ left, top, width, height }) {
  const [x, y] = [Math.round(left), Math.round(top)];
  return [x, y, Math.round(left + width) - x, Math.round(top + height) - y];
}

function takePen(context, style, point) {
  context.fillStyle = style.fill ?? "transparent";
  context.strokeStyle = style.stroke;
  context.lineWidth = style.width * point;
  context.lineCap = style.cap;
  context.lineJoin = style.join;
  context.setLineDash(style.dashes.map((length) => length * point));
  context.lineDashOffset = style.offset * point;
}

function ink(context, style, path) {
  if (style.fill) context.fill(path);
  if (style.width > 0) context.stroke(path);
}

function levelsOf(shape) {
  const { columns } = shape.style;
  const levels = new Uint8Array(shape.buffer, shape.start, shape.length).slice();
  for (let k = 0; k < levels.length; k++) if (k % columns) levels[k] += levels[k - 1];
  for (let k = columns; k < levels.length; k++) levels[k] += levels[k - columns];
  return levels;
}

let lastShaded = null;

/** The levels are interpolated first and coloured afterwards, which keeps each band's edge sharp. */
function shaded(shape, width, height) {
  const same = lastShaded?.shape === shape && lastShaded.canvas.width === width;
  if (same) return lastShaded.canvas;
  const { columns, colours } = shape.style;
  const [levels, rows] = [levelsOf(shape), shape.length / columns];
  const bands = new Uint32Array(Uint8Array.from(colours.flat()).buffer);
  const palette = Uint32Array.from(
    { length: 256 },
    (_, level) => bands[(level * bands.length) >> 8],
  );
  const picture = new ImageData(width, height);
  const pixels = new Uint32Array(picture.data.buffer);
  const row = new Float32Array(columns + 1);
  for (let y = 0; y < height; y++) {
    const down = ((y + 0.5) / height) * (rows - 1);
    const [above, share] = [Math.floor(down) * columns, down % 1];
    for (let k = 0; k < columns; k++) {
      row[k] = levels[above + k] * (1 - share) + (levels[above + columns + k] ?? 0) * share + 0.5;
    }
    for (let x = 0; x < width; x++) {
      const across = ((x + 0.5) / width) * (columns - 1);
      const k = across | 0;
      pixels[y * width + x] = palette[(row[k] + (row[k + 1] - row[k]) * (across - k)) | 0];
    }
  }
  const canvas = lastShaded?.canvas ?? document.createElement("canvas");
  Object.assign(canvas, { width, height }).getContext("2d").putImageData(picture, 0, 0);
  lastShaded = { shape, canvas };
  return canvas;
}
