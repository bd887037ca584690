// A world in the memory of one of export/web/wasm's modules.
import { Snapshot } from "./layout.js";
import { samplesOf, surveyOf } from "./reading.js";
import { Refusal } from "./refusal.js";
import { sow } from "./soup.js";
import { CircuitSteps, SpreadSteps } from "./wasm_steps.js";

/** @import { Soup, World } from "./backends.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Archive, Kernel, Lattice } from "./types.js" */
/** @import { Functions } from "./wasm_steps.js" */

const PAGE_BYTES = 2 ** 16;
const SPARE_BYTES = 64; // a vector may reach beyond the last cell
const TOO_OLD =
  "This is a still picture, because WebGPU and WebAssembly's vector instructions are both missing " +
  "or turned off here. The world runs in recent versions of Chrome, Edge, Safari and Firefox.";

/** @implements {World} */
export class WasmWorld {
  generation = 0n;
  #seed = 0n;
  #steps;

  /**
   * @param {Archive} archive
   * @param {Kernel} kernel
   * @param {Layout} layout
   */
  static async create(archive, kernel, layout) {
    const Steps = kernel.program.spread ? SpreadSteps : CircuitSteps;
    const addresses = [0];
    for (const size of Steps.sizes(kernel, layout))
      addresses.push(SPARE_BYTES * Math.ceil(1 + (Math.max(...addresses) + size) / SPARE_BYTES));
    const { memory, functions } = await started(
      archive.bytes(kernel.program.module),
      Math.max(...addresses),
    );
    return new WasmWorld(new Steps({ archive, kernel, layout, memory, functions, addresses }));
  }

  /** @param {CircuitSteps | SpreadSteps} steps */
  constructor(steps) {
    this.#steps = steps;
    this.layout = steps.cells.layout;
  }

  destroy() {}

  /** @param {number[]} words */
  setRule(words) {
    if (this.#steps instanceof CircuitSteps) this.#steps.setRule(words);
  }

  /** @type {World["load"]} */
  load(cells, generation, seed) {
    [this.generation, this.#seed] = [generation, seed];
    this.#steps.cells.words.set(cells.words);
  }

  /** @param {Soup} soup */
  sow(soup) {
    sow(this.#steps.cells, soup);
  }

  /** @type {World["patch"]} */
  patch(cells, indices) {
    for (const index of indices) this.#steps.cells.words[index] = cells.words[index];
  }

  /** @param {number} generations */
  advance(generations) {
    this.#steps.advance(generations, this.generation, this.#seed);
    this.generation += BigInt(generations);
  }

  async snapshot() {
    return new Snapshot(this.layout, this.#steps.cells.words.slice());
  }

  /** @param {Lattice} lattice */
  async samples(lattice) {
    return samplesOf(this.#steps.cells, lattice);
  }

  async survey() {
    return surveyOf(this.#steps.cells);
  }
}

/**
 * @param {Uint8Array<ArrayBuffer>} module
 * @param {number} bytes
 */
async function started(module, bytes) {
  if (!globalThis.WebAssembly?.validate(module)) throw new Refusal(TOO_OLD);
  try {
    const pages = Math.ceil(bytes / PAGE_BYTES);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    const { instance } = await WebAssembly.instantiate(module, { page: { memory } });
    return { memory: memory.buffer, functions: /** @type {Functions} */ (instance.exports) };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Refusal(`The browser cannot spare the ${Math.ceil(bytes / 1e6)} MB of this world.`);
  }
}
