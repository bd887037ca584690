// Fill the halo of a twisted, shifted or B0 grid, a bit at a time, from a list.

@group(0) @binding(1) var<storage, read_write> cells: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read> pairs: array<vec2u>;  // a bit's place, and its source's

@compute @workgroup_size(GROUP_SIZE)
fn copy_halo(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    if task >= arrayLength(&pairs) {
        return;
    }
    let pair = pairs[task];
    let bit = 1u << (pair.x % 32u);
    if ((atomicLoad(&cells[pair.y / 32u]) >> (pair.y % 32u)) & 1u) == 1u {
        atomicOr(&cells[pair.x / 32u], bit);
    } else {
        atomicAnd(&cells[pair.x / 32u], ~bit);
    }
}
