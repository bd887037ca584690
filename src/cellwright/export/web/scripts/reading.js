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
  const { start, shape, step } = lattice;
  const fours = new Int32Array(sampleBytes(lattice) / 4);
  const pitch = Math.ceil(shape[0] / 4);
  for (let row = 0; row < shape[1] * shape[2]; row++) {
    const y = start[1] + step * (row % shape[1]);
    const z = start[2] + step * Math.floor(row / shape[1]);
    sampleRow(cells, cells.wordOf(0, y, z), lattice, fours, row * pitch);
  }
  return new Uint8Array(fours.buffer);
}

/**
 * Four cells at a time, each in a byte of its own.
 * @type {(cells: Snapshot, from: number, lattice: Lattice, fours: Int32Array, to: number) => void}
 */
function sampleRow({ words, layout: { planes, pitch } }, from, { start, shape, step }, fours, to) {
  for (let column = 0; column < shape[0]; column += 4) {
    const x = start[0] + column * step;
    const count = Math.min(4, shape[0] - column);
    let occupied = 0;
    let age = 0;
    for (let plane = 0, first = from; plane < planes; plane++, first += pitch) {
      let bits = 0;
      if (step === 1) {
        const word = first + (x >> 5);
        bits = (words[word] >>> x) | ((words[word + 1] << 1) << ~x); // shifts are modulo 32
      } else {
        for (let lane = 0, at = x; lane < count; lane++, at += step)
          bits |= ((words[first + (at >> 5)] >>> at) & 1) << lane;
      }
      const bytes = Math.imul(bits & ((1 << count) - 1), 0x00204081) & 0x01010101;
      occupied |= bytes;
      if (plane) age |= bytes << (plane - 1);
    }
    fours[to + (column >> 2)] = occupied + age;
  }
}
