// The soup that some settings ask for. cells/soup.py and cells/mixed_soup.py define it.
import { shared } from "./archive.js";

/** @import { Soup } from "./backends.js" */
/** @import { Snapshot } from "./layout.js" */
/** @import { Settings } from "./settings.js" */

/** @returns {(value: number) => number} */
function mixer() {
  const [[a, first], [b, second], [c]] = shared.MIX_ROUNDS.map((it) => it.map((word) => word | 0));
  return (value) => {
    const once = Math.imul(value ^ (value >>> a), first);
    const twice = Math.imul(once ^ (once >>> b), second);
    return twice ^ (twice >>> c);
  };
}

/**
 * @param {Settings} settings Whose density is not 0.
 * @returns {Soup}
 */
export function soupOf({ scene: { soup }, size, density, seed }) {
  const sides = [...size, 1].slice(0, 3);
  const shape = sides.map((side, axis) => Math.min(side, soup.extent[axis] || side));
  const start = sides.map((side, axis) =>
    soup.onTop && axis === 1 ? 0 : (side >> 1) - (shape[axis] >> 1),
  );
  const weight = density * (soup.states - 1);
  const occupied = soup.states > 2 ? weight / (weight + (1 - density)) : density;
  const mix = mixer();
  return {
    axisSeeds: [1, 2, 3].map((axis) => mix(mix(seed ?? 0) + axis)),
    highest: Math.ceil(occupied * 2 ** 32) - 1,
    box: { start, stop: start.map((low, axis) => low + shape[axis]) },
    states: soup.states,
  };
}

/** @type {(cells: Snapshot, soup: Soup) => void} */
export function sow(cells, { axisSeeds, highest, box: { start, stop }, states }) {
  const mix = mixer();
  const [xKeys, yKeys, zKeys] = axisSeeds.map((seed, axis) =>
    new Int32Array(stop[axis]).map((_, at) => mix(mix(at) ^ seed)),
  );
  for (let z = start[2]; z < stop[2]; z++) {
    for (let y = start[1]; y < stop[1]; y++) {
      for (let x = start[0]; x < stop[0]; x++) {
        const hash = mix(((xKeys[x] ^ yKeys[y]) + zKeys[z]) | 0) >>> 0;
        if (hash <= highest) cells.setState(x, y, z, states > 2 ? 1 + (hash % (states - 1)) : 1);
      }
    }
  }
}
