// Samples of a 3D world that rays can cross quickly, by skipping empty cubes of 4 and 16 a side.

export class Volume {
  // Where the last march ended: the cell, the axis that the ray last crossed, and how far it went.
  x = 0;
  y = 0;
  z = 0;
  axis = 0;
  reach = 0.5;

  /**
   * @param {Uint8Array} samples
   * @param {number[]} shape
   */
  constructor(samples, shape) {
    this.samples = samples;
    this.width = shape[0] | 0;
    this.height = shape[1] | 0;
    this.depth = shape[2] | 0;
    this.pitch = (this.width + 3) & ~3;
    // The bricks have a border of empty ones, through which the density fades.
    this.across = (this.width + 11) >> 2;
    this.down = (this.height + 11) >> 2;
    this.deep = (this.depth + 11) >> 2;
    /** How many cells each brick of 4×4×4 holds. */
    this.bricks = new Uint8Array(this.across * this.down * this.deep);
    /** For each brick, the side of the empty cube that it lies in, or 1. */
    this.sides = new Uint8Array(this.bricks.length);
    this.#count();
    this.#findEmptyCubes();
  }

  #count() {
    const fours = new Int32Array(this.samples.buffer);
    const words = this.pitch >> 2;
    for (let row = 0; row < this.height * this.depth; row++) {
      const first = this.#brickOf(0, row % this.height, (row / this.height) | 0);
      for (let word = 0; word < words; word++) {
        const bytes = fours[row * words + word];
        if (!bytes) continue;
        const tops = (bytes | ((bytes & 0x7f7f7f7f) + 0x7f7f7f7f)) & 0x80808080;
        this.bricks[first + word] += Math.imul(tops >>> 7, 0x01010101) >>> 24;
      }
    }
  }

  #findEmptyCubes() {
    const { width, height, depth, across, down } = this;
    const blocks = new Uint8Array(this.bricks.length);
    for (const isMarked of [false, true]) {
      for (let z = 0; z < depth; z += 4) {
        for (let y = 0; y < height; y += 4) {
          for (let x = 0; x < width; x += 4) {
            const brick = this.#brickOf(x, y, z);
            const block = ((z >> 4) * down + (y >> 4)) * across + (x >> 4);
            if (isMarked) this.sides[brick] = this.bricks[brick] ? 1 : blocks[block] ? 4 : 16;
            else blocks[block] |= this.bricks[brick];
          }
        }
      }
    }
  }

  /** @type {(x: number, y: number, z: number) => number} */
  #brickOf(x, y, z) {
    return (((z >> 2) + 1) * this.down + (y >> 2) + 1) * this.across + (x >> 2) + 1;
  }

  /** @type {(x: number, y: number, z: number) => boolean} */
  #holds(x, y, z) {
    return (x | y | z) >= 0 && x < this.width && y < this.height && z < this.depth;
  }

  /** @type {(x: number, y: number, z: number) => number} */
  stateAt(x, y, z) {
    return this.#holds(x, y, z) ? this.samples[(z * this.height + y) * this.pitch + x] : 0;
  }

  /**
   * The share of the cells round a place that are not empty.
   * @type {(x: number, y: number, z: number) => number}
   */
  densityAt(x, y, z) {
    const { bricks, across, down } = this;
    const u = x / 4 + 0.5;
    const v = y / 4 + 0.5;
    const w = z / 4 + 0.5;
    if (!(u > 0 && v > 0 && w > 0 && u < across - 1 && v < down - 1 && w < this.deep - 1)) return 0;
    const near = ((w | 0) * down + (v | 0)) * across + (u | 0);
    const far = near + down * across;
    const right = u - (u | 0);
    const lower = v - (v | 0);
    const a = bricks[near] + right * (bricks[near + 1] - bricks[near]);
    const b = bricks[near + across] + right * (bricks[near + across + 1] - bricks[near + across]);
    const c = bricks[far] + right * (bricks[far + 1] - bricks[far]);
    const d = bricks[far + across] + right * (bricks[far + across + 1] - bricks[far + across]);
    const front = a + lower * (b - a);
    return (front + (w - (w | 0)) * (c + lower * (d - c) - front)) / 64;
  }

  /**
   * Whether a ray from a place meets a cell. No part of its direction may be 0.
   * @type {(place: Float64Array, ray: Float64Array, farthest: number) => boolean}
   */
  march(place, ray, farthest) {
    const { samples, sides, height, pitch } = this;
    const perX = 1 / ray[0];
    const perY = 1 / ray[1];
    const perZ = 1 / ray[2];
    // 1 along an axis that the ray goes up, and else 0.
    const upX = ray[0] > 0 ? 1 : 0;
    const upY = ray[1] > 0 ? 1 : 0;
    const upZ = ray[2] > 0 ? 1 : 0;
    let x = Math.floor(place[0]) | 0;
    let y = Math.floor(place[1]) | 0;
    let z = Math.floor(place[2]) | 0;
    let { axis } = this;
    let reach = 0;
    while (reach < farthest && this.#holds(x, y, z)) {
      if (samples[(z * height + y) * pitch + x]) {
        this.x = x;
        this.y = y;
        this.z = z;
        this.axis = axis;
        this.reach = reach;
        return true;
      }
      const side = sides[this.#brickOf(x, y, z)];
      const faceX = (x & -side) + upX * side;
      const faceY = (y & -side) + upY * side;
      const faceZ = (z & -side) + upZ * side;
      const toX = (faceX - place[0]) * perX;
      const toY = (faceY - place[1]) * perY;
      const toZ = (faceZ - place[2]) * perZ;
      axis = toX <= toY && toX <= toZ ? 0 : toY <= toZ ? 1 : 2;
      reach = axis === 0 ? toX : axis === 1 ? toY : toZ;
      if (side > 1) {
        x = between(x, faceX - upX, (place[0] + reach * ray[0]) | 0);
        y = between(y, faceY - upY, (place[1] + reach * ray[1]) | 0);
        z = between(z, faceZ - upZ, (place[2] + reach * ray[2]) | 0);
      }
      if (axis === 0) x = faceX + upX - 1;
      else if (axis === 1) y = faceY + upY - 1;
      else z = faceZ + upZ - 1;
    }
    return false;
  }
}

/**
 * Rounding must not take a ray back, or out of a cube by another face.
 * @type {(one: number, other: number, value: number) => number}
 */
const between = (one, other, value) =>
  Math.max(Math.min(one, other), Math.min(Math.max(one, other), value));
