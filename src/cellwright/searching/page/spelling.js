// Every spelling of a rule gives one key, by which the page finds it. Nothing is refused here:
// what is no rule matches none.
const IS_3D = document.body.dataset.dimensions === "3";
const HENSEL = ["", "CE", "ACEIKN", "ACEIJKNQRY", "ACEIJKNQRTWYZ"]; // as for 8 minus the count
const HALF = "(?:\\d-?[ACEIJKNQRTWYZ]*)*";
const FLAT = new RegExp(
  `^(?:G(\\d+)[/_]?(?=[BS]))?([BS]?${HALF})` +
    `(?:(?:[/_]|,?(?=[BS]))([BS]?${HALF})(?:(?:[/_][CG]?|G)(\\d+))?)?([VH]?)$`,
);
const SLASHES = /^([BS]?[\d,.-]*)\/([BS]?[\d,.-]*)\/([CDG]?)(\d+)\/([A-Z]+)$/;
const GOLLY = /^3D([BS]?[\d,.-]*)\/([BS]?[\d,.-]*)([A-Z]?)$/;
const BAYS = /^LIFE[_-]?\(?(?:(\d)(\d)(\d)(\d)|(\d+),(\d+),(\d+),(\d+))\)?$/;

function tidied(text) {
  const parted = IS_3D ? text.replace(/(\d)\s+(?=\d)/g, "$1,") : text;
  return parted.replace(/\s/g, "").replace(/[\u2013\u2212]/g, "-").toUpperCase();
}

function arrangements(half) {
  return [...half.matchAll(/(\d)(-?)([A-Z]*)/g)].flatMap(([, count, minus, listed]) => {
    const every = [...(HENSEL[Math.min(count, 8 - count)] || "C")];
    const kept = every.filter((letter) => !listed || listed.includes(letter) !== Boolean(minus));
    return kept.map((letter) => count + letter);
  });
}

function counts(half) {
  return [...half.matchAll(/(\d+)(?:(?:-|\.\.)(\d+))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: Math.min(last - first + 1, 28) }, (_, at) => Number(first) + at),
  );
}

// The two halves in either order, the states, and the neighbourhood's name.
function partsOf(text) {
  if (!IS_3D) {
    const found = FLAT.exec(text);
    const isRule = found && (found[3] !== undefined || /^[BS]\d/.test(text));
    return isRule && [found[2], found[3] ?? "", found[1] ?? found[4] ?? 2, found[5]];
  }
  const [slashes, golly, bays] = [SLASHES, GOLLY, BAYS].map((it) => it.exec(text));
  if (slashes) {
    const [, first, second, unit, number, name] = slashes;
    return [first, second, Number(number) + (unit === "D" ? 2 : 0), name];
  }
  if (golly) return [golly[1], golly[2], 2, golly[3] || "M"];
  const limits = bays?.slice(1).filter(Boolean);
  return limits && [limits.slice(0, 2).join("-"), limits.slice(2).join("-"), 2, "M"];
}

function keyOf(text) {
  const parts = partsOf(tidied(text));
  if (!parts) return null;
  const [first, second, states, name] = parts;
  const halves = first[0] === "B" || second[0] === "S" ? [second, first] : [first, second];
  const sets = halves.map((half) => [...new Set((IS_3D ? counts : arrangements)(half))].sort());
  return [...sets, Number(states), name.slice(0, 1).replace(/[FV]/, "N")].join("/");
}

function keysMeant(text) {
  const plain = (name) => name.toUpperCase().replaceAll("&", "AND").replace(/[^\p{L}\d/,]/gu, "");
  const named = NAMED.filter(([name]) => plain(name) === plain(text)).map(([, rule]) => rule);
  return [text, ...named].map(keyOf).filter(Boolean);
}
