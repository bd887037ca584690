// The world that is being shown, and what changes it: settings, restarts and strokes.
import { shared } from "./archive.js";
import { Layout, Snapshot } from "./layout.js";
import { Refusal } from "./refusal.js";
import { World } from "./world.js";

/** @import { Gpu } from "./gpu.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Archive, Box } from "./types.js" */

export class Session {
  population = 0;
  /** @type {Box | null} */
  bounds = null;
  isSurveyed = false;
  /** @type {{cells: Snapshot, generation: bigint} | null} What a restart returns to, unless a soup. */
  #start = null;
  /** @type {Snapshot | null} The present cells, during a stroke. */
  #canvas = null;

  /**
   * @param {Gpu} gpu
   * @param {Archive} archive
   * @param {Settings} settings
   */
  constructor(gpu, archive, settings) {
    this.gpu = gpu;
    this.archive = archive;
    this.settings = settings;
    this.world = this.#worldFor(settings);
    this.open(settings);
  }

  /** @param {Settings} settings */
  open(settings) {
    const { scene, seed } = settings;
    this.#adopt(settings);
    this.#start = null;
    if (seed === null && scene.cells) {
      const words = new Uint32Array(this.archive.bytes(scene.cells).buffer);
      const cells = new Snapshot(new Layout(scene.kernel, scene.size, false), words);
      this.#start = { cells, generation: BigInt(scene.generation) };
    }
    this.restart();
  }

  /**
   * Take settings that differ only in their rule, and keep the cells.
   * @param {Settings} settings
   */
  async changeRule(settings) {
    const [cells, generation] = [await this.world.snapshot(), this.world.generation];
    this.#adopt(settings);
    this.#load(cells, generation);
  }

  restart() {
    const { scene, density, seed } = this.settings;
    if (this.#start) this.#load(this.#start.cells, this.#start.generation);
    else this.world.sow(soupBox(this.settings), density, seed ?? 0, scene.soup.states);
    this.#changed();
  }

  clear() {
    this.#start = { cells: new Snapshot(this.world.layout), generation: 0n };
    this.restart();
  }

  /** @param {number} generations */
  advance(generations) {
    this.world.advance(generations);
    this.#changed();
  }

  /** @param {number[]} cell */
  async isAlive([x, y, z]) {
    this.#canvas ??= await this.world.snapshot();
    return this.#canvas.stateAt(x, y, z) === 1;
  }

  /**
   * @param {number[][]} cells All within the grid.
   * @param {boolean} alive
   */
  async paint(cells, alive) {
    const canvas = this.#canvas ?? (await this.world.snapshot());
    const { generation } = this.world;
    this.world.patch(canvas, new Set(cells.flatMap((cell) => canvas.set(cell, alive))));
    if (generation === (this.#start?.generation ?? 0n)) this.#start = { cells: canvas, generation };
    this.#changed();
    this.#canvas = canvas;
  }

  async survey() {
    Object.assign(this, await this.world.survey());
    this.isSurveyed = true;
  }

  #changed() {
    this.isSurveyed = false;
    this.#canvas = null;
  }

  /**
   * @param {Snapshot} cells
   * @param {bigint} generation
   */
  #load(cells, generation) {
    const { scene, rule, seed } = this.settings;
    const chanceSeed = BigInt(seed ?? scene.chanceSeed ?? 0);
    this.world.load(cells.converted(this.world.layout, rule.states), generation, chanceSeed);
    this.#changed();
  }

  /** @param {Settings} settings */
  #adopt(settings) {
    const world = this.#worldFor(settings); // first, since it may refuse
    this.world.destroy();
    this.world = world;
    this.settings = settings;
  }

  /**
   * The scene's own rule has its own kernel. Any other is data for an adjustable one.
   * @param {Settings} settings
   */
  #worldFor({ scene, rule, counts, size }) {
    const edited = rule.text === scene.rule.text ? null : counts;
    const holdsStates = (/** @type {{planes: number}} */ it) =>
      2 ** (it.planes - 1) + 1 >= rule.states;
    const kernel = edited ? edited.neighborhood.kernels.find(holdsStates) : scene.kernel;
    const layout = kernel && new Layout(kernel, size, this.gpu.isSoftware);
    if (!kernel || !layout || layout.bytes > shared.BINDING_BYTES) {
      throw new Refusal(
        `${size.join("x")} cells of ${rule.states} states are too many for a browser.`,
      );
    }
    const world = new World(this.gpu, this.archive, kernel, layout);
    if (edited) world.setRule([edited.birth, edited.survival, edited.states - 2]);
    return world;
  }
}

/**
 * @param {Settings} settings
 * @returns {Box}
 */
function soupBox({ scene: { soup }, size }) {
  const sides = [...size, 1].slice(0, 3);
  const shape = sides.map((side, axis) => Math.min(side, soup.extent[axis] || side));
  const start = sides.map((side, axis) =>
    soup.onTop && axis === 1 ? 0 : (side >> 1) - (shape[axis] >> 1),
  );
  return { start, stop: start.map((low, axis) => low + shape[axis]) };
}
