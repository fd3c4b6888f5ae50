// Reads what `Feed.reel` writes.

/** The frames, each a caption and shapes. New styles go into `styles`. */
export function readReel(index, bytes, styles) {
  index.styles.forEach((style, place) => {
    styles[index.firstStyle + place] = style;
  });
  const shapes = new Map();
  let start = bytes.byteOffset;
  for (const [style, lengths] of index.lengths) {
    const spans = lengths.map((length) => {
      start += length;
      return { style: styles[style], buffer: bytes.buffer, start: start - length, length };
    });
    shapes.set(style, spans);
  }
  const last = new Map();
  return index.frames.map((steps, number) => {
    const used = [];
    for (let k = 0; k < steps.length; k += 2) {
      const place = (last.get(steps[k]) ?? 0) + steps[k + 1];
      last.set(steps[k], place);
      used.push(shapes.get(steps[k])[place]);
    }
    return { caption: index.captions[number], shapes: used };
  });
}

const UNITS = 2048;

/** Calls `visit(x, y, startsStroke)` for a shape's points, on a panel given in pixels. */
export function eachPoint(shape, panel, visit, count = shape.length / 4) {
  const steps = new DataView(shape.buffer, shape.start, shape.length);
  let [across, up] = [0, 0];
  for (let k = 0; k < count; k++) {
    const first = steps.getInt16(4 * k, true);
    across += first >> 1;
    up += steps.getInt16(4 * k + 2, true);
    const x = panel.left + (across / UNITS) * panel.width;
    visit(x, panel.top + (1 - up / UNITS) * panel.height, first & 1);
  }
}
