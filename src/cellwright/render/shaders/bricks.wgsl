// Pack which samples are occupied into bits, so that rays can skip empty space.
//
// A brick is 4×4×4 samples in 64 bits, and a block is 4×4×4 bricks in the same way. The bit for
// (x, y, z) is x + 4y + 16z. The share of each brick that is filled also goes to a texture.

@group(0) @binding(3) var<storage, read_write> bricks: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> blocks: array<vec2u>;
@group(0) @binding(5) var density: texture_storage_3d<rgba8unorm, write>;

fn block_shape() -> vec3u {
    return (vec3u(frame.shape) + 15u) / 16u;
}

fn index_in(place: vec3u, shape: vec3u) -> u32 {
    return (place.z * shape.y + place.y) * shape.x + place.x;
}

// A bit for each of a word's four samples.
fn occupancy(word: u32) -> u32 {
    let states = vec4u(word) & (vec4u(255u) << vec4u(0u, 8u, 16u, 24u));
    return dot(min(states, vec4u(1u)), vec4u(1u, 2u, 4u, 8u));
}

@compute @workgroup_size(4, 4, 4)
fn pack_bricks(@builtin(global_invocation_id) brick: vec3u) {
    var bits = vec2u(0u);
    var counts = vec2u(0u);  // in each generation of a tween
    for (var row = 0u; row < 16u; row++) {
        let yz = vec2i(4u * brick.yz + vec2u(row & 3u, row >> 2u));
        let words = sample_words(i32(brick.x), yz.x, yz.y);
        let four = occupancy(words.x | words.y) << (4u * (row & 7u));
        if TWEENED {
            counts += countOneBits(vec2u(occupancy(words.x), occupancy(words.y)));
        }
        bits |= select(vec2u(four, 0u), vec2u(0u, four), row >= 8u);
    }
    bricks[index_in(brick, 4u * block_shape())] = bits;
    let settled = f32(countOneBits(bits.x) + countOneBits(bits.y));
    let count = select(settled, mix(f32(counts.x), f32(counts.y), progress()), TWEENED);
    textureStore(density, brick, vec4f(count / 64.0));
}

@compute @workgroup_size(4, 4, 4)
fn pack_blocks(@builtin(global_invocation_id) block: vec3u) {
    if any(block >= block_shape()) {
        return;
    }
    var bits = vec2u(0u);
    for (var bit = 0u; bit < 64u; bit++) {
        let brick = 4u * block + ((vec3u(bit) >> vec3u(0u, 2u, 4u)) & vec3u(3u));
        let cells = bricks[index_in(brick, 4u * block_shape())];
        let filled = u32(any(cells != vec2u(0u))) << (bit & 31u);
        bits |= select(vec2u(filled, 0u), vec2u(0u, filled), bit >= 32u);
    }
    blocks[index_in(block, block_shape())] = bits;
}
