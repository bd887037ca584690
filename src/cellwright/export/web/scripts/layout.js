// Where cells lie in a buffer, as chunk.wgsl describes, and a copy of them off the GPU.
import { shared } from "./archive.js";

/** @import { Kernel } from "./types.js" */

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
    this.size = size;
    this.box = { start: [0, 0, 0], stop: [width, height, depth ?? 1] };
    this.planes = kernel.planes;
    this.pitch = 2 + windows * shared.WINDOW_WORDS;
    this.cellWords = Math.ceil(width / 32);
    this.rows = lines * rowsPerLine;
    this.ghostRows = ghostLines * rowsPerLine;
    this.bytes = 4 * this.pitch * this.planes * (this.rows + 2 * this.ghostRows);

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

  /**
   * Make a cell alive or dead, and give the indices of the words that hold it.
   * @param {number[]} cell
   * @param {boolean} alive
   */
  set([x, y, z], alive) {
    const bit = 1 << (x & 31);
    return Array.from({ length: this.layout.planes }, (_, plane) => {
      const index = this.wordOf(x, y, z) + plane * this.layout.pitch;
      this.words[index] = alive && !plane ? this.words[index] | bit : this.words[index] & ~bit;
      return index;
    });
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
