// Where a camera must stand to show a subject. It follows render/director.py.
import { shared } from "./archive.js";
import { inPicture } from "./geometry.js";
import { axesOf } from "./shot.js";
import { dot, minus, plus, scaled } from "./vectors.js";

/** @import { World } from "./backends.js" */
/** @import { Shot } from "./shot.js" */
/** @import { Box } from "./types.js" */

/** @param {Box} box */
export const middleOf = ({ start, stop }) => scaled(plus(start, stop), 0.5);

/**
 * Perspective enlarges a plane's near edge, so the cubes view looks a little nearer than its middle.
 * @param {Shot} shot
 */
export function centreFor({ view, subject, axes: [right] }) {
  const [width, height] = minus(subject.stop, subject.start);
  return plus(
    middleOf(subject),
    [right[2], right[0], 0],
    view === "cubes" ? shared.CUBES_NEARER * Math.min(width, height) : 0,
  );
}

/**
 * The least span that shows all of the subject from the shot's centre.
 * @param {Shot} shot
 * @param {number} leastSide A smaller subject is framed as if it were this large.
 * @param {number | null} radius Of a 3D pattern, if known.
 */
export function spanFor(shot, leastSide, radius) {
  const { view, subject, camera, size, geometry } = shot;
  const round = (/** @type {number} */ ball) => 2 * ball * Math.hypot(1, shared.LENS);
  if (view === "sphere") return round(shot.sphereRadius);
  const low = minus(subject.start, camera.centre).map((at) => Math.min(at, -leastSide / 2));
  const high = minus(subject.stop, camera.centre).map((at) => Math.max(at, leastSide / 2));
  if (view === "voxels") {
    const reach = high.map((at, axis) => Math.max(at, -low[axis]));
    return round(Math.max(radius ?? Math.hypot(...reach), ...reach)); // a ball, so orbiting does not zoom
  }
  const [right, down, forward] = axesOf(camera);
  const [wide, tall] = scaled(size, 1 / Math.min(...size));
  const tips = geometry.tiling === "triangles" ? 0.5 : 0; // they reach beyond their columns
  const needs = [low[0] - tips, high[0] + tips].flatMap((x) =>
    [low[1], high[1]].map((y) => {
      const corner = view === "flat" ? inPicture(geometry, [x, y]) : [x, 0, -y];
      const sideways = Math.max(
        Math.abs(dot(corner, right)) / wide,
        Math.abs(dot(corner, down)) / tall,
      );
      return sideways - shared.LENS * dot(corner, forward);
    }),
  );
  return 2 * Math.max(...needs);
}

/**
 * The span at a whole number of pixels a cell, if little is lost by that.
 * @param {number} span
 * @param {number[]} size
 */
export function crisp(span, size) {
  const scale = Math.min(...size) / span + 1e-9;
  return Math.min(...size) / (scale % 1 < shared.CRISP_LOSS * scale ? Math.floor(scale) : scale);
}

/**
 * A box twice as wide as high, so that cells are square at the equator, with room to grow.
 * @param {Box} bounds
 * @returns {Box}
 */
export function globeRound({ start, stop }) {
  const sides = minus(stop, start);
  const height = Math.max(shared.LEAST_GLOBE_HEIGHT, (3 * Math.max(sides[1], sides[0] >> 1)) >> 1);
  const shape = [2 * height, height, 1];
  const corner = start.map((low, axis) => low - ((shape[axis] - sides[axis]) >> 1));
  return { start: corner, stop: plus(corner, shape) };
}

/**
 * How far cells lie from the middle of their box. Most 3D patterns leave its corners empty.
 * @param {World} world
 * @param {Box} bounds
 */
export async function radiusOf(world, bounds) {
  const sides = minus(bounds.stop, bounds.start);
  const step = Math.ceil(Math.max(...sides) / shared.SURVEY_SIDE);
  const lattice = { start: bounds.start, shape: sides.map((side) => Math.ceil(side / step)), step };
  const states = await world.samples(lattice);
  const pitch = 4 * Math.ceil(lattice.shape[0] / 4);
  const squared = (/** @type {number} */ at, /** @type {number} */ axis) =>
    (step * at + 0.5 - sides[axis] / 2) ** 2;
  let [count, farthest] = [0, 0];
  const [, height, depth] = lattice.shape;
  for (let row = 0; row < height * depth; row++) {
    let [first, last] = [-1, -1];
    for (let x = 0, index = (row * pitch) | 0; x < pitch; x++, index++) {
      if (!states[index]) continue;
      if (first < 0) first = x;
      last = x;
      count++;
    }
    if (last < 0) continue;
    const aside = squared(row % height, 1) + squared(Math.floor(row / height), 2);
    farthest = Math.max(farthest, aside + squared(first, 0), aside + squared(last, 0));
  }
  return step > 1 && count < shared.LEAST_SURVEYED ? null : Math.sqrt(farthest) + step;
}
