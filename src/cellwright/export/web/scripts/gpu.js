// The WebGPU device, and the plumbing that the world and the views share.
import { shared } from "./archive.js";

const PROMPT_MILLISECONDS = 4;

/** @typedef {{pipeline: GPUComputePipeline, group: GPUBindGroup, groups: number[]}} Bound */
/** @typedef {{source: GPUBuffer, from: number, target: GPUBuffer, to: number, size: number}} Copying */

export class Gpu {
  /** @type {Map<string, GPUShaderModule>} */
  #modules = new Map();
  /** @type {Map<string, GPUComputePipeline>} */
  #pipelines = new Map();
  /** @type {Error | null} Once there is one, all that waits for the GPU throws it. */
  #failure = null;

  /** @param {() => void} onFailure */
  static async open(onFailure) {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) return null;
    const gpu = new Gpu(await adapter.requestDevice(), adapter.info);
    const fail = (/** @type {{message: string}} */ cause) => {
      gpu.#failure ??= new Error(`WebGPU failed: ${cause.message}`);
      onFailure();
    };
    gpu.device.lost.then(fail);
    gpu.device.addEventListener("uncapturederror", (event) => {
      fail(event.error);
      gpu.device.destroy();
    });
    return gpu;
  }

  /**
   * @param {GPUDevice} device
   * @param {GPUAdapterInfo} info
   */
  constructor(device, info) {
    this.device = device;
    this.queue = device.queue;
    this.name = info.description || `${info.vendor} ${info.architecture}`.trim();
    this.isSoftware = Boolean(info.isFallbackAdapter);
  }

  /** @param {string} code */
  module(code) {
    return cached(this.#modules, code, () => this.device.createShaderModule({ code }));
  }

  /**
   * @param {string} code
   * @param {string} entryPoint
   */
  pipeline(code, entryPoint) {
    return cached(this.#pipelines, entryPoint + code, () =>
      this.device.createComputePipeline({
        layout: "auto",
        compute: { module: this.module(code), entryPoint },
      }),
    );
  }

  /** @param {number} size */
  buffer(size, isUniform = false) {
    const { UNIFORM, STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    return this.device.createBuffer({
      size,
      usage: (isUniform ? UNIFORM : STORAGE | COPY_SRC) | COPY_DST,
    });
  }

  /**
   * @param {GPUPipelineBase} pipeline
   * @param {Record<number, GPUBuffer | GPUTextureView | GPUSampler>} resources By binding.
   */
  group(pipeline, resources) {
    const entries = Object.entries(resources).map(([binding, it]) => ({
      binding: Number(binding),
      resource: it instanceof GPUBuffer ? { buffer: it } : it,
    }));
    return this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  }

  /**
   * One of the engine's kernels, ready to be submitted.
   * @param {string} code
   * @param {string} entryPoint
   * @param {Record<number, GPUBuffer>} buffers
   * @param {number} tasks
   * @returns {Bound}
   */
  bound(code, entryPoint, buffers, tasks) {
    const pipeline = this.pipeline(code, entryPoint);
    const groups = Math.ceil(tasks / shared.GROUP_SIZE);
    const layers = Math.ceil(groups / shared.MOST_GROUPS);
    return {
      pipeline,
      group: this.group(pipeline, buffers),
      groups: [Math.ceil(groups / layers), layers],
    };
  }

  /** @param {(Bound | Copying)[]} commands */
  submit(commands) {
    const encoder = this.device.createCommandEncoder();
    let computing = null;
    for (const it of commands) {
      if ("pipeline" in it) {
        computing ??= encoder.beginComputePass();
        computing.setPipeline(it.pipeline);
        computing.setBindGroup(0, it.group);
        computing.dispatchWorkgroups(it.groups[0], it.groups[1]);
      } else {
        computing?.end();
        computing = null;
        encoder.copyBufferToBuffer(it.source, it.from, it.target, it.to, it.size);
      }
    }
    computing?.end();
    this.queue.submit([encoder.finish()]);
  }

  /**
   * What a buffer holds once the work submitted so far is done.
   * @param {GPUBuffer} source
   */
  async read(source, size = source.size) {
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const target = this.device.createBuffer({ size, usage });
    this.submit([{ source, from: 0, target, to: 0, size }]);
    await this.#promptly(target.mapAsync(GPUMapMode.READ));
    const copy = target.getMappedRange().slice(0);
    target.destroy();
    return copy;
  }

  /** Wait for the work submitted so far, so that a slow GPU is not given more than it can do. */
  finish() {
    return this.#promptly(this.queue.onSubmittedWorkDone());
  }

  /**
   * Left alone, Firefox looks for finished work only ten times a second, and each frame waits for
   * it more than once. It also looks whenever something is submitted, even an empty list.
   * @param {Promise<unknown>} work
   */
  async #promptly(work) {
    const timer = setInterval(() => this.queue.submit([]), PROMPT_MILLISECONDS);
    try {
      await work;
    } finally {
      clearInterval(timer);
    }
    if (this.#failure) throw this.#failure;
  }
}

/**
 * @template Key, Value
 * @param {Map<Key, Value>} known
 * @param {Key} key
 * @param {() => Value} make
 */
export function cached(known, key, make) {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}
