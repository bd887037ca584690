// How near the cells are in the middle of the picture, for the lens to focus on.

// For each ray: its say in the matter, and that divided by its depth.
@group(0) @binding(11) var<storage, read_write> soundings: array<vec2f>;

const SIDE = 32u;  // rays along each side of the square that the picture's shorter side spans

@compute @workgroup_size(8, 8)
fn sound(@builtin(global_invocation_id) invocation: vec3u) {
    hollow_radius = studio.hollow_radius;
    let even = (vec2f(invocation.xy) + 0.5) / f32(SIDE) * 2.0 - 1.0;
    let offset = even * abs(even) / 2.0;  // crowded towards the middle
    let position = frame.size / 2.0 + offset * min(frame.size.x, frame.size.y);
    let ray = never_parallel(ray_through(position));
    let hit = first_hit(frame.eye, ray);
    let say = f32(hit.found) / (1.0 + 200.0 * dot(offset, offset));
    let depth = max(hit.reach * dot(ray, frame.forward), 1e-3);
    soundings[invocation.y * SIDE + invocation.x] = vec2f(say, say / depth);
}
