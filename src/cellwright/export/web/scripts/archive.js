// Open the data that export/web/archive.py packed.
/** @import { Archive, Paragraphs, Shared, Span } from "./types.js" */

/** Python's constants, which export/web/constants.py lists. Empty until the archive is open. */
export const shared = /** @type {Shared} */ ({});

/**
 * @param {string} base64
 * @returns {Promise<Archive>}
 */
export async function openArchive(base64) {
  const letters = atob(base64);
  const zipped = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const whole = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = 4 + new DataView(whole.buffer).getUint32(0, true);
  const contents = JSON.parse(new TextDecoder().decode(whole.subarray(4, end)));
  Object.assign(shared, contents.constants);
  return {
    ...contents,
    text: (/** @type {Paragraphs} */ numbers) =>
      numbers.map((number) => contents.paragraphs[number]).join("\n\n"),
    bytes: (/** @type {Span} */ [start, stop]) => whole.slice(end + start, end + stop),
  };
}
