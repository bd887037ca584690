// Several generations of a 2D world in one trip to memory.
//
// An invocation walks down a strip. Each generation keeps its last two rows in registers, takes a
// row from the generation before it, and hands on the row above that.

struct Generation {
    above: {{ RowSums }},
    here: {{ RowSums }},
    state: {{ State }},
}

// Dead edges are masked in every generation, or cells born outside would act on those inside. The
// counter planes outside do no harm, as they only block births.
fn advance(kept: ptr<function, Generation>, below: {{ State }}, inside: Bits) -> {{ State }} {
    let sums = along_row(below[0]);
    var next = decay(stage_y((*kept).above, (*kept).here, sums), (*kept).state);
    next[0] &= inside;
    *kept = Generation((*kept).here, sums, below);
    return next;
}

@compute @workgroup_size(GROUP_SIZE)
fn advance_strip(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    let windows = (chunk.pitch - 2u) / WINDOW_WORDS;
    let word = 1u + task % windows * WINDOW_WORDS;
    let first = i32(task / windows * chunk.strip_rows);
    let stop = min(first + i32(chunk.strip_rows), i32(chunk.lines));
    if first >= stop {
        return;
    }
    let columns = column_mask(word);
{%- for age in range(depth) %}
    var generation{{ age }}: Generation;
{%- endfor %}

    for (var row = first - {{ depth }}; row < stop + {{ depth }}; row++) {
        var state = load_state(line_start(row) + word);
        state[0] &= Bits(line_mask(row));
{%- for age in range(depth) %}
        state = advance(&generation{{ age }}, state, columns & Bits(line_mask(row - {{ age + 1 }})));
{%- endfor %}
        if row - {{ depth }} >= first {
            store_state(row_start(u32(row - {{ depth }})) + word, state);
        }
    }
}
