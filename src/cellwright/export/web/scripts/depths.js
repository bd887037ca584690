// How near and how far cells may lie behind each tile of a picture, so that no ray looks elsewhere.

/** @import { Frame } from "./frame.js" */
/** @import { Volume } from "./volume.js" */

const TILE_PIXELS = 4;
const BRICK_RADIUS = 2 * Math.sqrt(3) + 0.01;

export class Depths {
  /**
   * @param {Frame} frame
   * @param {Volume} volume
   */
  constructor(frame, volume) {
    const tile = TILE_PIXELS * frame.oversampling;
    this.columns = Math.ceil(frame.size[0] / tile);
    this.rows = Math.ceil(frame.size[1] / tile);
    /** Along the camera's axis. */
    this.near = new Float32Array(this.columns * this.rows).fill(Infinity);
    this.far = new Float32Array(this.near.length);
    const { eye, right, down, forward } = frame;
    const view = Float64Array.of(1 / (frame.lens * tile), ...frame.size.map((it) => it / tile / 2));
    for (let brick = 0; brick < volume.bricks.length; brick++) {
      if (!volume.bricks[brick]) continue;
      const row = (brick / volume.across) | 0;
      const x = 4 * (brick % volume.across) - 2 - eye[0];
      const y = 4 * (row % volume.down) - 2 - eye[1];
      const z = 4 * ((row / volume.down) | 0) - 2 - eye[2];
      this.#cover(
        x * right[0] + y * right[1] + z * right[2],
        x * down[0] + y * down[1] + z * down[2],
        x * forward[0] + y * forward[1] + z * forward[2],
        view,
      );
    }
  }

  /** @type {(column: number, row: number) => number} The index of a pixel's tile. */
  tileOf(column, row) {
    return ((row / TILE_PIXELS) | 0) * this.columns + ((column / TILE_PIXELS) | 0);
  }

  /**
   * Take in the ball round a brick. `view` is the tiles in a unit of slope, and then the middle.
   * @type {(x: number, y: number, z: number, view: Float64Array) => void}
   */
  #cover(x, y, z, view) {
    const { columns, rows } = this;
    const near = Math.max(1e-9, z - BRICK_RADIUS);
    const far = z + BRICK_RADIUS;
    if (far <= near) return;
    const left = Math.max(0, view[1] - view[0] * steepest(-x, near, far));
    const right = Math.min(columns, view[1] + view[0] * steepest(x, near, far));
    const top = Math.max(0, view[2] - view[0] * steepest(-y, near, far));
    const bottom = Math.min(rows, view[2] + view[0] * steepest(y, near, far));
    if (left >= right || top >= bottom) return;
    for (let row = top | 0; row < bottom; row++) {
      for (let tile = row * columns + (left | 0); tile < row * columns + right; tile++) {
        if (near < this.near[tile]) this.near[tile] = near;
        if (far > this.far[tile]) this.far[tile] = far;
      }
    }
  }
}

/** @type {(aside: number, near: number, far: number) => number} No ray to the ball is steeper. */
const steepest = (aside, near, far) =>
  (aside + BRICK_RADIUS) / (aside > -BRICK_RADIUS ? near : far);
