// The ways in which a pattern reaches a playground: pasted, dropped, typed or chosen.
import { control, element } from "./dom.js";
import { LONGEST_PATTERN, TOO_LONG } from "./patterns.js";
import { Refusal } from "./refusal.js";

/** @import { App } from "./app.js" */

const BYTE_ORDER_MARKS = new Map([
  ["255,254", "utf-16le"],
  ["254,255", "utf-16be"],
]);

/** @param {App} app */
export function listenForPatterns(app) {
  const field = control("pattern");
  const chooser = control("file");
  /** @param {string | File} source */
  const open = (source) =>
    app.enter(async () => {
      await app.open({ rle: typeof source === "string" ? source : await textOf(source) });
      field.value = "";
    });
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  function take(event, data) {
    const source = data?.files[0] ?? data?.getData("text/plain");
    if (!source || (event.target instanceof HTMLInputElement && !data?.files.length)) return;
    event.preventDefault();
    field.blur();
    open(source);
  }

  addEventListener("paste", (event) => take(event, event.clipboardData));
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("dragover", (event) => event.preventDefault()); // which allows the drop
  // A phone's keyboard may put text in without pasting it.
  field.addEventListener("change", () => field.value.trim() && open(field.value));
  element("choose").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) open(chooser.files[0]);
    chooser.value = "";
  });
}

/** @param {File} file */
async function textOf(file) {
  if (file.size > LONGEST_PATTERN) throw new Refusal(TOO_LONG);
  const bytes = new Uint8Array(
    await file.arrayBuffer().catch(() => {
      throw new Refusal("That cannot be read as a file.");
    }),
  );
  const encoding = BYTE_ORDER_MARKS.get(String(bytes.subarray(0, 2))) ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
