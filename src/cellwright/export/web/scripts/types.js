// What export/web/scenes.py and kernels.py write. Places and sizes are x, y, z throughout.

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
 */

/**
 * These mirror render/geometry/.
 * @typedef {"squares" | "hexagons" | "triangles" | "blocks"} Tiling
 * @typedef {{tiling: Tiling, period: number, number: number, lineScales: number[],
 *   rowHeight: number, columnWidth: number, slant: number}} Geometry
 */

/**
 * @typedef {{letter: string, neighbors: number, tiling: Tiling, kernels: Kernel[]}} Neighborhood
 * @typedef {{birth: number, survival: number, states: number, neighborhood: Neighborhood}} Counts
 *   Bit n of `birth` and of `survival` is for n neighbours.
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
 * @property {string} generation
 * @property {string | null} chanceSeed
 * @property {Rule} rule
 * @property {Kernel} kernel
 * @property {number | null} family Which of `families` runs other rules, if any does.
 * @property {Span | null} cells
 * @property {{seed: number | null, density: number, extent: number[], onTop: boolean, states: number}} soup
 *   An extent of 0 is the whole side.
 * @property {string} view
 * @property {Record<string, Palette>} palettes For each of its views.
 * @property {number[] | null} camera
 * @property {number | null} scale
 * @property {string | null} cut
 * @property {{notes: string[], suffix: string, appendix: string, canHold: boolean, phases: RlePhase[]}} rle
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
 *   & Record<"FIRST_SPEEDS" | "LEAST_SIDE" | "INVOCATIONS_WANTED", Record<string, number>>} Shared
 * @typedef {object} Archive
 * @property {Scene[]} scenes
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
