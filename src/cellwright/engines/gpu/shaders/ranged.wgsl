// A large neighbourhood, by the method of compiler/taps.py. For each direction, one pass makes
// running sums and another adds their taps to `changes`. The last adds those up down each column.

struct Tap {
    dy: i32,
    dx: i32,
    factor: u32,
    sum: u32,
}

@group(0) @binding(5) var<storage, read_write> running: array<u32>;
@group(0) @binding(6) var<storage, read_write> changes: array<u32>;
@group(0) @binding(7) var<storage, read> taps: array<Tap>;
@group(0) @binding(8) var<uniform> direction: vec2i;  // dy and dx
@group(0) @binding(9) var<storage, read> values: array<u32>;

// The changes of one sum, for the row of cells that is REACH above a row of the spread world.
fn change_index(sum: u32, x: u32, row: u32) -> u32 {
    return (sum * spread_size().y + row) * chunk.width + x;
}

// Each task walks one line in the direction. Diagonals may start outside, and wrap round.
@compute @workgroup_size(GROUP_SIZE)
fn run_sums(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    let size = spread_size();
    let along_row = all(direction == vec2i(0, 1));
    if task >= select(size.x, size.y, along_row) {
        return;
    }
    let stride = vec2u(u32(i32(size.x) + direction.y), u32(!along_row));
    let kept = u32(any(direction != vec2i(0)));
    var place = select(vec2u(task, 0u), vec2u(0u, task), along_row);
    var sum = 0u;
    for (var left = select(size.y, size.x, along_row); left > 0u; left--) {
        let index = place.y * size.x + place.x;
        sum = sum * kept + values[spread[index]];
        running[index] = sum;
        place += stride;
        place.x %= size.x;
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn add_taps(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    let x = task % chunk.width;
    let row = task / chunk.width;
    if row >= spread_size().y {
        return;
    }
    var change = 0u;
    for (var index = 0u; index < arrayLength(&taps); index++) {
        let tap = taps[index];
        let y = i32(row) - i32(REACH) + tap.dy;
        let sum = running[max(y, 0) * i32(spread_size().x) + i32(x + REACH + 1u) + tap.dx];
        change += select(0u, tap.factor * sum, y >= 0);
    }
    changes[change_index(taps[0].sum, x, row)] += change;
}

fn next_state(state: u32, sum: u32) -> u32 {
    let born = false{% for low, high in birth %} || (sum >= {{ low }}u && sum <= {{ high }}u){% endfor %};
    let survives = false{% for low, high in survival %} || (sum >= {{ low }}u && sum <= {{ high }}u){% endfor %};
    if state == 0u {
        return u32(born);
    }
    return select((state + 1u) % {{ states }}u, 1u, state == 1u && survives);
}

@compute @workgroup_size(GROUP_SIZE)
fn decide_column(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let x = task_number(id, groups);
    if x >= chunk.width {
        return;
    }
    var sums = vec2u(0u);
    for (var row = 0u; row < spread_size().y; row++) {
{%- for sum in range(sums) %}
        sums[{{ sum }}] += changes[change_index({{ sum }}u, x, row)];
        changes[change_index({{ sum }}u, x, row)] = 0u;
{%- endfor %}
        if row >= 2u * REACH {
            let y = row - 2u * REACH;
            let odd = (x + y) % {{ sums }}u == 1u;
            next[y * chunk.width + x] = next_state(spread[spread_index(x, y)], select(sums.x, sums.y, odd));
        }
    }
}
