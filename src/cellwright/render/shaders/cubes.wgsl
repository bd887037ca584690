// A 2D world as cubes on the plane y = 0. The cell (x, y) stands at x, with z = -y.

const HALF_SIDE = 0.45;
const SUN = vec3f(1.0, 0.93, 0.82);
const SKY = vec3f(0.62, 0.70, 1.0);

fn height_of(states: States) -> f32 {
    return 2.0 * half_side(states) * (0.12 + 0.88 * vigor(states));
}

fn half_side(states: States) -> f32 {
    return HALF_SIDE * size_of(states);
}

fn distance_to_square(offset: vec2f, states: States) -> f32 {
    let beyond = abs(offset) - half_side(states);
    return length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0);
}

struct Surroundings {
    sun: f32,
    sky: f32,
    bounce: vec3f,  // the colour that nearby cubes throw
}

// The light at a point, given the nine cells round it. No shadow is longer than a cell.
fn surroundings(place: vec3f, own: vec2i) -> Surroundings {
    let spot = vec2f(place.x, -place.z);
    let sunward = vec2f(frame.light.x, -frame.light.z) / -frame.light.y;
    var found = Surroundings(1.0, 1.0, vec3f(0.0));
    for (var index = 0; index < 9; index++) {
        let cell = vec2i(floor(spot)) + vec2i(index % 3, index / 3) - 1;
        let states = states_at(vec3i(cell, 0));
        if is_empty(states) || all(cell == own) {
            continue;
        }
        let offset = vec2f(cell) + 0.5 - spot;
        let above = max(0.0, height_of(states) + place.y);
        let climb = clamp(dot(offset, sunward) / dot(sunward, sunward), 0.0, above);
        let blur = 0.02 + 0.16 * climb;
        let clear = smoothstep(-blur, blur, distance_to_square(offset - climb * sunward, states));
        found.sun = min(found.sun, mix(1.0, clear, saturate(12.0 * above)));
        let nearness = saturate(1.0 - distance_to_square(offset, states));
        let share = nearness * nearness * nearness * saturate(1.6 * above);
        found.sky *= 1.0 - 0.55 * share;
        found.bounce += color_of(states, vec3i(cell, 0)) * nearness * nearness * above;
    }
    return found;
}

// The cubes as the ground mirrors them. The image fades within a cell, so four cells hold it.
fn mirrored(spot: vec2f, ray: vec3f, strength: f32) -> vec3f {
    let along = vec2f(ray.x, -ray.z) + 1e-6;
    var nearest = 0.9 / max(abs(ray.y), length(along));
    let longest = nearest;
    var color = vec3f(0.0);
    for (var index = 0; index < 4 && strength > 0.0; index++) {
        let cell = vec2i(floor(spot)) + vec2i(index & 1, index >> 1u) * vec2i(sign(along));
        let states = states_at(vec3i(cell, 0));
        let entries = (vec2f(cell) + 0.5 - half_side(states) * sign(along) - spot) / along;
        let exits = entries + 2.0 * half_side(states) / abs(along);
        let entry = max(0.0, max(entries.x, entries.y));
        let is_hit = entry < min(nearest, min(exits.x, exits.y));
        if !is_empty(states) && is_hit && entry * abs(ray.y) < height_of(states) {
            nearest = entry;
            color = color_of(states, vec3i(cell, 0));
        }
    }
    return color * strength * (1.0 - nearest / longest) * (1.0 - nearest / longest);
}

// The background, lifted out of the dark and richer in hue, so that shadows have room to show.
fn ground_color() -> vec3f {
    let peak = brightest(frame.background);
    let hue = (frame.background + 0.0005) / (peak + 0.0005);
    return hue * sqrt(hue) * (0.8 * peak + 0.035 + 0.09 * smoothstep(0.0, 0.02, peak));
}

@fragment
fn ground(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let ray = ray_through(position.xy);
    let reach = -frame.eye.y / ray.y;
    let place = frame.eye + reach * ray;
    let spot = vec2f(place.x, -place.z);
    if !(reach > 0.0) || any(spot < frame.grid_low) || any(spot > frame.grid_high) {
        return backdrop();
    }
    let around = surroundings(vec3f(place.x, 0.0, place.z), vec2i(-9));
    if TRANSPARENT {
        return bare_shadow(0.6 * around.sun + 0.4 * around.sky);
    }
    let footprint = reach * frame.lens * frame.oversampling / max(abs(ray.y), 0.05);
    let to_line = 0.5 - abs(fract(spot) - 0.5);
    let line = 1.0 - smoothstep(0.0, 0.03 + footprint, min(to_line.x, to_line.y));
    let surface = ground_color() * (1.0 - 0.5 * line * (1.0 - smoothstep(0.08, 0.4, footprint)));
    // A pool of light round what the camera looks at, fading into the background.
    let looked_at = abs(frame.eye.y) / max(abs(frame.forward.y), 0.05);
    let away = (place - frame.eye - looked_at * frame.forward) / looked_at;
    let pool = exp(-3.2 * dot(away, away));
    // It is warm on the sun's side, and cool on the other.
    let warmth = smoothstep(-0.4, 0.5, dot(away, frame.light));
    let sunlight = mix(vec3f(0.55, 0.85, 1.0), vec3f(1.45, 0.9, 0.75), warmth);
    let light = 0.9 * around.sun * sunlight + 0.3 * around.sky * SKY;
    // A reflection is not worth finding where it is tiny, or where no cube is near.
    let shine = f32(any(around.bounce > vec3f(0.0))) * (1.0 - smoothstep(0.15, 0.25, footprint));
    let thrown = lit(0.07 * around.bounce + mirrored(spot, ray, 0.22 * shine), vec3f(0.2)) / 0.2;
    return vec4f(mix(frame.background, surface * light, pool) + thrown, 1.0);
}

struct CubePoint {
    @builtin(position) position: vec4f,
    @location(0) place: vec3f,
    @location(1) on_cube: vec3f,
    @location(2) @interpolate(flat) color: vec3f,
    @location(3) @interpolate(flat) cell: vec2i,
}

@vertex
fn standing_cube(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
) -> CubePoint {
    let cell = vec2i(i32(instance) % lattice_shape().x, i32(instance) / lattice_shape().x);
    let states = states_at(vec3i(cell, 0));
    let corner = cube_corner(vertex);
    let spot = vec2f(cell) + 0.5 + half_side(states) * vec2f(corner.x, -corner.z);
    let place = vec3f(spot.x, height_of(states) * (corner.y - 1.0) / 2.0, -spot.y);
    let position = select(projected(place), vec4f(2.0, 2.0, 2.0, 1.0), is_empty(states));
    return CubePoint(position, place, corner, color_of(states, vec3i(cell, 0)), cell);
}

@fragment
fn lit_cube(point: CubePoint) -> @location(0) vec4f {
    // The bottom edges are not rounded.
    let normal = rounded_normal(min(point.on_cube, vec3f(1.0, 0.5, 1.0)), 0.18);
    let around = surroundings(point.place, point.cell);
    let sun = saturate(dot(normal, frame.light)) * around.sun;
    let foot = smoothstep(-0.4, 1.0, point.on_cube.y);
    let sky = (0.7 - 0.3 * normal.y) * around.sky * mix(1.0, 0.55, foot);
    let halfway = normalize(frame.light + normalize(frame.eye - point.place));
    let gloss = 0.35 * pow(saturate(dot(normal, halfway)), 48.0) * around.sun;
    let light = 1.05 * sun * SUN + 0.36 * sky * SKY + 0.08 * around.bounce;
    return vec4f(lit(point.color, light) + gloss * SUN, 1.0);
}
