// A visitor's pattern as a scene, which borrows its kernels from one of the archive's blank hosts.
import { shared } from "./archive.js";
import { Layout, Snapshot } from "./layout.js";
import { parseCounts } from "./notations.js";
import { quoted, Refusal } from "./refusal.js";
import { forEachRun, readRle } from "./rle_reading.js";
import { backgroundOf, ruleOf } from "./rules.js";
import { minus } from "./vectors.js";

/** @import { Pattern } from "./rle_reading.js" */
/** @import { Archive, Box, Rule, Scene } from "./types.js" */

export const LONGEST_PATTERN = 2 ** 24;
export const TOO_LONG = "A page opens patterns of up to 16 MiB.";

/** @type {(archive: Archive, text: string) => Scene} */
export function patternScene(archive, text) {
  if (!archive.hosts.length) throw new Refusal("Only a playground opens other patterns.");
  if (text.length > LONGEST_PATTERN) throw new Refusal(TOO_LONG);
  const pattern = readRle(text);
  const { host, rule, grid } = hostFor(archive, pattern.rule || "B3/S23");
  const bounds = boundsOf(pattern, rule);
  const extent = minus(bounds.stop, bounds.start);
  const size = grid ?? (host.resizable ? extent.map(withRoom) : host.size);
  const corner = size.map((side, axis) =>
    grid
      ? (side >> 1) + gollyPosition(pattern, grid)[axis]
      : (side >> 1) - (extent[axis] >> 1) - bounds.start[axis],
  );
  const planes = Math.ceil(Math.log2(rule.states - 1)) + 1;
  const layout = new Layout({ ...host.kernel, planes }, size, false);
  if (Math.max(...size) > shared.LONGEST_SIDE || !(layout.bytes <= shared.BINDING_BYTES))
    throw new Refusal(`${size.join("x")} cells are too many for a browser.`);
  const overhangs = (/** @type {number} */ side, /** @type {number} */ axis) =>
    corner[axis] + bounds.start[axis] < 0 || corner[axis] + bounds.stop[axis] > side;
  if (extent[0] && size.some(overhangs))
    throw new Refusal(`The pattern does not fit its ${size.join("x")} grid.`);

  const { name, author, comments, generation } = pattern;
  const credit = [name && `#N ${name}`, author && `#O ${author}`].filter(Boolean);
  const extension = [
    grid && `Pos=${gollyPosition(pattern, grid)}`,
    generation !== "0" && `Gen=${generation}`,
  ]
    .filter(Boolean)
    .join(" ");
  const suffix = grid ? host.rle.suffix.slice(0, 2) + grid : "";
  const header = `x=${bounds.stop[0]},y=${bounds.stop[1]},rule=${rule.text}${suffix}`;
  return {
    ...host,
    ...{ name: "pattern", title: name || "A pattern", size, generation, rule },
    notes: [...comments, ...(author ? [`By ${author}`] : [])],
    followed: !grid,
    openAxes: [!grid, !grid],
    cells: cellsOf(pattern, rule, layout, corner),
    soup: { ...host.soup, seed: null, density: shared.SOUP_DENSITY },
    rle: { ...host.rle, notes: [...credit, ...comments.map((it) => `#C ${it}`)] },
    npz: { ...host.npz, notes: { name, author, comments } },
    link: [extension && `#CXRLE ${extension}`, ...credit, header, `${pattern.runs}!`]
      .filter(Boolean)
      .join("\n"),
  };
}

/** @type {(archive: Archive, text: string) => {host: Scene, rule: Rule, grid: number[] | null}} */
function hostFor({ hosts, families }, text) {
  const [name, suffix = ""] = text.split(/:(.*)/s).map((part) => part.trim());
  const [, letter, width, height = width] =
    /^([TP])\s*(\d+)(?:\s*[,X]\s*(\d+))?$/i.exec(suffix) ?? [];
  const grid = suffix ? [width, height].map(Number) : null;
  if (grid && !grid.every(Boolean))
    throw new Refusal(
      `A pasted pattern runs on a torus or a plane, not on ${quoted(`:${suffix}`)}.`,
    );

  const table = hosts.find((it) => it.rule.text.toLowerCase() === name.toLowerCase());
  if (table && !table.resizable) {
    if (!grid || (letter.toUpperCase() === "P" && String(grid) === String(table.size)))
      return { host: table, rule: table.rule, grid };
    throw new Refusal(`A pasted ${table.rule.text} pattern cannot have a grid of its own.`);
  }
  const rule = ruleOf(parseCounts(name, families[hosts[0].family ?? -1], 2), 2);
  // Only on a torus does the background of a B0 rule behave as it does on the infinite grid.
  const wraps = grid ? letter.toUpperCase() === "T" : rule.backgroundPeriod > 0;
  const host = hosts.find((it) => it.resizable && (it.boundary === "wrap") === wraps);
  if (!host || (rule.backgroundPeriod && !wraps))
    throw new Refusal("A pasted pattern under a B0 rule runs on a torus, not on a plane.");
  return { host, rule, grid };
}

/** @type {(pattern: Pattern, rule: Rule) => Box} With two axes. */
function boundsOf({ runs }, { states, text }) {
  const start = [Infinity, Infinity];
  const stop = [0, 0];
  forEachRun(runs, (x, y, length, state) => {
    if (state >= states)
      throw new Refusal(`The pattern has state ${state}, but ${text} has only 0 to ${states - 1}.`);
    [start[0], start[1]] = [Math.min(start[0], x), Math.min(start[1], y)];
    [stop[0], stop[1]] = [Math.max(stop[0], x + length), y + 1];
  });
  return { start: stop[0] ? start : stop, stop };
}

/** @param {number} extent */
const withRoom = (extent) =>
  shared.SIDE_MULTIPLE[2] * Math.ceil((extent + shared.ROOM[2]) / shared.SIDE_MULTIPLE[2]);

/**
 * Golly centres the header's size on a bounded grid if it fits, and else uses the corner.
 * @type {(pattern: Pattern, grid: number[]) => number[]}
 */
function gollyPosition({ position, shape }, grid) {
  const fits = shape.every((extent, axis) => extent > 0 && extent <= grid[axis]);
  return position ?? (fits ? shape : grid).map((side) => -(side >> 1));
}

/** @type {(pattern: Pattern, rule: Rule, layout: Layout, corner: number[]) => Snapshot} */
function cellsOf({ runs, generation }, rule, layout, [left, top]) {
  const cells = new Snapshot(layout);
  // Under B0, a file holds each state XOR the background.
  const background = backgroundOf(rule, BigInt(generation));
  if (background) cells.words.fill(~0);
  forEachRun(runs, (x, y, length, state) => {
    for (let at = x; at < x + length; at++)
      cells.setState(left + at, top + y, 0, state ^ background);
  });
  return cells;
}
