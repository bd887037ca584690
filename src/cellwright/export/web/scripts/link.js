// Keep the page's address true to its first generation, so that the address can be shared.
import { shared } from "./archive.js";
import { setText } from "./dom.js";
import { patternScene } from "./patterns.js";
import { Refusal } from "./refusal.js";
import { rleText } from "./rle_writing.js";
import { textsOf } from "./settings.js";

/** @import { Session } from "./session.js" */
/** @import { Texts } from "./settings.js" */

const HOLDS = {
  settings: "The page's address holds the rule, size and seed. Copy it to share a find.",
  pattern: "The page's address holds this pattern. Copy it to share the pattern.",
  nothing: "This pattern is too large for the page's address. Save it to share it.",
};

/** @returns {Texts} */
export function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export class Link {
  /** @type {string | null} What was drawn on the first generation, as RLE. */
  #drawing = null;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  showSettings() {
    this.#drawing = null;
    this.showRule();
  }

  showRule() {
    const { archive, settings } = this.session;
    const { rle = "", ...others } = textsOf(archive, settings);
    if (this.#drawing) write({ rle: this.#drawing, rule: others.rule });
    else if (!rle) write(others);
    else if (settings.seed !== null) write({ rle, ...others });
    else
      write({ rle, ...(settings.rule.text !== settings.scene.rule.text && { rule: others.rule }) });
  }

  /** If it was made on the first generation, and the page could open it again. */
  async showDrawing() {
    const { session } = this;
    const { scene, seed } = session.settings;
    if (!session.isAtStart || !session.archive.hosts.length || scene.size.length > 2) return;
    await session.survey();
    this.#drawing = null;
    if (session.population <= shared.LONGEST_LINK) {
      const text = rleText(
        session,
        await session.world.snapshot(),
        !scene.followed || seed !== null,
      );
      try {
        this.#drawing = patternScene(session.archive, text).link ?? null;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }
    this.showRule();
  }
}

/** @param {Texts} texts */
function write(texts) {
  // These are legal there, and a rule or a pattern is unreadable without them.
  const pairs = String(new URLSearchParams(Object.entries(texts))).replace(
    /%2F|%2C|%24|%3A|%3D/g,
    decodeURIComponent,
  );
  const fits = !texts.rle || pairs.length <= shared.LONGEST_LINK;
  setText("sharing", texts.rle ? (fits ? HOLDS.pattern : HOLDS.nothing) : HOLDS.settings);
  try {
    history.replaceState(null, "", `#${fits ? pairs : ""}`);
  } catch {
    // A sandboxed frame has no address of its own, and the world runs without one.
  }
}
