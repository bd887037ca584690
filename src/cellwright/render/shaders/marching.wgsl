// Rays through a 3D world, by the bits that bricks.wgsl packs.

@group(0) @binding(3) var<storage, read> bricks: array<vec2u>;
@group(0) @binding(4) var<storage, read> blocks: array<vec2u>;

// Mesa 22 silently ends an invocation's loops after 65,535 turns in all, which allows 15 rays.
const MOST_STRIDES = 4096;

// If HOLLOWED, the cells within this distance of the camera shrink out of its way.
var<private> hollow_radius: f32;

fn block_shape() -> vec3i {
    return (lattice_shape() + 15) >> vec3u(4u);
}

fn index_in(place: vec3i, shape: vec3i) -> i32 {
    return (place.z * shape.y + place.y) * shape.x + place.x;
}

// The side of the empty cube that holds a place among 4×4×4 bits: 2, 1, or 0 if it is occupied.
fn empty_side(bits: vec2u, place: vec3i) -> i32 {
    let at = vec3u(place & vec3i(3));
    let half = select(bits.x, bits.y, at.z >= 2u);
    if ((half >> ((at.x & 2u) + 4u * (at.y & 2u))) & 0x00330033u) == 0u {
        return 2;
    }
    return i32((~half >> (at.x + 4u * at.y + 16u * (at.z & 1u))) & 1u);
}

fn in_lattice(cell: vec3i) -> bool {
    return all(vec3u(cell) < vec3u(lattice_shape()));
}

struct Hit {
    found: bool,
    cell: vec3i,
    reach: f32,
    face: vec3f,  // 1 along the axis that the ray last crossed
    place: vec3f,
}

fn least(values: vec3f) -> f32 {
    return min(values.x, min(values.y, values.z));
}

fn greatest(values: vec3f) -> f32 {
    return max(values.x, max(values.y, values.z));
}

// The side of a cell that is not empty.
fn size_at(cell: vec3i) -> f32 {
    var size = 1.0;
    if TWEENED {
        size = size_of(states_at(cell));
    }
    if HOLLOWED {
        size *= smoothstep(0.4, 1.0, distance(vec3f(cell) + 0.5, frame.eye) / hollow_radius);
    }
    return size;
}

fn nearest_axis(reaches: vec3f) -> vec3<bool> {
    let x = reaches.x <= min(reaches.y, reaches.z);
    let y = !x && reaches.y <= reaches.z;
    return vec3(x, y, !x && !y);
}

// A ray that has entered a cell may yet pass by a cube that does not fill it.
fn met_within(origin: vec3f, ray: vec3f, entered: Hit) -> Hit {
    var hit = entered;
    let size = size_at(hit.cell);
    hit.found = size >= 1.0;
    if !hit.found {
        let middle = (vec3f(hit.cell) + 0.5 - origin) / ray;
        let half = 0.5 * size / abs(ray);
        hit.reach = max(greatest(middle - half), 0.0);
        hit.found = hit.reach < least(middle + half);
        hit.face = vec3f(nearest_axis(half - middle));
    }
    return hit;
}

// Stride from `start`, each time across the largest empty cube that holds the ray.
fn march(origin: vec3f, ray: vec3f, start: Hit) -> Hit {
    var hit = start;
    let ahead = ray > vec3f(0.0);
    for (var stride = 0; stride < MOST_STRIDES && in_lattice(hit.cell); stride++) {
        let brick = hit.cell >> vec3u(2u);
        let block = blocks[index_in(brick >> vec3u(2u), block_shape())];
        var side = select(4 * empty_side(block, brick), 16, all(block == vec2u(0u)));
        if side == 0 {
            side = empty_side(bricks[index_in(brick, 4 * block_shape())], hit.cell);
        }
        if (TWEENED || HOLLOWED) && side == 0 {
            hit = met_within(origin, ray, hit);
            side = i32(!hit.found);
        }
        if side == 0 {
            hit.found = true;
            break;
        }
        let low = hit.cell & vec3i(-side);
        let reaches = (vec3f(select(low, low + side, ahead)) - origin) / ray;
        let crossed = nearest_axis(reaches);
        hit.reach = least(reaches);
        hit.face = vec3f(crossed);
        // Rounding must not take the ray back, or out of the cube by another face.
        let first = select(low, hit.cell, ahead);
        let last = select(hit.cell, low + side - 1, ahead);
        let along = clamp(vec3i(floor(origin + hit.reach * ray)), first, last);
        hit.cell = select(along, select(low - 1, low + side, ahead), crossed);
    }
    return hit;
}

fn never_parallel(ray: vec3f) -> vec3f {
    return select(ray, vec3f(1e-7), abs(ray) < vec3f(1e-7));
}

// The first cell on a ray from anywhere.
fn first_hit(start: vec3f, ray: vec3f) -> Hit {
    let low = -start / ray;
    let high = (frame.shape - start) / ray;
    let entries = min(low, high);
    let entry = max(greatest(entries), 0.0);
    var hit: Hit;
    if entry < least(max(low, high)) {
        // Start at the lattice's face: from a far eye, 32 bits cannot tell cells apart.
        let origin = start + entry * ray;
        hit.cell = clamp(vec3i(floor(origin)), vec3i(0), lattice_shape() - 1);
        hit.face = vec3f(nearest_axis(-entries));
        hit = march(origin, ray, hit);
        hit.place = origin + hit.reach * ray;
        hit.reach += entry;
    }
    return hit;
}

// Where a ray met its cell, on the cube from -1 to 1.
fn point_on_cube(hit: Hit, ray: vec3f) -> vec3f {
    let within = (2.0 * (hit.place - vec3f(hit.cell)) - 1.0) / size_at(hit.cell);
    return mix(clamp(within, vec3f(-1.0), vec3f(1.0)), -sign(ray) * hit.face, hit.face);
}

// Coloured by distance, a world glows at its heart.
fn heart_at(place: vec3f) -> f32 {
    let depth = saturate(1.0 - 1.25 * distance(place, frame.subject_centre) / frame.subject_radius);
    return frame.by_distance * depth * depth;
}
