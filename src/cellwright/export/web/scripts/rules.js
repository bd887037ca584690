// Rules that count neighbours, to and from their usual spellings.
import { shared } from "./archive.js";
import { quoted, Refusal } from "./refusal.js";

/** @import { Counts, Neighborhood, Rule } from "./types.js" */

const LIFE_LIKE = /^B(?<birth>\d*)\/?S(?<survival>\d*)(?:\/C?(?<states>\d+))?(?<letter>[VH]?)$/;
const GENERATIONS = /^(?<survival>\d*)\/(?<birth>\d*)(?:\/(?<states>\d+))?(?<letter>[VH]?)$/;
const THREE_D =
  /^(?<survival>[\d,-]*)\/(?<birth>[\d,-]*)\/(?<dying>D?)(?<states>\d+)\/(?<letter>[A-Z])$/;

/**
 * @param {string} text
 * @param {Neighborhood[]} family
 * @param {number} dimensions
 * @returns {Counts}
 */
export function parseCounts(text, family, dimensions) {
  const upper = text.replace(/\s/g, "").toUpperCase();
  const parts = (
    dimensions === 3 ? THREE_D.exec(upper) : (LIFE_LIKE.exec(upper) ?? GENERATIONS.exec(upper))
  )?.groups;
  const neighborhood = family.find((it) => it.letter === parts?.letter);
  if (!parts || !neighborhood) {
    const examples = dimensions === 3 ? "4/4/5/M or 0-6/1,3/2/N" : "B36/S23 or 345/2/4";
    throw new Refusal(`This page runs rules such as ${examples}, not ${quoted(text)}.`);
  }
  const [birth, survival] = [parts.birth, parts.survival].map((half) =>
    bitsOf(half.split(dimensions === 3 && half ? "," : ""), neighborhood.neighbors),
  );
  return {
    birth,
    survival,
    states: Number(parts.states ?? 2) + (parts.dying ? 2 : 0),
    neighborhood,
  };
}

/**
 * @param {string[]} items Counts, and ranges of them.
 * @param {number} most
 */
function bitsOf(items, most) {
  let bits = 0;
  for (const item of items) {
    const [first, last = first] = item.split("-").map(Number);
    if (!/^\d+(-\d+)?$/.test(item) || first > last || last > most) {
      throw new Refusal(`${quoted(item)} is not a count or a range from 0 to ${most}.`);
    }
    for (let count = first; count <= last; count++) bits |= 1 << count;
  }
  return bits;
}

/**
 * @param {Counts} counts
 * @param {number} dimensions
 * @returns {Rule}
 */
export function ruleOf({ birth, survival, states, neighborhood }, dimensions) {
  const { letter, neighbors, tiling } = neighborhood;
  if (!Number.isInteger(states) || states < 2 || states > shared.MOST_STATES) {
    throw new Refusal(`A rule has 2 to ${shared.MOST_STATES} states, dead and alive included.`);
  }
  // The command line refuses these, and so could not open a file that the page saved.
  if (dimensions === 2 && states > 2 && birth & 1) {
    throw new Refusal("A 2D rule of more than two states cannot give birth on 0 neighbours.");
  }
  const [born, survives] = [birth, survival].map((bits) => {
    const counts = Array.from({ length: neighbors + 1 }, (_, count) => count).filter(
      (count) => (bits >> count) & 1,
    );
    return dimensions === 3 ? ranges(counts) : counts.join("");
  });
  const isLifeLike = dimensions === 2 && states === 2;
  const slashed = `${survives}/${born}/${states}${dimensions === 3 ? "/" : ""}`;
  const backgroundPeriod = isLifeLike && birth & 1 ? 2 - ((survival >> neighbors) & 1) : 0;
  return {
    text: (isLifeLike ? `B${born}/S${survives}` : slashed) + letter,
    states,
    tiling,
    decays: true,
    backgroundPeriod,
  };
}

/** @param {number[]} counts */
function ranges(counts) {
  const lasts = counts.filter((count) => !counts.includes(count + 1));
  const firsts = counts.filter((count) => !counts.includes(count - 1));
  return firsts
    .map((first, index) => (first === lasts[index] ? first : `${first}-${lasts[index]}`))
    .join(",");
}
