// Translate each WGSL file named on the command line to a Metal file beside it, as wgpu would.
import { readFileSync, writeFileSync } from "node:fs";
import { translate } from "naga-wasm";

for (const path of process.argv.slice(2)) {
  const source = readFileSync(path, "utf8");
  const metal = translate({ from: "wgsl", to: "msl", source, options: { langVersion: [2, 4] } });
  // metal_stdlib.h stands in for Apple's headers.
  writeFileSync(path.replace(/wgsl$/, "metal"), metal.replace(/^#include.*$/gm, ""));
}
