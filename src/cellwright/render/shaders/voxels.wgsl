// A 3D world, lit quickly: one ray to the sun, and the cells' density in place of all other light.

@group(0) @binding(5) var density: texture_3d<f32>;
@group(0) @binding(6) var smooth_sampler: sampler;

const SUN = vec3f(1.0, 0.93, 0.82);
const SKY = vec3f(0.62, 0.72, 1.15);
const RIM = vec3f(0.35, 0.5, 1.2);

fn occupied(cell: vec3i) -> f32 {
    let states = states_at(cell);
    return f32(!is_empty(states)) * size_of(states) * size_of(states);
}

// How open a point of a face is, from the three cells that touch its nearest corner.
fn corner_openness(air: vec3i, face: vec3f, on_cube: vec3f) -> f32 {
    let toward = select(vec3i(-1), vec3i(1), on_cube > vec3f(0.0));
    let first = vec3i(face.yzx) * toward;
    let second = vec3i(face.zxy) * toward;
    let nearness = vec2f(dot(abs(on_cube), face.yzx), dot(abs(on_cube), face.zxy));
    let walls = vec2f(occupied(air + first), occupied(air + second));
    let shade = 1.0 - 0.5 * walls * nearness * nearness;
    let diagonal = occupied(air + first + second) * (1.0 - max(walls.x, walls.y));
    return shade.x * shade.y * (1.0 - 0.5 * diagonal * pow(nearness.x * nearness.y, 2.0));
}

fn density_at(place: vec3f) -> f32 {
    let beyond = max(-place, place - frame.shape);
    let within = saturate(0.5 - 0.25 * max(beyond.x, max(beyond.y, beyond.z)));
    let size = 4.0 * vec3f(textureDimensions(density));
    return within * textureSampleLevel(density, smooth_sampler, place / size, 0.0).r;
}

// How much light gets through the cells that lie farther off in one direction.
fn openness(place: vec3f, direction: vec3f) -> f32 {
    let crowd = density_at(place + 4.0 * direction) + density_at(place + 11.0 * direction);
    return exp(-2.8 * crowd);
}

// The way out of the mass of cells round a point, and in w how full the space there is.
fn slope_at(place: vec3f) -> vec4f {
    var total = vec4f(0.0);
    for (var index = 0u; index < 4u; index++) {
        let corner = 2.0 * vec3f((vec3u(3u, 5u, 9u) >> vec3u(index)) & vec3u(1u)) - 1.0;
        total += vec4f(-corner, 0.25) * density_at(place + 2.0 * corner);
    }
    return total;
}

fn shaded(hit: Hit, ray: vec3f, texel: vec2u) -> vec3f {
    let place = hit.place;
    let footprint = hit.reach * frame.lens * frame.oversampling;
    let flat_normal = -sign(ray) * hit.face;
    let on_cube = point_on_cube(hit, ray);
    let air = hit.cell + vec3i(flat_normal);
    let slope = slope_at(place);
    let outward = normalize(slope.xyz + 0.12 * flat_normal);
    // As cells shrink to a few pixels, their bevels and then their faces would only be moiré, so
    // the shape of the whole mass takes over.
    let small = smoothstep(0.1, 0.35, footprint);
    let bevelled = mix(rounded_normal(on_cube, 0.24), flat_normal, small);
    let distant = smoothstep(0.12, 0.6, footprint);
    let normal = normalize(mix(bevelled, outward, 0.25 + 0.63 * distant));
    let corner = mix(corner_openness(air, hit.face, on_cube), 0.9, 0.8 * distant);

    // Each texel of a pixel sees a different part of the sun, which softens shadows.
    let spread = (vec2f(texel % 2u) - 0.5) * 0.045 * (frame.oversampling - 1.0);
    let aside = spread.x * frame.right + spread.y * frame.forward;
    let light = never_parallel(normalize(frame.light + aside));
    // Far off, a step of a staircase does not shade the next one either.
    let start = place + 0.002 * flat_normal + 1.5 * distant * outward;
    let lifted = Hit(false, vec3i(floor(start)), 0.0, hit.face, start);
    let facing = saturate(dot(normal, light));
    var sun = 0.0;
    if facing > 0.0 && !march(start, light, lifted).found {
        sun = facing;
    }
    let open = corner * openness(place, normalize(outward - 0.5 * ray));
    // Light that scatters through the cells keeps shadows from being flat.
    let scattered = corner * openness(place, light);
    let exposure = mix(1.35, 0.75, smoothstep(0.2, 0.75, slope.w));
    let direct = sun * (0.35 + 0.65 * corner) * (0.5 + 0.65 * scattered) + 0.06 * scattered;
    let sky = (0.1 * corner + 0.9 * open) * (0.62 - 0.38 * normal.y);
    // A cool light from behind and to the right draws the edge of the shaded side.
    let behind = normalize(frame.right + 0.3 * frame.forward + 0.15 * frame.down);
    let rim = open * pow(saturate(dot(normal, behind)), 1.5);
    let color = color_of(states_at(hit.cell), hit.cell);
    let outer = exposure * (direct * SUN + 0.27 * sky * SKY + 0.018 * corner + 0.22 * rim * RIM);
    let heart = heart_at(place) * corner * (0.7 - 0.3 * normal.y);
    let body = lit(color, outer + 0.8 * heart);
    let gloss = 0.3 * sun * pow(saturate(dot(normal, normalize(light - ray))), 36.0);
    let sheen = rim * RIM * 0.03 * brightest(color);
    return body + sheen + gloss * SUN * sqrt(color + 0.02);
}

// Far cells fade a little into the background, which separates them from near ones.
fn hazy(color: vec3f, place: vec3f) -> vec3f {
    let depth = dot(place - frame.subject_centre, frame.forward) / frame.subject_radius;
    return mix(color, frame.background, 0.62 * smoothstep(-0.45, 1.5, depth));
}

// A pixel's four texels are turned off its axes, so that no two meet an edge together.
fn texel_ray(position: vec2f) -> vec3f {
    let side = vec2f(vec2u(position) % 2u) - 0.5;
    let turned = 0.5 * vec2f(-side.y, side.x) * (frame.oversampling - 1.0);
    return never_parallel(ray_through(position + turned));
}

@fragment
fn voxels(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let ray = texel_ray(position.xy);
    let hit = first_hit(frame.eye, ray);
    var color = backdrop();
    if hit.found {
        color = vec4f(hazy(shaded(hit, ray, vec2u(position.xy)), hit.place), 1.0);
    }
    return color;
}
