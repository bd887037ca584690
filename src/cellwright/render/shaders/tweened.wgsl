// The cells of two generations, on one lattice.

const TWEENED = true;

@group(0) @binding(8) var<storage, read> earlier: array<u32>;
@group(0) @binding(9) var<uniform> fraction: f32;

fn words_at(index: i32) -> States {
    return States(earlier[index], samples[index]);
}

// The share of the way from the earlier generation to the later.
fn progress() -> f32 {
    return fraction;
}
