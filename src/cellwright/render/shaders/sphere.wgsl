// A 2D world as cubes round a sphere of radius 1 at the origin, lit from its centre.
//
// The scene's alpha is the occlusion pass: it is 1 where a cube stands between the light and the
// camera. rays.wgsl smears that away from the light.

const NIGHT = vec3f(0.55, 0.68, 1.5);

// x goes round the equator, and y from pole to pole.
fn angles_of(spot: vec2f) -> vec2f {
    let shares = (spot - frame.grid_low) / (frame.grid_high - frame.grid_low);
    return (shares - 0.5) * vec2f(2.0 * PI, PI);
}

fn outward(angles: vec2f) -> vec3f {
    return vec3f(sin(angles.x) * cos(angles.y), sin(angles.y), -cos(angles.x) * cos(angles.y));
}

struct CubePoint {
    @builtin(position) position: vec4f,
    @location(0) place: vec3f,
    @location(1) on_cube: vec3f,
    @location(2) @interpolate(flat) color: vec3f,
    @location(3) @interpolate(flat) up: vec3f,
}

@vertex
fn orbiting_cube(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
) -> CubePoint {
    let cell = vec2i(i32(instance) % lattice_shape().x, i32(instance) / lattice_shape().x);
    let states = states_at(vec3i(cell, 0));
    let corner = cube_corner(vertex);
    let half_side = 0.46 * size_of(states);
    let middle = angles_of(vec2f(cell) + 0.5);
    let sides = vec2f(2.0 * PI * cos(middle.y), PI) / (frame.grid_high - frame.grid_low);
    let thickness = min(sqrt(sides.x * sides.y), 0.2) * (0.25 + 0.75 * vigor(states));
    let direction = outward(angles_of(vec2f(cell) + 0.5 + half_side * corner.xy));
    let place = direction * (1.0 - half_side * thickness * corner.z);
    let position = select(projected(place), vec4f(2.0, 2.0, 2.0, 1.0), is_empty(states));
    return CubePoint(position, place, corner, color_of(states, vec3i(cell, 0)), outward(middle));
}

@fragment
fn backlit_cube(point: CubePoint) -> @location(0) vec4f {
    let east = normalize(vec3f(-point.up.z, 0.0, point.up.x));
    let axes = mat3x3f(east, cross(east, point.up), -point.up);
    let normal = axes * rounded_normal(point.on_cube, 0.2);
    let facing_in = -dot(normal, point.up);
    // The light grazes a cube's sides, most brightly at their inner ends.
    let graze = (1.0 - abs(facing_in)) * pow(0.5 + 0.5 * point.on_cube.z, 2.0);
    let near = smoothstep(-0.25, 0.05, dot(point.up, normalize(frame.eye)));
    let lamp = lamp_color() * (0.5 * saturate(facing_in) + 1.1 * graze) * mix(0.22, 1.0, near);
    let front = 0.008 + 0.075 * pow(saturate(dot(normal, frame.light)), 3.0);
    // A rule table's cubes glow, since silhouettes would not tell its states apart.
    let glow = (1.0 - frame.decays) * mix(0.15, 0.5, near);
    return vec4f(lit(point.color, lamp) + point.color * (front * NIGHT + glow), near);
}
