// One generation. An invocation walks a strip of one group of worlds along y, and keeps the sums of
// the last two rows in registers. Places count from the corner of the halo.

@group(0) @binding(1) var<storage, read> present: array<Bits>;
@group(0) @binding(2) var<storage, read_write> following: array<Bits>;
// The cell that shows at each place, or all ones beyond a dead edge.
@group(0) @binding(3) var<storage, read> neighbors: array<u32>;

const STRIP_ROWS = {{ strip_rows }}u;

fn alive_at(group: u32, place: u32) -> array<Bits, 1> {
    let cell = neighbors[place];
    let dead = cell == ~0u;
    let bits = present[select(cell, 0u, dead) * batch.groups + group];
    return array<Bits, 1>(select(bits, Bits(0u), dead));
}

fn along_row(group: u32, z: u32, y: u32, x: u32) -> {{ sums[0] }} {
    let place = (z * (batch.height + 2u) + y) * (batch.width + 2u) + x;
    return stage_x(alive_at(group, place), alive_at(group, place + 1u), alive_at(group, place + 2u));
}

fn row_sums(group: u32, z: u32, y: u32, x: u32) -> {{ sums[-1] }} {
    return {% if sums | length == 1 %}along_row(group, z, y, x){% else %}stage_z(along_row(group, z, y, x), along_row(group, z + 1u, y, x), along_row(group, z + 2u, y, x)){% endif %};
}

@compute @workgroup_size(GROUP_SIZE)
fn advance_worlds(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    let strips = (batch.height + STRIP_ROWS - 1u) / STRIP_ROWS;
    let group = task % batch.groups;
    let column = task / batch.groups;
    let x = column % batch.width;
    let first = column / batch.width % strips * STRIP_ROWS;
    let z = column / batch.width / strips;
    if z >= batch.depth {
        return;
    }
    let plane_stride = batch.plane_bits * batch.groups;
    let settings = PLANES * plane_stride + group;
    {% if deciding %}let deciding = array<Bits, {{ deciding }}>({% for n in range(deciding) %}present[settings + {{ n }}u * batch.groups], {% endfor %});{% endif %}
    {% if decaying %}let decaying = array<Bits, {{ decaying }}>({% for n in range(deciding, deciding + decaying) %}present[settings + {{ n }}u * batch.groups], {% endfor %});{% endif %}

    var above = row_sums(group, z, first, x);
    var here = row_sums(group, z, first + 1u, x);
    for (var y = first; y < min(first + STRIP_ROWS, batch.height); y++) {
        let below = row_sums(group, z, y + 2u, x);
        let at = ((z * batch.height + y) * batch.width + x) * batch.groups + group;
        var state: array<Bits, {{ planes }}>;
        for (var plane = 0u; plane < PLANES; plane++) {
            state[plane] = present[at + plane * plane_stride];
        }
        var next = decay(stage_y(above, here, below{{ ', deciding' if deciding else '' }}), state{{ ', decaying' if decaying else '' }});
        for (var plane = 0u; plane < PLANES; plane++) {
            following[at + plane * plane_stride] = next[plane];
        }
        above = here;
        here = below;
    }
}
