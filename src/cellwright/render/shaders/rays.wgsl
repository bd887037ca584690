// Crepuscular rays: a radial blur of the occlusion pass, towards the light's place on screen.
// A fine pass takes short strides, and a coarse one joins them up. The result is how much stands
// between each pixel and the light.

@group(0) @binding(3) var source: texture_2d<f32>;
@group(0) @binding(4) var smooth_sampler: sampler;

const TAPS = 16;
const REACH = 0.96;  // of the way to the light

// Taps are spaced geometrically, so that the two passes together are evenly spaced too.
fn smeared(uv: vec2f, shrink: f32) -> f32 {
    let centre = projected(vec3f(0.0));
    let light = 0.5 + vec2f(0.5, -0.5) * centre.xy / max(centre.w, 0.001);
    var offset = uv - light;
    var total = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        total += textureSampleLevel(source, smooth_sampler, light + offset, 0.0).a;
        offset *= shrink;
    }
    return total / f32(TAPS);
}

@fragment
fn fine_rays(point: ScreenPoint) -> @location(0) vec4f {
    // One cube in front of the light itself must not put out every ray.
    let weight = smoothstep(0.06, 0.3, distance_from_lamp(point.uv * frame.size));
    return vec4f(weight * smeared(point.uv, pow(1.0 - REACH, 1.0 / f32(TAPS * TAPS))));
}

@fragment
fn coarse_rays(point: ScreenPoint) -> @location(0) vec4f {
    return vec4f(smeared(point.uv, pow(1.0 - REACH, 1.0 / f32(TAPS))));
}
