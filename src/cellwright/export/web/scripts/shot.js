// The geometry between pixels and cells, for one picture. It follows render/shot.py.
import { shared } from "./archive.js";
import { cellCovering, inCells } from "./geometry.js";
import { clamp, dot, minus, plus, scaled } from "./vectors.js";

/** @import { Box, Geometry, Palette } from "./types.js" */
/** @typedef {{centre: number[], span: number, yaw: number, pitch: number}} Camera */
/** @typedef {{axis: number, index: number}} Cut */

const RADIANS = Math.PI / 180;

/**
 * The picture's right, down and forward, in space.
 * @param {{yaw: number, pitch: number}} camera
 */
export function axesOf({ yaw, pitch }) {
  const [[sinYaw, cosYaw], [sinPitch, cosPitch]] = [yaw, pitch].map((it) => [
    Math.sin(it * RADIANS),
    Math.cos(it * RADIANS),
  ]);
  return [
    [cosYaw, 0, sinYaw],
    [sinPitch * sinYaw, cosPitch, -sinPitch * cosYaw],
    [-sinYaw * cosPitch, sinPitch, cosYaw * cosPitch],
  ];
}

export class Shot {
  /**
   * @param {number[]} size In pixels.
   * @param {Camera} camera
   * @param {{view: string, subject: Box, cut: Cut | null, geometry: Geometry, palette: Palette}} look
   */
  constructor(size, camera, { view, subject, cut, geometry, palette }) {
    this.size = size;
    this.camera = camera;
    this.view = view;
    this.subject = subject;
    this.cut = cut;
    this.geometry = geometry;
    this.palette = palette;
    /** Pixels a cell, at the centre. */
    this.scale = Math.min(...size) / camera.span;
    this.axes = axesOf(camera);
    /** From the camera's centre. */
    this.eye = scaled(this.axes[2], -camera.span / (2 * shared.LENS));
  }

  /** In cells. */
  get sphereRadius() {
    return shared.SPHERE_RADIUS * Math.max(...minus(this.subject.stop, this.subject.start));
  }

  /** @param {number[]} pixels */
  flatOffset([right, down]) {
    return inCells(this.geometry, [right / this.scale, down / this.scale]);
  }

  /**
   * Where a point of the flat picture lies. The corner snaps, to keep squares crisp.
   * @param {number[]} pixel
   */
  flatPlace(pixel) {
    const corner = plus(this.camera.centre, this.flatOffset(this.size), -0.5);
    const snapped =
      this.geometry.tiling === "squares"
        ? corner.map((at) => Math.ceil(at * this.scale - 1e-6) / this.scale)
        : corner;
    return plus(snapped, this.flatOffset(pixel));
  }

  /**
   * The camera's centre after the picture is dragged. The sphere stays put.
   * @param {number[]} pixels
   */
  panned(pixels) {
    const { centre, pitch } = this.camera;
    const [x, y] = scaled(pixels, -1 / this.scale);
    const [across, downward] = this.axes;
    if (this.view === "cubes") {
      const sideways = plus(centre, [across[0], -across[2], 0], x);
      return plus(
        sideways,
        [across[2], across[0], 0],
        y / Math.max(shared.LEAST_PAN_SLOPE, Math.sin(pitch * RADIANS)),
      );
    }
    if (this.view === "voxels") return plus(plus(centre, across, x), downward, y);
    return this.view === "flat" ? minus(centre, this.flatOffset(pixels)) : centre;
  }

  /** @param {Cut} cut */
  hidesLower({ axis, index }) {
    return this.eye[axis] < index - this.camera.centre[axis] + 0.5;
  }

  /**
   * The cell at a pixel, on the plane, the sphere or the cut. It may be off the grid.
   * @param {number[]} pixel
   */
  cellAt(pixel) {
    if (this.view === "flat") return cellCovering(this.geometry, this.flatPlace(pixel));
    const [right, down, forward] = this.axes;
    const [x, y] = scaled(plus(pixel, this.size, -0.5), (2 * shared.LENS) / Math.min(...this.size));
    const ray = plus(plus(forward, right, x), down, y);
    const { cut, camera } = this;
    if (this.view === "sphere") return this.#onSphere(ray);
    if (this.view === "cubes") {
      const hit = this.#onPlane(ray, 1, 0);
      return (
        hit && [Math.floor(camera.centre[0] + hit[0]), Math.floor(camera.centre[1] - hit[2]), 0]
      );
    }
    if (!cut) return null;
    const face = cut.index + (this.hidesLower(cut) ? 0 : 1) - camera.centre[cut.axis];
    const hit = this.#onPlane(ray, cut.axis, face);
    return (
      hit &&
      plus(camera.centre, hit).map((at, axis) => (axis === cut.axis ? cut.index : Math.floor(at)))
    );
  }

  /**
   * The ends of what is seen of a line in a 3D world, if anything is.
   * @type {(from: number[], to: number[]) => number[][] | null}
   */
  pixelsOf(from, to) {
    const nearest = this.camera.span / 100;
    const [far, near] = [from, to]
      .map((end) => this.axes.map((it) => dot(it, minus(minus(end, this.camera.centre), this.eye))))
      .sort((a, b) => b[2] - a[2]);
    if (far[2] <= nearest) return null;
    const share = near[2] < nearest ? (far[2] - nearest) / (far[2] - near[2]) : 1;
    return [far, plus(far, minus(near, far), share)].map((seen) =>
      plus(scaled(this.size, 0.5), seen, Math.min(...this.size) / (2 * shared.LENS * seen[2])),
    );
  }

  /** @type {(ray: number[], axis: number, level: number) => number[] | null} */
  #onPlane(ray, axis, level) {
    const reach = (level - this.eye[axis]) / ray[axis];
    return reach > 0 ? plus(this.eye, ray, reach) : null;
  }

  /** @param {number[]} direction */
  #onSphere(direction) {
    const eye = scaled(this.eye, 1 / this.sphereRadius);
    const ray = scaled(direction, 1 / Math.hypot(...direction));
    const inside = dot(eye, ray) ** 2 - dot(eye, eye) + 1;
    if (inside < 0) return null;
    const [x, y, z] = plus(eye, ray, -dot(eye, ray) - Math.sqrt(inside));
    const shares = [
      0.5 + Math.atan2(x, -z) / (2 * Math.PI),
      0.5 + Math.atan2(y, Math.hypot(x, z)) / Math.PI,
      0,
    ];
    const { start, stop } = this.subject;
    return shares.map((share, axis) =>
      clamp(
        Math.floor(start[axis] + share * (stop[axis] - start[axis])),
        start[axis],
        stop[axis] - 1,
      ),
    );
  }
}
