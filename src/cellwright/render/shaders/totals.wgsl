// What the paths through each pixel add up to. render/tracing.py hands out the work.

struct Totals {
    sharp: vec3f,  // light that needs no smoothing: the sun on cells, and their own glow
    covered: f32,  // how far anything hides the background
    soft: vec3f,  // the noisy rest, which is in proportion to `paint`
    shadow: f32,  // on a floor that is not shown
    paint: vec3f,  // the colour of what is seen
    squares: f32,  // of the noisy light's strength, to tell how noisy it is
    surface: vec3f,  // the normal across and down the picture, and the depth's logarithm
    hits: f32,  // the paths that met a surface
    blur: f32,  // the radius, in pixels, over which the lens spreads a point
    paths: f32,
}

// Rows of workgroups are dealt out in a scattered order, so that every strip is a fair sample of
// the picture, and takes about as long as the last.
struct Strip {
    first_row: u32,  // in that order
    band_start: u32,  // the row that `totals` begins with
    stride: u32,
    rows: u32,  // in the whole picture
}

@group(0) @binding(11) var<uniform> strip: Strip;
@group(0) @binding(12) var<storage, read_write> totals: array<Totals>;

const GROUP_HEIGHT = 8u;
const NOWHERE = 1000.0;  // in place of a depth, where there is only background

fn pixel_of(invocation: vec2u) -> vec2u {
    let row = (strip.first_row + invocation.y / GROUP_HEIGHT) * strip.stride % strip.rows;
    return vec2u(invocation.x, row * GROUP_HEIGHT + invocation.y % GROUP_HEIGHT);
}

fn slot_of(invocation: vec2u) -> u32 {
    let line = (strip.first_row - strip.band_start) * GROUP_HEIGHT + invocation.y;
    return line * u32(frame.size.x) + invocation.x;
}

fn strength_of(color: vec3f) -> f32 {
    return dot(color, vec3f(1.0 / 3.0));
}

@group(0) @binding(13) var sharp_means: texture_storage_2d<rgba16float, write>;
@group(0) @binding(14) var soft_means: texture_storage_2d<rgba16float, write>;
@group(0) @binding(15) var paint_means: texture_storage_2d<rgba16float, write>;
@group(0) @binding(16) var guide_means: texture_storage_2d<rgba16float, write>;

// Colour is divided out of the noisy light, so that smoothing it blurs no cell's edge.
@compute @workgroup_size(4, GROUP_HEIGHT)
fn average(@builtin(global_invocation_id) invocation: vec3u) {
    let pixel = pixel_of(invocation.xy);
    if any(pixel >= vec2u(frame.size)) {
        return;
    }
    let sums = totals[slot_of(invocation.xy)];
    let hits = max(sums.hits, 1.0);
    let light = sums.soft / max(sums.paint, vec3f(1e-9));
    let shadow = sums.shadow / sums.paths;
    let strength = strength_of(light) + shadow;
    // A few paths may agree by chance, so some noise is taken for granted.
    let variance = max(sums.squares / hits - strength * strength, 0.0) + 0.2 / hits;
    let surface = select(vec3f(0.0, 0.0, NOWHERE), sums.surface / hits, sums.hits > 0.0);
    textureStore(sharp_means, pixel, vec4f(sums.sharp, sums.covered) / sums.paths);
    textureStore(soft_means, pixel, vec4f(light, shadow));
    textureStore(paint_means, pixel, vec4f(sums.paint, sums.blur / sqrt(sums.paths)) / sums.paths);
    textureStore(guide_means, pixel, vec4f(surface, min(variance / hits, 1e4)));
}
