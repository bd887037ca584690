// The cells of one generation. tweened.wgsl takes this file's place between two.

const TWEENED = false;

fn words_at(index: i32) -> States {
    return States(samples[index]);
}

fn progress() -> f32 {
    return 1.0;
}
