import shlex
import signal
import sys
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import cellwright as cw
from cellwright.base import device
from cellwright.cli import main
from cellwright.outputs.movies import Timeline
from cellwright.render import pictures

SOUP = "--size 37x23 --seed 1"
needs_driver = pytest.mark.skipif(not device.adapters(), reason="needs a GPU driver")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line, status=0):
    assert main(["run", *shlex.split(line)]) == status


def names():
    return sorted(path.name for path in Path().iterdir())


def soup_at(generation):
    world = cw.World(cw.soup((23, 37), seed=1))
    world.step(generation)
    return world.to_numpy()


def frames(name):
    if name.endswith((".mp4", ".webm")):
        with av.open(name) as video:
            return np.array([frame.to_ndarray(format="rgb24") for frame in video.decode()], int)
    with Image.open(name) as image:
        return np.array([frame.convert("RGB") for frame in ImageSequence.Iterator(image)], int)


def durations(name):
    with Image.open(name) as image:
        return [
            (frame.load(), frame.info["duration"])[1] for frame in ImageSequence.Iterator(image)
        ]


@pytest.mark.parametrize(
    ("generations", "every", "shown"),
    [
        (0, "1", [0]),
        (6, "2", [0, 2, 4, 6]),
        (7, "3", [0, 3, 6]),
        (4, "1.5", [0, 1, 3, 4]),
        (1, "0.3", [0, 0, 0, 0, 1]),
        (2, "1/3", [0, 0, 0, 1, 1, 1, 2]),
        (2 * 10**30 + 2, str(10**30 + 1), [0, 10**30 + 1, 2 * 10**30 + 2]),
    ],
)
def test_the_generations_that_frames_show(generations, every, shown):
    timeline = Timeline(generations, Fraction(every))
    assert [timeline.steps_to(frame) for frame in range(timeline.frames)] == shown


def test_all_outputs_share_one_run_and_one_drawing(monkeypatch):
    drawn, picture = [], pictures.picture
    monkeypatch.setattr(pictures, "picture", lambda *given: drawn.append(1) or picture(*given))
    outputs = "-o a.gif -o a.webp -o a.mp4 -o a.webm -o a##.png -o a####.rle.gz -o a.csv -o a.npy"
    run(f"{SOUP} -g 8 --every 2.5 --scale 1 {outputs}")
    assert len(drawn) == 4
    cells = np.array([soup_at(generation) for generation in (0, 2, 5, 7)])
    for name in ("a.gif", "a.webp"):
        assert np.array_equal(frames(name)[..., 1], cells * 255)
    assert frames("a.webm").shape == (4, 23, 37, 3)
    assert frames("a.mp4").shape == (4, 24, 38, 3)
    for name in ("a.mp4", "a.webm"):
        assert np.array_equal(frames(name)[:, :23, :37, 1] > 127, cells)
    assert np.array_equal(frames("a03.png")[0, ..., 0], cells[3] * 255)
    assert cw.load("a0002.rle.gz").generation == 5
    assert np.array_equal(np.load("a.npy"), soup_at(8))
    assert len(Path("a.csv").read_text().splitlines()) == 10
    assert len(names()) == 14


@pytest.mark.parametrize(
    ("fps", "name", "count", "shortest"),
    [(30, "a.gif", 60, 30), (30, "a.webp", 60, 33), (60, "a.gif", 40, 20), (60, "a.webp", 60, 16)],
)
def test_a_still_life_keeps_its_duration(fps, name, count, shortest):
    Path("block.rle").write_text("2o$2o!")
    run(f"block.rle --size 4x4 --scale 2 -g 59 --fps {fps} -o {name}")
    found = durations(name)
    assert (len(found), min(found), sum(found)) == (count, shortest, 60_000 // fps)
    assert (frames(name) == frames(name)[0]).all()


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_frames_that_change_in_part_are_exact(name):
    run(f"glider --size 15x11 --scale 3 --palette 123457,fe8001 -g 9 -o {name} -o f##.png")
    assert np.array_equal(frames(name), [frames(f"f0{frame}.png")[0] for frame in range(10)])


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_video_colours_and_rate_come_back(name):
    Path("block.rle").write_text("2o$2o!")
    run(f"block.rle --size 4x4 --scale 16 --palette 20c040,e02030 -g 24 --fps 12.5 -o {name}")
    with av.open(name) as video:
        codec = video.streams.video[0].codec_context
        assert (codec.colorspace, codec.color_range, codec.pix_fmt) == (1, 1, "yuv420p")
        assert video.duration == 2 * av.time_base
    last = frames(name)[-1]
    assert np.abs(last[[8, 24], [8, 24]] - [[0x20, 0xC0, 0x40], [0xE0, 0x20, 0x30]]).max() <= 3


@needs_driver
def test_an_orbit_ends_where_it_says():
    look = "--view cubes --resolution 96x64"
    Path("boat.rle").write_text("2o$obo$bo!")
    run(
        f"boat.rle --size 6x6 {look} --camera 10,40,2 -g 2 --orbit 90 -o f##.png -o a.gif -o a.webp"
    )
    run(f"boat.rle --size 6x6 {look} --camera 100,40,2 -o end.png")
    end = frames("end.png")[0]
    assert np.abs(frames("f02.png")[0] - end).max() <= 1
    for name in ("a.gif", "a.webp"):
        first, _, last = np.abs(frames(name) - end).mean(axis=(1, 2, 3))
        assert last < 2.5 < first


def test_a_missing_encoder_is_refused_before_the_run(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "av", None)
    run("-g 1e15 --every 1e12 -o a.gif -o a.mp4", status=2)
    assert "cellwright[video]" in capsys.readouterr().err
    assert names() == []


def test_a_full_disk_is_reported_once_and_spoils_only_its_movie(monkeypatch, capsys):
    def refuse_the_third_frame(self, pixels, frames=iter(range(9))):  # noqa: B008
        if next(frames) == 2:
            raise OSError(28, "No space left")

    monkeypatch.setattr("cellwright.outputs.movies.gif.Gif.add", refuse_the_third_frame)
    run(f"{SOUP} -g 9 --scale 1 -o a.webp -o a.gif", status=2)
    assert capsys.readouterr().err.count("cannot write a.gif: No space left") == 1
    assert names() == ["soup-stopped.npz", "soup-stopped.webp"]


def test_ctrl_c_keeps_the_frames_so_far(monkeypatch, capsys):
    picture = pictures.picture

    def interrupted(content, shot):
        if content.generation == 3:
            signal.default_int_handler(signal.SIGINT, None)
        return picture(content, shot)

    monkeypatch.setattr(pictures, "picture", interrupted)
    Path("a.mp4").write_text("precious")
    run(f"{SOUP} -g 9 --scale 2 --fps 5 -o a.mp4 -o a.webm -o a.gif -o a.webp -o f##.png", 130)
    kept = [f"soup-stopped.{extension}" for extension in ("gif", "mp4", "npz", "webm", "webp")]
    assert names() == ["a.mp4", "soup-stopped", *kept]
    assert Path("a.mp4").read_text() == "precious"
    assert [len(frames(name)) for name in kept if "npz" not in name] == [3] * 4
    assert len(list(Path("soup-stopped").iterdir())) == 3
    assert "-o 'f##.png' --scale 2 --fps 5\n" in capsys.readouterr().err
