// The last pass of the 3D views: average each pixel's texels, add any rays, and encode.

@group(0) @binding(3) var scene: texture_2d<f32>;
@group(0) @binding(4) var smooth_sampler: sampler;
@group(0) @binding(5) var rays: texture_2d<f32>;

const SHADOW_DEPTH = 14.0;

struct Resolved {
    mean: vec4f,
    drawn: f32,  // the share of the texels that anything was drawn on
}

// A transparent scene is cleared to a negative colour, since the sphere has another use for alpha.
fn resolved(position: vec2f) -> Resolved {
    let count = i32(frame.oversampling);
    var total = vec4f(0.0);
    var drawn = 0.0;
    for (var index = 0; index < count * count; index++) {
        let texel = vec2i(position) * count + vec2i(index % count, index / count);
        let color = textureLoad(scene, texel, 0);
        let is_drawn = !TRANSPARENT || color.r >= 0.0;
        total += select(vec4f(0.0), color, is_drawn);
        drawn += f32(is_drawn);
    }
    return Resolved(total / f32(count * count), drawn / f32(count * count));
}

// Light beyond what a channel can show spills into the others, as on film.
fn exposed(color: vec3f) -> vec4f {
    return encoded(color + 0.35 * dot(max(color - 1.0, vec3f(0.0)), vec3f(1.0)));
}

@fragment
fn finish(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let seen = resolved(position.xy).mean;
    if TRANSPARENT {
        return with_alpha(exposed(straight(seen)), seen.a);
    }
    return exposed(seen.rgb);
}

@fragment
fn finish_with_rays(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = position.xy * frame.oversampling;
    let blocked = textureSampleLevel(rays, smooth_sampler, texel / frame.size, 0.0).a;
    let radius = distance_from_lamp(texel);
    let beam = exp(-SHADOW_DEPTH * blocked) * 1.25 / pow(1.0 + 2.0 * radius * radius, 1.55);
    let core = 6.0 * exp(-pow(radius / 0.13, 2.0)) + 0.5 * exp(-radius / 0.22);
    let cubes = resolved(position.xy);
    let seen = cubes.mean;
    let strength = beam * (1.0 - 0.96 * seen.a) + core * (1.0 - 0.99 * seen.a);
    // The fainter the light, the deeper its hue, as in a flame.
    let depth = 0.75 + 1.0 / (0.28 + 1.8 * strength);
    let color = exposed(seen.rgb + strength * pow(lamp_color(), vec3f(depth)));
    if TRANSPARENT {
        return laid_on_nothing(color.rgb, cubes.drawn);
    }
    return color;
}
