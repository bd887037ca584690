// What a 3D world stands in: a floor, a lens and a lamp. render/studio.py fills it in.

struct Studio {
    pool_centre: vec3f,  // on the floor, under what the camera looks at
    pool_radius: f32,  // of the part of the floor that is lit; 0 if there is no floor
    hollow_radius: f32,
    lamp: f32,  // how bright the camera's own light is: it is off outside the world
    glow: f32,
    aperture: f32,  // the lens's width, as a share of the focus
    focus: f32,  // the depth that is sharp
    paths: f32,  // that each pixel will get
    seed: f32,
}

@group(0) @binding(10) var<uniform> studio: Studio;

const NEVER = 1e30;
const LAMP_REACH = 13.0;

// How far a ray goes before it meets the floor, which cannot be seen from below.
fn reach_of_floor(start: vec3f, ray: vec3f) -> f32 {
    let height = studio.pool_centre.y - start.y;
    return select(NEVER, height / ray.y, studio.pool_radius > 0.0 && height > 0.0 && ray.y > 0.0);
}

// The floor fades into the background, so that there is no horizon.
fn pool_at(place: vec3f) -> f32 {
    let away = (place - studio.pool_centre) / studio.pool_radius;
    return exp(-dot(away, away));
}

// The background, lifted out of the dark, so that shadows have room to show.
fn floor_color() -> vec3f {
    let peak = brightest(frame.background);
    return (frame.background + 0.004) / (peak + 0.004) * mix(0.11, 0.92, peak);
}

// Light that a pale cell throws would look grey, or green, without a deeper hue.
fn richer(glow: vec3f) -> vec3f {
    return glow * glow / max(brightest(glow), 1e-5);
}

// The light that a camera inside the world takes with it. It leans to the sun's side, or all the
// faces of a cube would look alike.
fn lamplight(reach: f32, normal: vec3f, ray: vec3f) -> f32 {
    let facing = saturate(dot(normal, normalize(0.9 * frame.light - ray)));
    return studio.lamp * (0.1 + 1.6 * facing * facing) / (1.0 + pow(reach / LAMP_REACH, 3.0));
}
