// The window that an invocation slides down the grid, shared by the 2D and 3D steps.
//
// It is three words of cells and a fourth that closes them into a ring: its low half is the 16
// cells to their right, and its high half the 16 to their left. The false seam in the middle of that
// word spoils one more cell each generation, so the three words stay exact for 16 generations.

alias Bits = vec4u;

@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> result: array<u32>;
// Only an adjustable circuit reads this: birth, survival, and the number of states less 2.
@group(0) @binding(3) var<uniform> rule_words: vec4u;

const WINDOW_WORDS = 3u;

fn window_of(left: u32, cells: vec3u, right: u32) -> Bits {
    return Bits(cells, (right & 0xffffu) | (left & 0xffff0000u));
}

fn load_window(at: u32) -> Bits {
    let cells = vec3u(source[at], source[at + 1u], source[at + 2u]);
    return window_of(source[at - 1u], cells, source[at + 3u]);
}

fn store_window(at: u32, window: Bits) {
    result[at] = window.x;
    result[at + 1u] = window.y;
    result[at + 2u] = window.z;
}

// The bits of a window in which cells may live.
fn column_mask(word: u32) -> Bits {
    let cells = vec3u(cell_mask(word), cell_mask(word + 1u), cell_mask(word + 2u));
    let mask = window_of(cell_mask(word - 1u), cells, cell_mask(word + 3u));
    return select(mask, ~Bits(0u), chunk.wraps != 0u);
}

// All ones if this index along an axis holds cells, and zero beyond a dead edge.
fn axis_mask(index: i32, size: u32) -> u32 {
    return select(0u, ~0u, chunk.wraps != 0u || u32(index) < size);
}

// Some drivers get the remainder of a negative number wrong.
fn wrapped(index: i32, size: u32) -> u32 {
    return select(u32(index) % size, size - 1u - u32(-1 - index) % size, index < 0);
}

// Where a line starts. It may lie up to `ghost_lines` outside the chunk.
fn line_start(line: i32) -> u32 {
    let own = wrapped(line, chunk.lines);
    let stored = select(u32(line) + chunk.ghost_lines, own, chunk.ghost_lines == 0u);
    return stored * chunk.rows_per_line * PLANES * chunk.pitch;
}

fn line_mask(line: i32) -> u32 {
    return axis_mask(i32(chunk.first_line) + line, chunk.world_lines);
}

fn along_row(alive: Bits) -> {{ RowSums }} {
    let before = (alive << Bits(1u)) | (alive.wxyz >> Bits(31u));
    let after = (alive >> Bits(1u)) | (alive.yzwx << Bits(31u));
    return stage_x(array(before), array(alive), array(after));
}

fn load_state(at: u32) -> {{ State }} {
    return {{ State }}(
{%- for plane in range(planes) %}
        load_window(at + {{ plane }}u * chunk.pitch),
{%- endfor %}
    );
}

fn store_state(at: u32, state: {{ State }}) {
{%- for plane in range(planes) %}
    store_window(at + {{ plane }}u * chunk.pitch, state[{{ plane }}]);
{%- endfor %}
}
