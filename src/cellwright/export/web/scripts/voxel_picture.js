// The voxels view, a row of pixels at a time. It follows render/shaders/voxels.wgsl.
//
// Vectors are kept and overwritten, since making one for each pixel would take most of the time.
import { Depths } from "./depths.js";
import { pixelOf, smoothstep } from "./light.js";
import { Volume } from "./volume.js";
import { VoxelShading } from "./voxel_shading.js";

/** @import { Frame } from "./frame.js" */

const HAIR = 1e-6;

export class VoxelPicture {
  #ray = new Float64Array(3);
  #place = new Float64Array(3);
  /** The sum over a pixel's rays. */
  #total = new Float64Array(3);

  /**
   * @param {Frame} frame
   * @param {Uint8Array} samples
   * @param {Float32Array} colors
   */
  constructor(frame, samples, colors) {
    this.frame = frame;
    this.volume = new Volume(samples, frame.shape);
    this.depths = new Depths(frame, this.volume);
    this.shading = new VoxelShading(frame, this.volume, colors);
    this.eye = Float64Array.from(frame.eye);
    this.right = Float64Array.from(frame.right);
    this.down = Float64Array.from(frame.down);
    this.forward = Float64Array.from(frame.forward);
    this.shape = Float64Array.from(frame.shape);
    this.background = Float64Array.from(frame.background);
    this.centre = Float64Array.from(frame.subjectCentre);
  }

  /** @type {(row: number, pixels: Int32Array) => void} */
  paintRow(row, pixels) {
    const { oversampling, size } = this.frame;
    const { background } = this;
    const total = this.#total;
    const rays = oversampling * oversampling;
    const width = (size[0] / oversampling) | 0;
    const blank = pixelOf(background[0], background[1], background[2]);
    for (let column = 0; column < width; column++) {
      const tile = this.depths.tileOf(column, row);
      total[0] = total[1] = total[2] = 0;
      let hits = 0;
      for (let index = 0; index < rays && this.depths.far[tile] > 0; index++) {
        // A pixel's four rays are turned off its axes, so that no two meet an edge together.
        const aside = (oversampling - 1) * ((index & 1) - 0.5);
        const below = (oversampling - 1) * ((index >> 1) - 0.5);
        const x = oversampling * (column + 0.5) + aside - below / 2 - size[0] / 2;
        const y = oversampling * (row + 0.5) + below + aside / 2 - size[1] / 2;
        if (this.#trace(x, y, tile)) hits++;
      }
      pixels[row * width + column] = hits ? this.#exposed(rays, hits) : blank;
    }
  }

  /**
   * Light beyond what a channel can show spills into the others, as on film.
   * @type {(rays: number, hits: number) => number}
   */
  #exposed(rays, hits) {
    const total = this.#total;
    let spill = 0;
    for (let channel = 0; channel < 3; channel++) {
      total[channel] = (total[channel] + (rays - hits) * this.background[channel]) / rays;
      if (total[channel] > 1) spill += 0.35 * (total[channel] - 1);
    }
    return pixelOf(total[0] + spill, total[1] + spill, total[2] + spill);
  }

  /**
   * If the ray through a point of the picture meets a cell, add what it sees to the total.
   * @type {(x: number, y: number, tile: number) => boolean}
   */
  #trace(x, y, tile) {
    const { frame, volume, eye, shape, forward } = this;
    const ray = this.#ray;
    const place = this.#place;
    let entry = this.depths.near[tile];
    let exit = this.depths.far[tile];
    for (let axis = 0; axis < 3; axis++) {
      ray[axis] = forward[axis] + frame.lens * (x * this.right[axis] + y * this.down[axis]) || HAIR;
      const near = ((ray[axis] > 0 ? 0 : shape[axis]) - eye[axis]) / ray[axis];
      const far = ((ray[axis] > 0 ? shape[axis] : 0) - eye[axis]) / ray[axis];
      if (far < exit) exit = far;
      if (near > entry) {
        entry = near;
        volume.axis = axis;
      }
    }
    if (entry >= exit) return false;
    for (let axis = 0; axis < 3; axis++)
      place[axis] = eye[axis] + entry * ray[axis] + (ray[axis] > 0 ? HAIR : -HAIR);
    if (!volume.march(place, ray, exit - entry)) return false;

    const length = Math.sqrt(ray[0] * ray[0] + ray[1] * ray[1] + ray[2] * ray[2]);
    const footprint = (entry + volume.reach) * length * frame.lens * frame.oversampling;
    let depth = 0;
    for (let axis = 0; axis < 3; axis++) {
      place[axis] += volume.reach * ray[axis];
      ray[axis] /= length;
      depth += (place[axis] - this.centre[axis]) * forward[axis];
    }
    const color = this.shading.colorAt(place, ray, footprint);
    // Far cells fade a little into the background, which separates them from near ones.
    const haze = 0.62 * smoothstep(-0.45, 1.5, depth / frame.subjectRadius);
    for (let channel = 0; channel < 3; channel++)
      this.#total[channel] += color[channel] + haze * (this.background[channel] - color[channel]);
    return true;
  }
}
