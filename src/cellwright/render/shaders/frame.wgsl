// What every view knows. render/frame.py fills it in.
//
// A view sees a lattice of samples, which are the cells themselves unless there are too many.
// Lengths are in samples, from the lattice's corner. In space, x is right, y down and z away.

struct Frame {
    eye: vec3f,
    lens: f32,  // the tangent of the angle of one pixel
    right: vec3f,
    pixel: f32,  // flat: a pixel's side
    down: vec3f,
    line_strength: f32,  // flat: how clear the grid lines are
    forward: vec3f,
    subject_radius: f32,
    subject_centre: vec3f,
    states: f32,
    shape: vec3f,
    outside_shade: f32,  // flat: how far what is beyond the grid differs from the background
    size: vec2f,  // of the texture being drawn
    corner: vec2f,  // flat: the picture's top left
    grid_low: vec2f,
    grid_high: vec2f,
    light: vec3f,  // towards it
    oversampling: f32,  // texels along a side of each of the picture's pixels
    background: vec3f,
    encodes: f32,  // 1 if the shader must write sRGB itself
    alive: vec3f,
    by_distance: f32,  // 1 if the palette's second half is in use
    tiling: f32,  // flat: the shape of the cells, by its number in flat.wgsl
    decays: f32,  // 1 if the states above 1 are dying, 0 if they are a rule table's
    whole_cells: f32,  // 1 if the samples are the cells themselves
    parity: f32,  // flat: 1 if the first sample's x + y is odd in the world
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> samples: array<u32>;
// Linear light: 256 colours by state, each with its share of any glow, and 256 factors by distance.
@group(0) @binding(2) var<storage, read> palette: array<vec4f, 512>;

const PI = 3.14159265;

fn lattice_shape() -> vec3i {
    return vec3i(frame.shape);
}

// A cell's state in the earlier generation of a tween, and in the later. Most pictures show just
// one generation, and then the two are the same.
alias States = vec2u;

// The four samples from x = 4 × `word` on, a byte each.
fn sample_words(word: i32, y: i32, z: i32) -> States {
    let shape = lattice_shape();
    let pitch = (shape.x + 3) >> 2u;
    let inside = all(vec3u(vec3i(word, y, z)) < vec3u(vec3i(pitch, shape.yz)));
    return select(States(), words_at(select(0, (z * shape.y + y) * pitch + word, inside)), inside);
}

fn states_at(cell: vec3i) -> States {
    let words = sample_words(cell.x >> 2u, cell.y, cell.z);
    return (words >> vec2u(8u * u32(cell.x & 3))) & vec2u(255u);
}

fn is_empty(states: States) -> bool {
    return (states.x | states.y) == 0u;
}

// The side of a cell that is not empty. One that grows and one that shrinks keep the same area
// between them, so that a tween does not pulse.
fn size_of(states: States) -> f32 {
    if !TWEENED || all(states != States()) {
        return 1.0;
    }
    return sin(PI / 2.0 * select(progress(), 1.0 - progress(), states.y == 0u));
}

// A cell has its live colour all the while that it grows or shrinks.
fn while_shown(states: States) -> States {
    return select(states, states.yx, states == States());
}

fn palette_entry(states: States) -> vec4f {
    if !TWEENED {
        return palette[states.y];
    }
    let shown = while_shown(states);
    return mix(palette[shown.x], palette[shown.y], progress());
}

fn distance_tint(place: vec3f) -> vec3f {
    let share = distance(place, frame.subject_centre) / frame.subject_radius;
    return palette[256u + u32(255.0 * saturate(share))].rgb;
}

fn color_of(states: States, cell: vec3i) -> vec3f {
    return palette_entry(states).rgb * distance_tint(vec3f(cell) + 0.5);
}

// 1 for a live cell, falling towards 0 as it dies.
fn vigor(states: States) -> f32 {
    let both = 1.0 - frame.decays * vec2f(while_shown(states) - 1u) / (frame.states - 1.0);
    return select(both.y, mix(both.x, both.y, progress()), TWEENED);
}

// What shows where there is nothing. Like every colour in a scene, it is multiplied by its alpha.
fn backdrop() -> vec4f {
    return select(vec4f(frame.background, 1.0), vec4f(0.0), TRANSPARENT);
}

// A shadow with nothing to fall on. It will be laid over encoded colours, and not over light.
fn bare_shadow(light: f32) -> vec4f {
    return vec4f(0.0, 0.0, 0.0, 1.0 - pow(clamp(light, 1e-4, 1.0), 1.0 / 2.2));
}

// A scene's colour without its alpha, which picture files keep apart.
fn straight(color: vec4f) -> vec3f {
    return color.rgb / max(color.a, 1e-4);
}

fn brightest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// A colour under a light. As in paint, shade deepens its hue, and turns yellow amber, not olive.
fn lit(color: vec3f, light: vec3f) -> vec3f {
    let peak = max(brightest(color), 1e-5);
    let hue = color / peak;
    let shade = 1.0 - smoothstep(0.0, 0.9, light.g);
    let yellow = saturate(min(hue.r, hue.g) - hue.b);
    let amber = 1.0 + yellow * vec3f(1.1, -0.25, -0.9);
    let deep = hue * mix(hue, vec3f(1.0), 0.3) * amber;
    return peak * mix(hue, deep, shade) * light;
}

fn encoded(color: vec3f) -> vec4f {
    let light = saturate(color);
    let bright = 1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055;
    let curved = select(bright, 12.92 * light, light < vec3f(0.0031308));
    return vec4f(select(light, curved, frame.encodes > 0.0), 1.0);
}

fn with_alpha(color: vec4f, alpha: f32) -> vec4f {
    return vec4f(color.rgb, alpha);
}

// An encoded colour as it looks on black. Loose light gets the least alpha that can carry it.
fn laid_on_nothing(color: vec3f, covered: f32) -> vec4f {
    let alpha = max(covered, brightest(color));
    return vec4f(straight(vec4f(color, alpha)), alpha);
}

fn ray_through(position: vec2f) -> vec3f {
    let offset = (position - frame.size / 2.0) * frame.lens;
    return normalize(frame.forward + offset.x * frame.right + offset.y * frame.down);
}

// Depth is reversed, which keeps its precision at any distance.
fn projected(place: vec3f) -> vec4f {
    let seen = place - frame.eye;
    let across = vec2f(dot(seen, frame.right), -dot(seen, frame.down));
    return vec4f(2.0 * across / (frame.lens * frame.size), 0.001, dot(seen, frame.forward));
}

// A corner of the cube from -1 to 1, for each of the 14 vertices of one triangle strip.
fn cube_corner(vertex: u32) -> vec3f {
    return 2.0 * vec3f((vec3u(0x287au, 0x02afu, 0x31e3u) >> vec3u(vertex)) & vec3u(1u)) - 1.0;
}

// The normal at a point of that cube, rounded off within `bevel` of its edges.
fn rounded_normal(point: vec3f, bevel: f32) -> vec3f {
    return normalize(sign(point) * max(abs(point) - (1.0 - bevel), vec3f(0.0)));
}

@vertex
fn whole_screen(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(4.0 * vec2f(vec2u(vertex & 1u, vertex >> 1u)) - 1.0, 0.0, 1.0);
}

struct ScreenPoint {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn textured_screen(@builtin(vertex_index) vertex: u32) -> ScreenPoint {
    let uv = 2.0 * vec2f(vec2u(vertex & 1u, vertex >> 1u));
    return ScreenPoint(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

// The sphere's light takes the hue of live cells, deepened if it is pale.
fn lamp_color() -> vec3f {
    let hue = (frame.alive + 0.02) / (brightest(frame.alive) + 0.02);
    let palest = clamp(min(hue.r, min(hue.g, hue.b)), 0.01, 0.99);
    return pow(hue, vec3f(clamp(log(0.055) / log(palest), 1.0, 3.2)));
}

// How near a pixel's ray comes to that light, in radii of the sphere.
fn distance_from_lamp(position: vec2f) -> f32 {
    let ray = ray_through(position);
    return length(frame.eye + ray * max(0.0, -dot(frame.eye, ray)));
}
