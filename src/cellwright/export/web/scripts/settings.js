// What a visitor may change about a scene. The address holds it, and so it can be shared.
import { shared } from "./archive.js";
import { quoted, Refusal } from "./refusal.js";
import { parseCounts, ruleOf } from "./rules.js";

/** @import { Archive, Counts, Rule, Scene } from "./types.js" */

/**
 * @typedef {object} Settings
 * @property {Scene} scene
 * @property {Rule} rule
 * @property {Counts | null} counts Null if the rule is not one that can be edited.
 * @property {number[]} size
 * @property {number} density
 * @property {number | null} seed Null for the scene's own cells.
 */
/** @typedef {Partial<Record<"preset" | "rule" | "size" | "density" | "seed", string>>} Texts */

export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

/**
 * Texts that are left out take the scene's values.
 * @param {Archive} archive
 * @param {Texts} texts
 * @returns {Settings}
 */
export function settingsFrom(archive, texts) {
  const { preset, rule: ruleText, size: sizeText, density: densityText, seed: seedText } = texts;
  const scene =
    preset === undefined
      ? archive.scenes[archive.first]
      : archive.scenes.find((it) => it.name === preset);
  if (!scene) throw new Refusal(`This page has no preset called ${quoted(preset ?? "")}.`);

  const dimensions = scene.size.length;
  const text = ruleText ?? scene.rule.text;
  const counts =
    scene.family === null ? null : parseCounts(text, archive.families[scene.family], dimensions);
  if (!counts && text !== scene.rule.text) throw new Refusal("This page's rule cannot be changed.");
  const rule = counts ? ruleOf(counts, dimensions) : scene.rule;

  const size = sizeText === undefined ? scene.size : sizeFrom(sizeText, scene);
  const density = densityText === undefined ? scene.soup.density : densityFrom(densityText);
  // A scene's own cells belong on its own grid.
  const needsSoup = densityText !== undefined || String(size) !== String(scene.size);
  const seed =
    seedText === undefined
      ? (scene.soup.seed ?? (needsSoup ? randomSeed() : null))
      : seedFrom(seedText);
  return { scene, rule, counts, size, density, seed };
}

/**
 * @param {Archive} archive
 * @param {Settings} settings
 * @returns {Texts}
 */
export function textsOf(archive, { scene, rule, size, density, seed }) {
  return {
    ...(archive.scenes.length > 1 && { preset: scene.name }),
    rule: rule.text,
    size: size.join("x"),
    ...(seed !== null && { density: String(density), seed: String(seed) }),
  };
}

/** @returns {Texts} */
export function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Texts} texts */
export function writeAddress(texts) {
  // Slashes and commas are legal there, and a rule is unreadable without them.
  const pairs = String(new URLSearchParams(Object.entries(texts))).replace(
    /%2F|%2C/g,
    decodeURIComponent,
  );
  try {
    history.replaceState(null, "", `#${pairs}`);
  } catch {
    // A sandboxed frame has no address of its own, and the world runs without one.
  }
}

/**
 * @param {string} text
 * @param {Scene} scene
 */
function sizeFrom(text, scene) {
  const longest = shared.LONGEST_SIDE;
  const size = text
    .trim()
    .split(/[x×]/i)
    .map((side) => (/^\d+$/.test(side) ? Number(side) : 0));
  if (size.length !== scene.size.length || size.some((side) => side < 1 || side > longest)) {
    throw new Refusal(
      `A size is like ${scene.size.join("x")}, with sides up to ${longest}, not ${quoted(text)}.`,
    );
  }
  if (!scene.resizable && String(size) !== String(scene.size)) {
    throw new Refusal(`This page's rule and grid run only at ${scene.size.join("x")}.`);
  }
  return size;
}

/** @param {string} text */
function densityFrom(text) {
  const density = text.trim() ? Number(text) : Number.NaN;
  if (density >= 0 && density <= 1) return density;
  throw new Refusal(`The density is a number from 0 to 1, not ${quoted(text)}.`);
}

/** @param {string} text */
function seedFrom(text) {
  if (/^\s*\d+\s*$/.test(text) && Number(text) < 2 ** 32) return Number(text);
  throw new Refusal(`A seed is a whole number below 4294967296, not ${quoted(text)}.`);
}
