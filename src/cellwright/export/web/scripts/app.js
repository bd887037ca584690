// The running page: it does what was asked, in order, then steps, counts and draws.
import { shared } from "./archive.js";
import { say, setText } from "./dom.js";
import { cellsFile, download } from "./files.js";
import { radiusOf } from "./framing.js";
import { Pace } from "./pace.js";
import { Quality } from "./quality.js";
import { Refusal } from "./refusal.js";
import { Renderer } from "./renderer.js";
import { Session } from "./session.js";
import { settingsFrom, textsOf, writeAddress } from "./settings.js";
import { Viewpoint } from "./viewpoint.js";

/** @import { Gpu } from "./gpu.js" */
/** @import { Settings, Texts } from "./settings.js" */
/** @import { Archive } from "./types.js" */

const now = () => performance.now() / 1000;

export class App {
  /** @type {"move" | "draw" | "erase"} */
  tool = "move";
  /** The world and the camera wait during a stroke, so that it goes in whole. */
  isHeld = false;
  isStopped = false;
  /** Called after each round of actions. */
  onChange = () => {};
  /** @type {(() => unknown)[]} */
  #actions = [];
  /** @type {"stale" | "draft" | "polished"} */
  #picture = "stale";
  #drawnAt = 0;
  #drawnSize = "";
  #wake = () => {};

  /**
   * @param {Gpu} gpu
   * @param {Archive} archive
   * @param {HTMLCanvasElement} canvas
   */
  constructor(gpu, archive, canvas) {
    this.gpu = gpu;
    this.archive = archive;
    this.stage = /** @type {HTMLElement} */ (canvas.parentElement);
    this.isRunning = !archive.paused;
    this.renderer = new Renderer(gpu, canvas);
    this.quality = new Quality(gpu.isSoftware);
    this.session = new Session(gpu, archive, settingsFrom(archive, {}));
    this.viewpoint = new Viewpoint(this.session, Math.min(...this.size));
    this.pace = new Pace(this.session.settings.size.length);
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
   * Start a scene afresh.
   * @param {Texts} texts
   */
  open(texts) {
    const { scene, size } = this.session.settings;
    const settings = settingsFrom(this.archive, texts);
    this.session.open(settings);
    if (settings.scene !== scene) {
      this.viewpoint = new Viewpoint(this.session, Math.min(...this.size));
      this.pace = new Pace(settings.size.length);
      this.tool = "move";
    } else if (String(settings.size) !== String(size)) {
      this.viewpoint.setCut(this.viewpoint.cut?.axis ?? null);
      this.viewpoint.frame();
    }
    this.viewpoint.reframe();
    this.#adopted(settings);
  }

  /** @param {Texts} changes */
  reopen(changes) {
    this.open({ ...textsOf(this.archive, this.session.settings), ...changes });
  }

  /** @param {string} rule */
  async changeRule(rule) {
    const settings = settingsFrom(this.archive, {
      ...textsOf(this.archive, this.session.settings),
      rule,
    });
    await this.session.changeRule(settings);
    this.#adopted(settings);
  }

  /** Bring the camera up to date, for an action that cannot wait for the next frame. */
  async settle() {
    await this.#survey();
    this.viewpoint.follow(0, this.#screen);
  }

  async saveCells() {
    const { blob, extension } = await cellsFile(this.session);
    download(blob, this.#fileName(extension));
  }

  async savePicture() {
    await this.settle();
    this.#draw(false);
    const blob = await new Promise((resolve) => this.renderer.canvas.toBlob(resolve));
    download(blob, this.#fileName("png"));
  }

  /** @param {() => void} onFirstPicture */
  async run(onFirstPicture) {
    for (let then = now(), isFirst = true; !this.isStopped; isFirst = false) {
      const seconds = Math.min(now() - then, shared.LONGEST_GAP);
      then = now();
      await this.#doActions();
      await this.#step(isFirst ? 0 : seconds);
      await this.#show(seconds);
      if (isFirst) onFirstPicture();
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

  get #isAtRest() {
    const isBusy = this.isRunning || this.viewpoint.isSpinning || this.#actions.length > 0;
    return !isBusy && this.#picture === "polished" && this.#drawnSize === String(this.#screen);
  }

  async #doActions() {
    if (!this.#actions.length) return;
    say("");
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
    if (generations) this.session.advance(generations);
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

  /** @param {number} seconds */
  async #show(seconds) {
    const { session, viewpoint } = this;
    setText("generation", String(session.world.generation));
    setText("population", String(session.population));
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
    this.#draw(isDraft);
    await this.gpu.finish();
    this.#drawnAt = now();
    if (isDraft) this.quality.note(viewpoint.view, now() - began);
    this.stage.ariaBusy = String(this.#picture !== "polished");
  }

  /** @param {boolean} isDraft */
  #draw(isDraft) {
    const { view } = this.viewpoint;
    const { size, oversampling } = this.quality.choose(view, this.#screen, isDraft);
    this.renderer.draw(this.session, this.viewpoint.shot(size), oversampling);
    this.#picture = isDraft && view !== "flat" ? "draft" : "polished";
    this.#drawnSize = String(this.#screen);
  }

  /** @param {Settings} settings */
  #adopted(settings) {
    this.pace.restart();
    writeAddress(textsOf(this.archive, settings));
  }

  /** @param {string} extension */
  #fileName(extension) {
    return `${this.session.settings.scene.name}-${this.session.world.generation}.${extension}`;
  }
}
