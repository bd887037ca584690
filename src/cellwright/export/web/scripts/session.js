// The world that is being shown, and what changes it: settings, restarts and strokes.
import { shared } from "./archive.js";
import { Layout, Snapshot } from "./layout.js";
import { Refusal } from "./refusal.js";
import { grownSize, marginOf } from "./room.js";
import { adjustableFor } from "./rules.js";
import { soupOf } from "./soup.js";

/** @import { Backend, World } from "./backends.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Archive, Box } from "./types.js" */
/** @typedef {{cells: Snapshot, generation: bigint} | null} Moment Null is the settings' soup. */

const CATCHING_UP_MILLISECONDS = 3000;
const CATCHING_UP_CELLS = 2 ** 24; // between two looks at the clock

export class Session {
  population = 0;
  /** @type {Box | null} */
  bounds = null;
  isSurveyed = false;
  isCleared = false;
  /** @type {bigint | null} When the pattern met the edge of a grid that stands for an infinite one. */
  metEdgeAt = null;
  /** @type {Moment} What a restart returns to. */
  #start = null;
  /** @type {Moment} The last cells that did not come from stepping. */
  #known = null;
  /** @type {Snapshot | null} The present cells, during a stroke. */
  #canvas = null;
  /** @type {Map<number, number>} What the stroke's words were before it, by their indices. */
  #overwritten = new Map();
  /** The generations in which the pattern cannot pass an edge. */
  #safeFor = 0;

  /** @type {(backend: Backend, archive: Archive, settings: Settings) => Promise<Session>} */
  static async start(backend, archive, settings) {
    const session = new Session(backend, archive, settings, await worldFor(backend, settings));
    await session.#begin();
    return session;
  }

  /**
   * @param {Backend} backend
   * @param {Archive} archive
   * @param {Settings} settings
   * @param {World} world
   */
  constructor(backend, archive, settings, world) {
    this.backend = backend;
    this.archive = archive;
    this.settings = settings;
    this.world = world;
  }

  /** Whether the cells came from the scene's own, and so may bear its name and credit. */
  get isOriginal() {
    return !this.isCleared && this.settings.seed === this.settings.scene.soup.seed;
  }

  get isAtStart() {
    return this.world.generation === (this.#start?.generation ?? 0n);
  }

  get chanceSeed() {
    return BigInt(this.settings.seed ?? this.settings.scene.chanceSeed ?? 0);
  }

  /** @param {Settings} settings */
  async open(settings) {
    await this.#adopt(settings, settings.size);
    await this.#begin();
  }

  /**
   * Take settings that differ only in their rule, and keep the cells.
   * @param {Settings} settings
   */
  async changeRule(settings) {
    const present = { cells: await this.world.snapshot(), generation: this.world.generation };
    await this.#adopt(settings, this.world.layout.size);
    await this.#load(present);
  }

  /**
   * Go on elsewhere. The present cells may be lost, so they are worked out again, if that is quick.
   * @param {Backend} backend
   */
  async moveTo(backend) {
    const goal = this.world.generation;
    this.backend = backend;
    await this.#adopt(this.settings, this.world.layout.size);
    await this.#load(this.#known);
    const deadline = performance.now() + CATCHING_UP_MILLISECONDS;
    while (this.world.generation < goal && performance.now() < deadline) {
      const most = Math.ceil(CATCHING_UP_CELLS / (8 * this.world.layout.bytes));
      await this.advance(Math.min(most, Number(goal - this.world.generation)));
    }
    if (this.metEdgeAt !== null && this.metEdgeAt > this.world.generation) this.metEdgeAt = null;
  }

  async restart() {
    this.metEdgeAt = null;
    await this.#load(this.#start);
  }

  async clear() {
    this.isCleared = true;
    this.#start = { cells: new Snapshot(this.world.layout), generation: 0n };
    await this.restart();
  }

  /** @param {number} generations */
  async advance(generations) {
    for (let left = generations; left > 0; ) {
      const safe = this.#safeFor || (await this.#makeRoom());
      const now = Math.min(left, safe);
      this.world.advance(now);
      this.#changed();
      this.#safeFor = safe - now;
      left -= now;
    }
  }

  /** @param {number[]} cell */
  async isAlive([x, y, z]) {
    this.#canvas ??= await this.world.snapshot();
    return this.#canvas.stateAt(x, y, z) === 1;
  }

  beginStroke() {
    this.#overwritten.clear();
  }

  /**
   * @param {number[][]} cells All within the grid.
   * @param {boolean} alive
   */
  async paint(cells, alive) {
    const canvas = this.#canvas ?? (await this.world.snapshot());
    const indices = new Set(cells.flatMap((cell) => canvas.wordsOf(cell)));
    for (const index of indices)
      if (!this.#overwritten.has(index)) this.#overwritten.set(index, canvas.words[index]);
    for (const [x, y, z] of cells) canvas.setState(x, y, z, Number(alive));
    this.#patch(canvas, indices);
  }

  takeStrokeBack() {
    const canvas = this.#canvas;
    if (!canvas) return;
    for (const [index, word] of this.#overwritten) canvas.words[index] = word;
    this.#patch(canvas, this.#overwritten.keys());
  }

  async survey() {
    if (this.isSurveyed) return;
    Object.assign(this, await this.world.survey());
    if (this.settings.scene.isLine) {
      const [width, height] = this.world.layout.size;
      const row = { start: [0, height - 1, 0], shape: [width, 1, 1], step: 1 };
      this.population = (await this.world.samples(row)).filter(Boolean).length;
    }
    this.isSurveyed = true;
  }

  /** @type {(canvas: Snapshot, indices: Iterable<number>) => void} */
  #patch(canvas, indices) {
    this.world.patch(canvas, indices);
    this.#known = { cells: canvas, generation: this.world.generation };
    if (this.isAtStart) this.#start = this.#known;
    this.#changed();
    this.#canvas = canvas;
  }

  #changed() {
    this.isSurveyed = false;
    this.#canvas = null;
    this.#safeFor = 0;
  }

  /** Let the grid grow if it should, and give the generations until it must be looked at again. */
  async #makeRoom() {
    const { scene, rule, seed } = this.settings;
    const isOpen = scene.openAxes.includes(true) && seed === null && !rule.backgroundPeriod;
    if (!isOpen || this.metEdgeAt !== null) return Infinity;
    await this.survey();
    const margin = marginOf(scene, this.world.layout, this.bounds);
    const size = grownSize(scene, this.world.layout, margin);
    if (size) {
      const cells = (await this.world.snapshot()).centredIn(this.world.layout.resized(size));
      await this.#load({ cells, generation: this.world.generation });
      return margin || 1;
    }
    if (margin < scene.reach) this.metEdgeAt = this.world.generation;
    return Math.floor(margin / scene.reach) || Infinity;
  }

  async #begin() {
    const { scene, seed } = this.settings;
    this.#start = null;
    this.isCleared = false;
    if (seed === null && scene.cells) {
      const cells =
        scene.cells instanceof Snapshot
          ? scene.cells
          : new Snapshot(
              new Layout(scene.kernel, scene.size, false),
              new Uint32Array(this.archive.bytes(scene.cells).buffer),
            );
      this.#start = { cells, generation: BigInt(scene.generation) };
    }
    await this.restart();
  }

  /** @param {Moment} moment */
  async #load(moment) {
    const { settings } = this;
    const size = moment?.cells.layout.size ?? settings.size;
    if (String(size) !== String(this.world.layout.size)) await this.#adopt(settings, size);
    const { world } = this;
    const cells = moment?.cells.converted(world.layout, settings.rule.states);
    world.load(cells ?? new Snapshot(world.layout), moment?.generation ?? 0n, this.chanceSeed);
    if (!moment && settings.density) {
      world.sow(soupOf(settings));
      // A 1D world's soup is made at y = 0, and runs in the last row.
      if (settings.scene.isLine) world.load((await world.snapshot()).sunk(), 0n, this.chanceSeed);
    }
    this.#known = moment;
    this.#changed();
  }

  /** @type {(settings: Settings, size: number[]) => Promise<void>} */
  async #adopt(settings, size) {
    const world = await worldFor(this.backend, settings, size); // first, since it may refuse
    this.world.destroy();
    this.world = world;
    this.settings = settings;
  }
}

/**
 * One rule has a kernel of its own. Any other is data for an adjustable one.
 * @param {Backend} backend
 * @param {Settings} settings
 */
async function worldFor(backend, { scene, rule, counts, size: first }, size = first) {
  const edited = counts && rule.text !== scene.compiledRule ? adjustableFor(counts) : null;
  const kernel = edited ? edited.kernel : scene.kernel;
  const layout = kernel && new Layout(kernel, size, backend.isSoftware);
  if (!kernel || !layout || layout.bytes > shared.BINDING_BYTES) {
    throw new Refusal(
      `${size.join("x")} cells of ${rule.states} states are too many for a browser.`,
    );
  }
  const world = await backend.world(kernel, layout);
  if (edited) world.setRule(edited.words);
  return world;
}
