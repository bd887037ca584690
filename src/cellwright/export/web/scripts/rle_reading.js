// Read RLE as people paste it. It follows formats/rle_header.py and formats/rle_decoding.py.
import { quoted, Refusal } from "./refusal.js";

/**
 * @typedef {object} Pattern
 * @property {string} name
 * @property {string} author
 * @property {string[]} comments
 * @property {string} rule With any suffix.
 * @property {number[]} shape As its header gives it.
 * @property {number[] | null} position
 * @property {string} generation
 * @property {string} runs Without blanks, comments or the last `!`.
 */

const HEADER = /^(x|y|rule)\s*=/i;
// A rule may hold commas and spaces.
const KEY = /(?:^|[,;\s])([a-z_]+)\s*=/i;
const OTHER_FORMAT = /^(#(life *1|mcell|p\s)|\[M2\]|3D\s+[a-z]+\s*=|!.)/i;
const STATES_A_PAGE = 24;
const LONGEST_HEADER = 2000;

/** @param {string} line */
function pairsIn(line) {
  const [, ...words] = line.split(KEY);
  return Array.from({ length: words.length / 2 }, (_, index) => [
    words[2 * index].toLowerCase(),
    words[2 * index + 1].replace(/^\s+|[\s,;]+$/g, ""),
  ]);
}

/** @type {(text: string, what: string, spelling?: RegExp) => string} */
function checked(text, what, spelling = /^\d{1,30}$/) {
  if (spelling.test(text)) return text;
  throw new Refusal(`The pattern's ${what} cannot be ${quoted(text)}.`);
}

/** @type {(text: string) => Pattern} */
export function readRle(text) {
  /** @type {Pattern} */
  const pattern = {
    ...{ name: "", author: "", comments: [], rule: "", runs: "" },
    ...{ shape: [0, 0], position: null, generation: "0" },
  };
  if (/^[ \t]*@(TABLE|TREE|MODEL)\b/im.test(text))
    throw new Refusal("A page cannot compile the rule that comes with this pattern.");
  const lines = text
    .replaceAll("\u200b", "")
    .replace(/^\s*code:\s*select all/i, "")
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  const keys = new Set();
  let isOver = false;
  for (const [number, line] of lines.entries()) {
    if (!pattern.runs && !keys.size && OTHER_FORMAT.test(line)) throw notRle();
    if (/^#CXRLE/i.test(line)) {
      // As in Golly, it counts only before every other line.
      if (lines.findIndex((it) => !/^#CXRLE/i.test(it)) > number) readExtension(pattern, line);
    } else if (line[0] === "#") readComment(pattern, line);
    else if (isOver) pattern.comments.push(line);
    else {
      const [rest] = line.split("#", 1);
      const runs = !pattern.runs && HEADER.test(line) ? readHeader(pattern, rest, keys) : rest;
      isOver = runs.includes("!");
      pattern.runs += runs.split("!", 1)[0];
    }
  }
  // Without a header, the runs must show something that rows of plain text lack.
  if (
    !keys.size &&
    !(/^[\s\dbo-zA-X.$]+$/.test(pattern.runs) && (isOver || pattern.runs.includes("$")))
  )
    throw notRle();
  if (/\d\s+\d/.test(pattern.runs)) throw new Refusal("A count in the pattern has a space in it.");
  pattern.runs = pattern.runs.replace(/\s/g, "");
  if (/^[\dBObo$]*$/.test(pattern.runs) && pattern.runs.includes("O"))
    pattern.runs = pattern.runs.toLowerCase();
  if (!isOver && forEachRun(pattern.runs, () => {}) < pattern.shape[1])
    throw new Refusal("The pattern looks cut short: it has no “!”, and lacks some of its rows.");
  return pattern;
}

const notRle = () =>
  new Refusal(
    "That is not RLE, which is like “x = 3, y = 3, rule = B3/S23” and then “bo$2bo$3o!”.",
  );

/** @type {(pattern: Pattern, line: string) => void} */
function readExtension(pattern, line) {
  for (const [key, value] of pairsIn(line.slice(6, LONGEST_HEADER))) {
    if (key === "gen") pattern.generation = checked(value.replace(/,(?=\d{3}\b)/g, ""), "Gen");
    if (key === "pos")
      pattern.position = checked(value, "Pos", /^[+-]?\d+\s*,\s*[+-]?\d+$/)
        .split(",")
        .map(Number);
  }
}

/** @type {(pattern: Pattern, line: string) => void} */
function readComment(pattern, line) {
  const [, kind = "", rest] = /^#(?:([A-Za-z])(?!\S))?\s*(.*)/s.exec(line) ?? [];
  if (kind === "r" || (kind === "R" && rest.includes("/"))) pattern.rule ||= rest;
  else if (kind.toUpperCase() === "N" && !pattern.name) pattern.name = rest;
  else if (kind.toUpperCase() === "O" && !pattern.author) pattern.author = rest;
  else if (rest) pattern.comments.push(rest);
}

/**
 * Mail and chat programs join lines, so it gives any runs that follow the header on its line.
 * @type {(pattern: Pattern, line: string, keys: Set<string>) => string}
 */
function readHeader(pattern, line, keys) {
  const mark = line.search(/[$!]/);
  const end = mark < 0 ? line.length : line.lastIndexOf(" ", mark) + 1 || line.length;
  if (end > LONGEST_HEADER) throw notRle();
  for (const [key, value] of pairsIn(line.slice(0, end))) {
    if (keys.has(key)) throw new Refusal(`The pattern's header gives ${key} twice.`);
    keys.add(key);
    if (key === "x" || key === "y")
      pattern.shape[Number(key === "y")] = Number(checked(value, key));
    else if (key === "rule") pattern.rule = value;
    // Skipping anything but a number could lose the rule.
    else checked(value, key, /^[-+.\d]*$/);
  }
  return line.slice(end);
}

/**
 * Visit each run that is not of state 0, and give the number of rows.
 * @param {string} runs
 * @param {(x: number, y: number, length: number, state: number) => void} visit
 */
export function forEachRun(runs, visit) {
  let [x, y] = [0, 0];
  for (const [, digits, symbol] of runs.matchAll(/(?=.)(\d*)([p-y][A-X]|\D|$)/gsu)) {
    const count = Number(digits || 1);
    if (!symbol) throw new Refusal("The pattern ends inside a count.");
    if (!count) throw new Refusal("A count in the pattern is 0.");
    if (symbol === "$") [x, y] = [0, y + count];
    else {
      const state = stateOf(symbol);
      if (state) visit(x, y, count, state);
      x += count;
    }
  }
  return y + 1;
}

/** @param {string} symbol */
function stateOf(symbol) {
  if (symbol === "b" || symbol === ".") return 0;
  if (/^[o-z]$/.test(symbol)) return 1; // old collections mark some live cells as x, y and z
  if (!/[A-X]$/.test(symbol)) throw new Refusal(`${quoted(symbol)} has no meaning in RLE.`);
  const page = symbol.length > 1 ? symbol.charCodeAt(0) - "o".charCodeAt(0) : 0;
  return page * STATES_A_PAGE + 1 + symbol.charCodeAt(symbol.length - 1) - "A".charCodeAt(0);
}
