// Where the cells of each tiling lie in the flat view. It follows render/geometry/.

/** @import { Geometry } from "./types.js" */

/**
 * An offset in cells, as lengths to the right and down. Their unit is the width of a cell.
 * @type {(geometry: Geometry, offset: number[]) => number[]}
 */
export function inPicture({ columnWidth, rowHeight, slant }, [x, y]) {
  return [(x - y * slant) * columnWidth, y * rowHeight, 0];
}

/** @type {(geometry: Geometry, lengths: number[]) => number[]} */
export function inCells({ columnWidth, rowHeight, slant }, [right, down]) {
  const y = down / rowHeight;
  return [right / columnWidth + y * slant, y, 0];
}

/** @type {(geometry: Geometry, place: number[]) => number[]} */
export function cellCovering(geometry, [x, y]) {
  if (geometry.tiling === "hexagons") return nearestHexagon(geometry, x, y);
  if (geometry.tiling === "triangles") return triangleAt(x, y);
  return [Math.floor(x), Math.floor(y), 0];
}

/** @type {(geometry: Geometry, x: number, y: number) => number[]} */
function nearestHexagon(geometry, x, y) {
  const distance = (/** @type {number[]} */ [column, row]) =>
    Math.hypot(...inPicture(geometry, [column + 0.5 - x, row + 0.5 - y]));
  const around = [0, 1, 2, 3].map((it) => [
    Math.floor(x - 0.5) + (it & 1),
    Math.floor(y - 0.5) + (it >> 1),
    0,
  ]);
  return around.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
}

/**
 * One edge crosses the row between the middles of two cells.
 * @type {(x: number, y: number) => number[]}
 */
function triangleAt(x, y) {
  const [column, row] = [Math.floor(x - 0.5), Math.floor(y)];
  const pointsDown = (column + row) % 2 === 0;
  const edge = pointsDown ? row + 1 - y : y - row;
  return [column + Number(x - 0.5 - column >= edge), row, 0];
}
