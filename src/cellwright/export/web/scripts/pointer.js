// Mouse, pen and touch on the picture: one pointer drags or draws, and two pinch and pan.
import { shared } from "./archive.js";
import { cellAt, drag } from "./commands.js";
import { element } from "./dom.js";
import { minus, plus, scaled } from "./vectors.js";

/** @import { App } from "./app.js" */
/**
 * @typedef {{alive: boolean | null, began: number, pixels: number}} Stroke It only drags if `alive`
 *   is null. That is settled in its turn, since a change of tool may still be waiting for its own.
 */

const PIXELS_A_LINE = 30;
// Fingers land one after the other. A stroke that is shorter or briefer was the start of a pinch.
const MEANT_PIXELS = 30;
const MEANT_MILLISECONDS = 500;

/** @param {App} app */
export function listenToPointers(app) {
  const picture = element("screen");
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** @type {Stroke | null} */
  let stroke = null;
  const placeOf = (/** @type {MouseEvent} */ event) => [event.offsetX, event.offsetY];

  function endStroke(isMeant = true) {
    const ended = stroke;
    stroke = null;
    app.act(async () => {
      if (!ended || ended.alive === null) return;
      app.isHeld = false;
      if (isMeant) await app.link.showDrawing();
      else app.session.takeStrokeBack();
    });
  }

  picture.addEventListener("pointerdown", (event) => {
    const place = placeOf(event);
    picture.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place);
    if (stroke) {
      const isLong = event.timeStamp - stroke.began > MEANT_MILLISECONDS;
      endStroke(isLong && stroke.pixels > MEANT_PIXELS);
    }
    if (event.button || pointers.size > 1) return;
    /** @type {Stroke} */
    const begun = { alive: null, began: event.timeStamp, pixels: 0 };
    stroke = begun;
    app.act(async () => {
      if (app.tool === "move") return;
      begun.alive = app.tool === "draw";
      app.isHeld = true;
      app.session.beginStroke();
      const cell = cellAt(app, place);
      // When paused, a stroke that starts on a live cell erases.
      if (cell && !app.isRunning && (await app.session.isAlive(cell))) begun.alive = false;
      await paint(app, place, place, begun.alive);
    });
  });

  picture.addEventListener("pointermove", (event) => {
    const [from, to, present] = [pointers.get(event.pointerId), placeOf(event), stroke];
    if (!from) return;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, to);
    const pans =
      event.shiftKey || event.buttons === 4 || (event.buttons === 2 && app.tool === "move");
    if (present) present.pixels += Math.hypot(...minus(to, from));
    app.act(() => {
      if (other) return pinch(app, other, from, to);
      if (present && present.alive !== null) return paint(app, from, to, present.alive);
      return drag(app, minus(to, from), pans);
    });
  });

  picture.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    endStroke();
  });
  picture.addEventListener("contextmenu", (event) => event.preventDefault());
  picture.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const [pixels, place] = [
        event.deltaY * (event.deltaMode ? PIXELS_A_LINE : 1),
        placeOf(event),
      ];
      app.act(() =>
        app.viewpoint.zoom(2 ** (-pixels / shared.WHEEL_UNITS_TO_DOUBLE), app.size, place),
      );
    },
    { passive: false },
  );
}

/** @type {(app: App, still: number[], from: number[], to: number[]) => void} */
function pinch({ viewpoint, size }, still, from, to) {
  const [before, after] = [from, to].map((place) =>
    Math.max(1, Math.hypot(...minus(place, still))),
  );
  viewpoint.pan(scaled(minus(to, from), 0.5), size);
  viewpoint.zoom(after / before, size, scaled(plus(still, to), 0.5));
}

/** @type {(app: App, from: number[], to: number[], alive: boolean) => Promise<void>} */
async function paint(app, from, to, alive) {
  const way = minus(to, from);
  // Where cells are smaller than pixels, it takes shorter steps to leave no gaps.
  const stepsAPixel = Math.min(16, Math.max(1, 2 / app.viewpoint.shot(app.size).scale));
  const steps = Math.max(1, Math.ceil(Math.hypot(...way) * stepsAPixel));
  const cells = Array.from({ length: steps + 1 }, (_, step) =>
    cellAt(app, plus(from, way, step / steps)),
  );
  await app.session.paint(
    cells.filter((cell) => cell !== null),
    alive,
  );
}
