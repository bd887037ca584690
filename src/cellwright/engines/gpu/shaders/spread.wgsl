// For rules that suit circuits badly: the world spread out to a word for each cell, with a halo.
// A generation unpacks the planes, fills the halo, finds the next states, and packs those.

const REACH = {{ reach }}u;

@group(0) @binding(1) var<storage, read_write> planes: array<u32>;
@group(0) @binding(2) var<storage, read_write> spread: array<u32>;
@group(0) @binding(3) var<storage, read_write> next: array<u32>;  // without a halo
@group(0) @binding(4) var<storage, read> pairs: array<vec2u>;  // a place in the halo, and its source

// The halo is a column wider on each side than the reach, for the taps of large neighbourhoods.
fn spread_size() -> vec2u {
    return vec2u(chunk.width + 2u * REACH + 2u, chunk.lines + 2u * REACH);
}

// In 3D, each slab has its own rows of halo.
fn spread_rows_per_line() -> u32 {
    return {{ "chunk.rows_per_line + 2u * REACH" if ndim == 3 else "1u" }};
}

// `row` counts on from one slab to the next.
fn spread_index(x: u32, row: u32) -> u32 {
{%- if ndim == 3 %}
    let y = (row / chunk.rows_per_line + REACH) * spread_rows_per_line() + row % chunk.rows_per_line;
{%- else %}
    let y = row;
{%- endif %}
    return (y + REACH) * spread_size().x + x + REACH + 1u;
}

@compute @workgroup_size(GROUP_SIZE)
fn unpack(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    let x = task % chunk.width;
    let y = task / chunk.width;
    if y >= chunk.lines * chunk.rows_per_line {
        return;
    }
    var bits = 0u;
    for (var plane = 0u; plane < PLANES; plane++) {
        bits |= ((planes[row_start(y) + plane * chunk.pitch + 1u + x / 32u] >> (x % 32u)) & 1u) << plane;
    }
    spread[spread_index(x, y)] = (bits >> 1u) + min(bits, 1u);
}

@compute @workgroup_size(GROUP_SIZE)
fn copy_halo(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    if task < arrayLength(&pairs) {
        spread[pairs[task].x] = spread[pairs[task].y];
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn pack(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    let word = task % cell_words();
    let y = task / cell_words() / PLANES;
    let plane = task / cell_words() % PLANES;
    if y >= chunk.lines * chunk.rows_per_line {
        return;
    }
    var bits = 0u;
    for (var x = 32u * word; x < min(32u * word + 32u, chunk.width); x++) {
        let state = next[y * chunk.width + x];
        let code = select(2u * state - 2u, state, state < 2u);
        bits |= ((code >> plane) & 1u) << (x % 32u);
    }
    planes[row_start(y) + plane * chunk.pitch + 1u + word] = bits;
}
