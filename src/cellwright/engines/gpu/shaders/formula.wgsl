// A rule that is a formula: see rules/formula.py, and rules/chance.py for its draws.

// Each pair is the low word and then the high one.
struct Clock {
    generation: vec2u,
    seed: vec2u,
    origin: vec2u,  // y and x
}

@group(0) @binding(5) var<storage, read> tables: array<u32>;
@group(0) @binding(6) var<storage, read> settings: array<u32>;
@group(0) @binding(7) var<storage, read_write> clock: Clock;
@group(0) @binding(8) var<uniform> parity: vec4u;  // of the generation

fn state_at(here: i32, dy: i32, dx: i32) -> u32 {
    return spread[here + dy * i32(spread_size().x) + dx];
}

// How many cells are in a state, or have it as their entry in a table. From `first` on, the tables
// hold a dy, a dx and a length for each stretch of cells.
fn matches(here: i32, state: u32, table: u32, first: u32, stretches: u32) -> u32 {
    var count = 0u;
    for (var at = first; at < first + 3u * stretches; at += 3u) {
        for (var x = 0u; x < tables[at + 2u]; x++) {
            let seen = state_at(here, bitcast<i32>(tables[at]), bitcast<i32>(tables[at + 1u] + x));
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

fn draw(number: u32, place: vec3u) -> u32 {
    let spot = place.xy + clock.origin;
    var keys = mixed(mixed(vec2u(clock.seed.x)) + vec2u({{ keys[0] }}u, {{ keys[1] }}u));
{%- for word in ["clock.seed.y", "clock.generation.x", "clock.generation.y", "number", "0u", "spot.x"] %}
    keys = mixed(keys ^ vec2u({{ word }}));
{%- endfor %}
    var value = spot.y * {{ stride }}u + keys.x;
    value = (value ^ (value >> {{ mix_rounds[0][0] }}u)) * {{ mix_rounds[0][1] }}u;
    return (value ^ (value >> {{ mix_rounds[1][0] }}u) ^ keys.y) * {{ mix_rounds[1][1] }}u;
}

@compute @workgroup_size(GROUP_SIZE)
fn apply_formula(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    if task >= chunk.lines * chunk.width {
        return;
    }
    let place = vec3u(task / chunk.width, task % chunk.width, parity.x);
    let here = i32(spread_index(place.y, place.x));
    let odd = place % 2u == vec3u(1u);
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
