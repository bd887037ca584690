// What the shaders get for one shot. It follows render/lattices.py, frame.py and palettes.py.
import { shared } from "./archive.js";
import { sampleBytes } from "./layout.js";
import { axesOf } from "./shot.js";
import { clamp, minus, plus, scaled } from "./vectors.js";

/** @import { Session } from "./session.js" */
/** @import { Shot } from "./shot.js" */
/** @import { Box, Lattice, Palette } from "./types.js" */
/** @typedef {ReturnType<typeof frameFor>} Frame */

// Python draws more cubes in a smooth shot than in a draft. A page polishes each draft that comes
// to rest, and one limit for both keeps the cells from changing when it does.
const MOST_PAGE_CUBES = 2 ** 19;
const NOTHING = { start: [0, 0, 0], stop: [0, 0, 0] };

/**
 * The cells that a shot needs, and how finely.
 * @param {Session} session
 * @param {Shot} shot
 * @param {number} mostSamples
 */
export function latticeFor(session, shot, mostSamples) {
  const box = session.bounds ?? NOTHING;
  if (shot.view === "flat") {
    const { rowHeight, period } = shot.geometry;
    const least = Math.ceil(1 / (shot.scale * rowHeight * shared.FLAT_SAMPLES_A_PIXEL));
    // An even step would meet only the triangles that point down.
    const step = Math.ceil((least - 1) / period) * period + 1;
    const start = shot.flatPlace([0, 0]).map((low) => Math.floor(low) - step);
    const stop = shot.flatPlace(shot.size).map((high) => Math.ceil(high) + 1);
    return coarseEnough(overlap(box, start, stop), mostSamples, step);
  }
  if (shot.view === "voxels") {
    const [start, stop] = [[...box.start], [...box.stop]];
    if (shot.cut && shot.hidesLower(shot.cut)) start[shot.cut.axis] = shot.cut.index;
    else if (shot.cut) stop[shot.cut.axis] = shot.cut.index + 1;
    const step = Math.ceil(Math.max(1, ...minus(stop, start)) / shared.MOST_VOXELS_A_SIDE);
    return coarseEnough(overlap(box, start, stop), mostSamples, step);
  }
  if (shot.view === "sphere") return coarseEnough(box, MOST_PAGE_CUBES, 1);
  const reach = Math.ceil((shared.CUBES_HORIZON * Math.max(...shot.size)) / shot.scale);
  const middle = shot.camera.centre.map(Math.floor);
  const [start, stop] = [-reach, reach].map((side) => plus(middle, [1, 1, 1], side));
  return coarseEnough(overlap(box, start, stop), MOST_PAGE_CUBES, 1);
}

/** @type {(box: Box, start: number[], stop: number[]) => Box} */
function overlap(box, start, stop) {
  return {
    start: start.map((low, axis) => Math.max(low, box.start[axis])),
    stop: stop.map((high, axis) => Math.min(high, box.stop[axis])),
  };
}

/** @type {(box: Box, most: number, step: number) => Lattice} */
function coarseEnough(box, most, step) {
  // Multiples of the step hold still, but a thin box may lie between two of them.
  const start = box.start.map((low, axis) => {
    const multiple = Math.ceil(low / step) * step;
    return multiple < box.stop[axis] ? multiple : low;
  });
  const shape = minus(box.stop, start).map((side) => Math.max(0, Math.ceil(side / step)));
  const lattice = { start, shape, step };
  return sampleBytes(lattice) > most ? coarseEnough(box, most, step + 1 + (step >> 2)) : lattice;
}

/**
 * `Frame` in frame.wgsl, by the names of its fields.
 * @param {Session} session
 * @param {Shot} shot
 * @param {Lattice} lattice
 * @param {Float32Array} colors
 * @param {number} oversampling
 */
export function frameFor({ world, settings: { rule } }, shot, lattice, colors, oversampling) {
  const { camera, view, geometry } = shot;
  const local = (/** @type {number[]} */ point) =>
    scaled(minus(point, lattice.start), 1 / lattice.step);
  const dimensions = world.layout.size.length;
  const [centre, low, high] = [camera.centre, shot.subject.start, shot.subject.stop].map(local);
  const sides = minus(high, low).slice(0, dimensions);
  sides[0] *= geometry.columnWidth;
  const middle = scaled(plus(low, high), 0.5);
  const looksAt = dimensions === 3 ? centre : [centre[0], 0, -centre[1]];
  const edges = view === "sphere" ? shot.subject : world.layout.box;
  const [faint, clear] = geometry.lineScales;
  const size = scaled(shot.size, oversampling);
  const [right, down, forward] = shot.axes;
  return {
    eye:
      view === "sphere"
        ? scaled(shot.eye, 1 / shot.sphereRadius)
        : plus(looksAt, shot.eye, 1 / lattice.step),
    lens: (2 * shared.LENS) / Math.min(...size),
    right,
    pixel: 1 / (shot.scale * lattice.step),
    down,
    lineStrength: clamp((shot.scale / devicePixelRatio - faint) / (clear - faint), 0, 1),
    forward,
    subjectRadius: Math.max(
      Math.max(...sides) / 2,
      shared.RADIUS_PER_DIAGONAL * Math.hypot(...sides),
    ),
    subjectCentre: dimensions === 3 ? middle : [middle[0], middle[1], 0.5],
    states: rule.states,
    shape: lattice.shape,
    outsideShade: shared.OUTSIDE_SHADE,
    size,
    corner: local(shot.flatPlace([0, 0])).slice(0, 2),
    gridLow: local(edges.start).slice(0, 2),
    gridHigh: local(edges.stop).slice(0, 2),
    light: scaled(axesOf({ yaw: camera.yaw + shared.LIGHT_YAW, pitch: shared.LIGHT_PITCH })[2], -1),
    oversampling,
    background: [...colors.subarray(0, 3)],
    encodes: 1,
    alive: [...colors.subarray(4, 7)],
    byDistance: Number(Boolean(shot.palette.byDistance)),
    tiling: geometry.number,
    decays: Number(rule.decays),
    wholeCells: Number(lattice.step === 1),
    parity: (lattice.start[0] + lattice.start[1]) & 1,
  };
}

/**
 * In linear light, four numbers each: 256 colours by state, and then 256 by distance.
 * @param {Palette} palette
 * @param {number} states
 */
export function colorsOf({ background, alive, dying, byDistance }, states) {
  const colors = new Float32Array(4 * 512);
  colors.set([...gradient(`${background} ${alive}`, 2), ...gradient(dying, states - 2)]);
  colors.set(gradient(byDistance || "ffffff", 256), 4 * 256);
  return colors;
}

/** @type {(text: string, count: number) => number[]} */
function gradient(text, count) {
  const stops = text
    .split(" ")
    .map((hex) => [0, 2, 4].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)));
  return Array.from({ length: count }, (_, index) => {
    const place = (index * (stops.length - 1)) / Math.max(1, count - 1);
    const [before, after] = [stops[Math.floor(place)], stops[Math.ceil(place)]];
    const shares = plus(before, minus(after, before), place % 1).map(
      (level) => Math.round(level) / 255,
    );
    return [...shares.map((it) => (it < 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4)), 0];
  }).flat();
}
