"""`World.film`, and the options that it shares with the command."""

import gc
import shlex
import signal
import tracemalloc
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import cellwright as cw
from cellwright.base import device
from cellwright.cli import main
from cellwright.render import pictures
from cellwright.scene import Scene

needs_driver = pytest.mark.skipif(not device.adapters(), reason="needs a GPU driver")
SOUP = "--size 24x16 --seed 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shots(monkeypatch):
    """What the renderer is asked for, in place of drawing it."""
    asked = []

    def note(content, shot):
        asked.append((content.generation, shot))
        return np.zeros((*shot.size[::-1], 3), np.uint8)

    monkeypatch.setattr(pictures, "picture", note)
    monkeypatch.setattr(pictures, "check", lambda *_: None)
    return asked


def run(line, status=0):
    assert main(["run", *shlex.split(line)]) == status


def soup():
    return cw.World(cw.soup((16, 24), seed=1))


def crystal():
    return cw.World(np.ones((1, 1, 1)), "0-6/1,3/2/N", boundary="infinite")


def frames(name, mode="RGB"):
    with Image.open(name) as image:
        return np.array([frame.convert(mode) for frame in ImageSequence.Iterator(image)], int)


def interrupt_at(monkeypatch, drawings):
    picture, count = pictures.picture, iter(range(99))

    def interrupted(content, shot):
        if next(count) == drawings:
            signal.default_int_handler(signal.SIGINT, None)
        return picture(content, shot)

    monkeypatch.setattr(pictures, "picture", interrupted)


def test_python_the_command_and_a_scene_make_the_same_film():
    keyframes = "--camera 0%:0,0,2 --camera 100%:0,0,1 --look-at 0%:3,4 --look-at 50%:20,9.5"
    flags = f"--frames 6 --tween --color-by age --trails 3 --transparent {keyframes}"
    run(f"{SOUP} -g 7 --resolution 40x30 {flags} -o command.webp")
    Path("a.toml").write_text(
        'size = "24x16"\nseed = 1\ngenerations = 7\nresolution = "40x30"\nframes = 6\n'
        'tween = true\ncolor-by = "age"\ntrails = 3\ntransparent = true\n'
        'camera = ["0%:0,0,2", "100%:0,0,1"]\nlook-at = ["0%:3,4", "50%:20,9.5"]\n'
    )
    Scene.of("a.toml").save("again.toml")
    run("again.toml -o scene.webp")
    (world := soup()).film(
        Path("python.webp"),
        7,
        resolution=(40, 30),
        frames=6,
        tween=True,
        color_by="age",
        trails=3,
        transparent=True,
        camera={0: (0, 0, 2), 1: (0, 0, 1)},
        look_at={0: (4, 3), 0.5: (9.5, 20)},
    )
    assert world.generation == 7
    assert len({path.read_bytes() for path in Path().glob("*.webp")}) == 1
    assert len({frame.tobytes() for frame in frames("python.webp")}) == 6


def test_flags_override_a_scenes_film():
    Path("a.toml").write_text("frames = 9\ntween = true\nlook-at = [3, 4]\ntrails = 2")
    assert Scene.of("a.toml").look.look_at == (4, 3)
    scene = Scene.of("a.toml", every=2, tween=False, view="sphere")
    assert (scene.frames, scene.tween, scene.look.look_at, scene.look.trails) == (
        *(None, False, None, None),
    )


def test_without_a_time_the_last_camera_wins(shots):
    run(f"{SOUP} --view cubes --camera 0%:1,2,3 --camera 10,20,3 --camera 40,50,3 -o a.gif")
    assert [shot.camera.yaw for _, shot in shots] == [40]


def test_ages_are_the_same_however_a_generation_is_reached():
    look = "--scale 1 --color-by age --trails 4"
    run(f"{SOUP} -g 300 --every 100 {look} -o a.gif")
    run(f"{SOUP} -g 300 {look} -o b.png --checkpoint c.npz --checkpoint-every 70")
    (world := soup()).step(150)
    world.film("c.gif", 150, frames=7, scale=1, color_by="age", trails=4)
    world.save("d.png", scale=1, color_by="age", trails=4)
    assert len({frames(name)[-1].tobytes() for name in ("a.gif", "b.png", "c.gif", "d.png")}) == 1


def test_a_checkpoint_too_near_the_end_says_that_it_has_no_ages(capsys):
    run(f"{SOUP} -g 10 --checkpoint c.npz")
    run(f"{SOUP} -g 20 --checkpoint c.npz --color-by age --scale 1 -o a.png")
    assert "ages and trails count from generation 10" in capsys.readouterr().err


def test_a_run_until_stable_has_ages():
    Path("a.rle").write_text("3o$bo!")
    run("a.rle --until-stable --color-by age --scale 1 -o a.png")
    run("a.rle -g 11 --color-by age --scale 1 -o b.png")
    assert np.array_equal(frames("a.png"), frames("b.png"))


def test_tweens_lie_between_generations_and_files_of_cells_keep_the_earlier(shots):
    soup().film(["a.gif", "a##.rle"], 2, every="2/5", tween=True)
    found = [(generation, shot.tween and shot.tween.fraction) for generation, shot in shots]
    assert found == [(0, None), (1, 0.4), (1, 0.8), (2, 0.2), (2, 0.6), (2, None)]
    history = soup().record(2)
    for frame, generation in enumerate([0, 0, 0, 1, 1, 2]):
        assert np.array_equal(cw.load(f"a0{frame}.rle").to_numpy(), history[generation])
        if tween := shots[frame][1].tween:
            assert np.array_equal(tween.earlier.read(tween.earlier.box), history[generation])


@pytest.mark.parametrize("solid", [False, pytest.param(True, marks=needs_driver)])
def test_tweened_frames_all_differ(solid):
    for tween, different in ((False, 3), (True, 9)):
        world = crystal() if solid else soup()
        look = {"resolution": (96, 64), "camera": (30, 20, 9 if solid else 1)}
        world.film("a##.png", 2, every=0.25, tween=tween, **look)
        assert len({frames(path).tobytes() for path in Path().iterdir()}) == different


@pytest.mark.parametrize(
    ("generations", "options", "yaws"),
    [
        (0, {"frames": 4}, [0, 90, 180, 270]),
        (0, {"frames": 4, "orbit": -720}, [0, -180, -360, -540]),
        (0, {"frames": 4, "orbit": 90}, [0, 30, 60, 90]),
        (6, {"frames": 4, "orbit": 360}, [0, 120, 240, 360]),
        (0, {"frames": 3, "camera": lambda t: (100 * t, 20, 3)}, [0, 50, 100]),
    ],
)
def test_where_the_camera_goes(shots, generations, options, yaws):
    crystal().film("a.gif", generations, resolution=(8, 8), **{"camera": (0, 20, 3)} | options)
    assert [shot.camera.yaw for _, shot in shots] == yaws
    assert shots[-1][0] == generations


def test_the_camera_backs_away_smoothly_from_tweened_growth(shots):
    world = crystal()
    world.step(8)
    world.film("a.gif", 6, every="1/6", tween=True, resolution=(8, 8))
    steps = np.diff([shot.camera.span for _, shot in shots])[12:]
    assert 0 < steps.max() < 1.5 * steps.min()


def test_each_traced_frame_has_its_own_noise(shots):
    crystal().film("a.gif", frames=3, orbit=0, samples=4, floor=True, resolution=(8, 8))
    assert [(it.noise_seed, it.paths, it.floor) for _, it in shots] == [
        (frame, 4, True) for frame in range(3)
    ]


@needs_driver
def test_a_film_holds_its_scale_so_a_crystal_grows():
    look = {"camera": (30, 20, 40), "resolution": (64, 64), "palette": "000,fff"}
    crystal().film("a##.png", 12, every=4, **look)
    areas = [frames(path).any(axis=-1).sum() for path in sorted(Path().iterdir())]
    assert areas == sorted(areas)
    assert areas[3] > 4 * areas[1]


def test_a_camera_with_no_frames_to_move_in_gets_a_notice(shots, capsys):
    run("coral --orbit 360 -o a.gif")
    assert "--frames" in capsys.readouterr().err
    run("glider -g 1 --tween -o a.gif")
    assert "--every 1/4" in capsys.readouterr().err


@pytest.mark.parametrize("view", ["flat", pytest.param("cubes", marks=needs_driver)])
def test_a_clear_background_survives_each_format(view):
    look = {"view": view, "resolution": (64, 48), "transparent": True}
    world = cw.World(cw.load("glider"), shape=(8, 8))
    world.film(["a##.png", "a.webp", "a.webm"], 2, **look)
    alpha = np.array([frames(path, "RGBA")[0, ..., 3] for path in sorted(Path().glob("*.png"))])
    assert (alpha[:, 0, 0].max(), alpha.max()) == (0, 255)
    assert np.array_equal(frames("a.webp", "RGBA")[..., 3], alpha)
    with av.open("a.webm") as video:
        decoder = av.CodecContext.create("libvpx-vp9", "r")  # FFmpeg's own drops the alpha
        decoded = [frame for packet in video.demux() for frame in decoder.decode(packet)]
    found = np.array([frame.to_ndarray(format="rgba")[..., 3] for frame in decoded])
    assert np.abs(found - alpha).mean() < 2
    assert np.array_equal(np.asarray(world.render(**look))[..., 3], alpha[-1])


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("a.png", {}, "must end in .gif"),
        ("a##.txt", {}, "must end in"),
        (7, {}, "the name of a file"),
        ("a.gif", {"frame": 3}, "did you mean frames"),
        ("a.gif", {"rule": "Life"}, "not a picture or movie option"),
        ("a.gif", {"frames": 3, "every": 2}, "choose one"),
        ("a.gif", {"frames": 0}, "frames must be"),
        ("a.gif", {"frames": 10**7}, "at most 1,000,000"),
        ("a.gif", {"skip_frames": 6}, "leaves none"),
        ("a.gif", {"transparent": True}, "cannot be transparent"),
        ("a.mp4", {"transparent": True}, "cannot be transparent"),
        ("a##.jpg", {"transparent": True}, "cannot be transparent"),
        ("a.gif", {"floor": True}, "voxels"),
        ("a.gif", {"samples": "many"}, "whole number, not 'many'"),
        ("a.gif", {"frames": "1,000"}, "whole number, not '1,000'"),
        ("a.gif", {"smooth": 2}, "smooth is for meshes"),
        ("a##.rle", {"palette": "ice"}, "palette is for pictures"),
        (["a##.rle", "a##.npy"], {"every": 0.5, "tween": True}, "tween is for pictures"),
        ("absent/a.gif", {}, "cannot write"),
    ],
)
def test_a_refused_film_changes_nothing(path, options, message):
    world = soup()
    with pytest.raises(cw.CellwrightError, match=message):
        world.film(path, 5, **options)
    assert (world.generation, list(Path().iterdir())) == (0, [])


@pytest.mark.parametrize("generations", [0, 5])
def test_a_resumed_film_has_exactly_the_missing_frames(monkeypatch, capsys, generations):
    flags = "--frames 8 --tween --color-by age --camera 0%:0,0,2 --camera 100%:0,0,1"
    line = f"{SOUP} -g {generations} {flags} --resolution 40x30"
    run(f"{line} -o whole.webp")
    interrupt_at(monkeypatch, 3)
    run(f"{line} -o a.webp -o a##.png", status=130)
    [command] = (it for it in capsys.readouterr().err.splitlines() if "cellwright run" in it)
    run(command.partition(" run ")[2].replace('"', "'"))
    parts = [frames("soup-stopped.webp"), frames("a.webp")]
    assert np.array_equal(np.concatenate(parts), frames("whole.webp"))
    assert min(path.name for path in Path().glob("*.png")) == "a03.png"


def test_an_interrupted_film_keeps_its_frames_apart(monkeypatch):
    interrupt_at(monkeypatch, 2)
    with pytest.raises(KeyboardInterrupt) as caught:
        soup().film("a.gif", 9, scale=1)
    assert caught.value.__notes__ == ["The frames so far are in a-stopped.gif."]
    assert [len(frames(path)) for path in Path().iterdir()] == [2]


def test_a_long_films_memory_stays_flat():
    used = []

    def camera(t):
        if t in (0.25, 1):
            gc.collect()
            used.append(tracemalloc.get_traced_memory()[0])
        elif t > 0.1 and not tracemalloc.is_tracing():
            tracemalloc.start()
        return 0, 0, 1 + t

    world = cw.World(cw.soup((64, 64), seed=1), "345/2/4")
    look = {"resolution": (48, 48), "color_by": "age", "trails": 8, "camera": camera}
    try:
        world.film("a.webp", 40, frames=81, tween=True, **look)
    finally:
        tracemalloc.stop()
    assert used[1] - used[0] < 60 * 1024  # a frame's pixels are 7 KB, and a generation's ages 8


def test_a_float_stands_for_its_fraction(tmp_path):
    cw.World(cw.load("glider")).film(tmp_path / "f-##.npz", 2, every=1 / 3)
    shown = [cw.load(path).generation for path in sorted(tmp_path.glob("f-*.npz"))]
    assert shown == [0, 0, 0, 1, 1, 1, 2]
