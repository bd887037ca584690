// What each key and button does. The keys are the window's.
import { shared } from "./archive.js";
import { control, unsay } from "./dom.js";
import { saveCells } from "./files.js";
import { randomSeed, sceneTexts } from "./settings.js";
import { scaled } from "./vectors.js";

/** @import { App } from "./app.js" */
/** @typedef {{keys: string[], meaning: string, action: (app: App) => unknown}} Command */

// The window's steps are shares of its picture. A page is often a small frame, where those crawl.
const ARROW_PIXELS = 40;
const DEGREES_A_PIXEL = 0.3;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {(keys: string[], meaning: string, action: Command["action"]) => Command} */
const command = (keys, meaning, action) => ({ keys, meaning, action });

/** @type {<Item>(items: Item[], present: Item) => Item} */
const after = (items, present) => items[(items.indexOf(present) + 1) % items.length];

/** @type {Record<string, Command>} */
export const COMMANDS = {
  run: command(["Space"], "run or pause", (app) => {
    app.isRunning = !app.isRunning;
  }),
  step: command(["N"], "step", (app) => {
    app.isRunning = false;
    return app.session.advance(1);
  }),
  restart: command(["R"], "restart", async (app) => {
    await app.session.restart();
    app.viewpoint.reframe();
  }),
  soup: command(["S"], "new soup", (app) => app.reopen({ seed: String(randomSeed()) })),
  blank: command(["Delete"], "clear the world", (app) => app.clear()),
  back: command(["Home"], "back to the scene's own cells and rule", (app) =>
    app.open(sceneTexts(app.archive, app.session.settings.scene)),
  ),
  faster: command(["+", "="], "faster", ({ pace }) => pace.set(pace.notch + 1)),
  slower: command(["-", "_"], "slower", ({ pace }) => pace.set(pace.notch - 1)),
  "zoom-in": command(["]"], "zoom in", (app) => app.viewpoint.zoom(shared.KEY_ZOOM, app.size)),
  "zoom-out": command(["["], "zoom out", (app) =>
    app.viewpoint.zoom(1 / shared.KEY_ZOOM, app.size),
  ),
  frame: command(["F"], "frame the pattern, and follow it", (app) => {
    app.viewpoint.frame();
    return app.settle();
  }),
  view: command(["V"], "next view", ({ viewpoint }) =>
    viewpoint.setView(after(viewpoint.views, viewpoint.view)),
  ),
  palette: command(["P"], "next palette", ({ viewpoint, archive }) => {
    viewpoint.palette = after(["", ...Object.keys(archive.palettes)], viewpoint.palette);
  }),
  orbit: command(["O"], "orbit slowly", ({ viewpoint }) => {
    viewpoint.isSpinning = !viewpoint.isSpinning;
  }),
  cut: command(["C"], "cut across z, y, x or nothing", ({ viewpoint }) => {
    if (viewpoint.view === "voxels")
      viewpoint.setCut(after([null, 2, 1, 0], viewpoint.cut?.axis ?? null));
  }),
  "cut-up": command(["."], "next layer", (app) => moveCut(app, 1)),
  "cut-down": command([","], "previous layer", (app) => moveCut(app, -1)),
  move: command(["M"], "drag to pan or orbit", (app) => chooseTool(app, "move")),
  draw: command(["D"], "draw", (app) => chooseTool(app, "draw")),
  erase: command(["E"], "erase", (app) => chooseTool(app, "erase")),
  flip: command(["Enter"], "flip the cell in the middle", flipMiddle),
  rule: command(["/"], "type a rule", () => control("rule").select()),
  "save-cells": command(["W"], "save the cells", (app) => saveCells(app.session)),
  "save-picture": command(["I"], "save a picture", (app) => app.savePicture()),
  panel: command(["H"], "hide or show the panel", () => document.body.classList.toggle("bare")),
  dismiss: command(["Escape"], "hide the message", () => unsay()),
};

/** @type {(app: App, layers: number) => void} */
function moveCut({ viewpoint }, layers) {
  if (viewpoint.cut) viewpoint.setCut(viewpoint.cut.axis, viewpoint.cut.index + layers);
}

/** @type {(app: App, tool: App["tool"]) => void} */
function chooseTool(app, tool) {
  app.tool = tool;
  // In 3D, the tools work on the cut.
  if (tool !== "move" && app.viewpoint.view === "voxels" && !app.viewpoint.cut)
    app.viewpoint.setCut(2);
}

/** @param {App} app */
async function flipMiddle(app) {
  const cell = cellAt(app, scaled(app.size, 0.5));
  if (!cell) return;
  await app.session.paint([cell], !(await app.session.isAlive(cell)));
  await app.link.showDrawing();
}

/**
 * The cell of the grid that is at a CSS pixel, if any is. In 1D, the whole column stands for it.
 * @param {App} app
 * @param {number[]} pixel
 */
export function cellAt(app, pixel) {
  const cell = app.viewpoint
    .shot(scaled(app.size, devicePixelRatio))
    .cellAt(scaled(pixel, devicePixelRatio));
  const { stop } = app.session.world.layout.box;
  if (!cell?.every((at, axis) => at >= 0 && at < stop[axis])) return null;
  return app.session.settings.scene.isLine ? [cell[0], stop[1] - 1, 0] : cell;
}

/**
 * A drag pans the flat view, and orbits the others unless it is asked to pan.
 * @param {App} app
 * @param {number[]} pixels
 * @param {boolean} pans
 */
export function drag({ viewpoint, size }, [right, down], pans) {
  if (pans || viewpoint.view === "flat") viewpoint.pan([right, down], size);
  else viewpoint.orbit(scaled([-right, down], DEGREES_A_PIXEL));
}

/** @param {(action: Command["action"]) => void} act */
export function listenToKeys(act) {
  addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const key =
      event.key === " " ? "Space" : event.key.replace(/^.$/, (letter) => letter.toUpperCase());
    // A control keeps the keys that work it.
    const isTyping = target.matches("input:not([type=range]), textarea, select");
    const presses = ["Space", "Enter"].includes(key) && target.matches("button, summary");
    const slides = key in ARROWS && target.matches("input");
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping || presses || slides) return;
    const found = Object.values(COMMANDS).find((it) => it.keys.includes(key));
    if (found) act(found.action);
    else if (key in ARROWS)
      act((app) => drag(app, scaled(ARROWS[key], ARROW_PIXELS), event.shiftKey));
    else return;
    event.preventDefault();
  });
}
