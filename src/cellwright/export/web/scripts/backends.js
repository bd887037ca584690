// The two ways to step and draw a world: on the GPU, or in WebAssembly with a 2D canvas.
import { CanvasRenderer } from "./canvas_renderer.js";
import { Gpu } from "./gpu.js";
import { GpuRenderer } from "./gpu_renderer.js";
import { GpuWorld } from "./gpu_world.js";
import { WasmWorld } from "./wasm_world.js";

/** @import { Layout, Snapshot } from "./layout.js" */
/** @import { Session } from "./session.js" */
/** @import { Shot } from "./shot.js" */
/** @import { Archive, Box, Kernel, Lattice } from "./types.js" */

/**
 * Cells on one grid, under one kernel.
 * @typedef {object} World
 * @property {Layout} layout
 * @property {bigint} generation
 * @property {(words: number[]) => void} setRule For an adjustable kernel.
 * @property {(cells: Snapshot, generation: bigint, chanceSeed: bigint) => void} load
 * @property {(soup: Soup) => void} sow Add a soup to a world that is empty.
 * @property {(cells: Snapshot, indices: Iterable<number>) => void} patch Take some of its words.
 * @property {(generations: number) => void} advance
 * @property {() => Promise<Snapshot>} snapshot
 * @property {(lattice: Lattice) => Promise<Uint8Array>} samples As `sampleBytes` counts them.
 * @property {() => Promise<Survey>} survey
 * @property {() => void} destroy
 */

/**
 * @typedef {{population: number, bounds: Box | null}} Survey
 * @typedef {{axisSeeds: number[], highest: number, box: Box, states: number}} Soup As in soup.wgsl.
 */

/**
 * @typedef {object} Renderer
 * @property {HTMLCanvasElement} canvas
 * @property {(session: Session, shot: Shot, oversampling: number, isUnwanted?: () => boolean)
 *   => Promise<boolean>} draw False if it gave up, which it may once the picture is unwanted.
 * @property {() => Promise<void>} finish Wait until the picture is done.
 */

/**
 * @typedef {object} Backend
 * @property {string} name
 * @property {boolean} isGpu Only a GPU draws 2D worlds in space, and only a GPU can be lost.
 * @property {boolean} isSoftware
 * @property {Renderer} renderer
 * @property {(kernel: Kernel, layout: Layout) => Promise<World>} world
 */

/**
 * @param {Archive} archive
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} onFailure For when nothing is waiting for the GPU, to hear of it.
 * @returns {Promise<Backend | null>}
 */
export async function gpuBackend(archive, canvas, onFailure) {
  const gpu = await Gpu.open(onFailure);
  return (
    gpu && {
      name: gpu.name || "the GPU",
      isGpu: true,
      isSoftware: gpu.isSoftware,
      renderer: new GpuRenderer(gpu, canvas),
      world: async (kernel, layout) => new GpuWorld(gpu, archive, kernel, layout),
    }
  );
}

/**
 * @param {Archive} archive
 * @param {HTMLCanvasElement} old A canvas keeps its kind of context, so another takes its place.
 * @returns {Backend}
 */
export function wasmBackend(archive, old) {
  const canvas = /** @type {HTMLCanvasElement} */ (old.cloneNode());
  old.replaceWith(canvas);
  return {
    name: "the processor, without WebGPU",
    isGpu: false,
    isSoftware: true,
    renderer: new CanvasRenderer(canvas),
    world: (kernel, layout) => WasmWorld.create(archive, kernel, layout),
  };
}
