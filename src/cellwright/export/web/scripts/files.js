// Files for the visitor: cells as RLE where that can hold the world, and else as .npz.
import { npzFile } from "./npz.js";
import { rleCanHold, rleText } from "./rle_writing.js";

/** @import { Session } from "./session.js" */

/**
 * @param {Session} session
 * @param {Blob} blob
 * @param {string} extension
 */
export function download(session, blob, extension) {
  const { settings, world, isCleared } = session;
  const name = hasOwnTitle(session) ? settings.scene.name : isCleared ? "drawing" : "soup";
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: `${name}-${world.generation}.${extension}`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/**
 * A pattern's name is for its cells. That of a scene with a soup is for any soup.
 * @param {Session} session
 */
export const hasOwnTitle = ({ settings, isOriginal }) => isOriginal || !settings.scene.cells;

/** @param {Session} session */
export async function saveCells(session) {
  await session.survey();
  const cells = await session.world.snapshot();
  if (rleCanHold(session.settings))
    download(session, new Blob([rleText(session, cells, true)]), "rle");
  else download(session, await npzFile(session, cells), "npz");
}
