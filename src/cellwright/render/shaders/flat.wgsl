// A 2D world from above. A pixel is the mean of the samples that it covers, weighted by area, so
// edges are smooth and crowds shade by density. render/software.py draws the same in NumPy.

// What TILING may be. render/geometry/ says where the cells of each lie.
const SQUARES = 0;
const HEXAGONS = 1;
const TRIANGLES = 2;

// Of hexagons and of triangles, in widths of a cell.
const ROW_HEIGHT = 0.8660254;
// A wider pixel may touch more than three hexagons, and shows nothing of their shape.
const WIDEST_HEXAGON_PIXEL = 0.55;
// Likewise for four triangles in a row.
const WIDEST_TRIANGLE_PIXEL = 1.0;

struct Covered {
    color: vec3f,  // of the cells, weighted by their shares
    filled: f32,  // the sum of those shares
    line: f32,  // the share that is grid line
    owner: vec2f,  // a place in the cell at the pixel's middle
    margin: f32,  // from the pixel's middle to that cell's nearest edge, in pixels
}

// Four cells in a row, in each generation of a tween.
struct Four {
    earlier: vec4u,
    later: vec4u,
}

// A pixel is at most three samples high, so it touches at most four. These are its shares of the
// four that follow `skipped` others.
fn coverage(middle: f32, side: f32, skipped: f32) -> vec4f {
    let low = middle - side / 2.0;
    let edges = floor(low) + skipped + vec4f(0.0, 1.0, 2.0, 3.0);
    let covered = min(edges + 1.0, vec4f(low + side)) - max(edges, vec4f(low));
    return max(covered, vec4f(0.0)) / side;
}

fn bytes_of(word: u32) -> vec4u {
    return (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
}

fn four_states(x: i32, y: i32) -> Four {
    let shift = vec2u(8u * u32(x & 3));
    let next = (sample_words((x >> 2u) + 1, y, 0) << (24u - shift)) << vec2u(8u);
    let words = (sample_words(x >> 2u, y, 0) >> shift) | next;
    return Four(bytes_of(words.x), bytes_of(words.y));
}

// How much of its share of a pixel a cell keeps as it shrinks. One that is too small to show a
// shape fades.
fn kept_share(size: f32, margin: f32) -> f32 {
    let inradius = select(0.5, ROW_HEIGHT / 3.0, TILING == TRIANGLES) / frame.pixel;
    let gap = (1.0 - size) * inradius;
    let shaped = 1.0 - max(0.0, min(margin + 0.5, gap) - max(margin - 0.5, -gap));
    return mix(size * size, shaped * saturate(2.0 * size * inradius), saturate(inradius - 1.0));
}

fn with_changing_cell(before: Covered, states: States, share: f32) -> Covered {
    var found = before;
    if !is_empty(states) {
        let weight = share * kept_share(size_of(states), found.margin);
        found.filled += weight;
        found.color += weight * palette_entry(states).rgb;
    }
    return found;
}

fn with_cells(before: Covered, four: Four, shares: vec4f) -> Covered {
    var found = before;
    let states = four.later;
    if TWEENED {
        found = with_changing_cell(found, States(four.earlier.x, states.x), shares.x);
        found = with_changing_cell(found, States(four.earlier.y, states.y), shares.y);
        found = with_changing_cell(found, States(four.earlier.z, states.z), shares.z);
        return with_changing_cell(found, States(four.earlier.w, states.w), shares.w);
    }
    let weights = select(shares, vec4f(0.0), states == vec4u(0u));
    found.filled += dot(weights, vec4f(1.0));
    if PLAIN {
        found.color = found.filled * frame.alive;
    } else {
        found.color += weights.x * palette[states.x].rgb + weights.y * palette[states.y].rgb;
        found.color += weights.z * palette[states.z].rgb + weights.w * palette[states.w].rgb;
    }
    return found;
}

fn under_rectangle(middle: vec2f, sides: vec2f) -> Covered {
    let first = vec2i(floor(middle - sides / 2.0));
    let columns = coverage(middle.x, sides.x, 0.0);
    var rows = coverage(middle.y, sides.y, 0.0);
    let margins = (0.5 - abs(fract(middle) - 0.5)) / sides;
    let line = f32(any(fract(middle) < sides));
    var found = Covered(vec3f(0.0), 0.0, line, middle, min(margins.x, margins.y));
    for (var y = first.y; rows.x > 0.0; y++) {
        found = with_cells(found, four_states(first.x, y), columns * rows.x);
        if TILING == TRIANGLES {  // their columns are narrow, so a pixel may touch seven
            let further = coverage(middle.x, sides.x, 4.0);
            found = with_cells(found, four_states(first.x + 4, y), further * rows.x);
        }
        rows = vec4f(rows.yzw, 0.0);
    }
    return found;
}

// The middles of three hexagons make a triangle round the pixel. The difference of two of its
// barycentric coordinates is twice the distance to the edge between those two hexagons.
fn under_hexagons(middle: vec2f) -> Covered {
    let first = floor(middle - 0.5);
    let rest = middle - 0.5 - first;
    let aside = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), rest.x > rest.y);
    let nearness = vec3f(1.0 - max(rest.x, rest.y), abs(rest.x - rest.y), min(rest.x, rest.y));
    let margins = (nearness - max(nearness.yzx, nearness.zxy)) / (2.0 * frame.pixel);
    let shares = saturate(0.5 + margins);
    let above = states_at(vec3i(vec2i(first), 0));
    let beside = states_at(vec3i(vec2i(first + aside), 0));
    let below = states_at(vec3i(vec2i(first) + 1, 0));
    let states = Four(vec4u(above.x, beside.x, below.x, 0u), vec4u(above.y, beside.y, below.y, 0u));
    let margin = max(margins.x, max(margins.y, margins.z));
    let nearest = select(select(vec2f(1.0), aside, margins.y >= 0.0), vec2f(0.0), margins.x >= 0.0);
    let bare = Covered(vec3f(0.0), 0.0, saturate(1.25 - margin), first + nearest + 0.5, margin);
    return with_cells(bare, states, vec4f(shares, 0.0) / dot(shares, vec3f(1.0)));
}

// Where the edge to the right of a triangle crosses its row at a depth, from the triangle's middle.
fn right_edge(cell: vec2i, depth: f32) -> f32 {
    let points_down = ((cell.x + cell.y + i32(frame.parity)) & 1) == 0;
    return select(depth, 1.0 - depth, points_down);
}

// The integral of `saturate`.
fn ramp_area(ends: vec3f) -> vec3f {
    return 0.5 * saturate(ends) * saturate(ends) + max(ends - 1.0, vec3f(0.0));
}

// The areas to the left of three slanting edges, in a strip of a pixel. They cross the strip's
// middle at `edges`. All is in pixels, from the left side.
fn areas_before(edges: vec3f, height: f32) -> vec3f {
    let slope = 2.0 * ROW_HEIGHT;
    let lean = height / (2.0 * slope);
    let near = clamp(edges, vec3f(-1.0), vec3f(2.0));  // or the difference would lose its precision
    return slope * (ramp_area(near + lean) - ramp_area(near - lean));
}

// Each row of cells takes a strip of the pixel, and three edges cut that among four triangles.
fn under_triangles(middle: vec2f, sides: vec2f) -> Covered {
    let place = middle - vec2f(0.5, 0.0);  // so that the middles of cells are at whole numbers
    let rest = fract(place);
    let beyond = rest.x - right_edge(vec2i(floor(place)), rest.y);
    // No other edge is nearer than this one and the row's top and bottom.
    let margin = min(min(rest.y, 1.0 - rest.y), abs(beyond) / 2.0) / sides.y;
    let owner = floor(place) + vec2f(f32(beyond >= 0.0), 0.0) + 0.5;
    var found = Covered(vec3f(0.0), 0.0, saturate(1.0 - margin), owner, margin);

    let low = place - sides / 2.0;
    let first = vec2i(floor(low));
    let start = fract(low);
    let upper = min(1.0, (1.0 - start.y) / sides.y);
    var heights = vec3f(upper, min(1.0 - upper, 1.0 / sides.y), 0.0);
    heights.z = max(0.0, 1.0 - upper - heights.y);
    var top = start.y;
    for (var y = first.y; heights.x > 0.0; y++) {
        let edge = right_edge(vec2i(first.x, y), top + heights.x * sides.y / 2.0);
        let edges = (vec3f(edge, 2.0 - edge, 2.0 + edge) - start.x) / sides.x;
        let before = areas_before(edges, heights.x);
        let shares = vec4f(before, heights.x) - vec4f(0.0, before);
        found = with_cells(found, four_states(first.x, y), shares);
        heights = vec3f(heights.yz, 0.0);
        top = 0.0;
    }
    return found;
}

@fragment
fn flat_cells(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let row_height = select(ROW_HEIGHT, 1.0, TILING == SQUARES);
    let column_width = select(1.0, 0.5, TILING == TRIANGLES);
    let slant = select(0.0, 0.5, TILING == HEXAGONS);
    let sides = frame.pixel / vec2f(column_width, row_height);
    let offset = position.xy * sides;
    let middle = frame.corner + offset + vec2f(slant * offset.y, 0.0);
    var seen: Covered;
    if TILING == HEXAGONS && frame.pixel < WIDEST_HEXAGON_PIXEL {
        seen = under_hexagons(middle);
    } else if TILING == TRIANGLES && frame.whole_cells > 0.0 && frame.pixel < WIDEST_TRIANGLE_PIXEL {
        seen = under_triangles(middle, sides);
    } else {
        seen = under_rectangle(middle, sides);
    }
    var color = seen.color;
    if !PLAIN {
        let away = select(seen.owner, middle, TILING == SQUARES) - frame.subject_centre.xy;
        let upright = vec2f(column_width * (away.x - slant * away.y), row_height * away.y);
        color *= distance_tint(frame.subject_centre + vec3f(upright, 0.0));
    }
    if TRANSPARENT {
        color = straight(vec4f(color, seen.filled));
    } else {
        color += (1.0 - seen.filled) * frame.background;
    }

    let inside = all(seen.owner > frame.grid_low) && all(seen.owner < frame.grid_high);
    let shade = select(frame.outside_shade, seen.line * frame.line_strength, inside);
    // Dark colours are lifted and light ones dimmed, by about as much to the eye.
    let shown = encoded(color * (1.0 - 0.45 * shade) + 0.016 * shade);
    return select(shown, with_alpha(shown, seen.filled), TRANSPARENT);
}
