// What a visitor may change about a scene. The address holds it, and so it can be shared.
import { shared } from "./archive.js";
import { parseCounts } from "./notations.js";
import { patternScene } from "./patterns.js";
import { quoted, Refusal } from "./refusal.js";
import { ruleOf } from "./rules.js";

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
/** @typedef {Partial<Record<"preset" | "rle" | "rule" | "size" | "density" | "seed", string>>} Texts */

export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

/**
 * Texts that are left out take the scene's values.
 * @param {Archive} archive
 * @param {Texts} texts
 * @param {Scene} [present] If the texts have its pattern, that is not read again.
 * @returns {Settings}
 */
export function settingsFrom(archive, texts, present) {
  const { rule: ruleText, size: sizeText, density: densityText, seed: seedText } = texts;
  const scene = sceneFrom(archive, texts, present);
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
    ...sceneTexts(archive, scene),
    rule: rule.text,
    size: size.join("x"),
    ...(seed !== null && { density: String(density), seed: String(seed) }),
  };
}

/** @type {(archive: Archive, scene: Scene) => Texts} Those that open it, with nothing changed. */
export function sceneTexts({ scenes }, { link, name }) {
  if (link) return { rle: link };
  return scenes.length > 1 ? { preset: name } : {};
}

/** @type {(archive: Archive, texts: Texts, present?: Scene) => Scene} */
function sceneFrom(archive, { preset, rle }, present) {
  if (rle !== undefined) return rle === present?.link ? present : patternScene(archive, rle);
  if (preset === undefined) return archive.scenes[archive.first];
  const scene = archive.scenes.find((it) => it.name === preset);
  if (scene) return scene;
  throw new Refusal(`This page has no preset called ${quoted(preset)}.`);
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
  // In many countries, a phone's keys for numbers have only a comma.
  const [, share, whole = 1] = /^([\d.,]+(?:e[+-]?\d+)?)(?:\/(\d+))?$/i.exec(text.trim()) ?? [];
  const density = Number(share?.replace(",", ".")) / Number(whole);
  if (density >= 0 && density <= 1) return density;
  throw new Refusal(`The density is a number from 0 to 1, not ${quoted(text)}.`);
}

/** @param {string} text */
function seedFrom(text) {
  if (/^\s*\d+\s*$/.test(text) && Number(text) < 2 ** 32) return Number(text);
  throw new Refusal(`A seed is a whole number below 4294967296, not ${quoted(text)}.`);
}
