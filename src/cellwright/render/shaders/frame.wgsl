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
// Linear light: 256 colours by state, and 256 factors by distance.
@group(0) @binding(2) var<storage, read> palette: array<vec4f, 512>;

const PI = 3.14159265;

fn lattice_shape() -> vec3i {
    return vec3i(frame.shape);
}

// The four samples from x = 4 × `word` on, a byte each.
fn sample_word(word: i32, y: i32, z: i32) -> u32 {
    let shape = lattice_shape();
    let pitch = (shape.x + 3) >> 2u;
    let inside = all(vec3u(vec3i(word, y, z)) < vec3u(vec3i(pitch, shape.yz)));
    return select(0u, samples[select(0, (z * shape.y + y) * pitch + word, inside)], inside);
}

fn state_at(cell: vec3i) -> u32 {
    return (sample_word(cell.x >> 2u, cell.y, cell.z) >> (8u * u32(cell.x & 3))) & 255u;
}

fn distance_tint(place: vec3f) -> vec3f {
    let share = distance(place, frame.subject_centre) / frame.subject_radius;
    return palette[256u + u32(255.0 * saturate(share))].rgb;
}

fn color_of(state: u32, cell: vec3i) -> vec3f {
    return palette[state].rgb * distance_tint(vec3f(cell) + 0.5);
}

// 1 for a live cell, falling towards 0 as it dies.
fn vigor(state: u32) -> f32 {
    return 1.0 - frame.decays * f32(state - 1u) / (frame.states - 1.0);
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
