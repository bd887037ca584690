// A rule that is a formula: see rules/formula.py, and rules/chance.py for its draws.

// Each pair is the low word and then the high one.
struct Clock {
    generation: vec2u,
    seed: vec2u,
    origin: array<u32, 3>,  // z, y and x
}

@group(0) @binding(5) var<storage, read> tables: array<u32>;
@group(0) @binding(6) var<storage, read> settings: array<u32>;
@group(0) @binding(7) var<storage, read_write> clock: Clock;
@group(0) @binding(8) var<uniform> parity: vec4u;  // of the generation

fn state_at(here: i32, dz: i32, dy: i32, dx: i32) -> u32 {
    return spread[here + (dz * i32(spread_rows_per_line()) + dy) * i32(spread_size().x) + dx];
}

// How many cells are in a state, or have it as their entry in a table. From `first` on, the tables
// hold a dz, a dy, a dx and a length for each stretch of cells.
fn matches(here: i32, state: u32, table: u32, first: u32, stretches: u32) -> u32 {
    var count = 0u;
    for (var at = first; at < first + 4u * stretches; at += 4u) {
        let start = bitcast<vec3i>(vec3u(tables[at], tables[at + 1u], tables[at + 2u]));
        for (var x = 0; x < i32(tables[at + 3u]); x++) {
            let seen = state_at(here, start.x, start.y, start.z + x);
            count += u32(select(tables[table + seen * u32(table > 0u)], seen, table == 0u) == state);
        }
    }
    return count;
}

fn mixed(keys: vec2u) -> vec2u {
    var value = keys;
{%- for shift, factor in mix_rounds %}
    value = (value ^ (value >> vec2u({{ shift }}u))) * {{ factor }}u;
{%- endfor %}
    return value;
}

// `spot` is the cell's z, y and x in the world.
fn draw(number: u32, spot: vec3u) -> u32 {
    var keys = mixed(mixed(vec2u(clock.seed.x)) + vec2u({{ keys[0] }}u, {{ keys[1] }}u));
{%- for word in ["clock.seed.y", "clock.generation.x", "clock.generation.y", "number", "spot[0]", "spot[1]"] %}
    keys = mixed(keys ^ vec2u({{ word }}));
{%- endfor %}
    var value = spot[2] * {{ stride }}u + keys.x;
    value = (value ^ (value >> {{ mix_rounds[0][0] }}u)) * {{ mix_rounds[0][1] }}u;
    return (value ^ (value >> {{ mix_rounds[1][0] }}u) ^ keys.y) * {{ mix_rounds[1][1] }}u;
}

@compute @workgroup_size(GROUP_SIZE)
fn apply_formula(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    if task >= chunk.lines * chunk.rows_per_line * chunk.width {
        return;
    }
    let row = task / chunk.width;
    let x = task % chunk.width;
    let here = i32(spread_index(x, row));
{%- if ndim == 3 %}
    let place = vec3u(row / chunk.rows_per_line, row % chunk.rows_per_line, x);
{%- else %}
    let place = vec3u(0u, row, x);
{%- endif %}
    let spot = place + vec3u(clock.origin[0], clock.origin[1], clock.origin[2]);
    let odd = vec4u(place, parity.x) % 2u == vec4u(1u);
{%- for line in lines %}
    {{ line }}
{%- endfor %}
    // The tables start with 0. This keeps every binding in use, whatever the formula.
    next[task] = result + tables[0] * (settings[0] + clock.seed.x + spread[0]);
}

@compute @workgroup_size(GROUP_SIZE)
fn tick(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    if task_number(id, groups) == 0u {
        clock.generation.x++;
        clock.generation.y += u32(clock.generation.x == 0u);
    }
}
