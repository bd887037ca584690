// Draw without a GPU: the processor works out every pixel, and a 2D canvas shows them.
import { FlatPicture } from "./flat_picture.js";
import { colorsOf, frameFor, latticeFor } from "./frame.js";
import { ShapedPicture, showsShapes } from "./shaped_picture.js";
import { VoxelPicture } from "./voxel_picture.js";

/** @import { Renderer } from "./backends.js" */

const MOST_CANVAS_SAMPLES = 2 ** 24;
const UNBROKEN_MILLISECONDS = 40;

/** @implements {Renderer} */
export class CanvasRenderer {
  #image = new ImageData(1, 1);

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /** @type {Renderer["draw"]} */
  async draw(session, shot, oversampling, isUnwanted) {
    const [width, height] = shot.size;
    const lattice = latticeFor(session, shot, MOST_CANVAS_SAMPLES);
    const colors = colorsOf(shot.palette, session.settings.rule.states);
    const frame = frameFor(session, shot, lattice, colors, oversampling);
    const samples = await session.world.samples(lattice);
    const Flat = showsShapes(frame, shot.geometry) ? ShapedPicture : FlatPicture;
    const picture =
      shot.view === "flat"
        ? new Flat(frame, samples, colors, shot.geometry)
        : new VoxelPicture(frame, samples, colors);

    if (this.#image.width !== width || this.#image.height !== height)
      this.#image = new ImageData(width, height);
    const pixels = new Int32Array(this.#image.data.buffer);
    for (let y = 0, began = performance.now(); y < height; y++) {
      picture.paintRow(y, pixels);
      if (isUnwanted && performance.now() - began > UNBROKEN_MILLISECONDS) {
        await new Promise((resolve) => setTimeout(resolve)); // so that input is heard
        if (isUnwanted()) return false;
        began = performance.now();
      }
    }
    if (this.canvas.width !== width || this.canvas.height !== height)
      Object.assign(this.canvas, { width, height });
    this.context.putImageData(this.#image, 0, 0);
    return true;
  }

  async finish() {}
}
