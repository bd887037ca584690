// The flat view, a row of pixels at a time. It follows render/shaders/flat.wgsl.
//
// A pixel is the mean of the samples under it. The rows that it covers are blended and summed from
// the left, so that each pixel is the difference of two sums.
import { flatPixel, tintIndex } from "./light.js";

/** @import { Frame } from "./frame.js" */
/** @import { Geometry } from "./types.js" */

const SHARES = 1024;

export class FlatPicture {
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
    this.width = frame.size[0] | 0;
    this.columns = frame.shape[0] | 0;
    this.across = frame.pixel / geometry.columnWidth;
    this.down = frame.pixel / geometry.rowHeight;
    /** Whether a pixel's colour follows from the share of it that is filled. */
    this.isPlain = frame.states === 2 && !frame.byDistance;
    /** For that share, and then for red, green and blue: what each state adds. */
    this.channels = (this.isPlain ? [3] : [3, 0, 1, 2]).map((channel) => ({
      values: new Float64Array(256).map((_, state) =>
        state ? (channel === 3 ? 1 : colors[4 * state + channel]) : 0,
      ),
      means: new Float64Array(this.width),
    }));
    this.sums = new Float64Array(this.columns + 2);
    this.kinds = new Uint8Array(this.width);
    /** For a pixel that is within the grid, on one of its lines, or outside it. */
    this.shades = [0, frame.lineStrength, frame.outsideShade];
    const [red, green, blue] = frame.alive;
    this.plainPixels = new Int32Array(3 * (SHARES + 1)).map((_, index) => {
      const share = Math.floor(index / 3) / SHARES;
      return flatPixel(
        share * red,
        share * green,
        share * blue,
        share,
        this.shades[index % 3],
        colors,
      );
    });
  }

  /** @type {(row: number, pixels: Int32Array) => void} */
  paintRow(row, pixels) {
    const { frame, width, down, kinds, plainPixels } = this;
    const { slant } = this.geometry;
    const y = frame.corner[1] + (row + 0.5) * down;
    const left = frame.corner[0] + slant * (row + 0.5) * down;
    const depth = y - Math.floor(y);
    // Rows of pixels that lie wholly within a row of cells, clear of its line, are alike.
    const repeats = !slant && !frame.byDistance && depth >= down && depth + down / 2 <= 1 + 1e-9;
    const lastRow = this.#lastRow;
    this.#lastRow = repeats ? Math.floor(y) : Number.NaN;
    if (this.#lastRow === lastRow) {
      pixels.copyWithin(row * width, (row - 1) * width, row * width);
      return;
    }
    for (const { values, means } of this.channels) {
      this.#sumRows(y - down / 2, values);
      this.#divide(left, means);
    }
    this.#classify(left, y, depth < down);
    if (!this.isPlain) return this.#paintColors(pixels.subarray(row * width), left, y);
    const [{ means }] = this.channels;
    for (let column = 0, at = row * width; column < width; column++)
      pixels[at++] = plainPixels[3 * ((means[column] * SHARES + 0.5) | 0) + kinds[column]];
  }

  /** @type {(top: number, values: Float64Array) => void} */
  #sumRows(top, values) {
    const { sums, samples, columns, down } = this;
    const stop = Math.min(top + down, this.frame.shape[1]);
    sums.fill(0);
    for (let row = Math.max(0, Math.floor(top)); row < stop; row++) {
      const share = (Math.min(row + 1, stop) - Math.max(row, top)) / (down * this.across);
      const first = (row * ((columns + 3) & ~3)) | 0;
      for (let x = 0, sum = 0; x < columns; x++) {
        sum += values[samples[first + x]];
        sums[x + 1] += share * sum;
      }
    }
    sums[columns + 1] = sums[columns];
  }

  /** @type {(left: number, means: Float64Array) => void} */
  #divide(left, means) {
    const { sums, columns, across, width } = this;
    for (let edge = 0, before = 0; edge <= width; edge++) {
      const x = left + edge * across;
      let sum = x > 0 ? sums[columns] : 0;
      if (x > 0 && x < columns)
        sum = sums[x | 0] + (x - (x | 0)) * (sums[(x | 0) + 1] - sums[x | 0]);
      if (edge) means[edge - 1] = sum - before;
      before = sum;
    }
  }

  /** @type {(left: number, y: number, isOnLine: boolean) => void} */
  #classify(left, y, isOnLine) {
    const { kinds, across, width } = this;
    const { gridLow, gridHigh, lineStrength } = this.frame;
    kinds.fill(2);
    if (y <= gridLow[1] || y >= gridHigh[1]) return;
    const [first, stop] = [gridLow[0], gridHigh[0]].map((x) =>
      Math.min(width, Math.max(0, Math.ceil((x - left) / across - 0.5))),
    );
    kinds.fill(Number(isOnLine), first, stop);
    for (let column = first; lineStrength && column < stop; column++) {
      const x = left + (column + 0.5) * across;
      if (x - Math.floor(x) < across) kinds[column] = 1;
    }
  }

  /** @type {(pixels: Int32Array, left: number, y: number) => void} */
  #paintColors(pixels, left, y) {
    const { frame, colors, kinds, shades, plainPixels, geometry } = this;
    const [filled, red, green, blue] = this.channels.map((it) => it.means);
    const below = y - frame.subjectCentre[1];
    const first = left + this.across / 2 - frame.subjectCentre[0] - geometry.slant * below;
    const rise = geometry.rowHeight * below;
    for (let at = 0; at < this.width; at++) {
      if (filled[at] < 1e-6) {
        pixels[at] = plainPixels[kinds[at]];
        continue;
      }
      if (frame.byDistance) {
        const run = geometry.columnWidth * (first + at * this.across);
        const tint = tintIndex(Math.sqrt(run * run + rise * rise) / frame.subjectRadius);
        red[at] *= colors[tint];
        green[at] *= colors[tint + 1];
        blue[at] *= colors[tint + 2];
      }
      pixels[at] = flatPixel(red[at], green[at], blue[at], filled[at], shades[kinds[at]], colors);
    }
  }
}
