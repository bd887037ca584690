// A world as cellwright's own file, a zip archive. It follows formats/npz.py and npz_cells.py.
import { samplesOf } from "./reading.js";

/** @import { Snapshot } from "./layout.js" */
/** @import { Session } from "./session.js" */

const [ZIP_VERSION, DEFLATED, FIRST_DAY] = [20, 8, 0x21];

/** @type {(session: Session, cells: Snapshot) => Promise<Blob>} */
export function npzFile(session, all) {
  const { scene, rule, seed } = session.settings;
  const { description, notes, table } = scene.npz;
  const cells = scene.isLine ? all.lastRow() : all;
  const size = cells.layout.size.slice(0, scene.isLine ? 1 : 3);
  const planes = Math.ceil(Math.log2(rule.states));
  const fields = {
    ...description,
    ...(session.isOriginal ? notes : { name: "", author: "", comments: [] }),
    ...{ rule: rule.text, grid: size, origin: size.map(() => 0), extent: size },
    cells: { layout: "planes", planes, slab_height: size.at(-1) },
    seed: session.isCleared ? null : (seed ?? description.seed),
  };
  // JSON.stringify refuses numbers that are so large.
  const chance = scene.chanceSeed === null ? "" : `"chance_seed":${session.chanceSeed},`;
  const json = `{"generation":${session.world.generation},${chance}${JSON.stringify(fields).slice(1)}`;
  const shape = [planes, ...size.slice(1).toReversed(), Math.ceil(size[0] / 8)];
  return zipped({
    "cellwright.json": new Blob([json]),
    "slab_0.npy": npy(shape, bitPlanes(cells, planes)),
    ...(table && { "table.rule": new Blob([table]) }),
  });
}

/** @type {(cells: Snapshot, planes: number) => Uint8Array<ArrayBuffer>} One for each bit of a state. */
function bitPlanes(cells, planes) {
  const { rows, size } = cells.layout;
  const pitch = Math.ceil(size[0] / 8);
  const bytes = new Uint8Array(planes * rows * pitch);
  for (let row = 0; row < rows; row++) {
    const start = [0, row % size[1], Math.floor(row / size[1])];
    const states = samplesOf(cells, { start, shape: [size[0], 1, 1], step: 1 });
    for (let x = 0; x < size[0]; x++) {
      for (let plane = 0; states[x] >> plane; plane++)
        bytes[(plane * rows + row) * pitch + (x >> 3)] |= ((states[x] >> plane) & 1) << (x & 7);
    }
  }
  return bytes;
}

/** @type {(shape: number[], bytes: Uint8Array<ArrayBuffer>) => Blob} */
function npy(shape, bytes) {
  const fields = `{'descr': '|u1', 'fortran_order': False, 'shape': (${shape.join(", ")})}`;
  const header = `${fields.padEnd(117)}\n`; // with the ten bytes before it, 128
  return new Blob([Uint8Array.of(0x93), "NUMPY", Uint16Array.of(1, header.length), header, bytes]);
}

/** @param {Record<string, Blob>} members */
async function zipped(members) {
  /** @type {BlobPart[][]} */
  const [bodies, directory] = [[], []];
  for (const [name, member] of Object.entries(members)) {
    // A gzip file has the same deflated data and the same checksum, inside a frame of its own.
    const gzip = await new Response(
      member.stream().pipeThrough(new CompressionStream("gzip")),
    ).blob();
    const data = gzip.slice(10, -8);
    const facts = new Blob([
      Uint16Array.of(ZIP_VERSION, 0, DEFLATED, 0, FIRST_DAY),
      gzip.slice(-8, -4),
      Uint32Array.of(data.size, member.size),
      Uint16Array.of(name.length, 0),
    ]);
    const offset = Uint32Array.of(new Blob(bodies).size);
    directory.push(
      "PK\x01\x02",
      Uint16Array.of(ZIP_VERSION),
      facts,
      new Uint8Array(10),
      offset,
      name,
    );
    bodies.push("PK\x03\x04", facts, name, data);
  }
  const [body, listing] = [new Blob(bodies), new Blob(directory)];
  const count = Object.keys(members).length;
  const end = [Uint16Array.of(0, 0, count, count), Uint32Array.of(listing.size, body.size)];
  return new Blob([body, listing, "PK\x05\x06", ...end, Uint16Array.of(0)]);
}
