// Count and sample packed cells on the processor, as survey.wgsl and sample.wgsl do on the GPU.
import { sampleBytes } from "./layout.js";

/** @import { Survey } from "./backends.js" */
/** @import { Snapshot } from "./layout.js" */
/** @import { Lattice } from "./types.js" */

/** @param {number} bits */
function onesIn(bits) {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** @type {(cells: Snapshot) => Survey} */
export function surveyOf({ layout, words }) {
  const { size, rows, planes, pitch, cellWords } = layout;
  const columns = new Int32Array(cellWords);
  const lastMask = -1 >>> (32 * cellWords - size[0]);
  const start = [0, Infinity, Infinity];
  const stop = [0, 0, 0];
  let population = 0;
  for (let row = 0; row < rows; row++) {
    const first = layout.rowStart(row) + 1;
    let count = 0;
    for (let word = 0; word < cellWords; word++) {
      let bits = 0;
      for (let plane = 0; plane < planes; plane++) bits |= words[first + plane * pitch + word];
      if (word === cellWords - 1) bits &= lastMask;
      if (!bits) continue;
      columns[word] |= bits;
      count += onesIn(bits);
    }
    if (!count) continue;
    population += count;
    const [y, z] = [row % size[1], Math.floor(row / size[1])];
    start[1] = Math.min(start[1], y);
    start[2] = Math.min(start[2], z);
    stop[1] = Math.max(stop[1], y + 1);
    stop[2] = z + 1;
  }
  if (!population) return { population, bounds: null };
  const [left, right] = [columns.findIndex(Boolean), columns.findLastIndex(Boolean)];
  start[0] = 32 * left + 31 - Math.clz32(columns[left] & -columns[left]);
  stop[0] = 32 * right + 32 - Math.clz32(columns[right]);
  return { population, bounds: { start, stop } };
}

/** @type {(cells: Snapshot, lattice: Lattice) => Uint8Array} */
export function samplesOf(cells, lattice) {
  const [[left, top, front], [width, height, depth]] = [lattice.start, lattice.shape].map((it) =>
    it.map((number) => number | 0),
  );
  const step = lattice.step | 0;
  const reader = new RowReader(cells, new Uint8Array(sampleBytes(lattice)));
  for (let row = 0; row < height * depth; row++) {
    const from = cells.wordOf(0, top + step * (row % height), front + step * ((row / height) | 0));
    const to = row * ((width + 3) & ~3);
    if (step === 1) reader.readAll(from | 0, left, width, to);
    else reader.readSome(from | 0, left, width, to, step);
  }
  return reader.states;
}

/** Each method takes a row's first word, the first x, a count, and where the states go. */
class RowReader {
  /**
   * @param {Snapshot} cells
   * @param {Uint8Array} states
   */
  constructor({ words, layout }, states) {
    this.words = new Int32Array(words.buffer, words.byteOffset, words.length);
    this.pitch = layout.pitch | 0;
    this.planes = layout.planes | 0;
    this.states = states;
    this.fours = new Int32Array(states.buffer);
    this.window = new Int32Array(this.planes);
  }

  /** @type {(from: number, left: number, count: number, to: number) => void} */
  readAll(from, left, count, to) {
    const { words, pitch, planes, fours, window } = this;
    for (let column = 0; column < count; column += 32) {
      const mask = count - column < 32 ? ~(-1 << (count - column)) : -1;
      let occupied = 0;
      for (
        let plane = 0, at = from + ((left + column) >> 5);
        plane < planes;
        plane++, at += pitch
      ) {
        window[plane] = ((words[at] >>> left) | ((words[at + 1] << 1) << ~left)) & mask; // modulo 32
        occupied |= window[plane];
      }
      for (let bit = 0; bit < 32 && occupied >> bit; bit += 4) {
        let four = bytesOf(occupied >> bit);
        if (!four) continue;
        for (let plane = 1; plane < planes; plane++)
          four = (four + (bytesOf(window[plane] >> bit) << (plane - 1))) | 0;
        fours[(to + column + bit) >> 2] = four;
      }
    }
  }

  /** @type {(from: number, left: number, count: number, to: number, step: number) => void} */
  readSome(from, left, count, to, step) {
    const { words, pitch, planes, states } = this;
    for (let column = 0, x = left; column < count; ) {
      const word = x >> 5;
      let occupied = 0;
      for (let plane = 0; plane < planes; plane++) occupied |= words[from + plane * pitch + word];
      for (; x >> 5 === word && column < count; column++, x += step) {
        if (!((occupied >> x) & 1)) continue;
        let state = 1;
        for (let plane = 1; plane < planes; plane++)
          state += ((words[from + plane * pitch + word] >> x) & 1) << (plane - 1);
        states[to + column] = state;
      }
    }
  }
}

/** @param {number} bits Its lowest four each become a byte. */
const bytesOf = (bits) => Math.imul(bits & 15, 0x00204081) & 0x01010101;
