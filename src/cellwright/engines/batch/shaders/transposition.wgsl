// Worlds into the lanes and out. An invocation transposes 32 bits of 32 worlds.

@group(0) @binding(1) var<storage, read_write> words: array<u32>;
@group(0) @binding(2) var<storage, read_write> lanes: array<u32>;

fn move_square(task: u32, inward: bool) {
    let across = 4u * batch.groups;
    let column = task % across;
    let word = task / across;
    if 32u * word >= batch.all_bits {
        return;
    }
    let first_word = 64u * (word / 2u * across + column) + word % 2u;
    let first_lane = 32u * word * across + column;
    var rows: array<u32, 32>;
    for (var row = 0u; row < 32u; row++) {
        rows[row] = select(lanes[first_lane + row * across], words[first_word + 2u * row], inward);
    }
    // Swap the off-diagonal quarters, then those of each quarter, and so on.
    var low_halves = 0xffffu;
    for (var apart = 16u; apart > 0u; apart >>= 1u) {
        for (var pair = 0u; pair < 16u; pair++) {
            let upper = pair + (pair & ~(apart - 1u));
            let swapped = ((rows[upper] >> apart) ^ rows[upper + apart]) & low_halves;
            rows[upper] ^= swapped << apart;
            rows[upper + apart] ^= swapped;
        }
        low_halves ^= low_halves << (apart >> 1u);
    }
    for (var row = 0u; row < 32u; row++) {
        if inward {
            lanes[first_lane + row * across] = rows[row];
        } else {
            words[first_word + 2u * row] = rows[row];
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn enter_lanes(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    move_square(task_number(id, groups), true);
}

@compute @workgroup_size(GROUP_SIZE)
fn leave_lanes(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    move_square(task_number(id, groups), false);
}
