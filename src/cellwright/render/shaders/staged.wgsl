// The quickly lit voxels, on a floor or seen from among them.

const SHADOW_RAYS = 2;
const SUN_RADIUS = 0.05;
const SKY_CONES = 5;
const CONE_STEPS = 7;
const GOLDEN_ANGLE = 2.39996;

// Each texel of a pixel looks at other parts of the sun, and each pixel turns them differently.
fn sun_on_floor(place: vec3f, texel: vec2u) -> f32 {
    let side = u32(frame.oversampling);
    let turn = 2.0 * PI * fract(dot(vec2f(texel / side), vec2f(0.7548777, 0.5698403)));
    let across = normalize(cross(frame.light, vec3f(0.0, 1.0, 0.0)));
    var seen = 0.0;
    for (var index = 0; index < SHADOW_RAYS; index++) {
        let number = f32(index + SHADOW_RAYS * i32(texel.x % side + side * (texel.y % side)));
        let angle = turn + GOLDEN_ANGLE * number;
        let radius = SUN_RADIUS * sqrt((number + 0.5) / f32(SHADOW_RAYS * i32(side * side)));
        let aside = radius * (cos(angle) * across + sin(angle) * cross(frame.light, across));
        seen += f32(!first_hit(place, never_parallel(normalize(frame.light + aside))).found);
    }
    return seen / f32(SHADOW_RAYS);
}

// The share of the sky that the cells above leave open, judged by their density along a few lines.
fn sky_on_floor(place: vec3f, texel: vec2u) -> f32 {
    let height = place.y - min(frame.shape.y, place.y - 1.0) / 2.0;  // of the cells' middle
    let turn = fract(dot(vec2f(texel), vec2f(0.7548777, 0.5698403)));
    var open = 0.0;
    for (var cone = 0; cone < SKY_CONES; cone++) {
        let lean = sqrt((f32(cone) + turn) / f32(SKY_CONES));
        let angle = 2.0 * PI * turn * f32(SKY_CONES) + GOLDEN_ANGLE * f32(cone);
        let way = vec3f(lean * cos(angle), -sqrt(1.0 - lean * lean), lean * sin(angle));
        var crowd = 0.0;
        for (var step = 0; step < CONE_STEPS; step++) {
            let share = (f32(step) + 0.5) / f32(CONE_STEPS);
            crowd += density_at(place + way * (1.0 + 1.6 * height * share * share));
        }
        open += exp(-2.5 * crowd);
    }
    return open / f32(SKY_CONES);
}

fn floor_at(place: vec3f, texel: vec2u) -> vec4f {
    let pool = pool_at(place);
    if pool < 0.002 {
        return backdrop();
    }
    let above = place - vec3f(0.0, 0.002, 0.0);
    let light = vec2f(0.58 * sun_on_floor(above, texel), 0.42 * sky_on_floor(above, texel));
    if TRANSPARENT {
        return bare_shadow(mix(1.0, light.x + light.y, pool));
    }
    let tinted = light.x * vec3f(1.14, 1.0, 0.86) + light.y * vec3f(0.8, 1.0, 1.2);
    return vec4f(mix(frame.background, floor_color() * tinted, pool), 1.0);
}

@fragment
fn staged_voxels(@builtin(position) position: vec4f) -> @location(0) vec4f {
    hollow_radius = studio.hollow_radius;
    let ray = texel_ray(position.xy);
    let hit = first_hit(frame.eye, ray);
    let to_floor = reach_of_floor(frame.eye, ray);
    if hit.found && hit.reach < to_floor {
        let normal = rounded_normal(point_on_cube(hit, ray), 0.24);
        let color = color_of(states_at(hit.cell), hit.cell);
        let lamp = lit(color, vec3f(0.8 * lamplight(hit.reach, normal, ray)));
        return vec4f(hazy(shaded(hit, ray, vec2u(position.xy)) + lamp, hit.place), 1.0);
    }
    if to_floor < NEVER {
        return floor_at(frame.eye + to_floor * ray, vec2u(position.xy));
    }
    return backdrop();
}
