// The light on a voxel. It follows `shaded` in render/shaders/voxels.wgsl, but has no gloss, and
// works out what varies slowly only once for each face.
import { saturate, smoothstep, tintIndex } from "./light.js";

/** @import { Frame } from "./frame.js" */
/** @import { Volume } from "./volume.js" */

const SUN = Float64Array.of(1, 0.93, 0.82);
const SKY = Float64Array.of(0.62, 0.72, 1.15);
const RIM = Float64Array.of(0.35, 0.5, 1.2);
const AMBER = Float64Array.of(1.1, -0.25, -0.9);
const BEVEL = 0.24;
// On faces that are fewer pixels wide than this, a shadow has no edge.
const SHADOWED_PIXELS = 6;

// Where a face's numbers lie. The first three are vectors.
const [OUTWARD, COLOR, DEEP_COLOR, OPEN, SCATTERED, EXPOSURE, HEART, SUNLIT, FACE_NUMBERS] = [
  0, 3, 6, 9, 10, 11, 12, 13, 14,
];
const KEPT_FACES = 2 ** 12;

/** @type {(a: Float64Array, b: Float64Array) => number} */
const along = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @param {Float64Array} vector */
function normalize(vector) {
  const factor = 1 / Math.sqrt(along(vector, vector));
  for (let axis = 0; axis < 3; axis++) vector[axis] *= factor;
  return vector;
}

export class VoxelShading {
  #keys = new Int32Array(KEPT_FACES).fill(-1);
  #faces = new Float32Array(KEPT_FACES * FACE_NUMBERS);
  // The face at hand.
  #cell = new Int32Array(3);
  #axis = 0;
  #sign = 1;
  #normal = new Float64Array(3);
  #point = new Float64Array(3);
  #spare = new Float64Array(3);
  #near = new Int32Array(3);

  /**
   * @param {Frame} frame
   * @param {Volume} volume
   * @param {Float32Array} colors
   */
  constructor(frame, volume, colors) {
    this.frame = frame;
    this.volume = volume;
    this.colors = colors;
    this.light = Float64Array.from(frame.light, (it) => it || 1e-7);
    const { right, forward, down } = frame;
    this.behind = normalize(
      Float64Array.from(right, (it, axis) => it + 0.3 * forward[axis] + 0.15 * down[axis]),
    );
  }

  /**
   * Of the face that the volume's last march met. The next call overwrites it.
   * @param {Float64Array} place
   * @param {Float64Array} ray
   * @param {number} footprint The width of a pixel there.
   */
  colorAt(place, ray, footprint) {
    const { volume } = this;
    const cell = this.#cell;
    const faces = this.#faces;
    const normal = this.#normal;
    cell[0] = volume.x;
    cell[1] = volume.y;
    cell[2] = volume.z;
    this.#axis = volume.axis;
    this.#sign = ray[volume.axis] > 0 ? -1 : 1;
    const distant = smoothstep(0.12, 0.6, footprint);
    const face = this.#face(ray, distant);

    // As cells shrink to a few pixels, the shape of the whole mass takes over from their own.
    const rounding = (1 - smoothstep(0.1, 0.35, footprint)) / BEVEL;
    for (let axis = 0; axis < 3; axis++) {
      const off = 2 * (place[axis] - cell[axis]) - 1;
      const bevel = off > 0 ? Math.max(0, off - 1 + BEVEL) : Math.min(0, off + 1 - BEVEL);
      normal[axis] = axis === this.#axis ? this.#sign : rounding * bevel;
    }
    if (rounding) normalize(normal);
    for (let axis = 0; axis < 3; axis++)
      normal[axis] += (0.25 + 0.63 * distant) * (faces[face + OUTWARD + axis] - normal[axis]);
    normalize(normal);

    const closeUp = this.#cornerOpenness(place);
    const corner = closeUp + 0.8 * distant * (0.9 - closeUp);
    const facing = saturate(along(normal, this.light));
    const isLarge = facing > 0 && footprint * SHADOWED_PIXELS < 1;
    const sun = facing * (isLarge ? this.#sunlit(place, face, distant) : faces[face + SUNLIT]);
    const open = corner * faces[face + OPEN];
    const scattered = corner * faces[face + SCATTERED];
    const direct = sun * (0.35 + 0.65 * corner) * (0.5 + 0.65 * scattered) + 0.06 * scattered;
    const sky = 0.27 * (0.1 * corner + 0.9 * open) * (0.62 - 0.38 * normal[1]);
    const edge = saturate(along(normal, this.behind));
    const rim = 0.22 * open * edge * Math.sqrt(edge);
    const heart = 0.8 * faces[face + HEART] * corner * (0.7 - 0.3 * normal[1]);

    const color = this.#spare;
    for (let channel = 0; channel < 3; channel++) {
      const outer = direct * SUN[channel] + sky * SKY[channel] + rim * RIM[channel];
      color[channel] = faces[face + EXPOSURE] * (outer + 0.018 * corner) + heart;
    }
    const shade = 1 - smoothstep(0, 0.9, color[1]);
    for (let channel = 0; channel < 3; channel++) {
      const own = faces[face + COLOR + channel];
      color[channel] *= own + shade * (faces[face + DEEP_COLOR + channel] - own);
    }
    return color;
  }

  /**
   * Where the numbers of the face at hand begin.
   * @type {(ray: Float64Array, distant: number) => number}
   */
  #face(ray, distant) {
    const { volume } = this;
    const cell = this.#cell;
    const key = 3 * ((cell[2] * volume.height + cell[1]) * volume.width + cell[0]) + this.#axis;
    const slot = (Math.imul(key, 0x9e3779b9) >>> 16) % KEPT_FACES;
    const face = slot * FACE_NUMBERS;
    if (this.#keys[slot] === key) return face;
    this.#keys[slot] = key;

    const faces = this.#faces;
    const middle = this.#point;
    const way = this.#normal;
    for (let axis = 0; axis < 3; axis++) middle[axis] = cell[axis] + 0.5;
    middle[this.#axis] += this.#sign / 2;
    // The way out of the mass of cells, from its density at the corners of a tetrahedron.
    const a = volume.densityAt(middle[0] + 2, middle[1] + 2, middle[2] + 2);
    const b = volume.densityAt(middle[0] + 2, middle[1] - 2, middle[2] - 2);
    const c = volume.densityAt(middle[0] - 2, middle[1] + 2, middle[2] - 2);
    const d = volume.densityAt(middle[0] - 2, middle[1] - 2, middle[2] + 2);
    way[0] = c + d - a - b;
    way[1] = b + d - a - c;
    way[2] = b + c - a - d;
    way[this.#axis] += 0.12 * this.#sign;
    normalize(way);
    for (let axis = 0; axis < 3; axis++) {
      faces[face + OUTWARD + axis] = way[axis];
      way[axis] -= ray[axis] / 2;
    }
    faces[face + OPEN] = this.#openness(middle, normalize(way));
    faces[face + SCATTERED] = this.#openness(middle, this.light);
    faces[face + EXPOSURE] = 1.35 - 0.6 * smoothstep(0.2, 0.75, (a + b + c + d) / 4);
    faces[face + SUNLIT] = this.#sunlit(middle, face, distant);
    this.#color(face);
    return face;
  }

  /**
   * As in paint, shade deepens a hue, and turns yellow amber, not olive.
   * @param {number} face
   */
  #color(face) {
    const { colors, frame } = this;
    const cell = this.#cell;
    const color = this.#spare;
    for (let axis = 0; axis < 3; axis++) color[axis] = cell[axis] + 0.5 - frame.subjectCentre[axis];
    const away = Math.sqrt(along(color, color)) / frame.subjectRadius;
    this.#faces[face + HEART] = frame.byDistance * saturate(1 - 1.25 * away) ** 2;
    const own = 4 * this.volume.stateAt(cell[0], cell[1], cell[2]);
    for (let channel = 0; channel < 3; channel++)
      color[channel] = colors[own + channel] * colors[tintIndex(away) + channel];
    const peak = Math.max(color[0], color[1], color[2], 1e-5);
    const yellow = saturate((Math.min(color[0], color[1]) - color[2]) / peak);
    for (let channel = 0; channel < 3; channel++) {
      const deepening = (0.3 + (0.7 * color[channel]) / peak) * (1 + yellow * AMBER[channel]);
      this.#faces[face + COLOR + channel] = color[channel];
      this.#faces[face + DEEP_COLOR + channel] = color[channel] * deepening;
    }
  }

  /**
   * How much light gets through the cells that lie farther off in one direction.
   * @type {(place: Float64Array, way: Float64Array) => number}
   */
  #openness(place, way) {
    let crowd = 0;
    for (let by = 4; by <= 11; by += 7) {
      const x = place[0] + by * way[0];
      crowd += this.volume.densityAt(x, place[1] + by * way[1], place[2] + by * way[2]);
    }
    return Math.exp(-2.8 * crowd);
  }

  /**
   * 1 or 0. Far off, a step of a staircase does not shade the next one.
   * @type {(place: Float64Array, face: number, distant: number) => number}
   */
  #sunlit(place, face, distant) {
    const start = this.#spare;
    for (let axis = 0; axis < 3; axis++)
      start[axis] = place[axis] + 1.5 * distant * this.#faces[face + OUTWARD + axis];
    start[this.#axis] += 0.002 * this.#sign;
    return this.volume.march(start, this.light, Infinity) ? 0 : 1;
  }

  /**
   * How open a point of the face is, from the three cells that touch its nearest corner.
   * @param {Float64Array} place
   */
  #cornerOpenness(place) {
    const first = (this.#axis + 1) % 3;
    const second = (this.#axis + 2) % 3;
    const u = 2 * (place[first] - this.#cell[first]) - 1;
    const v = 2 * (place[second] - this.#cell[second]) - 1;
    const one = this.#occupied(first, u > 0 ? 1 : -1, second, 0);
    const other = this.#occupied(first, 0, second, v > 0 ? 1 : -1);
    if (one || other) return (1 - 0.5 * one * u * u) * (1 - 0.5 * other * v * v);
    return 1 - 0.5 * this.#occupied(first, u > 0 ? 1 : -1, second, v > 0 ? 1 : -1) * (u * v) ** 2;
  }

  /**
   * 1 or 0, for a cell in the layer before the face.
   * @type {(first: number, alongFirst: number, second: number, alongSecond: number) => number}
   */
  #occupied(first, alongFirst, second, alongSecond) {
    const near = this.#near;
    near[this.#axis] = this.#cell[this.#axis] + this.#sign;
    near[first] = this.#cell[first] + alongFirst;
    near[second] = this.#cell[second] + alongSecond;
    return this.volume.stateAt(near[0], near[1], near[2]) ? 1 : 0;
  }
}
