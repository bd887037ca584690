// One generation of a 3D world. An invocation walks along y within one slab, and keeps the sums of
// the last two rows, over three slabs, in registers.

fn along_slabs(starts: vec3u, masks: vec3u, y: i32) -> {{ SlabSums }} {
    let at = starts + wrapped(y, chunk.rows_per_line) * PLANES * chunk.pitch;
    let inside = masks & vec3u(axis_mask(y, chunk.rows_per_line));
    return stage_z(
        along_row(load_window(at.x) & Bits(inside.x)),
        along_row(load_window(at.y) & Bits(inside.y)),
        along_row(load_window(at.z) & Bits(inside.z)),
    );
}

@compute @workgroup_size(GROUP_SIZE)
fn advance_strip(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    let windows = (chunk.pitch - 2u) / WINDOW_WORDS;
    let strips = (chunk.rows_per_line + chunk.strip_rows - 1u) / chunk.strip_rows;
    let word = 1u + task % windows * WINDOW_WORDS;
    let first = i32(task / windows % strips * chunk.strip_rows);
    let stop = min(first + i32(chunk.strip_rows), i32(chunk.rows_per_line));
    let z = i32(task / windows / strips);
    if z >= i32(chunk.lines) {
        return;
    }
    let columns = column_mask(word);
    let starts = vec3u(line_start(z - 1), line_start(z), line_start(z + 1)) + word;
    let masks = vec3u(line_mask(z - 1), ~0u, line_mask(z + 1));

    var above = along_slabs(starts, masks, first - 1);
    var here = along_slabs(starts, masks, first);
    for (var y = first; y < stop; y++) {
        let below = along_slabs(starts, masks, y + 1);
        let at = starts.y + u32(y) * PLANES * chunk.pitch;
        var next = decay(stage_y(above, here, below), load_state(at));
        next[0] &= columns;
        store_state(at, next);
        above = here;
        here = below;
    }
}
