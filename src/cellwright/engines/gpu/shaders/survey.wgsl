// Count a chunk's cells and find their bounds, so that neither needs the cells read back.

// All zero at the start. The lower bounds are complemented, so that they too are maxima.
struct Survey {
    population: atomic<u32>,
    lowest: array<atomic<u32>, 3>,  // line, row within it, and x
    highest: array<atomic<u32>, 3>,
    recorded: u32,
    history: array<u32>,
}

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> found: Survey;

const SURVEY_ROWS = {{ survey_rows }}u;

@compute @workgroup_size(GROUP_SIZE)
fn survey(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let task = task_number(id, groups);
    let word = 1u + task % cell_words();
    let first = task / cell_words() * SURVEY_ROWS;
    let stop = min(first + SURVEY_ROWS, chunk.lines * chunk.rows_per_line);
    let mask = cell_mask(word);
    // Most of a huge world is often empty, and a plain pass finds that out soonest.
    var anything = 0u;
    for (var line = 0u; line < (max(stop, first) - first) * PLANES; line++) {
        anything |= cells[row_start(first) + word + line * chunk.pitch];
    }
    if (anything & mask) == 0u {
        return;
    }
    var population = 0u;
    var columns = 0u;
    var lowest = ~vec2u(0u);
    var highest = vec2u(0u);
    for (var row = first; row < stop; row++) {
        var bits = 0u;
        for (var plane = 0u; plane < PLANES; plane++) {
            bits |= cells[row_start(row) + plane * chunk.pitch + word] & mask;
        }
        if bits != 0u {
            let place = vec2u(row / chunk.rows_per_line, row % chunk.rows_per_line);
            population += countOneBits(bits);
            columns |= bits;
            lowest = min(lowest, place);
            highest = max(highest, place);
        }
    }
    if population != 0u {
        let x = 32u * (word - 1u);
        let low = vec3u(lowest, x + firstTrailingBit(columns));
        let high = vec3u(highest, x + firstLeadingBit(columns));
        atomicAdd(&found.population, population);
        for (var axis = 0; axis < 3; axis++) {
            atomicMax(&found.lowest[axis], ~low[axis]);
            atomicMax(&found.highest[axis], high[axis]);
        }
    }
}

@compute @workgroup_size(1)
fn record() {
    found.history[found.recorded] = atomicExchange(&found.population, 0u);
    found.recorded++;
}
