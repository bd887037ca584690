// Random points that are spread evenly: Sobol's first two dimensions, scrambled as Owen does, by
// hashing (Burley, 2020). Neighbouring pixels take consecutive runs of one sequence (Ahmed and
// Wonka, 2020), so their errors cancel, and what noise is left is fine and easy to smooth away.

struct Sequence {
    index: u32,
    seed: u32,
}

fn hashed(value: u32) -> u32 {
    let first = (value ^ (value >> 16u)) * 0x85ebca6bu;
    let second = (first ^ (first >> 13u)) * 0xc2b2ae35u;
    return second ^ (second >> 16u);
}

// Each bit is flipped or not according to those below it, and to the seed.
fn scrambled(value: u32, seed: u32) -> u32 {
    var bits = value + seed;
    bits ^= bits * 0x6c50b47cu;
    bits ^= bits * 0xb82f1e52u;
    bits ^= bits * 0xc7afe638u;
    return bits ^ (bits * 0x8d22f6e6u);
}

// One of a pixel's `paths` paths. Pixels share a sequence in squares of 16×16.
fn sequence_for(pixel: vec2u, path: u32, paths: u32, seed: u32) -> Sequence {
    var spread = pixel & vec2u(15u);
    spread = (spread | (spread << vec2u(2u))) & vec2u(0x33u);
    spread = (spread | (spread << vec2u(1u))) & vec2u(0x55u);
    let run = u32(ceil(log2(f32(paths)) - 1e-5));
    let square = (pixel.x >> 4u) | ((pixel.y >> 4u) << 16u);
    return Sequence(((spread.x | (spread.y << 1u)) << run) | path, hashed(square ^ hashed(seed)));
}

// A point of the unit square. Each `purpose` has the sequence in an order of its own.
fn point_for(sequence: Sequence, purpose: u32) -> vec2f {
    let seed = hashed(sequence.seed + purpose);
    let index = reverseBits(scrambled(reverseBits(sequence.index), seed));
    // The second dimension multiplies the index by Pascal's triangle, modulo 2.
    var second = index ^ ((index >> 1u) & 0x55555555u);
    second ^= (second >> 2u) & 0x33333333u;
    second ^= (second >> 4u) & 0x0f0f0f0fu;
    second ^= (second >> 8u) & 0x00ff00ffu;
    second ^= second >> 16u;
    let digits = vec2u(scrambled(index, hashed(seed)), scrambled(second, hashed(~seed)));
    return vec2f(reverseBits(digits) >> vec2u(8u)) / 16777216.0;
}

fn in_disc(point: vec2f) -> vec2f {
    return sqrt(point.x) * vec2f(cos(2.0 * PI * point.y), sin(2.0 * PI * point.y));
}

// From -1 to 1, and most often near 0.
fn in_tent(point: vec2f) -> vec2f {
    let centred = 2.0 * point - 1.0;
    return sign(centred) * (1.0 - sqrt(1.0 - abs(centred)));
}

// A direction within a cone, whose half-angle has the sine `width`. Seen along the axis, they are
// even; so at a width of 1 they are as a matt surface scatters light.
fn in_cone(axis: vec3f, width: f32, point: vec2f) -> vec3f {
    let other = select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(axis.y) > 0.9);
    let across = normalize(cross(axis, other));
    let aside = width * in_disc(point);
    let along = sqrt(max(1.0 - dot(aside, aside), 1e-6));
    return aside.x * across + aside.y * cross(axis, across) + along * axis;
}
