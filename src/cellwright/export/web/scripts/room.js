// A grid that stands for an infinite one grows with its pattern, up to a limit.
import { shared } from "./archive.js";

/** @import { Layout } from "./layout.js" */
/** @import { Box, Scene } from "./types.js" */

const SCANT_MARGIN = 32;
const GROWTH = 512; // half of it, on each side, is a whole number of words

/**
 * The fewest empty cells between a pattern and an edge that the infinite grid lacks.
 * @type {(scene: Scene, layout: Layout, bounds: Box | null) => number}
 */
export function marginOf({ openAxes }, { size }, bounds) {
  const margins = size.map((side, axis) =>
    bounds && openAxes[axis] ? Math.min(bounds.start[axis], side - bounds.stop[axis]) : Infinity,
  );
  return Math.min(...margins);
}

/** @type {(scene: Scene, layout: Layout, margin: number) => number[] | null} If it is time to grow. */
export function grownSize({ openAxes, resizable }, { size }, margin) {
  if (margin >= SCANT_MARGIN || !resizable || size.length > 2 || openAxes.includes(false))
    return null;
  const grown = size.map((side) => side + GROWTH);
  return grown[0] * grown[1] <= shared.LARGEST_GROWN_SIDE ** 2 ? grown : null;
}
