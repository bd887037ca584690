// Colours in linear light, and the pixels of a canvas that show them.

const STEPS = 2 ** 14;
const ENCODED = new Uint8Array(STEPS + 1).map((_, step) => {
  const light = step / STEPS;
  return 0.5 + 255 * (light < 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
});

/** @param {number} value */
export function saturate(value) {
  if (value >= 1) return 1; // Math.min is slower, since it must tell 0 from -0
  return value > 1e-12 ? value : 0;
}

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

/**
 * Cells that fill a share of a pixel, over the background. Shade lifts dark colours and dims light.
 * @type {(red: number, green: number, blue: number, filled: number, shade: number,
 *   colors: Float32Array) => number}
 */
export function flatPixel(red, green, blue, filled, shade, colors) {
  const kept = 1 - 0.45 * shade;
  return pixelOf(
    (red + (1 - filled) * colors[0]) * kept + 0.016 * shade,
    (green + (1 - filled) * colors[1]) * kept + 0.016 * shade,
    (blue + (1 - filled) * colors[2]) * kept + 0.016 * shade,
  );
}
