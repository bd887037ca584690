// Read a rule that counts neighbours, as rules/notations/ does. The patterns and names are theirs.
import { shared } from "./archive.js";
import { quoted, Refusal } from "./refusal.js";
import { lettersOf } from "./rules.js";

/** @import { Counts, Half, Neighborhood } from "./types.js" */
/** @typedef {{survival: string, birth: string, states: number, letter: string | undefined}} Parts */

const LONGEST_RULE = 400;

/** @type {(notation: string, text: string) => RegExpExecArray | null} */
const matching = (notation, text) => new RegExp(`^(?:${shared.SPELLINGS[notation]})$`).exec(text);

/**
 * @param {string} text
 * @param {Neighborhood[]} family
 * @param {number} dimensions
 * @returns {Counts}
 */
export function parseCounts(text, family, dimensions) {
  const tidy = text.replace(/[\u2013\u2212]/g, "-").trim();
  const spelt = dimensions === 3 ? partsIn3d : partsIn2d;
  const parts = tidy.length > LONGEST_RULE ? null : (spelt(tidy) ?? spelt(named(tidy, dimensions)));
  const neighborhood = family.find((it) => it.letter === parts?.letter);
  if (!parts || !neighborhood) {
    const examples = dimensions === 3 ? "4/4/5/M or 0-6/1,3/2/N" : "B36/S23, B2-a/S12 or 345/2/4";
    throw new Refusal(`This page runs rules such as ${examples}, not ${quoted(text)}.`);
  }
  const [birth, survival] = [parts.birth, parts.survival].map((half) =>
    (dimensions === 3 ? fromList : fromDigits)(half, neighborhood),
  );
  return { birth, survival, states: parts.states, neighborhood };
}

/** @type {(text: string, dimensions: number) => string} The rule of that name, or nothing. */
function named(text, dimensions) {
  const lower = text.toLowerCase();
  const plain = (/** @type {string} */ name) =>
    name
      .toLowerCase()
      .replaceAll("&", "and")
      .replace(/[^\p{L}\p{N}/,]/gu, "");
  const [first, later] = [shared.FIRST_NAMES, shared.LATER_NAMES];
  const laterName =
    later.find(([name]) => name === text) ?? later.find(([name]) => name.toLowerCase() === lower);
  const isFlat = dimensions === 2 && shared.ALSO_2D.includes(laterName?.[0] ?? "");
  return ((!isFlat && first.find(([name]) => plain(name) === plain(text))) || laterName)?.[1] ?? "";
}

/** @type {(first: string, second: string) => {survival: string, birth: string}} */
function halves(first, second) {
  if (/^[BS]/.test(first) && first[0] === second[0])
    throw new Refusal(`Both halves of the rule are labelled ${first[0]}.`);
  const [survival, birth] =
    first[0] === "B" || second[0] === "S" ? [second, first] : [first, second];
  return { survival: survival.replace(/^S/, ""), birth: birth.replace(/^B/, "") };
}

/** @type {(text: string) => Parts | null} */
function partsIn2d(text) {
  const upper = text.replace(/\s/g, "").toUpperCase();
  const found = matching("lifeLike", upper)?.groups;
  if (!found || (found.second === undefined && !/^[BS]\d/.test(found.first))) return null;
  if (found.states_before && found.states_after)
    throw new Refusal("The rule gives the number of states twice.");
  const end = /(\d)C((\d)\d*)$/.exec(upper);
  if (end && end[3] <= end[1] && !found.states_after)
    throw new Refusal(
      `The last C could be a Hensel letter; for ${end[2]} states, write /C${end[2]}.`,
    );
  const states = Number(found.states_before ?? found.states_after ?? 2);
  return { ...halves(found.first, found.second ?? ""), states, letter: found.letter };
}

/** @type {(text: string) => Parts | null} */
function partsIn3d(text) {
  const upper = text
    .replace(/(\d)\s+(?=\d)/g, "$1,")
    .replace(/\s/g, "")
    .toUpperCase();
  const golly = matching("golly", upper);
  if (golly)
    return { ...halves(golly[1], golly[2]), states: 2, letter: shared.GOLLY_LETTERS[golly[3]] };
  const limits = matching("bays", upper)?.[1].match(upper.includes(",") ? /\d+/g : /\d/g);
  if (limits?.length === 4) {
    const [survival, birth] = [limits.slice(0, 2).join("-"), limits.slice(2).join("-")];
    return { survival, birth, states: 2, letter: "M" };
  }
  const found = matching("slashes", upper)?.groups;
  if (!found?.number) return null;
  const states = Number(found.number) + (found.unit === "D" ? 2 : 0);
  return { ...halves(found.first, found.second), states, letter: shared.SLASH_LETTERS[found.name] };
}

/** @type {(item: string, most: number) => Refusal} */
const noCount = (item, most) =>
  new Refusal(`${quoted(item)} is not a count or a range from 0 to ${most}.`);

/** @type {(text: string, neighborhood: Neighborhood) => Half} As in `2,6-9` or `2,6..9`. */
function fromList(text, { neighbors }) {
  const half = new Map();
  for (const item of text ? text.split(",") : []) {
    const span = /^(0|[1-9]\d*)(?:(?:-|\.\.)(0|[1-9]\d*))?$/.exec(item);
    const [first, last] = [span?.[1], span?.[2] ?? span?.[1]].map(Number);
    if (!(first <= last && last <= neighbors)) throw noCount(item, neighbors);
    for (let count = first; count <= last; count++) half.set(count, "");
  }
  return half;
}

/** @type {(text: string, neighborhood: Neighborhood) => Half} As in `236` or `2-a3ik`. */
function fromDigits(text, { neighbors, letter }) {
  /** @type {Half} */
  const half = new Map();
  for (const [, digit, minus, listed] of text.toLowerCase().matchAll(/(\d)(-?)([a-z]*)/g)) {
    const count = Number(digit);
    if (count > neighbors) throw noCount(digit, neighbors);
    if (!listed) {
      half.set(count, "");
      continue;
    }
    if (letter) throw new Refusal(`Hensel letters cannot be combined with ${letter}.`);
    const every = lettersOf(count);
    const stranger = [...listed].find((it) => !every.includes(it));
    if (stranger) throw new Refusal(`There is no ${count}${stranger} among Hensel's letters.`);
    if (text.split(digit).length > 2 && new RegExp(`${digit}(?![A-Z])`).test(text))
      throw new Refusal(`The count ${count} comes twice; give all its letters at once.`);
    const some = every.filter(
      (it) => half.get(count)?.includes(it) || listed.includes(it) !== Boolean(minus),
    );
    if (some.length) half.set(count, some.length < every.length ? some.join("") : "");
  }
  return half;
}
