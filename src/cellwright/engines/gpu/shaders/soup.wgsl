// Make a soup in place. cells/soup.py defines the hash.

struct Soup {
    axis_seeds: vec3u,  // for x, y and z
    highest: u32,  // of the hashes that are alive
    start: vec3u,  // the box to fill
    dimensions: u32,
    stop: vec3u,
    states: u32,  // if there are more than two: see cells/mixed_soup.py
}

@group(0) @binding(1) var<storage, read_write> cells: array<u32>;
@group(0) @binding(2) var<uniform> soup: Soup;

fn mixed(value: u32) -> u32 {
    var bits = value;
{%- for shift, factor in mix_rounds %}
    bits = (bits ^ (bits >> {{ shift }}u)) * {{ factor }}u;
{%- endfor %}
    return bits;
}

fn key(coordinate: u32, axis_seed: u32) -> u32 {
    return mixed(mixed(coordinate) ^ axis_seed);
}

@compute @workgroup_size(GROUP_SIZE)
fn sow(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    let row = task / cell_words();
    if row >= chunk.lines * chunk.rows_per_line {
        return;
    }
    let line = chunk.first_line + row / chunk.rows_per_line;
    let yz = select(vec2u(line, 0u), vec2u(row % chunk.rows_per_line, line), soup.dimensions == 3u);
    let y_key = key(yz.x, soup.axis_seeds.y);
    let z_key = key(yz.y, soup.axis_seeds.z);
    for (var plane = 0u; plane < select(1u, PLANES, soup.states > 2u); plane++) {
        var bits = 0u;
        for (var bit = 0u; bit < 32u; bit++) {
            let place = vec3u(task % cell_words() * 32u + bit, yz);
            let hash = mixed((key(place.x, soup.axis_seeds.x) ^ y_key) + z_key);
            let inside = all(place >= soup.start) && all(place < soup.stop);
            var code = 1u;
            if soup.states > 2u {
                code = max(1u, hash % (soup.states - 1u) * 2u);
            }
            bits |= (u32(inside && hash <= soup.highest) & (code >> plane)) << bit;
        }
        cells[row_start(row) + plane * chunk.pitch + 1u + task % cell_words()] = bits;
    }
}
