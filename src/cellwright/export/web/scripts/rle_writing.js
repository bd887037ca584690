// A world as RLE. It follows formats/rle.py.
import { backgroundOf } from "./rules.js";
import { minus } from "./vectors.js";

/** @import { Snapshot } from "./layout.js" */
/** @import { Session } from "./session.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Box } from "./types.js" */

const LINE = /.{0,69}[^0-9p-y]/g;
const STATES_A_PAGE = 24;

/**
 * Golly's formats cannot give a B0 rule dead edges.
 * @param {Settings} settings
 */
export function rleCanHold({ scene, rule }) {
  if (scene.family === null) return scene.rle.canHold;
  return scene.size.length === 2 && !(rule.backgroundPeriod && scene.boundary === "dead");
}

/**
 * @param {Session} session Which is surveyed.
 * @param {Snapshot} cells
 * @param {boolean} namesGrid
 */
export function rleText({ settings, world: { generation }, bounds, isOriginal }, cells, namesGrid) {
  const { scene, rule } = settings;
  // Under B0, a file holds each state XOR the background.
  const background = backgroundOf(rule, generation);
  const own = scene.isLine ? cells.lastRow() : cells;
  const { size } = own.layout;
  const { start, stop } = background || !bounds || scene.isLine ? own.layout.box : bounds;
  const phase = scene.rle.phases[Number(generation % 2n)];
  const box = { start: minus(start.slice(0, 2), phase.margins[start[1] % 2][start[0] % 2]), stop };
  const [width, height] = minus(stop.slice(0, 2), box.start);
  const [left, top] = size.map((side, axis) => box.start[axis] - (side >> 1));
  const suffix = scene.resizable ? scene.rle.suffix.slice(0, 2) + size.join() : scene.rle.suffix;
  const text = runs(
    box,
    (x, y) => (x < 0 || y < 0 ? 0 : own.stateAt(x, y, 0) ^ background),
    rule.states,
  );
  return [
    `#CXRLE Pos=${left},${top} Gen=${generation}`,
    ...(isOriginal ? scene.rle.notes : []),
    `x = ${width}, y = ${height}, rule = ${phase.rule ?? rule.text}${namesGrid ? suffix : ""}`,
    ...(text.match(LINE) ?? []),
    scene.rle.appendix,
  ].join("\n");
}

/** @type {(box: Box, stateAt: (x: number, y: number) => number, states: number) => string} */
function runs({ start, stop }, stateAt, states) {
  const repeated = (/** @type {number} */ count, /** @type {string} */ symbol) =>
    count > 1 ? count + symbol : symbol;
  const parts = [];
  let lastRow = start[1];
  for (let y = start[1]; y < stop[1]; y++) {
    for (let x = start[0], end = x; x < stop[0]; x = end) {
      const state = stateAt(x, y);
      while (end < stop[0] && stateAt(end, y) === state) end++;
      if (!state && end === stop[0]) break;
      if (y > lastRow) parts.push(repeated(y - lastRow, "$"));
      lastRow = y;
      parts.push(repeated(end - x, symbolOf(state, states)));
    }
  }
  return `${parts.join("")}!`;
}

/** @type {(state: number, states: number) => string} */
function symbolOf(state, states) {
  if (states === 2) return "bo"[state];
  if (!state) return ".";
  const page = Math.floor((state - 1) / STATES_A_PAGE);
  return (
    (page ? "pqrstuvwxy"[page - 1] : "") + String.fromCharCode(65 + ((state - 1) % STATES_A_PAGE))
  );
}
