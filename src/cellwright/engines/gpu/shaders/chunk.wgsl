// What every kernel knows about the buffers. The host declares PLANES.
//
// A world is cut along its first axis into chunks that each fit one binding. A line is a row in 2D
// and a slab of rows in 3D. A row holds its planes one after another, `pitch` words each. Cell x is
// bit x % 32 of word 1 + x / 32; the bits before and after the cells are the row's halo.

struct Chunk {
    width: u32,
    rows_per_line: u32,
    world_lines: u32,
    wraps: u32,  // 0 if the edges are dead, and 1 if the halo says what lies beyond them
    pitch: u32,
    first_line: u32,
    lines: u32,
    ghost_lines: u32,  // copies of the neighbouring chunks' lines, on each side; 0 if it needs none
    strip_rows: u32,  // how far one invocation walks
}

@group(0) @binding(0) var<uniform> chunk: Chunk;

const GROUP_SIZE = {{ group_size }}u;

// Large dispatches use two dimensions, since each is limited to 65535 groups.
fn task_number(id: vec3u, groups: vec3u) -> u32 {
    return id.x + id.y * groups.x * GROUP_SIZE;
}

fn cell_words() -> u32 {
    return (chunk.width + 31u) / 32u;
}

// Where one of the chunk's own rows starts.
fn row_start(row: u32) -> u32 {
    return (chunk.ghost_lines * chunk.rows_per_line + row) * PLANES * chunk.pitch;
}

fn low_bits(count: u32) -> u32 {
    return select((1u << (count & 31u)) - 1u, ~0u, count >= 32u);
}

// The bits of a row's word that are cells, not halo.
fn cell_mask(word: u32) -> u32 {
    let before = min(chunk.width, 32u * (word - 1u));
    return select(low_bits(chunk.width - before), 0u, word == 0u);
}
