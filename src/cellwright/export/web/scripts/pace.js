// How many generations to run in a frame, so that the speed is met and input is still heard.
import { shared } from "./archive.js";
import { clamp } from "./vectors.js";

const BATCH_SECONDS = 0.05;
// Far below the window's limit, since a batch is one list of GPU commands that cannot stop short.
const MOST_QUEUED_GENERATIONS = 4096;

export class Pace {
  /** In generations a second. */
  speeds = [...shared.STEADY_SPEEDS, Infinity];
  #owed = 0;
  #batch = 1;

  /** @param {number} dimensions */
  constructor(dimensions) {
    this.notch = this.speeds.indexOf(shared.FIRST_SPEEDS[dimensions]);
  }

  get text() {
    const speed = this.speeds[this.notch];
    return speed === Infinity ? "flat out" : `${speed}/s`;
  }

  /** @param {number} notch */
  set(notch) {
    this.notch = clamp(notch, 0, this.speeds.length - 1);
  }

  /** Forget what generations used to cost. */
  restart() {
    this.#batch = 1;
  }

  /**
   * The generations to run after so long. What cannot be done now is not made up later.
   * @param {number} seconds
   */
  due(seconds) {
    const owed = Math.min(
      this.#batch,
      this.#owed + this.speeds[this.notch] * Math.max(seconds, 1e-6),
    );
    this.#owed = owed % 1;
    return Math.floor(owed);
  }

  /**
   * @param {number} generations
   * @param {number} seconds That they took.
   * @param {number} drawingSeconds Stepping may take as long as a slow picture does.
   */
  note(generations, seconds, drawingSeconds) {
    const fitting =
      (generations * Math.max(BATCH_SECONDS, drawingSeconds)) / Math.max(seconds, 1e-4);
    // A short batch is mostly overhead, so its time counts only if it was too long.
    if (fitting < generations || generations === this.#batch) {
      this.#batch = Math.floor(
        clamp(Math.min(fitting, 4 * generations), 1, MOST_QUEUED_GENERATIONS),
      );
    }
  }
}
