// Colours in linear light, and the pixels of a canvas that show them.

const STEPS = 2 ** 14;
const ENCODED = new Uint8Array(STEPS + 1).map((_, step) => {
  const light = step / STEPS;
  return 0.5 + 255 * (light < 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
});

/** @param {number} value */
export const saturate = (value) => (value > 0 ? Math.min(value, 1) : 0);

/** @type {(low: number, high: number, value: number) => number} */
export function smoothstep(low, high, value) {
  const share = saturate((value - low) / (high - low));
  return share * share * (3 - 2 * share);
}

/** @param {number} light */
const encoded = (light) => ENCODED[(saturate(light) * STEPS + 0.5) | 0];

/** @type {(red: number, green: number, blue: number) => number} */
export const pixelOf = (red, green, blue) =>
  encoded(red) | (encoded(green) << 8) | (encoded(blue) << 16) | (255 << 24);

/**
 * Where `colorsOf` has the factors for a place.
 * @param {number} share Its distance from the subject's centre, in the subject's radii.
 */
export const tintIndex = (share) => 4 * (256 + ((255 * saturate(share)) | 0));
