// Where cells lie in a buffer, as chunk.wgsl describes, and the cells in such a buffer.
import { shared } from "./archive.js";
import { product } from "./vectors.js";

/** @import { Kernel, Lattice } from "./types.js" */

/**
 * Each row of samples fills whole words.
 * @param {Lattice} lattice
 */
export function sampleBytes({ shape: [width, ...rest] }) {
  return 4 * Math.ceil(width / 4) * product(rest);
}

export class Layout {
  /**
   * The kernel's own layout, at any size. Only a circuit on a plain grid runs at another.
   * @param {Kernel} kernel
   * @param {number[]} size
   * @param {boolean} isSoftware
   */
  constructor(kernel, size, isSoftware) {
    const [, , , wraps, , , , ghostLines] = kernel.chunk;
    const [width, height, depth] = size;
    const windows = Math.ceil(width / (32 * shared.WINDOW_WORDS));
    const [rowsPerLine, lines] = depth ? [height, depth] : [1, height];
    this.kernel = kernel;
    this.size = size;
    this.wraps = wraps;
    this.lines = lines;
    this.rowsPerLine = rowsPerLine;
    this.box = { start: [0, 0, 0], stop: [width, height, depth ?? 1] };
    this.planes = kernel.planes;
    this.pitch = 2 + windows * shared.WINDOW_WORDS;
    this.cellWords = Math.ceil(width / 32);
    this.rows = lines * rowsPerLine;
    this.ghostRows = ghostLines * rowsPerLine;
    this.lineBytes = 4 * this.pitch * this.planes * rowsPerLine;
    this.bytes = this.lineBytes * (lines + 2 * ghostLines);

    const even = Math.floor(
      (windows * this.rows) / shared.INVOCATIONS_WANTED[isSoftware ? "software" : "hardware"],
    );
    const stripRows = Math.max(4 * kernel.steps[0].depth, Math.min(even, shared.LONGEST_STRIP));
    this.chunk = [width, rowsPerLine, lines, wraps, this.pitch, 0, lines, ghostLines, stripRows];
    /** @type {Record<string, number | undefined>} For the entry points that run at any size. */
    this.tasks = {
      advance_strip: windows * Math.ceil(height / stripRows) * (depth ?? 1),
      fill_halo: this.rows * this.planes,
    };
  }

  /** @param {number[]} size */
  resized(size) {
    return new Layout(this.kernel, size, false);
  }

  /** @param {number} row */
  rowStart(row) {
    return (this.ghostRows + row) * this.planes * this.pitch;
  }
}

export class Snapshot {
  /**
   * @param {Layout} layout
   * @param {Uint32Array<ArrayBuffer>} words
   */
  constructor(layout, words = new Uint32Array(layout.bytes / 4)) {
    this.layout = layout;
    this.words = words;
  }

  /** @type {(x: number, y: number, z: number) => number} The index of the cell's alive word. */
  wordOf(x, y, z) {
    return this.layout.rowStart(z * this.layout.size[1] + y) + 1 + (x >> 5);
  }

  /** @type {(x: number, y: number, z: number) => number} */
  stateAt(x, y, z) {
    const first = this.wordOf(x, y, z);
    let code = 0;
    for (let plane = 0; plane < this.layout.planes; plane++) {
      code |= ((this.words[first + plane * this.layout.pitch] >>> (x & 31)) & 1) << plane;
    }
    return (code >> 1) + Math.min(code, 1);
  }

  /** @type {(x: number, y: number, z: number, state: number) => void} */
  setState(x, y, z, state) {
    const { words, layout } = this;
    const code = state < 2 ? state : 2 * state - 2;
    for (let plane = 0, at = this.wordOf(x, y, z); plane < layout.planes; plane++) {
      words[at] = (words[at] & ~(1 << (x & 31))) | (((code >> plane) & 1) << (x & 31));
      at += layout.pitch;
    }
  }

  /** @param {number[]} cell Gives the indices of the words that hold it. */
  wordsOf([x, y, z]) {
    const { planes, pitch } = this.layout;
    return Array.from({ length: planes }, (_, plane) => this.wordOf(x, y, z) + plane * pitch);
  }

  /** @param {Layout} layout Of a larger 2D grid, which adds whole words on each side. */
  centredIn(layout) {
    const [x, y] = layout.size.map((side, axis) => (side - this.layout.size[axis]) / 2);
    return this.#moved(layout, x, y);
  }

  /** With the first row as the last, and nothing else. */
  sunk() {
    return this.#moved(this.layout, 0, this.layout.rows - 1);
  }

  lastRow() {
    return this.#moved(this.layout.resized([this.layout.size[0], 1]), 0, 1 - this.layout.rows);
  }

  /** @type {(layout: Layout, right: number, down: number) => Snapshot} Rows may fall off. */
  #moved(layout, right, down) {
    const result = new Snapshot(layout);
    const { rows, planes, pitch, cellWords } = this.layout;
    for (let y = Math.max(0, -down); y < Math.min(rows, layout.rows - down); y++) {
      for (let plane = 0; plane < planes; plane++) {
        const from = this.wordOf(0, y, 0) + plane * pitch;
        const to = result.wordOf(right, y + down, 0) + plane * layout.pitch;
        result.words.set(this.words.subarray(from, from + cellWords), to);
        result.words[to + cellWords - 1] &= -1 >>> (32 * cellWords - this.layout.size[0]);
      }
    }
    return result;
  }

  /**
   * The same cells with another number of planes. Those in a state that the rule lacks are dead.
   * @param {Layout} layout
   * @param {number} states
   */
  converted(layout, states) {
    const result = new Snapshot(layout);
    const { planes, pitch, rows } = this.layout;
    const lastAge = states - 2;
    for (let row = 0; row < rows; row++) {
      for (let word = 1; word <= layout.cellWords; word++) {
        const from = this.layout.rowStart(row) + word;
        const to = layout.rowStart(row) + word;
        // Compare 32 ages with the last at once, from the lowest bit up.
        let older = 0;
        for (let plane = 1; plane < planes; plane++) {
          const bits = this.words[from + plane * pitch];
          older = (lastAge >> (plane - 1)) & 1 ? older & bits : older | bits;
        }
        if (lastAge >> (planes - 1)) older = 0;
        for (let plane = 0; plane < Math.min(planes, layout.planes); plane++) {
          result.words[to + plane * pitch] = this.words[from + plane * pitch] & ~older;
        }
      }
    }
    return result;
  }
}
