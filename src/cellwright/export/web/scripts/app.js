// The running page: it does what was asked, in order, then steps, counts and draws.
import { shared } from "./archive.js";
import { gpuBackend, wasmBackend } from "./backends.js";
import { element, say, setText, unsay } from "./dom.js";
import { download } from "./files.js";
import { radiusOf } from "./framing.js";
import { Link } from "./link.js";
import { Pace } from "./pace.js";
import { markPlane } from "./plane.js";
import { Quality } from "./quality.js";
import { Refusal } from "./refusal.js";
import { Session } from "./session.js";
import { settingsFrom, textsOf } from "./settings.js";
import { Viewpoint } from "./viewpoint.js";

/** @import { Texts } from "./settings.js" */
/** @import { Archive } from "./types.js" */

const now = () => performance.now() / 1000;
const theCanvas = () => /** @type {HTMLCanvasElement} */ (element("canvas"));

export class App {
  /** @type {"move" | "draw" | "erase"} */
  tool = "move";
  /** The world and the camera wait during a stroke, so that it goes in whole. */
  isHeld = false;
  /** Called after each round of actions. */
  onChange = () => {};
  /** @type {(() => unknown)[]} */
  #actions = [];
  /** @type {"stale" | "draft" | "polished"} */
  #picture = "stale";
  #drawnAt = 0;
  #drawnSize = "";
  #wasAtEdge = false;
  #wake = () => {};

  /**
   * On the GPU if there is one that works.
   * @param {Archive} archive
   */
  static async start(archive) {
    const settings = settingsFrom(archive, {});
    /** @type {App | undefined} */
    let app;
    // Any action makes the page ask something of the GPU, and so learn that it has failed.
    const onGpu = await gpuBackend(archive, theCanvas(), () => app?.act(() => {}))
      .then((backend) => backend && Session.start(backend, archive, settings))
      .catch(console.warn);
    app = new App(
      onGpu ?? (await Session.start(wasmBackend(archive, theCanvas()), archive, settings)),
    );
    return app;
  }

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.archive = session.archive;
    this.stage = element("stage");
    this.isRunning = !this.archive.paused;
    this.link = new Link(session);
    this.quality = new Quality(session.backend.isSoftware);
    this.viewpoint = new Viewpoint(session, Math.min(...this.size));
    this.pace = new Pace(session.settings.size.length);
    new ResizeObserver(() => this.#wake()).observe(this.stage);
  }

  /** Of the picture, in CSS pixels. */
  get size() {
    return [this.stage.clientWidth, this.stage.clientHeight].map((side) => Math.max(1, side));
  }

  get #screen() {
    return this.size.map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
  }

  /**
   * Some actions wait for the GPU, so each takes its turn between frames.
   * @param {() => unknown} action
   */
  act(action) {
    this.#actions.push(action);
    this.#wake();
  }

  /**
   * An action on the visitor's text. A message stays until the next of these.
   * @param {() => unknown} action
   */
  enter(action) {
    this.act(() => {
      unsay();
      return action();
    });
  }

  /**
   * Start a scene afresh.
   * @param {Texts} texts
   */
  async open(texts) {
    const { session } = this;
    const [{ scene, size }, wasCleared] = [session.settings, session.isCleared];
    const settings = settingsFrom(this.archive, texts, scene);
    await session.open(settings);
    if (settings.scene !== scene) {
      this.viewpoint = new Viewpoint(session, Math.min(...this.size));
      this.pace = new Pace(settings.size.length);
      this.tool = "move";
    } else if (wasCleared || String(settings.size) !== String(size)) {
      this.viewpoint.setCut(this.viewpoint.cut?.axis ?? null);
      this.viewpoint.frame();
    }
    this.viewpoint.reframe();
    this.pace.restart();
    this.link.showSettings();
  }

  /** @param {Texts} changes */
  reopen(changes) {
    return this.open({ ...textsOf(this.archive, this.session.settings), ...changes });
  }

  /** @param {string} rule */
  async changeRule(rule) {
    const { settings } = this.session;
    const texts = { ...textsOf(this.archive, settings), rule };
    await this.session.changeRule(settingsFrom(this.archive, texts, settings.scene));
    this.pace.restart();
    this.link.showRule();
  }

  /** Make way for drawing. */
  async clear() {
    await this.settle();
    this.isRunning = false;
    this.viewpoint.holdForDrawing();
    await this.session.clear();
  }

  /** Bring the camera up to date, for an action that cannot wait for the next frame. */
  async settle() {
    await this.#survey();
    this.viewpoint.follow(0, this.#screen);
  }

  async savePicture() {
    await this.settle();
    await this.#draw(false);
    const { canvas } = this.session.backend.renderer;
    const blob = await new Promise((resolve) => canvas.toBlob(resolve));
    download(this.session, blob, "png");
  }

  /** @param {() => void} onFirstPicture */
  async run(onFirstPicture) {
    for (let then = now(), isFirst = true; ; ) {
      const seconds = Math.min(now() - then, shared.LONGEST_GAP);
      then = now();
      try {
        await this.#doActions();
        await this.#step(isFirst ? 0 : seconds);
        await this.#show(seconds);
      } catch (error) {
        if (error instanceof Refusal || !this.session.backend.isGpu) throw error;
        console.warn(error);
        await this.#leaveGpu();
        continue;
      }
      if (isFirst) onFirstPicture();
      isFirst = false;
      if (this.#isAtRest) {
        // A paused page should cost a phone's battery nothing.
        await new Promise((resolve) => {
          this.#wake = () => resolve(null);
        });
        then = now();
      }
      await new Promise(requestAnimationFrame);
    }
  }

  async #leaveGpu() {
    const { session, viewpoint } = this;
    const reached = session.world.generation;
    await session.moveTo(wasmBackend(this.archive, theCanvas()));
    if (session.world.generation < reached)
      say(`The GPU failed at generation ${reached}, so the world goes on from an earlier one.`);
    if (!viewpoint.views.includes(viewpoint.view)) viewpoint.setView(viewpoint.views[0]);
    this.quality = new Quality(true);
    this.pace.restart();
    this.act(() => {});
  }

  get #isAtRest() {
    const isBusy = this.isRunning || this.viewpoint.isSpinning || this.#actions.length > 0;
    return !isBusy && this.#picture === "polished" && this.#drawnSize === String(this.#screen);
  }

  async #doActions() {
    if (!this.#actions.length) return;
    for (let action = this.#actions.shift(); action; action = this.#actions.shift()) {
      try {
        await action();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        say(error.message);
      }
    }
    this.#picture = "stale";
    this.onChange();
  }

  /** @param {number} seconds */
  async #step(seconds) {
    const began = now();
    const generations = this.isRunning && !this.isHeld && seconds ? this.pace.due(seconds) : 0;
    await this.session.advance(generations);
    await this.#survey();
    if (generations) this.pace.note(generations, now() - began, this.quality.seconds);
  }

  async #survey() {
    const { session, viewpoint } = this;
    if (session.isSurveyed) return;
    await session.survey();
    if (viewpoint.view === "voxels")
      viewpoint.radius = session.bounds && (await radiusOf(session.world, session.bounds));
    this.#picture = "stale";
  }

  #showCounts() {
    const { world, population, metEdgeAt } = this.session;
    setText("generation", String(world.generation));
    setText("population", String(population));
    if (this.#wasAtEdge === (metEdgeAt !== null)) return;
    this.#wasAtEdge = metEdgeAt !== null;
    if (metEdgeAt === null) return unsay("edge");
    const when = `At generation ${metEdgeAt}, the pattern met the edge of this page's grid.`;
    say(`${when} From then on, it may not do what it would on an infinite one.`, "edge");
  }

  /** @param {number} seconds */
  async #show(seconds) {
    const { session, viewpoint } = this;
    this.#showCounts();
    const isMoving = this.isRunning || viewpoint.isSpinning;
    const before = JSON.stringify(viewpoint.camera);
    // A camera that drifted while paused would move the cells from under a visitor who draws.
    if (!this.isHeld) viewpoint.follow(isMoving ? seconds : 0, this.#screen);
    const hasMoved =
      before !== JSON.stringify(viewpoint.camera) || this.#drawnSize !== String(this.#screen);
    const isDraft = this.#picture === "stale" || hasMoved;
    const began = now();
    if (!isDraft && (this.#picture === "polished" || began - this.#drawnAt < shared.REST_SECONDS))
      return;
    const isUnwanted = () => this.#actions.length > 0 || this.isRunning;
    await this.#draw(isDraft, isDraft ? undefined : isUnwanted);
    await session.backend.renderer.finish();
    const needsPlane = this.tool !== "move" || !session.population;
    markPlane(needsPlane ? viewpoint.shot(this.size) : null, session.world.layout.size);
    this.#drawnAt = now();
    if (isDraft) this.quality.note(viewpoint.view, now() - began);
    this.stage.ariaBusy = String(this.#picture !== "polished");
  }

  /** @type {(isDraft: boolean, isUnwanted?: () => boolean) => Promise<void>} */
  async #draw(isDraft, isUnwanted) {
    const { session, viewpoint } = this;
    const screen = this.#screen;
    const { size, oversampling } = this.quality.choose(viewpoint.view, screen, isDraft);
    const { renderer } = session.backend;
    if (!(await renderer.draw(session, viewpoint.shot(size), oversampling, isUnwanted))) return;
    this.#picture = isDraft && viewpoint.view !== "flat" ? "draft" : "polished";
    this.#drawnSize = String(screen);
  }
}
