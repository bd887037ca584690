// The flat view, a row of pixels at a time. It follows render/shaders/flat.wgsl.
import { pixelOf, saturate, tintIndex } from "./light.js";

/** @import { Frame } from "./frame.js" */
/** @import { Geometry } from "./types.js" */

// Wider pixels show nothing of a cell's shape.
const WIDEST_SHAPED_PIXEL = 0.55;

export class FlatPicture {
  // What the pixel at hand covers. They are fields so that no pixel makes an object.
  red = 0.5;
  green = 0.5;
  blue = 0.5;
  filled = 0.5;
  line = 0.5;
  ownerX = 0.5;
  ownerY = 0.5;
  #lastRow = Number.NaN;

  /**
   * @param {Frame} frame
   * @param {Uint8Array} samples
   * @param {Float32Array} colors
   * @param {Geometry} geometry
   */
  constructor(frame, samples, colors, geometry) {
    this.frame = frame;
    this.samples = samples;
    this.colors = colors;
    this.geometry = geometry;
    this.columns = frame.shape[0] | 0;
    this.rows = frame.shape[1] | 0;
    this.pitch = 4 * Math.ceil(this.columns / 4);
    this.across = frame.pixel / geometry.columnWidth;
    this.down = frame.pixel / geometry.rowHeight;
    const showsShape = frame.wholeCells && frame.pixel < WIDEST_SHAPED_PIXEL;
    this.hasHexagons = Boolean(showsShape) && geometry.tiling === "hexagons";
    this.hasTriangles = Boolean(showsShape) && geometry.tiling === "triangles";
    /** Whether all the pixels that lie within one cell are alike. */
    this.repeats = geometry.tiling === "squares" && !frame.byDistance;
  }

  /** @type {(row: number, pixels: Int32Array) => void} */
  paintRow(row, pixels) {
    const { frame, across, down, repeats } = this;
    const width = frame.size[0] | 0;
    const y = frame.corner[1] + (row + 0.5) * down;
    const left = frame.corner[0] + this.geometry.slant * (row + 0.5) * down;
    const cellRow = repeats ? cellHolding(y, down) : Number.NaN;
    if (cellRow === this.#lastRow) {
      pixels.copyWithin(row * width, (row - 1) * width, row * width);
      return;
    }
    this.#lastRow = cellRow;
    const blank = pixelOf(this.colors[0], this.colors[1], this.colors[2]);
    for (let column = 0, last = Number.NaN, pixel = 0; column < width; column++) {
      const x = left + (column + 0.5) * across;
      const cell = repeats ? cellHolding(x, across) : Number.NaN;
      if (cell !== last) pixel = this.#pixelAt(x, y, blank);
      last = cell;
      pixels[row * width + column] = pixel;
    }
  }

  /** @type {(x: number, y: number, blank: number) => number} */
  #pixelAt(x, y, blank) {
    const { frame, colors } = this;
    this.red = this.green = this.blue = this.filled = 0;
    if (this.hasHexagons) this.#underHexagons(x, y);
    else if (this.hasTriangles) this.#underTriangles(x, y);
    else this.#underRectangle(x, y);

    const { ownerX, ownerY, filled } = this;
    const { gridLow: low, gridHigh: high } = frame;
    const inside = ownerX > low[0] && ownerY > low[1] && ownerX < high[0] && ownerY < high[1];
    const shade = inside ? this.line * frame.lineStrength : frame.outsideShade;
    if (!filled && !shade) return blank;
    if (filled && frame.byDistance) this.#tint();
    const kept = 1 - 0.45 * shade;
    return pixelOf(
      (this.red + (1 - filled) * colors[0]) * kept + 0.016 * shade,
      (this.green + (1 - filled) * colors[1]) * kept + 0.016 * shade,
      (this.blue + (1 - filled) * colors[2]) * kept + 0.016 * shade,
    );
  }

  #tint() {
    const { frame, colors, geometry } = this;
    const y = this.ownerY - frame.subjectCentre[1];
    const x = this.ownerX - frame.subjectCentre[0] - geometry.slant * y;
    const away = Math.sqrt((geometry.columnWidth * x) ** 2 + (geometry.rowHeight * y) ** 2);
    const index = tintIndex(away / frame.subjectRadius);
    this.red *= colors[index];
    this.green *= colors[index + 1];
    this.blue *= colors[index + 2];
  }

  /** @type {(x: number, y: number, share: number) => void} */
  #add(x, y, share) {
    if (x < 0 || y < 0 || x >= this.columns || y >= this.rows) return;
    const index = 4 * this.samples[(y * this.pitch + x) | 0];
    if (!index) return;
    this.filled += share;
    this.red += share * this.colors[index];
    this.green += share * this.colors[index + 1];
    this.blue += share * this.colors[index + 2];
  }

  /** @type {(x: number, y: number) => void} */
  #underRectangle(x, y) {
    const { across, down } = this;
    const left = x - across / 2;
    const right = left + across;
    const top = y - down / 2;
    const bottom = top + down;
    const first = Math.floor(left);
    for (let row = Math.floor(top); row < bottom; row++) {
      const tall = (Math.min(row + 1, bottom) - Math.max(row, top)) / (across * down);
      for (let at = first; at < right; at++)
        this.#add(at, row, tall * (Math.min(at + 1, right) - Math.max(at, left)));
    }
    this.line = Number(x - Math.floor(x) < across || y - Math.floor(y) < down);
    this.ownerX = x;
    this.ownerY = y;
  }

  /**
   * The middles of three hexagons make a triangle round the pixel.
   * @type {(x: number, y: number) => void}
   */
  #underHexagons(x, y) {
    const column = Math.floor(x - 0.5);
    const row = Math.floor(y - 0.5);
    const right = x - 0.5 - column;
    const down = y - 0.5 - row;
    const aside = Number(right > down);
    const a = 1 - Math.max(right, down);
    const b = Math.abs(right - down);
    const c = Math.min(right, down);
    const first = (a - Math.max(b, c)) / (2 * this.frame.pixel);
    const second = (b - Math.max(a, c)) / (2 * this.frame.pixel);
    const third = (c - Math.max(a, b)) / (2 * this.frame.pixel);
    const total = saturate(0.5 + first) + saturate(0.5 + second) + saturate(0.5 + third);
    this.#add(column, row, saturate(0.5 + first) / total);
    this.#add(column + aside, row + 1 - aside, saturate(0.5 + second) / total);
    this.#add(column + 1, row + 1, saturate(0.5 + third) / total);
    this.line = saturate(1.25 - Math.max(first, second, third));
    this.ownerX = column + 0.5 + (first >= 0 ? 0 : second >= 0 ? aside : 1);
    this.ownerY = row + 0.5 + (first >= 0 ? 0 : second >= 0 ? 1 - aside : 1);
  }

  /**
   * One edge crosses the row between the middles of two cells, and only that edge is smoothed.
   * @type {(x: number, y: number) => void}
   */
  #underTriangles(x, y) {
    const column = Math.floor(x - 0.5);
    const row = Math.floor(y);
    const depth = y - row;
    const beyond = x - 0.5 - column - ((column + row + this.frame.parity) & 1 ? depth : 1 - depth);
    const share = saturate(0.5 + beyond / (2 * this.down));
    this.#add(column, row, 1 - share);
    this.#add(column + 1, row, share);
    this.line = saturate(1 - Math.min(depth, 1 - depth, Math.abs(beyond) / 2) / this.down);
    this.ownerX = column + 0.5 + Number(beyond >= 0);
    this.ownerY = row + 0.5;
  }
}

/**
 * Along one axis, the cell that holds a whole pixel clear of its grid line; or else NaN.
 * @type {(middle: number, side: number) => number}
 */
function cellHolding(middle, side) {
  const cell = Math.floor(middle);
  return middle - cell >= side && middle + side / 2 <= cell + 1 + 1e-9 ? cell : Number.NaN;
}
