// What export/web/scenes.py and kernels.py write. Places and sizes are x, y, z throughout.

/** @import { Snapshot } from "./layout.js" */

/**
 * @typedef {number[]} Paragraphs A text, by the numbers of its paragraphs.
 * @typedef {[number, number]} Span Some of the archive's bytes.
 * @typedef {{start: number[], stop: number[]}} Box It has three axes, even in 2D.
 * @typedef {{start: number[], shape: number[], step: number}} Lattice Every `step`th cell.
 */

/**
 * @typedef {{source: Paragraphs, entryPoint: string, buffers: Record<number, number>,
 *   tasks: number}} Dispatch
 * @typedef {{copy: [number, number, number, number, number]}} Copy
 * @typedef {object} Kernel
 * @property {number} planes
 * @property {number | null} clock Under chance, the buffer that is `Clock` in formula.wgsl.
 * @property {number[]} chunk `Chunk` in chunk.wgsl.
 * @property {{depth: number, sides: (Dispatch | Copy)[][]}[]} steps The deepest first.
 * @property {{size: number, data: Span, isUniform: boolean}[]} buffers The chunk, the two sides of
 *   the cells and, if the kernel is adjustable, the rule's words come first.
 * @property {Record<"soup" | "sample" | "survey", Paragraphs>} tools
 * @property {Program} program The same in WebAssembly.
 * @property {{pairs: Span | null, backgrounds: number[] | null}} halo For the program: places
 *   beyond the edges with their sources, and any states that they have in even and odd generations.
 */

/**
 * @typedef {object} Program
 * @property {Span} module
 * @property {{tables: Span, bytes: number, scratchBytes: number} | null} spread If it has no circuit.
 */

/**
 * These mirror render/geometry/.
 * @typedef {"squares" | "hexagons" | "triangles" | "blocks" | "checks"} Tiling
 * @typedef {{tiling: Tiling, period: number, number: number, lineScales: number[],
 *   rowHeight: number, columnWidth: number, slant: number}} Geometry
 */

/**
 * @typedef {{letter: string, neighbors: number, tiling: Tiling, kernels: Kernel[],
 *   isotropicKernels: Kernel[]}} Neighborhood
 * @typedef {Map<number, string>} Half Counts of neighbours, each with its letters, or "" for all.
 * @typedef {{birth: Half, survival: Half, states: number, neighborhood: Neighborhood}} Counts
 * @typedef {{text: string, states: number, tiling: Tiling, decays: boolean,
 *   backgroundPeriod: number}} Rule
 * @typedef {{background: string, alive: string, dying: string, byDistance: string}} Palette
 */

/**
 * @typedef {object} RlePhase How a file is written in an even generation, or in an odd one.
 * @property {string | null} rule Its spelling then, if that differs.
 * @property {number[][][]} margins The blank cells before a corner, by whether its y and x are odd.
 */

/**
 * @typedef {object} Scene
 * @property {string} name
 * @property {string} title
 * @property {string[]} notes
 * @property {number[]} size
 * @property {string} boundary
 * @property {boolean} resizable
 * @property {boolean} followed Whether the camera frames the pattern rather than the 2D grid.
 * @property {boolean[]} openAxes Those that are infinite outside a page.
 * @property {boolean} isLine Whether a 1D world is the last row, and the other rows are its past.
 * @property {string} generation
 * @property {string | null} chanceSeed
 * @property {Rule} rule
 * @property {number} reach
 * @property {Kernel} kernel
 * @property {string} compiledRule The kernel's.
 * @property {number | null} family Which of `families` runs other rules, if any does.
 * @property {Span | Snapshot | null} cells
 * @property {string} [link] A visitor's pattern, as RLE without its comments.
 * @property {{seed: number | null, density: number, extent: number[], onTop: boolean, states: number}} soup
 *   An extent of 0 is the whole side.
 * @property {string} view
 * @property {Record<string, Palette>} palettes For each of its views.
 * @property {number[] | null} camera
 * @property {number | null} scale
 * @property {string | null} cut
 * @property {{notes: string[], suffix: string, appendix: string, canHold: boolean, phases: RlePhase[]}} rle
 * @property {{description: Record<string, unknown>, notes: object, table: string | null}} npz
 */

/**
 * These mirror render/views.py.
 * @typedef {{of: "size" | "shape", divisor: number, factor: number,
 *   shortestSide: number | null}} Extent
 * @typedef {{name: string, extent: Extent, format: GPUTextureFormat,
 *   usage: "RENDER_ATTACHMENT" | "STORAGE_BINDING"}} Texture
 * @typedef {{name: string, extent: Extent, itemBytes: number}} Store
 * @typedef {Record<number, string | Texture | Store>} Bindings
 * @typedef {{shader: string, fragment: string, vertex: string, vertices: number,
 *   solid: boolean}} DrawShader
 * @typedef {{target: Texture | null, draws: {program: DrawShader, bindings: Bindings}[]}} Render
 * @typedef {{shader: string, entryPoint: string, bindings: Bindings, groups: Extent}} Compute
 * @typedef {{passes: (Render | Compute)[], shaders: Record<string, Paragraphs>, angles: number[],
 *   margin: number}} View
 */

/**
 * @typedef {Record<string, number> & {DEPTH_FORMAT: GPUTextureFormat, MIX_ROUNDS: number[][]}
 *   & {STEADY_SPEEDS: number[], GEOMETRIES: Record<Tiling, Geometry>}
 *   & Record<"FIRST_SPEEDS" | "LEAST_SIDE" | "INVOCATIONS_WANTED", Record<string, number>>
 *   & Record<"ROOM" | "SIDE_MULTIPLE", Record<string, number>>
 *   & Record<"SPELLINGS" | "GOLLY_LETTERS" | "SLASH_LETTERS", Record<string, string>>
 *   & Record<"FIRST_NAMES" | "LATER_NAMES", string[][]>
 *   & {ALSO_2D: string[], LETTERS: [number, string][]}} Shared
 * @typedef {object} Archive
 * @property {Scene[]} scenes
 * @property {Scene[]} hosts Blank worlds for a visitor's patterns, if it is a playground.
 * @property {number} first
 * @property {boolean} paused
 * @property {Neighborhood[][]} families
 * @property {Record<string, View>} views
 * @property {Record<string, Palette>} palettes
 * @property {string[]} frameFields Those of `Frame` in frame.wgsl, in order.
 * @property {(paragraphs: Paragraphs) => string} text
 * @property {(span: Span) => Uint8Array<ArrayBuffer>} bytes
 */

export {};
