// What every kernel knows about a batch.
//
// At rest, `words` holds pairs of 32-bit words as [pair][world]. In the lanes, `Bits` hold one bit
// of 128 worlds, as [bit][group]. A world's bits are its planes in turn, and then its settings.

alias Bits = vec4u;

struct Batch {
    groups: u32,
    plane_bits: u32,
    all_bits: u32,
    depth: u32,  // 1 in 2D
    height: u32,
    width: u32,
}

@group(0) @binding(0) var<uniform> batch: Batch;

const PLANES = {{ planes }}u;
const GROUP_SIZE = {{ group_size }}u;

// Large dispatches use two dimensions, since each is limited to 65535 groups.
fn task_number(id: vec3u, groups: vec3u) -> u32 {
    return id.x + id.y * groups.x * GROUP_SIZE;
}
