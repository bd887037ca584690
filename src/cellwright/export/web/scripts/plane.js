// Mark the layer of a 3D world that the tools draw on. It is SVG, over whatever drew the cells.
import { element } from "./dom.js";

/** @import { Shot } from "./shot.js" */

const LEAST_LINE_PIXELS = 6;

/**
 * @param {Shot | null} shot In CSS pixels. With none, or without a cut, nothing is marked.
 * @param {number[]} size Of the world.
 */
export function markPlane(shot, size) {
  const lines = [];
  if (shot?.cut) {
    const { axis, index } = shot.cut;
    const level = index + (shot.hidesLower(shot.cut) ? 0 : 1);
    const gap = 2 ** Math.max(0, Math.ceil(Math.log2(LEAST_LINE_PIXELS / shot.scale)));
    for (const across of [0, 1, 2].filter((it) => it !== axis)) {
      for (let at = 0; at < size[across] + gap; at += gap) {
        const ends = [0, 1].map((far) =>
          size.map((side, it) =>
            it === axis ? level : it === across ? Math.min(at, side) : far * side,
          ),
        );
        const pixels = shot.pixelsOf(ends[0], ends[1]);
        if (pixels) lines.push(`M${pixels.join("L")}`);
      }
    }
  }
  const [path, wanted] = [element("plane"), lines.join("")];
  if (path.getAttribute("d") !== wanted) path.setAttribute("d", wanted);
}
