// Mouse, pen and touch on the picture: one pointer drags or draws, and two pinch and pan.
import { shared } from "./archive.js";
import { cellAt, drag } from "./commands.js";
import { minus, plus, scaled } from "./vectors.js";

/** @import { App } from "./app.js" */

const PIXELS_A_LINE = 30;

/** @param {App} app */
export function listenToPointers(app) {
  const { canvas } = app.renderer;
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** @type {{alive: boolean} | null} */
  let stroke = null;
  const placeOf = (/** @type {MouseEvent} */ event) => [event.offsetX, event.offsetY];

  function endStroke() {
    stroke = null;
    app.act(() => {
      app.isHeld = false;
    });
  }

  canvas.addEventListener("pointerdown", (event) => {
    const place = placeOf(event);
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place);
    if (app.tool === "move" || event.button || pointers.size > 1) return endStroke();
    const begun = { alive: app.tool === "draw" };
    stroke = begun;
    app.act(async () => {
      app.isHeld = true;
      const cell = cellAt(app, place);
      // When paused, a stroke that starts on a live cell erases.
      if (cell && !app.isRunning && (await app.session.isAlive(cell))) begun.alive = false;
      await paint(app, place, place, begun.alive);
    });
  });

  canvas.addEventListener("pointermove", (event) => {
    const [from, to, present] = [pointers.get(event.pointerId), placeOf(event), stroke];
    if (!from) return;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, to);
    const pans =
      event.shiftKey || event.buttons === 4 || (event.buttons === 2 && app.tool === "move");
    if (other) app.act(() => pinch(app, other, from, to));
    else if (present) app.act(() => paint(app, from, to, present.alive));
    else app.act(() => drag(app, minus(to, from), pans));
  });

  canvas.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    endStroke();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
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
