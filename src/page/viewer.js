// Draws a frame (src/frame/encode.h) with its axes, colour scale, obstacles and streamlines. The
// live page and the report's animation share it. PALETTES comes from src/picture/colour.c.
const INK = "#1d2330", NO_VALUE = "#cdcdcd", COVER = [92, 96, 106];
const MARGIN = { left: 72, right: 124, top: 34, bottom: 46 };
const TALLEST = 480, MOST_ELONGATED = 8;

// For each shade, a pixel as ImageData holds it. The last shade stays transparent.
const COLOURS = PALETTES.map((hex) => {
  const bytes = new Uint8Array(4 * 256);
  hex.match(/../g).forEach((pair, i) => (bytes[i + Math.floor(i / 3)] = parseInt(pair, 16)));
  for (let shade = 0; shade < 255; shade++) bytes[4 * shade + 3] = 255;
  return new Uint32Array(bytes.buffer);
});

function resized(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return canvas.getContext("2d");
}

// Row 0 of `bytes` is the bottom.
function paint(canvas, columns, rows, bytes, colourOf) {
  const image = new ImageData(columns, rows), pixels = new Uint32Array(image.data.buffer);
  for (let row = 0, to = 0; row < rows; row++) {
    const first = (rows - 1 - row) * columns;
    for (let i = 0; i < columns; i++) pixels[to++] = colourOf[bytes[first + i]];
  }
  resized(canvas, columns, rows).putImageData(image, 0, 0);
  return canvas;
}

function sameBytes(a, b) {
  return a.length === b.length && a.every((value, i) => value === b[i]);
}

// The direction of the flow on the screen at a point of the area, or null where it is at rest.
function directionField(frame, area) {
  const [columns, rows, wide, high] = frame.blocks, flow = frame.flow;
  const stretch = [area.width / (frame.x.high - frame.x.low),
                   area.height / (frame.y.high - frame.y.low)];
  const bracket = (place, count) => {
    const at = Math.min(Math.max(place - 0.5, 0), count - 1), first = Math.floor(at);
    return [first, Math.min(first + 1, count - 1), at - first];
  };
  return (x, y) => {
    const column = x / area.width * frame.columns, row = (1 - y / area.height) * frame.rows;
    if (!(column >= 0 && column < frame.columns && row >= 0 && row < frame.rows)) return null;
    if (frame.cover?.[Math.floor(row) * frame.columns + Math.floor(column)] > 127) return null;
    const [i0, i1, s] = bracket(column / wide, columns), [j0, j1, t] = bracket(row / high, rows);
    const along = (j, c) => (1 - s) * flow[2 * (j * columns + i0) + c] +
                            s * flow[2 * (j * columns + i1) + c];
    const [u, v] = stretch.map((scale, c) => scale * ((1 - t) * along(j0, c) + t * along(j1, c)));
    const speed = Math.hypot(u, v);
    return speed > 0 ? [u / speed, -v / speed] : null;
  };
}

// By the midpoint rule. A line ends where the flow turns back on itself.
function trace(direction, x, y, step, count) {
  const points = [];
  while (points.length < count) {
    const first = direction(x, y);
    const middle = first && direction(x + first[0] * step / 2, y + first[1] * step / 2);
    if (!middle || first[0] * middle[0] + first[1] * middle[1] < 0.5) break;
    points.push([x += middle[0] * step, y += middle[1] * step]);
  }
  return points;
}

function addArrow(path, points) {
  const [x, y] = points.at(-1), [px, py] = points.at(-2);
  const heading = Math.atan2(y - py, x - px);
  points.forEach((point, i) => (i ? path.lineTo(...point) : path.moveTo(...point)));
  for (const turn of [-0.5, 0.5]) {
    path.moveTo(x, y);
    path.lineTo(x - 5 * Math.cos(heading + turn), y - 5 * Math.sin(heading + turn));
  }
}

// Short lines from seeds that stay put, since evenly spaced ones would jump from frame to frame.
function streamlines(frame, area) {
  const direction = directionField(frame, area), path = new Path2D();
  const side = Math.max(area.width, area.height), seeds = side * side / 1100;
  const plastic = 1.324717957; // its powers spread points evenly over a square
  for (let n = 1; n <= seeds; n++) {
    const x = (n / plastic) % 1 * side, y = (n / plastic ** 2) % 1 * side;
    const points = [...trace(direction, x, y, -4, 7).reverse(), [x, y],
                    ...trace(direction, x, y, 4, 7)];
    if (points.length > 3) addArrow(path, points);
  }
  return path;
}

class Viewer {
  constructor(canvas) {
    this.canvas = canvas;
    [this.field, this.bar, this.shares, this.mask] =
      [0, 1, 2, 3].map(() => document.createElement("canvas"));
    addEventListener("resize", () => this.frame && this.show(this.frame));
  }

  // `frame` is a description, with `moment`, `shades`, and perhaps `cover`, `blocks` and `flow`.
  show(frame) {
    this.frame = frame;
    const context = this.layOut();
    this.drawField(context);
    this.drawScale(context);
    this.drawAxes(context);
  }

  // The position in the frame's own units of a pointer's event.
  locate(event) {
    const box = this.canvas.getBoundingClientRect(), { area, frame } = this;
    const at = (axis, share) => axis.low + share * (axis.high - axis.low);
    return [at(frame.x, (event.clientX - box.left - area.left) / area.width),
            at(frame.y, 1 - (event.clientY - box.top - area.top) / area.height)];
  }

  layOut() {
    const { x, y } = this.frame, whole = this.canvas.clientWidth;
    const room = Math.max(whole - MARGIN.left - MARGIN.right, 40);
    const aspect = Math.min(Math.max((x.high - x.low) / (y.high - y.low), 1 / MOST_ELONGATED),
                            MOST_ELONGATED);
    const width = Math.round(Math.min(room, TALLEST * aspect)), height = Math.ceil(width / aspect);
    this.area = { left: MARGIN.left + ((room - width) >> 1), top: MARGIN.top, width, height };
    const tall = MARGIN.top + height + MARGIN.bottom, ratio = devicePixelRatio;
    const context = resized(this.canvas, Math.round(whole * ratio), Math.round(tall * ratio));
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.clearRect(0, 0, whole, tall);
    return context;
  }

  drawField(context) {
    const { frame, area } = this, box = [0, 0, area.width, area.height];
    paint(this.field, frame.columns, frame.rows, frame.shades, COLOURS[+frame.diverging]);
    context.save();
    context.translate(area.left, area.top);
    context.beginPath();
    context.rect(...box);
    context.clip();
    context.fillStyle = NO_VALUE;
    context.fill();
    // Repeats make the colour reach into empty pixels, to meet the edge of the cover.
    for (let pass = frame.cover ? 4 : 1; pass > 0; pass--) context.drawImage(this.field, ...box);
    if (frame.flow?.length) {
      const lines = streamlines(frame, area);
      context.strokeStyle = frame.diverging ? "#1d233070" : "#1d233040";
      context.stroke(lines);
      context.translate(-0.5, -1);
      context.strokeStyle = "#ffffffb0";
      if (!frame.diverging) context.stroke(lines);
      context.translate(0.5, 1);
    }
    if (frame.cover) context.drawImage(this.sharpCover(), ...box);
    context.restore();
  }

  // The contour at which half of a pixel is covered. It is kept until the cover changes.
  sharpCover() {
    const { frame, area, mask } = this;
    if (this.masked && mask.width === area.width && sameBytes(this.masked, frame.cover)) return mask;
    const alphas = Uint32Array.from({ length: 256 }, (_, share) => share << 24);
    const context = resized(mask, area.width, area.height);
    context.clearRect(0, 0, area.width, area.height);
    context.drawImage(paint(this.shares, frame.columns, frame.rows, frame.cover, alphas),
                      0, 0, area.width, area.height);
    const image = context.getImageData(0, 0, area.width, area.height), bytes = image.data;
    const steepness = Math.max(area.width / frame.columns / 1.5, 1);
    for (let i = 0; i < bytes.length; i += 4) {
      if (bytes[i + 3]) bytes.set([...COVER, 128 + (bytes[i + 3] - 128) * steepness], i);
    }
    context.putImageData(image, 0, 0);
    this.masked = frame.cover;
    return mask;
  }

  drawScale(context) {
    const { frame, area } = this, left = area.left + area.width + 18;
    const shades = Uint8Array.from({ length: 255 }, (_, shade) => shade);
    context.drawImage(paint(this.bar, 1, 255, shades, COLOURS[+frame.diverging]),
                      left, area.top, 16, area.height);
    context.font = "13px system-ui, sans-serif";
    context.textBaseline = "middle";
    context.fillStyle = context.strokeStyle = INK;
    context.strokeRect(left - 0.5, area.top - 0.5, 17, area.height + 1);
    this.drawUpright(context, frame.scale, left + 16, 1);
  }

  // An axis beside the line at `x`, on the side that `outward` gives.
  drawUpright(context, axis, x, outward) {
    const { top, height } = this.area;
    context.textAlign = outward > 0 ? "left" : "right";
    for (const [share, label] of axis.ticks) {
      const y = Math.round(top + (1 - share) * height);
      context.fillRect(x, y - 1, 5 * outward, 1);
      context.fillText(label, x + 8 * outward, y);
    }
    const widest = Math.max(...axis.ticks.map(([, label]) => context.measureText(label).width));
    context.save();
    context.translate(x + (widest + 22) * outward, top + height / 2);
    context.rotate(-Math.PI / 2);
    context.textAlign = "center";
    context.fillText(axis.label, 0, 0, height + 2 * MARGIN.top);
    context.restore();
  }

  drawAxes(context) {
    const { frame } = this, { left, top, width, height } = this.area;
    context.strokeRect(left - 0.5, top - 0.5, width + 1, height + 1);
    this.drawUpright(context, frame.y, left, -1);
    context.textAlign = "center";
    let taken = -Infinity;
    for (const [share, label] of frame.x.ticks) {
      const x = Math.round(left + share * width), half = context.measureText(label).width / 2;
      context.fillRect(x - 1, top + height, 1, 5);
      if (x - half < taken) continue;
      context.fillText(label, x, top + height + 15);
      taken = x + half + 6;
    }
    context.fillText(frame.x.label, left + width / 2, top + height + 35);
    context.font = "600 15px system-ui, sans-serif";
    context.fillText(`${frame.title}, ${frame.moment}`, left + width / 2, top - 18);
  }
}
