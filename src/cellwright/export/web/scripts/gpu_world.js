// A world on the GPU: it runs the commands that the desktop's gpu engine would.
import { shared } from "./archive.js";
import { cached } from "./gpu.js";
import { Snapshot, sampleBytes } from "./layout.js";

/** @import { Soup, World } from "./backends.js" */
/** @import { Bound, Copying, Gpu } from "./gpu.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Archive, Copy, Dispatch, Kernel, Lattice } from "./types.js" */

const [CHUNK, CELLS, RULE_WORDS] = [0, 1, 3];
const ARGUMENT_BYTES = 48;

/** @implements {World} */
export class GpuWorld {
  generation = 0n;
  #side = 0;
  /** @type {Map<(Dispatch | Copy)[], (Bound | Copying)[]>} */
  #ready = new Map();

  /**
   * @param {Gpu} gpu
   * @param {Archive} archive
   * @param {Kernel} kernel
   * @param {Layout} layout
   */
  constructor(gpu, archive, kernel, layout) {
    this.gpu = gpu;
    this.archive = archive;
    this.kernel = kernel;
    this.layout = layout;
    this.buffers = kernel.buffers.map(({ size, data, isUniform }, number) => {
      const buffer = gpu.buffer(
        number === CELLS || number === CELLS + 1 ? layout.bytes : size,
        isUniform,
      );
      gpu.queue.writeBuffer(
        buffer,
        0,
        number === CHUNK ? new Uint32Array(layout.chunk) : archive.bytes(data),
      );
      return buffer;
    });
    this.found = gpu.buffer(4 * (shared.SURVEY_WORDS + 4)); // its history is unused, but may not be empty
    this.toolArguments = gpu.buffer(ARGUMENT_BYTES, true);
  }

  destroy() {
    for (const buffer of [...this.buffers, this.found, this.toolArguments]) buffer.destroy();
  }

  get #cells() {
    return this.buffers[CELLS + this.#side];
  }

  /** @param {number[]} words */
  setRule(words) {
    this.gpu.queue.writeBuffer(this.buffers[RULE_WORDS], 0, new Uint32Array(words));
  }

  /** @type {World["load"]} */
  load(snapshot, generation, seed) {
    this.generation = generation;
    this.#side = Number(generation % 2n); // the background of a B0 rule goes by the side
    this.gpu.queue.writeBuffer(this.#cells, 0, snapshot.words);
    const { clock } = this.kernel;
    if (clock !== null)
      this.gpu.queue.writeBuffer(this.buffers[clock], 0, BigUint64Array.of(generation, seed));
  }

  /** @type {World["patch"]} */
  patch(snapshot, indices) {
    for (const index of indices)
      this.gpu.queue.writeBuffer(this.#cells, 4 * index, snapshot.words, index, 1);
  }

  async snapshot() {
    return new Snapshot(this.layout, new Uint32Array(await this.gpu.read(this.#cells)));
  }

  /** @param {number} generations */
  advance(generations) {
    const commands = [];
    let left = generations;
    for (const { depth, sides } of this.kernel.steps) {
      for (; left >= depth; left -= depth) {
        const listed = sides[this.#side];
        commands.push(...cached(this.#ready, listed, () => listed.map((it) => this.#prepared(it))));
        this.#side ^= 1;
      }
    }
    this.gpu.submit(commands);
    this.generation += BigInt(generations);
  }

  /** @param {Soup} soup */
  sow({ axisSeeds, highest, box: { start, stop }, states }) {
    const { size, rows, cellWords } = this.layout;
    const recipe = this.#given([...axisSeeds, highest, ...start, size.length, ...stop, states]);
    this.#use("soup", "sow", { 2: recipe }, rows * cellWords);
  }

  /**
   * Put a byte for each of the lattice's cells in a buffer.
   * @param {Lattice} lattice
   * @param {GPUBuffer} buffer
   */
  sample(lattice, buffer) {
    const byLine = (/** @type {number[]} */ [x, y, z]) =>
      this.layout.size.length === 3 ? [x, y, z] : [x, z, y];
    const wanted = this.#given([
      ...byLine(lattice.start),
      lattice.step,
      ...byLine(lattice.shape),
      0,
    ]);
    const words = sampleBytes(lattice) / 4;
    if (words) this.#use("sample", "take_samples", { 2: buffer, 3: wanted }, words);
  }

  /** @param {Lattice} lattice */
  async samples(lattice) {
    const buffer = this.gpu.buffer(sampleBytes(lattice));
    this.sample(lattice, buffer);
    const states = new Uint8Array(await this.gpu.read(buffer));
    buffer.destroy();
    return states;
  }

  async survey() {
    const { size, rows, cellWords } = this.layout;
    this.gpu.queue.writeBuffer(this.found, 0, new Uint8Array(this.found.size));
    this.#use(
      "survey",
      "survey",
      { 2: this.found },
      cellWords * Math.ceil(rows / shared.SURVEY_ROWS),
    );
    const [population, ...ends] = new Uint32Array(await this.gpu.read(this.found));
    const axes = size.length === 3 ? [2, 1, 0] : [2, 0, 1];
    const start = axes.map((axis) => ~ends[axis] >>> 0);
    return {
      population,
      bounds: population ? { start, stop: axes.map((axis) => ends[3 + axis] + 1) } : null,
    };
  }

  /** @param {number[]} words */
  #given(words) {
    this.gpu.queue.writeBuffer(this.toolArguments, 0, new Uint32Array(words));
    return this.toolArguments;
  }

  /**
   * @param {keyof Kernel["tools"]} tool
   * @param {string} entryPoint
   * @param {Record<number, GPUBuffer>} own
   * @param {number} tasks
   */
  #use(tool, entryPoint, own, tasks) {
    const buffers = { 0: this.buffers[CHUNK], 1: this.#cells, ...own };
    this.gpu.submit([
      this.gpu.bound(this.archive.text(this.kernel.tools[tool]), entryPoint, buffers, tasks),
    ]);
  }

  /** @param {Dispatch | Copy} command */
  #prepared(command) {
    if ("copy" in command) {
      const [source, from, target, to, size] = command.copy;
      return { source: this.buffers[source], from, target: this.buffers[target], to, size };
    }
    const pairs = Object.entries(command.buffers).map(([binding, number]) => [
      binding,
      this.buffers[number],
    ]);
    const tasks = this.layout.tasks[command.entryPoint] ?? command.tasks;
    return this.gpu.bound(
      this.archive.text(command.source),
      command.entryPoint,
      Object.fromEntries(pairs),
      tasks,
    );
  }
}
