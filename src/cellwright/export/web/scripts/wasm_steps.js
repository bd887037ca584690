// What goes round a WebAssembly kernel: its memory, and the halo that it reads beyond the edges.
import { Snapshot } from "./layout.js";

/** @import { Layout } from "./layout.js" */
/** @import { Archive, Kernel, Program } from "./types.js" */
/** @typedef {Record<"advance" | "pack" | "unpack", (...numbers: number[]) => void>} Functions */

/**
 * @typedef {object} Parts
 * @property {Archive} archive
 * @property {Kernel} kernel
 * @property {Layout} layout
 * @property {ArrayBuffer} memory
 * @property {Functions} functions
 * @property {number[]} addresses One for each of the class's `sizes`. The first is 0.
 */

const RULE_BITS = 128;
const VECTOR_WORDS = 4;

/** @type {(parts: Parts, address: number) => Snapshot} */
const cellsAt = ({ layout, memory }, address) =>
  new Snapshot(layout, new Uint32Array(memory, address, layout.bytes / 4));

/** @type {(parts: Parts) => Int32Array} Each place in the halo, and then its source. */
const pairsOf = ({ archive, kernel }) =>
  new Int32Array(archive.bytes(kernel.halo.pairs ?? [0, 0]).buffer);

/** For wasm/circuits.py. */
export class CircuitSteps {
  #parts;
  #sides;
  #pairs;

  /** @type {(kernel: Kernel, layout: Layout) => number[]} The rule, both sides, a blank, a mask. */
  static sizes(_, { bytes, lineBytes, pitch }) {
    return [4 * VECTOR_WORDS * RULE_BITS, bytes, bytes, lineBytes, 4 * pitch];
  }

  /** @param {Parts} parts */
  constructor(parts) {
    const { layout, memory, addresses } = parts;
    this.#parts = parts;
    this.#sides = addresses.slice(1, 3).map((address) => cellsAt(parts, address));
    this.#pairs = pairsOf(parts);
    const mask = new Int32Array(memory, addresses[4] + 4, layout.cellWords).fill(-1);
    mask[layout.cellWords - 1] >>>= 32 * layout.cellWords - layout.size[0];
  }

  get cells() {
    return this.#sides[0];
  }

  /** @param {number[]} words */
  setRule(words) {
    const vectors = new Int32Array(this.#parts.memory, 0, VECTOR_WORDS * RULE_BITS);
    for (let bit = 0; bit < 32 * words.length; bit++)
      vectors.fill(-((words[bit >> 5] >>> bit) & 1), VECTOR_WORDS * bit, VECTOR_WORDS * (bit + 1));
  }

  /** @type {(generations: number, first: bigint) => void} */
  advance(generations, first) {
    const { kernel, layout, functions, addresses } = this.#parts;
    const { lines, rowsPerLine, lineBytes, wraps, ghostRows } = layout;
    const [, , , blank, mask] = addresses;
    const shape = [lines, rowsPerLine, wraps, 4 * layout.pitch, Math.ceil(layout.cellWords / 4)];
    const odd = Number(first % 2n);
    for (let count = 0; count < generations; count++) {
      const [source, target] = this.#sides.map(
        (it) => it.words.byteOffset + 4 * layout.rowStart(0),
      );
      let beyond = [blank, blank];
      if (ghostRows) {
        this.#copyHalo(kernel.halo.backgrounds?.[(odd + count) % 2]);
        beyond = [source - lineBytes, source + lines * lineBytes];
      } else if (wraps) {
        this.#wrapRows();
        beyond = [source + (lines - 1) * lineBytes, source];
      }
      functions.advance(source, target, ...beyond, blank, mask, ...shape);
      this.#sides.reverse();
    }
  }

  /** @param {number | undefined} background */
  #copyHalo(background) {
    const { words } = this.cells;
    const pairs = this.#pairs;
    for (let index = 0; index < pairs.length; index += 2) {
      const to = pairs[index];
      const from = pairs[index + 1];
      const bit = background ?? (words[from >> 5] >>> from) & 1;
      words[to >> 5] = (words[to >> 5] & ~(1 << to)) | (bit << to);
    }
  }

  #wrapRows() {
    const { words, layout } = this.cells;
    const [width] = layout.size;
    for (let row = 0; row < layout.rows; row++) {
      const first = layout.rowStart(row) + 1;
      const end = first + (width >> 5);
      words[first - 1] = words[first + ((width - 1) >> 5)] << -width; // shifts are modulo 32
      words[end] = (words[end] & ~(1 << width)) | ((words[first] & 1) << width);
    }
  }
}

/** For wasm/spread.py. The cells are spread out only while they advance. */
export class SpreadSteps {
  #parts;
  #pairs;

  /** @type {(kernel: Kernel, layout: Layout) => number[]} Tables, planes, both sides, scratch. */
  static sizes(kernel, layout) {
    const { tables, bytes, scratchBytes } = spreadOf(kernel);
    return [tables[1] - tables[0], layout.bytes, bytes, bytes, scratchBytes];
  }

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
    this.#pairs = pairsOf(parts);
    this.cells = cellsAt(parts, parts.addresses[1]);
    new Uint8Array(parts.memory).set(parts.archive.bytes(spreadOf(parts.kernel).tables));
  }

  /** @type {(generations: number, first: bigint, seed: bigint) => void} */
  advance(generations, first, seed) {
    const { kernel, functions, addresses } = this.#parts;
    let [, planes, source, target, scratch] = addresses;
    const clock = BigUint64Array.of(first, seed);
    const words = new Uint32Array(clock.buffer);
    functions.unpack(planes, source);
    for (let count = 0; count < generations; count++, clock[0]++) {
      this.#copyHalo(source, kernel.halo.backgrounds?.[words[0] % 2]);
      functions.advance(source, target, scratch, ...words);
      [source, target] = [target, source];
    }
    functions.pack(planes, source);
  }

  /** @type {(address: number, background: number | undefined) => void} */
  #copyHalo(address, background) {
    const states = new Uint8Array(this.#parts.memory, address);
    const pairs = this.#pairs;
    for (let index = 0; index < pairs.length; index += 2)
      states[pairs[index]] = background ?? states[pairs[index + 1]];
  }
}

/** @param {Kernel} kernel */
const spreadOf = (kernel) => /** @type {NonNullable<Program["spread"]>} */ (kernel.program.spread);
