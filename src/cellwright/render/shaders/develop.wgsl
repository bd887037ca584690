// From the means of a path-traced picture to its pixels: smooth the noise, spread the glow, and
// fit the light to what a screen can show.

@group(0) @binding(3) var source: texture_2d<f32>;
@group(0) @binding(4) var guide: texture_2d<f32>;  // tilt, the depth's logarithm, and variance
@group(0) @binding(5) var sharp: texture_2d<f32>;
@group(0) @binding(6) var paint: texture_2d<f32>;  // with the radius to smooth lens blur over
@group(0) @binding(7) var smooth_sampler: sampler;
@group(0) @binding(11) var halo: texture_2d<f32>;

const NOWHERE = 500.0;  // a depth beyond this is the background's
const SHOULDER = 0.6;  // brighter light is compressed
const HALO_TAPS = 48;
const HALO_RADIUS = 0.09;  // of the picture's shorter side
const LENS_TAPS = 16;
const GOLDEN_ANGLE = 2.39996;

fn texel_of(image: texture_2d<f32>, pixel: vec2i) -> vec4f {
    return textureLoad(image, clamp(pixel, vec2i(0), vec2i(frame.size) - 1), 0);
}

// One round of a filter with holes in it (Dammertz and others, 2010). A neighbour counts if it is
// on a like surface, and its light differs by no more than noise would explain. So the more paths
// there are, the less is smoothed.
fn smoothed(position: vec2f, stride: i32, noise_left: f32) -> vec4f {
    let pixel = vec2i(position);
    let own = textureLoad(guide, pixel, 0);
    let own_light = textureLoad(source, pixel, 0);
    var total = own_light;
    var weights = 1.0;
    // A slanting surface gets deeper from pixel to pixel.
    let depth_allowed = 5.0 * frame.lens * f32(stride) + 0.002;
    for (var index = 0; index < 8 && own.z < NOWHERE; index++) {
        let tap = index + i32(index > 3);
        let offset = vec2i(tap % 3, tap / 3) - 1;
        let other = texel_of(guide, pixel + stride * offset);
        let light = texel_of(source, pixel + stride * offset);
        let unlike = (other.xyz - own.xyz) / vec3f(0.35, 0.35, depth_allowed);
        let change = light - own_light;
        let surprise = dot(change, change) / (noise_left * (own.w + other.w) + 1e-7);
        let weight = exp2(-f32(dot(offset, offset)) - dot(unlike, unlike) - surprise);
        total += weight * light;
        weights += weight;
    }
    return total / weights;
}

@fragment
fn smooth_1(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return smoothed(position.xy, 1, 16.0);
}

@fragment
fn smooth_2(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return smoothed(position.xy, 2, 3.0);
}

@fragment
fn smooth_4(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return smoothed(position.xy, 4, 0.6);
}

@fragment
fn smooth_8(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return smoothed(position.xy, 8, 0.15);
}

@fragment
fn combine(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let light = textureLoad(source, pixel, 0);
    let direct = textureLoad(sharp, pixel, 0);
    let own = textureLoad(paint, pixel, 0).rgb + 1e-4;
    let whole = direct.rgb + own * light.rgb;
    // Shade deepens a colour, as in the other views.
    let strength = vec3f(0.25 + brightest(whole) / brightest(own));
    let color = whole * lit(own, strength) / (own * strength);
    let beside = 1.0 - direct.a;  // the share of the pixel where a shadow can fall
    let shadow = beside * bare_shadow(1.0 - light.a / max(beside, 1e-3)).a;
    return vec4f(color, direct.a + shadow);
}

// Points that fill the unit disc evenly, as a sunflower's seeds do.
fn in_spiral(index: i32, count: i32) -> vec2f {
    let angle = GOLDEN_ANGLE * f32(index);
    return sqrt((f32(index) + 0.5) / f32(count)) * vec2f(cos(angle), sin(angle));
}

// The halo is drawn small. This gathers the light that is too bright for a screen.
@fragment
fn glare(point: ScreenPoint) -> @location(0) vec4f {
    let radius = 0.012 * min(frame.size.x, frame.size.y) / frame.size;
    var total = vec3f(0.0);
    for (var index = 0; index < HALO_TAPS; index++) {
        let at = point.uv + radius * in_spiral(index, HALO_TAPS);
        let color = textureSampleLevel(source, smooth_sampler, at, 0.0).rgb;
        total += richer(color) * smoothstep(0.4, 1.4, brightest(color));
    }
    return vec4f(total / f32(HALO_TAPS), 0.0);
}

@fragment
fn spread(point: ScreenPoint) -> @location(0) vec4f {
    let radius = HALO_RADIUS * min(frame.size.x, frame.size.y) / frame.size;
    var total = vec4f(0.0);
    for (var index = 0; index < 4 * HALO_TAPS; index++) {
        let even = in_spiral(index, 4 * HALO_TAPS);
        let at = point.uv + radius * even * length(even);  // crowded towards the middle
        let color = textureSampleLevel(source, smooth_sampler, at, 0.0).rgb;
        total += (1.0 - dot(even, even)) * vec4f(color, 1.0);
    }
    return total / total.a;
}

// What is out of focus is grainy, and has no detail to lose. Sharp pixels stay out of it.
fn without_grain(pixel: vec2i) -> vec4f {
    let radius = textureLoad(paint, pixel, 0).a;
    var total = textureLoad(source, pixel, 0);
    var weights = 1.0;
    for (var index = 0; index < LENS_TAPS && radius > 0.2; index++) {
        let offset = min(2.0 * radius + 0.5, 5.0) * in_spiral(index, LENS_TAPS);
        let other = pixel + vec2i(round(offset));
        let reach = 2.0 * min(radius, texel_of(paint, other).a);
        let weight = saturate(reach + 0.5 - length(round(offset)));
        total += weight * texel_of(source, other);
        weights += weight;
    }
    return total / weights;
}

// A colour keeps its hue as it nears the brightest that can be shown, and then pales, as on film.
fn tone_mapped(color: vec3f) -> vec3f {
    let peak = max(brightest(color), SHOULDER);
    let room = 1.0 - SHOULDER;
    let shown = 1.0 - room * room / (peak - SHOULDER + room);
    return mix(vec3f(shown), color * shown / peak, 1.0 / (1.0 + 0.12 * (peak - shown)));
}

@fragment
fn develop(point: ScreenPoint) -> @location(0) vec4f {
    let seen = without_grain(vec2i(point.position.xy));
    let spilt = textureSampleLevel(halo, smooth_sampler, point.uv, 0.0).rgb;
    let haze = 0.42 * saturate(studio.glow) * spilt;
    let color = tone_mapped(straight(seen) + haze);
    if TRANSPARENT {
        let around = encoded(tone_mapped(haze)).rgb * (1.0 - seen.a);
        let alpha = seen.a + brightest(around);
        return vec4f(straight(vec4f(encoded(color).rgb * seen.a + around, alpha)), alpha);
    }
    // The background is not tone-mapped, so it is exactly the palette's.
    let whole = mix(frame.background + haze, color, seen.a);
    // Half a step of noise keeps bands out of the floor's slow gradients.
    let dither = fract(dot(floor(point.position.xy), vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(encoded(whole).rgb + 0.95 * dither / 255.0, 1.0);
}
