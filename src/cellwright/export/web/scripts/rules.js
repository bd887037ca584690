// Rules that a page's adjustable kernels run: their canonical spellings, and their settings.
import { shared } from "./archive.js";
import { Refusal } from "./refusal.js";

/** @import { Counts, Half, Rule } from "./types.js" */

/** @type {(count: number) => string[]} Hensel's letters. A count that has none has "". */
export const lettersOf = (count) =>
  shared.LETTERS.filter((it) => it[0] === count).map(([, letter]) => letter);

/** @param {Counts} counts */
const isIsotropic = ({ birth, survival }) =>
  [...birth.values(), ...survival.values()].some(Boolean);

/**
 * @param {Counts} counts
 * @param {number} dimensions
 * @returns {Rule}
 */
export function ruleOf(counts, dimensions) {
  const { birth, survival, states } = counts;
  const { letter, neighbors, tiling } = counts.neighborhood;
  if (!Number.isInteger(states) || states < 2 || states > shared.MOST_STATES) {
    throw new Refusal(`A rule has 2 to ${shared.MOST_STATES} states, dead and alive included.`);
  }
  // The command line refuses these, and so could not open a file that the page saved.
  if (dimensions === 2 && states > 2 && birth.has(0)) {
    throw new Refusal("A 2D rule of more than two states cannot give birth on 0 neighbours.");
  }
  const [born, survives] = [birth, survival].map(dimensions === 3 ? ranges : digits);
  const isLifeLike = dimensions === 2 && states === 2;
  const slashed = `${survives}/${born}/${states}${dimensions === 3 ? "/" : ""}`;
  return {
    text: (isLifeLike ? `B${born}/S${survives}` : slashed) + letter,
    states,
    tiling,
    decays: true,
    backgroundPeriod: isLifeLike && birth.has(0) ? 2 - Number(survival.has(neighbors)) : 0,
  };
}

/** @param {Half} half */
const ascending = (half) => [...half.keys()].sort((a, b) => a - b);

/** @param {Half} half */
function digits(half) {
  const written = ascending(half).map((count) => {
    const some = half.get(count) ?? "";
    const others = `-${lettersOf(count)
      .filter((it) => !some.includes(it))
      .join("")}`;
    return count + (some.length <= others.length ? some : others);
  });
  return written.join("");
}

/** @param {Half} half */
function ranges(half) {
  const lasts = ascending(half).filter((count) => !half.has(count + 1));
  const firsts = ascending(half).filter((count) => !half.has(count - 1));
  return firsts
    .map((first, index) => (first === lasts[index] ? first : `${first}-${lasts[index]}`))
    .join(",");
}

/**
 * The smallest kernel that runs a rule, and its words: see adjustable.py and isotropic.py.
 * @param {Counts} counts
 */
export function adjustableFor(counts) {
  const { birth, survival, states, neighborhood } = counts;
  const kernels = isIsotropic(counts) ? neighborhood.isotropicKernels : neighborhood.kernels;
  const kernel = kernels.find((it) => 2 ** (it.planes - 1) + 1 >= states);
  const bitsOf = (/** @type {Half} */ half) =>
    ascending(half).reduce((bits, count) => bits | (1 << count), 0);
  if (!isIsotropic(counts)) return { kernel, words: [bitsOf(birth), bitsOf(survival), states - 2] };

  const fates = shared.LETTERS.flatMap(([count, letter]) =>
    [birth, survival].map((half) => half.get(count) === "" || half.get(count)?.includes(letter)),
  );
  const bits = fates.reduceRight((all, fate) => 2n * all + (fate ? 1n : 0n), BigInt(states - 2));
  return { kernel, words: [0n, 32n, 64n, 96n].map((by) => Number((bits >> by) % 2n ** 32n)) };
}

/** @type {(rule: Rule, generation: bigint) => number} The state of empty space. */
export const backgroundOf = ({ backgroundPeriod: period }, generation) =>
  period === 2 ? Number(generation % 2n) : period;
