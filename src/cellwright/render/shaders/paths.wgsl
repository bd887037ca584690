// A 3D world, path-traced. Cells are matt under a thin gloss, and are lit by a sun and a sky.

const BOUNCES = 4;  // each casts two rays
const SUN = vec3f(1.95, 1.77, 1.5);
const SUN_RADIUS = 0.09;
const AMBIENT = 0.025;  // stands in for the bounces that are left out
const SHEEN = 0.02;
const GLOW_CAST = 2.2;  // a glowing cell is drawn this much dimmer than it is, to keep its shape
const BEVEL = 0.2;
const PAINT = 0.88;  // the share of light that the whitest cell gives back
const LIFT = 0.002;  // off a surface, so that a ray does not meet it again
const PIXEL_RADIUS = 0.85;
const MIRRORED_SHARE = 0.4;  // of the paths that meet the floor
const FLOOR_DIMMING = 0.63;  // so that, out of any shadow, it shows its own colour
const FLOOR_GLOSS = 1.2;
const FLOOR_ROUGHNESS = 0.08;

// What each of a path's random points is for. Each bounce has its own last two.
const FOR_PIXEL = 0u;
const FOR_LENS = 1u;
const FOR_SUN = 2u;
const FOR_BOUNCE = 3u;

// Like the sun, it keeps its place beside the camera.
fn sky(ray: vec3f) -> vec3f {
    let dome = mix(vec3f(0.11, 0.095, 0.095), vec3f(0.25, 0.3, 0.44), saturate(0.45 - 0.8 * ray.y));
    let behind = normalize(frame.right + 0.85 * frame.forward - 0.15 * frame.down);
    let rim = smoothstep(0.55, 0.95, dot(ray, behind));
    return dome + rim * vec3f(0.9, 1.2, 2.0);
}

// The more the cells glow, the less the camera lets in of the day.
fn daylight() -> f32 {
    return 1.0 / (1.0 + 0.6 * studio.glow);
}

struct Surface {
    reach: f32,  // NEVER if there is none
    place: vec3f,
    face: vec3f,
    normal: vec3f,  // rounded at a cube's edges
    paint: vec3f,
    glow: vec3f,
    is_floor: bool,
}

// Live cells glow. In a world that is coloured by distance, only those at its heart do.
fn glow_of(states: States, heart: f32) -> f32 {
    let share = palette_entry(states).a * mix(1.0, 3.0 * pow(heart + 1e-6, 1.5), frame.by_distance);
    return 2.0 * share * studio.glow * daylight();
}

fn surface_along(start: vec3f, ray: vec3f) -> Surface {
    let hit = first_hit(start, ray);
    let to_floor = reach_of_floor(start, ray);
    if hit.found && hit.reach < to_floor {
        let on_cube = point_on_cube(hit, ray);
        let face = -sign(ray) * hit.face;
        let states = states_at(hit.cell);
        // Light is lost in the seams between cubes.
        let seam = smoothstep(1.0 - BEVEL, 1.0, greatest(abs(on_cube) * (1.0 - hit.face)));
        let color = color_of(states, hit.cell) * (1.0 - 0.3 * seam);
        let normal = rounded_normal(on_cube, BEVEL);
        // Like a lantern, a cell is brightest face on, and deeper in hue towards its edges.
        let heart = heart_at(vec3f(hit.cell) + 0.5);
        let glowing = glow_of(states, heart);
        let aside = on_cube * (1.0 - hit.face);
        let middle = (1.0 - 0.36 * dot(aside, aside)) * (0.45 + 0.7 * saturate(-dot(normal, ray)));
        let glow = (glowing + 0.3 * heart) * lit(color, vec3f(middle));
        // A mass of glowing cells would light one another until it had no shape.
        let paint = PAINT * color / (1.0 + 2.0 * glowing) + 0.002;
        return Surface(hit.reach, hit.place, face, normal, paint, glow, false);
    }
    let up = vec3f(0.0, -1.0, 0.0);
    return Surface(to_floor, start + to_floor * ray, up, up, floor_color(), vec3f(0.0), true);
}

// A microfacet highlight (GGX), with its masking left out.
fn gloss(normal: vec3f, ray: vec3f, light: vec3f) -> f32 {
    let halfway = normalize(light - ray);
    let slopes = 0.03;
    let spread = 1.0 - pow(saturate(dot(normal, halfway)), 2.0) * (1.0 - slopes);
    return 0.25 * slopes / (spread * spread) * reflectance(dot(light, halfway));
}

fn reflectance(facing: f32) -> f32 {
    return 0.04 + 0.96 * pow(1.0 - clamp(facing, 0.0, 0.999), 5.0);
}

struct Ray {
    start: vec3f,
    way: vec3f,
}

fn camera_ray(pixel: vec2u, sequence: Sequence) -> Ray {
    let position = vec2f(pixel) + 0.5 + PIXEL_RADIUS * in_tent(point_for(sequence, FOR_PIXEL));
    let way = ray_through(position);
    let on_lens = studio.aperture / 2.0 * in_disc(point_for(sequence, FOR_LENS));
    let aside = on_lens.x * frame.right + on_lens.y * frame.down;
    let bent = normalize(way / dot(way, frame.forward) - aside);
    return Ray(frame.eye + studio.focus * aside, never_parallel(bent));
}

// What the camera's ray met first, and what the noise filter needs to know about it.
fn first_sight(surface: Surface, ray: vec3f) -> Totals {
    var seen: Totals;
    let depth = max(surface.reach * dot(ray, frame.forward), 1e-3) / studio.focus;
    seen.paths = 1.0;
    seen.blur = studio.aperture / (2.0 * frame.lens) * min(abs(1.0 - 1.0 / depth), 1.0);
    if surface.reach < NEVER {
        seen.covered = select(1.0, pool_at(surface.place), surface.is_floor);
        seen.hits = f32(seen.covered > 0.002);
        seen.covered *= seen.hits;
        let tilt = vec2f(dot(surface.face, frame.right), dot(surface.face, frame.down));
        seen.surface = seen.hits * vec3f(tilt, log(depth));
        seen.paint = seen.covered * surface.paint;
    }
    return seen;
}

fn traced(pixel: vec2u, sequence: Sequence) -> Totals {
    var ray = camera_ray(pixel, sequence);
    var seen: Totals;
    var light = vec3f(0.0);  // that reaches the first surface, but for what is sharp
    var weight = vec3f(1.0);
    var is_bare = false;  // the first surface is a floor that shows only its shadow
    var is_mirrored = false;
    var sheen = vec3f(0.0);  // the sky in a cell's gloss, which shows if the next ray finds the sky
    for (var bounce = 0u; bounce < u32(BOUNCES); bounce++) {
        let surface = surface_along(ray.start, ray.way);
        if bounce == 0u {
            seen = first_sight(surface, ray.way);
            is_bare = TRANSPARENT && surface.is_floor;
            if seen.hits == 0.0 {
                break;
            }
        } else if surface.reach >= NEVER {
            let from_sky = select(daylight() * sky(ray.way), vec3f(0.42), is_bare);
            light += weight * from_sky * f32(!is_mirrored || bounce > 1u);
            seen.sharp += sheen * f32(bounce == 1u);
            break;
        } else if is_bare {
            break;
        }

        let start = surface.place + LIFT * surface.face;
        let point = point_for(sequence, FOR_SUN + 2u * bounce);
        let sunward = never_parallel(in_cone(frame.light, SUN_RADIUS, point));
        var sun = saturate(dot(surface.normal, sunward)) * f32(dot(surface.face, sunward) > 0.0);
        if sun > 0.0 {
            sun *= f32(!first_hit(start, sunward).found);
        }
        let sunlight = sun * daylight() * SUN;
        if bounce > 0u {
            let boost = select(GLOW_CAST, 1.0, is_mirrored && bounce == 1u);
            let cast_glow = boost * richer(surface.glow);
            light += weight * (cast_glow + surface.paint * (sunlight + AMBIENT));
            weight *= surface.paint;
        } else if surface.is_floor {
            light = select(sunlight * FLOOR_DIMMING, vec3f(0.58 * f32(sun > 0.0)), is_bare);
        } else {
            let direct = sunlight + AMBIENT + lamplight(surface.reach, surface.normal, ray.way);
            let shine = sunlight * gloss(surface.normal, ray.way, sunward);
            seen.sharp = surface.paint * direct + shine + surface.glow;
            sheen = daylight() * sky(reflect(ray.way, surface.normal)) * SHEEN;
        }

        var scatter = point_for(sequence, FOR_BOUNCE + 2u * bounce);
        var axis = surface.normal;
        var width = 1.0;
        if bounce == 0u && surface.is_floor && !is_bare {
            is_mirrored = scatter.x < MIRRORED_SHARE;
            if is_mirrored {
                scatter.x /= MIRRORED_SHARE;
                weight *= FLOOR_GLOSS * reflectance(ray.way.y) / (MIRRORED_SHARE * surface.paint);
                axis = reflect(ray.way, surface.face);
                width = FLOOR_ROUGHNESS;
            } else {
                scatter.x = (scatter.x - MIRRORED_SHARE) / (1.0 - MIRRORED_SHARE);
                weight *= FLOOR_DIMMING / (1.0 - MIRRORED_SHARE);
            }
        }
        let way = in_cone(axis, width, scatter);
        // A rounded edge may send a ray into its own cube.
        let inward = min(dot(way, surface.face), 0.0);
        ray = Ray(start, never_parallel(way - 2.0 * inward * surface.face));
        if brightest(weight) < 0.03 {
            break;
        }
    }
    if is_bare {
        seen.shadow = seen.covered * (1.0 - light.g);
        seen.covered = 0.0;
        seen.paint = vec3f(0.0);
        seen.squares = seen.shadow * seen.shadow;
    } else {
        seen.soft = seen.paint * light;
        seen.squares = strength_of(light) * strength_of(light);
    }
    return seen;
}

// One more path for each pixel. A pixel counts its own, so how the work is cut changes nothing.
@compute @workgroup_size(4, GROUP_HEIGHT)
fn trace(@builtin(global_invocation_id) invocation: vec3u) {
    let pixel = pixel_of(invocation.xy);
    if any(pixel >= vec2u(frame.size)) {
        return;
    }
    hollow_radius = studio.hollow_radius;
    let slot = slot_of(invocation.xy);
    let path = u32(totals[slot].paths);
    let seen = traced(pixel, sequence_for(pixel, path, u32(studio.paths), u32(studio.seed)));
    let sums = totals[slot];
    totals[slot] = Totals(
        sums.sharp + seen.sharp,
        sums.covered + seen.covered,
        sums.soft + seen.soft,
        sums.shadow + seen.shadow,
        sums.paint + seen.paint,
        sums.squares + seen.squares,
        sums.surface + seen.surface,
        sums.hits + seen.hits,
        sums.blur + seen.blur,
        sums.paths + 1.0,
    );
}
