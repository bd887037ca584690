// Run the passes of render/views.py, as render/passes.py does on the desktop.
import { shared } from "./archive.js";
import { colorsOf, frameFor, latticeFor } from "./frame.js";
import { cached } from "./gpu.js";
import { sampleBytes } from "./layout.js";
import { product } from "./vectors.js";

/** @import { Renderer } from "./backends.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Gpu } from "./gpu.js" */
/** @import { GpuWorld } from "./gpu_world.js" */
/** @import { Bindings, Extent, DrawShader, Render, Store, Texture } from "./types.js" */

/** @implements {Renderer} */
export class GpuRenderer {
  /** @type {Map<string, GPUBuffer>} */
  #buffers = new Map();
  /** @type {Map<string, {sides: string, texture: GPUTexture}>} */
  #textures = new Map();
  /** @type {Map<string, GPURenderPipeline>} */
  #pipelines = new Map();

  /**
   * @param {Gpu} gpu
   * @param {HTMLCanvasElement} canvas
   */
  constructor(gpu, canvas) {
    this.gpu = gpu;
    this.canvas = canvas;
    this.context = /** @type {GPUCanvasContext} */ (canvas.getContext("webgpu"));
    this.context.configure({
      device: gpu.device,
      format: navigator.gpu.getPreferredCanvasFormat(),
    });
    this.sampler = gpu.device.createSampler({ minFilter: "linear", magFilter: "linear" });
  }

  /** @type {Renderer["draw"]} */
  async draw(session, shot, oversampling) {
    const { gpu, canvas } = this;
    const { archive } = session;
    const [width, height] = shot.size;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });

    const lattice = latticeFor(session, shot, shared.MOST_SAMPLES);
    const colors = colorsOf(shot.palette, session.settings.rule.states);
    const frame = frameFor(session, shot, lattice, colors, oversampling);
    const numbers = new Float32Array(
      archive.frameFields.flatMap((name) => frame[/** @type {keyof Frame} */ (name)]),
    );
    gpu.queue.writeBuffer(this.#buffer("frame", numbers.byteLength), 0, numbers);
    gpu.queue.writeBuffer(this.#buffer("palette", colors.byteLength), 0, colors);
    const world = /** @type {GpuWorld} */ (session.world);
    world.sample(lattice, this.#buffer("samples", sampleBytes(lattice)));

    const { passes, shaders } = archive.views[shot.view];
    const sourceOf = (/** @type {string} */ shader) =>
      prelude(shader, frame) + archive.text(shaders[shader]);
    const encoder = gpu.device.createCommandEncoder();
    for (const pass of passes) {
      if ("draws" in pass) {
        this.#render(encoder, pass, frame, sourceOf);
        continue;
      }
      const computing = encoder.beginComputePass();
      const pipeline = gpu.pipeline(sourceOf(pass.shader), pass.entryPoint);
      const [x, y, z] = sidesOf(pass.groups, frame);
      computing.setPipeline(pipeline);
      computing.setBindGroup(0, this.#group(pipeline, pass.bindings, frame));
      computing.dispatchWorkgroups(x, y, z);
      computing.end();
    }
    gpu.queue.submit([encoder.finish()]);
    return true;
  }

  finish() {
    return this.gpu.finish();
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {Render} pass
   * @param {Frame} frame
   * @param {(shader: string) => string} sourceOf
   */
  #render(encoder, { target, draws }, frame, sourceOf) {
    const texture = target ? this.#texture(target, frame) : this.context.getCurrentTexture();
    const withDepth = draws.some((draw) => draw.program.solid);
    const depth =
      withDepth &&
      target &&
      this.#texture({ ...target, name: "depth", format: shared.DEPTH_FORMAT }, frame);
    const drawing = encoder.beginRenderPass({
      colorAttachments: [
        {
          view: texture.createView(),
          loadOp: "clear",
          storeOp: "store",
          clearValue: [...frame.background, 0],
        },
      ],
      depthStencilAttachment: depth
        ? {
            view: depth.createView(),
            depthClearValue: 0,
            depthLoadOp: "clear",
            depthStoreOp: "discard",
          }
        : undefined,
    });
    for (const { program, bindings } of draws) {
      const pipeline = this.#pipeline(program, sourceOf(program.shader), texture.format, withDepth);
      const instances = program.solid ? product(frame.shape) : 1;
      drawing.setPipeline(pipeline);
      drawing.setBindGroup(0, this.#group(pipeline, bindings, frame));
      if (instances) drawing.draw(program.vertices, instances);
    }
    drawing.end();
  }

  /**
   * @param {DrawShader} program
   * @param {string} code
   * @param {GPUTextureFormat} format
   * @param {boolean} withDepth
   */
  #pipeline({ vertex, fragment, solid }, code, format, withDepth) {
    const module = this.gpu.module(code);
    return cached(this.#pipelines, [fragment, format, withDepth, code].join(), () =>
      this.gpu.device.createRenderPipeline({
        layout: "auto",
        vertex: { module, entryPoint: vertex },
        fragment: { module, entryPoint: fragment, targets: [{ format }] },
        primitive: { topology: "triangle-strip", cullMode: solid ? "back" : "none" },
        depthStencil: withDepth
          ? { format: shared.DEPTH_FORMAT, depthWriteEnabled: solid, depthCompare: "greater-equal" }
          : undefined,
      }),
    );
  }

  /**
   * @param {GPUPipelineBase} pipeline
   * @param {Bindings} bindings
   * @param {Frame} frame
   */
  #group(pipeline, bindings, frame) {
    const pairs = Object.entries(bindings).map(([binding, it]) => [
      binding,
      this.#resource(it, frame),
    ]);
    return this.gpu.group(pipeline, Object.fromEntries(pairs));
  }

  /**
   * @param {string | Texture | Store} it
   * @param {Frame} frame
   */
  #resource(it, frame) {
    if (typeof it === "string") return it === "sampler" ? this.sampler : this.#buffer(it, 0);
    if ("format" in it) return this.#texture(it, frame).createView();
    return this.#buffer(it.name, it.itemBytes * product(sidesOf(it.extent, frame)));
  }

  /**
   * One of at least `size` bytes.
   * @param {string} name
   * @param {number} size
   */
  #buffer(name, size) {
    const kept = this.#buffers.get(name);
    if (kept && kept.size >= size) return kept;
    kept?.destroy();
    const buffer = this.gpu.buffer(2 ** Math.ceil(Math.log2(Math.max(16, size))), name === "frame");
    this.#buffers.set(name, buffer);
    return buffer;
  }

  /**
   * @param {Texture} wanted
   * @param {Frame} frame
   */
  #texture({ name, extent, format, usage }, frame) {
    const size = sidesOf(extent, frame);
    const kept = this.#textures.get(name);
    if (kept?.sides === String(size)) return kept.texture;
    kept?.texture.destroy();
    const texture = this.gpu.device.createTexture({
      size,
      dimension: size.length === 3 ? "3d" : "2d",
      format,
      usage: GPUTextureUsage[usage] | GPUTextureUsage.TEXTURE_BINDING,
    });
    this.#textures.set(name, { sides: String(size), texture });
    return texture;
  }
}

/** @type {(extent: Extent, frame: Frame) => number[]} */
function sidesOf({ of, divisor, factor, shortestSide }, frame) {
  const enough = Math.max(divisor, Math.min(...frame[of]) / (shortestSide ?? Infinity));
  return frame[of].map((side) => factor * Math.max(1, Math.ceil(side / enough)));
}

/** @type {(shader: string, frame: Frame) => string} */
function prelude(shader, { states, byDistance, tiling }) {
  if (shader !== "flat") return "";
  return `const PLAIN = ${states === 2 && !byDistance};\nconst TILING = ${tiling};\n`;
}
