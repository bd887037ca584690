// A rule that is a formula: see rules/formula.py.

@group(0) @binding(5) var<storage, read> tables: array<u32>;
@group(0) @binding(8) var<uniform> generation: vec4u;

fn state_at(here: i32, dy: i32, dx: i32) -> u32 {
    return spread[here + dy * i32(spread_size().x) + dx];
}

// How many cells are in a state. The tables hold each row's width, from `widths` on.
fn matches(here: i32, state: u32, widths: u32, rows: i32) -> u32 {
    var count = 0u;
    for (var dy = -rows; dy <= rows; dy++) {
        let width = i32(tables[widths + u32(dy + rows)]);
        for (var dx = -width; dx <= width; dx++) {
            count += u32(state_at(here, dy, dx) == state);
        }
    }
    return count;
}

@compute @workgroup_size(GROUP_SIZE)
fn apply_formula(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    if task >= chunk.lines * chunk.width {
        return;
    }
    let place = vec3u(task / chunk.width, task % chunk.width, generation.x);
    let here = i32(spread_index(place.y, place.x));
    let odd = place % 2u == vec3u(1u);
{%- for line in lines %}
    {{ line }}
{%- endfor %}
    // The first entry is 0. It keeps the binding in use, whatever the formula.
    next[task] = result + tables[0];
}
