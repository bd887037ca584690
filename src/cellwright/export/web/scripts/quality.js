// How finely to draw the 3D views, so that a phone or a software adapter still keeps up.
import { shared } from "./archive.js";

// Texels along a side of each of the screen's pixels, finest first.
const LEVELS = [2, 1, 0.7, 0.5, 0.35, 0.25, 0.18, 0.125];
// Stricter than the window's limit, which is only for software adapters: a phone should feel smooth.
const SLOW_DRAFT_SECONDS = 0.06;
// Along the shorter side. With fewer, a draft is no picture of the world, however quickly it comes.
const LEAST_DRAFT_PIXELS = 180;

export class Quality {
  /** What the last draft took. */
  seconds = 0;
  #slowDrafts = 0;

  /** @param {boolean} isSoftware */
  constructor(isSoftware) {
    // On a dense screen, a pixel is too small to need smoothing.
    this.finest = devicePixelRatio < 2 ? 0 : 1;
    this.level = isSoftware ? 3 : this.finest;
  }

  /**
   * @param {string} view
   * @param {number[]} screen In the screen's pixels.
   * @param {boolean} isDraft
   */
  choose(view, screen, isDraft) {
    const polishSeconds = this.seconds * (LEVELS[this.finest] / LEVELS[this.level]) ** 2;
    const polished = polishSeconds < shared.LONGEST_POLISH ? this.finest : Math.min(this.level, 1);
    const draft = Math.max(
      LEVELS[this.level],
      Math.min(0.25, LEAST_DRAFT_PIXELS / Math.min(...screen)),
    );
    const wanted = view === "flat" ? 1 : isDraft ? draft : Math.max(draft, LEVELS[polished]);
    const texels = Math.min(wanted, shared.MOST_PIXELS_A_SIDE / Math.max(...screen));
    const size = screen.map((side) => Math.max(1, Math.floor(side * Math.min(1, texels))));
    return { size, oversampling: Math.max(1, Math.floor(texels)) };
  }

  /**
   * @param {string} view
   * @param {number} seconds That a draft took.
   */
  note(view, seconds) {
    this.seconds = seconds;
    if (view === "flat") return;
    // One slow draft may have been compiling its shaders.
    this.#slowDrafts = seconds > SLOW_DRAFT_SECONDS ? this.#slowDrafts + 1 : 0;
    const finerSeconds = seconds * (LEVELS[this.level - 1] / LEVELS[this.level]) ** 2;
    if (this.#slowDrafts > 1 && this.level < LEVELS.length - 1) {
      this.level++;
      this.#slowDrafts = 0;
    } else if (this.level > this.finest && finerSeconds < 0.8 * SLOW_DRAFT_SECONDS) {
      this.level--;
    }
  }
}
