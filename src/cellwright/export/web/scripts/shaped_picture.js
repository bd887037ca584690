// The flat view of hexagons or triangles that are large enough to show their shape.
// It follows render/shaders/flat.wgsl.
import { flatPixel, saturate, tintIndex } from "./light.js";

/** @import { Frame } from "./frame.js" */
/** @import { Geometry } from "./types.js" */

const WIDEST_SHAPED_PIXEL = 0.55;

/** @type {(frame: Frame, geometry: Geometry) => boolean} */
export const showsShapes = ({ wholeCells, pixel }, { tiling }) =>
  tiling !== "squares" && wholeCells > 0 && pixel < WIDEST_SHAPED_PIXEL;

export class ShapedPicture {
  // What the pixel at hand covers. They are fields so that no pixel makes an object.
  red = 0.5;
  green = 0.5;
  blue = 0.5;
  filled = 0.5;
  /** In pixels, to the nearest edge of a cell. */
  margin = 0.5;
  line = 0.5;
  ownerX = 0.5;
  ownerY = 0.5;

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
    this.hasHexagons = geometry.tiling === "hexagons";
  }

  /** @type {(row: number, pixels: Int32Array) => void} */
  paintRow(row, pixels) {
    const { frame, across, down } = this;
    const width = frame.size[0] | 0;
    const y = frame.corner[1] + (row + 0.5) * down;
    const left = frame.corner[0] + this.geometry.slant * (row + 0.5) * down;
    for (let column = 0; column < width; ) {
      const pixel = this.#pixelAt(left + (column + 0.5) * across, y);
      // Those that follow are alike, until one is near an edge.
      const stop = Math.min(width, column + Math.max(1, (this.margin - 0.25) | 0));
      while (column < stop) pixels[row * width + column++] = pixel;
    }
  }

  /** @type {(x: number, y: number) => number} */
  #pixelAt(x, y) {
    const { frame } = this;
    this.red = this.green = this.blue = this.filled = 0;
    if (this.hasHexagons) this.#underHexagons(x, y);
    else this.#underTriangles(x, y);
    const { ownerX, ownerY, filled } = this;
    const { gridLow: low, gridHigh: high } = frame;
    const inside = ownerX > low[0] && ownerY > low[1] && ownerX < high[0] && ownerY < high[1];
    const shade = inside ? this.line * frame.lineStrength : frame.outsideShade;
    if (filled && frame.byDistance) this.#tint();
    return flatPixel(this.red, this.green, this.blue, filled, shade, this.colors);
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
    this.margin = Math.max(first, second, third);
    this.line = saturate(1.25 - this.margin);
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
    this.margin = Math.min(depth, 1 - depth, Math.abs(beyond) / 2) / this.down;
    this.line = saturate(1 - this.margin);
    this.ownerX = column + 0.5 + Number(beyond >= 0);
    this.ownerY = row + 0.5;
  }
}
