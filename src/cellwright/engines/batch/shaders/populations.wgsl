// Each world's population. An invocation adds up a stretch of the cells of 32 worlds, with a word
// for each binary digit, and only then takes the worlds apart.

@group(0) @binding(1) var<storage, read> lanes: array<u32>;
@group(0) @binding(2) var<storage, read_write> totals: array<atomic<u32>>;

const STRETCH = {{ stretch }}u;
const DIGITS = {{ stretch.bit_length() }}u;

@compute @workgroup_size(GROUP_SIZE)
fn count_cells(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    let across = 4u * batch.groups;
    let column = task % across;
    let first = task / across * STRETCH;
    var digits: array<u32, DIGITS>;
    for (var cell = first; cell < min(first + STRETCH, batch.plane_bits); cell++) {
        var carry = 0u;
        for (var plane = 0u; plane < PLANES; plane++) {
            carry |= lanes[(plane * batch.plane_bits + cell) * across + column];
        }
        for (var digit = 0u; digit < DIGITS; digit++) {
            let old = digits[digit];
            digits[digit] = old ^ carry;
            carry &= old;
        }
    }
    for (var world = 0u; world < 32u; world++) {
        var total = 0u;
        for (var digit = 0u; digit < DIGITS; digit++) {
            total |= ((digits[digit] >> world) & 1u) << digit;
        }
        if total > 0u {
            atomicAdd(&totals[32u * column + world], total);
        }
    }
}
