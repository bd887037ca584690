// Cells as files that cellwright reads: RLE where that can hold the world, and else .npy.
import { minus, product } from "./vectors.js";

/** @import { Snapshot } from "./layout.js" */
/** @import { Session } from "./session.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Box } from "./types.js" */

const LINE = /.{0,69}[^0-9p-y]/g;
const LETTERS = 24;

/**
 * Golly's formats cannot give a B0 rule dead edges.
 * @param {Settings} settings
 */
export function rleCanHold({ scene, rule }) {
  if (scene.family === null) return scene.rle.canHold;
  return scene.size.length === 2 && !(rule.backgroundPeriod && scene.boundary === "dead");
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** @param {Session} session */
export async function cellsFile(session) {
  await session.survey();
  const cells = await session.world.snapshot();
  return rleCanHold(session.settings)
    ? { blob: new Blob([rle(session, cells)]), extension: "rle" }
    : { blob: npy(cells), extension: "npy" };
}

/**
 * @param {Session} session
 * @param {Snapshot} cells
 */
function rle({ settings: { scene, rule, size }, world: { generation }, bounds }, cells) {
  // Under B0, a file holds each state XOR the background.
  const background = rule.backgroundPeriod === 2 ? Number(generation % 2n) : rule.backgroundPeriod;
  const { start, stop } = background || !bounds ? cells.layout.box : bounds;
  const phase = scene.rle.phases[Number(generation % 2n)];
  const box = { start: minus(start.slice(0, 2), phase.margins[start[1] % 2][start[0] % 2]), stop };
  const [width, height] = minus(stop.slice(0, 2), box.start);
  const [left, top] = size.map((side, axis) => box.start[axis] - (side >> 1));
  const suffix = scene.resizable ? scene.rle.suffix.slice(0, 2) + size.join() : scene.rle.suffix;
  const text = runs(
    box,
    (x, y) => (x < 0 || y < 0 ? 0 : cells.stateAt(x, y, 0) ^ background),
    rule.states,
  );
  return [
    `#CXRLE Pos=${left},${top} Gen=${generation}`,
    ...scene.rle.notes,
    `x = ${width}, y = ${height}, rule = ${phase.rule ?? rule.text}${suffix}`,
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
  const page = Math.floor((state - 1) / LETTERS);
  return (page ? "pqrstuvwxy"[page - 1] : "") + String.fromCharCode(65 + ((state - 1) % LETTERS));
}

/** @param {Snapshot} cells */
function npy(cells) {
  const { size, box } = cells.layout;
  const [width, height, depth] = box.stop;
  const states = new Uint8Array(product(size));
  for (let row = 0; row < height * depth; row++) {
    const [y, z] = [row % height, Math.floor(row / height)];
    for (let x = 0; x < width; x++) states[row * width + x] = cells.stateAt(x, y, z);
  }
  const fields = `{'descr': '|u1', 'fortran_order': False, 'shape': (${size.toReversed().join(", ")})}`;
  const header = `${fields.padEnd(117)}\n`; // with the ten bytes before it, 128
  return new Blob([
    new Uint8Array([0x93]),
    "NUMPY",
    new Uint8Array([1, 0, header.length, 0]),
    header,
    states,
  ]);
}
