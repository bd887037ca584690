// The view, palette, cut and camera. The camera follows the pattern until the visitor moves it.
import { shared } from "./archive.js";
import { centreFor, crisp, globeRound, middleOf, spanFor } from "./framing.js";
import { Shot } from "./shot.js";
import { clamp, minus, plus } from "./vectors.js";

/** @import { Session } from "./session.js" */
/** @import { Camera, Cut } from "./shot.js" */
/** @import { Box } from "./types.js" */

// Python's camera goes much further out, but a page's world is bounded and far smaller than this.
const WIDEST_PAGE_SPAN = 2 ** 23;
// The director's shares are for a movie's frame, and a page's frames come at any rate.
const MOVIE_FRAMES_A_SECOND = 30;

export class Viewpoint {
  /** @type {Camera} */
  camera = { centre: [0, 0, 0], span: 1, yaw: 0, pitch: 0 };
  view = "";
  /** The name of a palette, or nothing for the scene's own. */
  palette = "";
  /** @type {Cut | null} */
  cut = null;
  /** @type {number | null} Of a 3D pattern. */
  radius = null;
  isFollowing = true;
  isSpinning = false;
  #isSettled = false;
  /** @type {Box | null} */
  #globe = null;
  /** Of the world, when the camera last followed it. */
  #size;

  /**
   * Start as the scene says.
   * @param {Session} session
   * @param {number} shorterSide Of the picture, in CSS pixels.
   */
  constructor(session, shorterSide) {
    this.session = session;
    this.archive = session.archive;
    this.scene = session.settings.scene;
    const { view, camera, scale, cut } = this.scene;
    this.#size = session.world.layout.size;
    if (!this.views.includes(view)) {
      this.setView(this.views[0]);
      return;
    }
    this.setView(view);
    if (cut) this.setCut("xyz".indexOf(cut[0]), cut[1] ? Number(cut.slice(2)) : undefined);
    if (camera && view !== "flat") [this.camera.yaw, this.camera.pitch] = camera;
    const spanOfCamera = camera && 2 * shared.LENS * camera[2] * Math.max(...this.#grid.stop);
    const span = scale && (view === "flat" || !camera) ? shorterSide / scale : spanOfCamera;
    if (span) {
      Object.assign(this.camera, { centre: middleOf(this.#grid), span });
      this.isFollowing = false;
    }
  }

  /** Those that can be drawn here. */
  get views() {
    const all = Object.keys(this.scene.palettes);
    return all.includes("flat") && !this.session.backend.isGpu ? ["flat"] : all;
  }

  get #grid() {
    return this.session.world.layout.box;
  }

  /** Whether the grid stands for an infinite one, and holds only a pattern. */
  get #framesPattern() {
    return this.scene.followed && this.session.settings.seed === null;
  }

  /** @param {string} view */
  setView(view) {
    this.view = view;
    [this.camera.yaw, this.camera.pitch] = this.archive.views[view].angles;
    this.frame();
  }

  /** @param {number | null} axis */
  setCut(axis, index = this.#grid.stop[axis ?? 0] >> 1) {
    this.cut = axis === null ? null : { axis, index: clamp(index, 0, this.#grid.stop[axis] - 1) };
  }

  frame() {
    this.isFollowing = true;
    this.reframe();
  }

  /** Stay put when the cells are gone. In 3D, the tools need a cut, and one that is in sight. */
  holdForDrawing() {
    this.isFollowing = false;
    if (this.view === "voxels" && !this.cut) this.setCut(2, Math.floor(this.camera.centre[2]));
  }

  /** If the camera is following, let it jump to its goal. */
  reframe() {
    this.#isSettled = false;
    this.#globe = null;
  }

  /** @param {number[]} degrees */
  orbit([yaw, pitch]) {
    this.camera.yaw += yaw;
    this.camera.pitch = clamp(
      this.camera.pitch + pitch,
      this.view === "cubes" ? shared.LOWEST_CUBES_PITCH : -90,
      90,
    );
  }

  /**
   * @param {number[]} pixels
   * @param {number[]} size Of the picture.
   */
  pan(pixels, size) {
    this.camera.centre = this.shot(size).panned(pixels);
    this.isFollowing &&= this.view === "sphere";
  }

  /**
   * In the flat view, the cell at `about` stays there.
   * @param {number} factor
   * @param {number[]} size
   * @param {number[]} [about]
   */
  zoom(factor, size, about) {
    const { camera } = this;
    const span = clamp(camera.span / factor, shared.NEAREST_SPAN, WIDEST_PAGE_SPAN);
    if (about && this.view === "flat") {
      const offset = this.shot(size).flatOffset(plus(about, size, -0.5));
      camera.centre = plus(camera.centre, offset, 1 - span / camera.span);
    }
    camera.span = span;
    this.isFollowing = false;
  }

  /**
   * Let some time pass.
   * @param {number} seconds
   * @param {number[]} size
   */
  follow(seconds, size) {
    // A grid grows on all sides, which moves the cells away from its corner.
    const grown = [...minus(this.session.world.layout.size, this.#size), 0];
    this.camera.centre = plus(this.camera.centre, grown, 0.5);
    this.#size = this.session.world.layout.size;
    if (this.isSpinning && this.view !== "flat")
      this.orbit([seconds * shared.SPIN_DEGREES_A_SECOND, 0]);
    if (!this.isFollowing) return;
    const { camera, view } = this;
    const shot = this.shot(size);
    const isWhole = shot.subject === this.#grid && view !== "voxels";
    const eases = this.#isSettled && !isWhole && view !== "sphere";
    const frames = seconds * MOVIE_FRAMES_A_SECOND;
    const share = (/** @type {number} */ rate) => (eases ? 1 - (1 - rate) ** frames : 1);
    camera.centre = plus(
      camera.centre,
      minus(centreFor(shot), camera.centre),
      share(shared.CENTRING),
    );
    const fills = isWhole && view === "flat";
    const needed = spanFor(
      shot,
      fills ? 0 : shared.LEAST_SIDE[this.scene.size.length],
      this.radius,
    );
    const goal = fills ? crisp(needed, size) : needed * this.archive.views[view].margin;
    const eased =
      camera.span *
      (goal / camera.span) ** share(goal > camera.span ? shared.WIDENING : shared.NARROWING);
    camera.span = eases ? Math.max(needed * shared.LEAST_MARGIN, eased) : goal;
    this.#isSettled = true;
  }

  /** @param {number[]} size */
  shot(size) {
    const { view, cut } = this;
    const palette = this.archive.palettes[this.palette] ?? this.scene.palettes[view];
    const tiling = view === "flat" ? this.session.settings.rule.tiling : "squares";
    return new Shot(size, this.camera, {
      view,
      subject: this.#subject(),
      cut,
      geometry: shared.GEOMETRIES[tiling],
      palette,
    });
  }

  #subject() {
    const { bounds } = this.session;
    if (this.scene.camera && !this.isFollowing && this.view === "voxels") return this.#grid;
    if (!bounds || !(this.view === "voxels" || this.#framesPattern)) return this.#grid;
    if (this.view !== "sphere") return bounds;
    // Rewrapping at every change of the bounds would make the whole sphere shiver.
    const globe = this.#globe;
    const holds =
      globe &&
      [0, 1].every(
        (it) => globe.start[it] <= bounds.start[it] && bounds.stop[it] <= globe.stop[it],
      );
    this.#globe = holds ? globe : globeRound(bounds);
    return this.#globe;
  }
}
