// Draws the reels that reels.py writes. A point is [y, x] or [z, y, x], as in NumPy.
const TILING = document.body.dataset.tiling;
const LARGEST_CELL = TILING === "cubes" ? 0.17 : 0.125; // as a share of the picture's height
const HEXAGON_ROW = Math.sqrt(3) / 2;
const USUAL_YAW = 0.6;
const PITCH = 0.5;
const SHADES = 26;

function readReel(figure) {
  const [shape, shift] = ["shape", "shift"].map((it) => figure.dataset[it].split(" ").map(Number));
  const texts = figure.dataset.frames.split(" ");
  // The camera follows a spaceship at its mean speed, so the floor slides by beneath it.
  const drift = (time) => shift.map((step) => (step * time) / texts.length);
  const [low, high] = [Infinity, -Infinity].map((start) => shape.map(() => start));
  const frames = texts.map((text, time) => {
    let index = -1;
    const moved = drift(time);
    return [...text.matchAll(/(\d*)([a-z])/g)].map(([, gap, letter]) => {
      index += Number(gap) + 1;
      const place = unravelled(index, shape);
      flattened(minus(place, moved)).forEach((value, axis) => {
        low[axis] = Math.min(low[axis], value);
        high[axis] = Math.max(high[axis], value);
      });
      return { place, shade: letter.charCodeAt(0) - 97 };
    });
  });
  const middle = low.map((value, axis) => (value + high[axis]) / 2);
  const sides = low.map((value, axis) => high[axis] - value + 1);
  const hue = getComputedStyle(figure).getPropertyValue("--hue").trim();
  const color = [1, 3, 5].map((at) => Number.parseInt(hue.slice(at, at + 2), 16));
  return { frames, drift, middle, sides, color, yaw: USUAL_YAW };
}

function unravelled(index, shape) {
  const place = [];
  for (let axis = shape.length - 1, rest = index; axis >= 0; axis--) {
    place[axis] = rest % shape[axis];
    rest = Math.floor(rest / shape[axis]);
  }
  return place;
}

function minus(a, b) {
  return a.map((value, axis) => value - b[axis]);
}

// A hexagon touches neither its NE nor its SW neighbour, so each row is half a cell further left.
function flattened(place) {
  return TILING === "hexagons" ? [place[0] * HEXAGON_ROW, place[1] - place[0] / 2] : place;
}

function paint(color, shade, light = 1) {
  const age = shade / SHADES;
  const dying = [150 - 95 * age, 90 - 40 * age, 215 - 105 * age];
  return `rgb(${(shade ? dying : color).map((part) => Math.round(part * light))})`;
}

function draw(canvas, reel, time) {
  const pen = canvas.getContext("2d");
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  const phase = time % reel.frames.length;
  const [cells, moved] = [reel.frames[phase], reel.drift(phase)];
  (TILING === "cubes" ? drawCubes : drawFlat)(pen, reel, cells, moved);
}

function drawFlat(pen, reel, cells, moved) {
  const { width, height } = pen.canvas;
  const fit = Math.min(height / (reel.sides[0] + 2), width / (reel.sides[1] + 2));
  const scale = Math.min(fit, height * LARGEST_CELL);
  pen.setTransform(scale, 0, 0, scale, width / 2, height / 2);
  const trace = (place, radius) => {
    const [y, x] = minus(flattened(minus(place, moved)), reel.middle);
    if (TILING !== "hexagons") {
      pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius / 3);
      return;
    }
    for (let corner = 0; corner < 6; corner++) {
      const [angle, reach] = [(corner * Math.PI) / 3, radius / HEXAGON_ROW];
      pen[corner ? "lineTo" : "moveTo"](x + reach * Math.sin(angle), y + reach * Math.cos(angle));
    }
  };
  const roomy = scale > height / 28;
  if (roomy) {
    const [rows, columns] = [height, 1.5 * width].map((side) => Math.ceil(side / scale / 1.7));
    const [top, left] = cells[0].place;
    pen.beginPath();
    for (let y = -2 * rows; y <= 2 * rows; y++) {
      for (let x = -2 * columns; x <= 2 * columns; x++) {
        const place = [top + y, left + x];
        const [down, across] = minus(flattened(minus(place, moved)), reel.middle);
        const seen = Math.abs(down * scale) < height / 2 && Math.abs(across * scale) < width / 2;
        if (seen) pen.rect(across - 0.06, down - 0.06, 0.12, 0.12);
      }
    }
    pen.fillStyle = "#343b52";
    pen.fill();
  }
  for (const { place, shade } of cells) {
    pen.beginPath();
    trace(place, scale > 4 ? 0.44 : 0.5);
    pen.fillStyle = paint(reel.color, shade);
    pen.fill();
  }
}

function drawCubes(pen, reel, cells, moved) {
  const { width, height } = pen.canvas;
  const [sine, cosine] = [Math.sin(reel.yaw), Math.cos(reel.yaw)];
  // Across, down and towards the eye.
  const seen = ([z, y, x]) => {
    const near = z * cosine + x * sine;
    const [tilt, level] = [Math.sin(PITCH), Math.cos(PITCH)];
    return [x * cosine - z * sine, y * level + near * tilt, near * level - y * tilt];
  };
  const breadth = Math.hypot(reel.sides[0], reel.sides[2]);
  const tall = reel.sides[1] * Math.cos(PITCH) + breadth * Math.sin(PITCH);
  const scale = Math.min(height / (tall + 1), width / (breadth + 1), height * LARGEST_CELL);
  pen.setTransform(scale, 0, 0, scale, width / 2, height / 2);

  const centre = reel.middle.map((value, axis) => value + moved[axis]);
  if (scale > height / 20) drawFloor(pen, seen, centre, reel.sides[1] / 2, height / scale);

  const edges = [[0.94, 0, 0], [0, 0.94, 0], [0, 0, 0.94]].map(seen);
  const faces = edges.map((normal, axis) => {
    const [one, other] = edges.filter((_, at) => at !== axis);
    const outward = Math.sign(normal[2]) / 2;
    const corners = [[-1, -1], [-1, 1], [1, 1], [1, -1]].map(([a, b]) =>
      [0, 1].map((at) => normal[at] * outward + (a * one[at] + b * other[at]) / 2),
    );
    return { corners, light: axis === 1 ? 1 : 0.62 - 0.5 * outward * normal[0] };
  });
  const cubes = cells.map(({ place, shade }) => ({ at: seen(minus(place, centre)), shade }));
  const depth = Math.hypot(...reel.sides);
  for (const { at, shade } of cubes.sort((a, b) => a.at[2] - b.at[2])) {
    for (const { corners, light } of faces) {
      pen.beginPath();
      for (const [across, down] of corners) pen.lineTo(at[0] + across, at[1] + down);
      pen.fillStyle = paint(reel.color, shade, light * (0.86 + (0.4 * at[2]) / depth));
      pen.fill();
    }
  }
}

// A floor of dots. Under a ship that climbs or dives, each floor fades as the next takes its place.
function drawFloor(pen, seen, centre, below, reach) {
  const [z0, climb, x0] = centre.map((value, axis) => {
    const offset = axis === 1 ? value + below + 0.5 : value + 0.5;
    return offset - Math.floor(offset);
  });
  pen.fillStyle = "#3d4560";
  for (const level of [0, 1]) {
    pen.globalAlpha = level ? climb : 1 - climb;
    pen.beginPath();
    for (let z = -Math.ceil(reach); z <= reach; z++) {
      for (let x = -Math.ceil(reach); x <= reach; x++) {
        const [across, down] = seen([z - z0, below + level - climb, x - x0]);
        if (Math.hypot(x, z) < 0.7 * reach) pen.rect(across - 0.04, down - 0.04, 0.08, 0.08);
      }
    }
    pen.fill();
  }
  pen.globalAlpha = 1;
}
