import importlib.util
import io
import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cellwright as cw
from cellwright.cli import commands, main
from cellwright.engines.base import Limits
from cellwright.outputs.progress import pace_text
from cellwright.scene import Scene

ROOT = Path(__file__).parents[2]
GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glider.rle").write_text(GLIDER)
    return tmp_path


@pytest.fixture
def report(capsys):
    """Run a command line that must succeed, and return its JSON."""

    def run(line):
        status = main(["run", *shlex.split(line), "--json"])
        printed = capsys.readouterr()
        assert (status, printed.err) == (0, "")
        return json.loads(printed.out)

    return run


def example(name):
    return shlex.quote(str(ROOT / "examples" / name))


def test_the_r_pentomino_settles(report):
    found = report(f"{example('r-pentomino.rle')} -g 1103")
    assert found.pop("seconds") >= 0
    assert found == {
        "rule": "B3/S23",
        "generation": 1103,
        "population": 116,
        "origin": [-240, -258],
        "extent": [501, 525],
        "size": None,
        "boundary": "infinite",
        "suffix": None,
        "engine": "tiles",
        "seed": None,
        "chance_seed": None,
    }


@pytest.mark.parametrize(
    ("name", "generations", "population"),
    [("glider.rle", 400, 5), ("gosper-gun.rle", 300, 36 + 50), ("acorn.rle", 5206, 633)],
)
def test_the_examples_do_what_they_say(report, name, generations, population):
    assert report(f"{example(name)} -g {generations}")["population"] == population


def test_the_summary_goes_to_standard_error(capsys):
    assert main(["run", "glider.rle", "-g", "4000"]) == 0
    printed = capsys.readouterr()
    assert printed.out == ""
    first, second = printed.err.splitlines()
    assert first == "generation 4,000: 5 cells, within 3x3 at 1000,1000"
    assert second.startswith("B3/S23 on the infinite grid; tiles engine")


def test_standard_input_to_standard_output(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"bo$2bo$3o!")))
    assert main(["run", "-", "-g", "8", "-o", "-"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("#CXRLE Pos=2,2 Gen=8\n")
    assert cw.parse(printed).to_numpy().tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def test_an_empty_world_has_no_origin(report):
    found = report("glider.rle --rule B/S -g 1")
    assert (found["population"], found["origin"], found["extent"]) == (0, None, None)


def test_a_size_centres_the_pattern(report):
    found = report("glider.rle --size 20x10")
    assert (found["origin"], found["size"], found["boundary"]) == ([9, 4], [20, 10], "wrap")


def test_three_dimensions_are_reported_x_first(report):
    cells = np.zeros((4, 5, 6), np.uint8)
    cells[1, 2, 3:5] = 1
    np.save("pair.npy", cells)
    found = report("pair.npy --rule 3D1/ --boundary dead -g 2")
    assert (found["origin"], found["extent"], found["size"]) == ([3, 2, 1], [2, 1, 1], [6, 5, 4])
    assert (found["rule"], found["boundary"]) == ("1//2/M", "dead")


@pytest.mark.parametrize(
    ("line", "shape", "boundary"),
    [
        ("", (256, 256), "wrap"),
        ("--rule 4/4/5/M", (96, 96, 96), "wrap"),
        ("--rule B3/S23:P30,20", (20, 30), "dead"),
        ("--size 30x20 --boundary dead", (20, 30), "dead"),
        ("--size 30x20 --boundary infinite", (20, 30), "infinite"),
    ],
)
def test_soups(report, line, shape, boundary):
    found = report(f"{line} --seed 7 -o soup.npy")
    assert (found["seed"], found["boundary"]) == (7, boundary)
    assert ":" not in found["rule"]
    assert np.array_equal(np.load("soup.npy"), cw.soup(shape, density=0.5, seed=7).to_numpy())


def test_a_random_seed_is_reported(report):
    seed = report("--size 40x30 --density 0.2 -o soup.npy")["seed"]
    assert np.array_equal(np.load("soup.npy"), cw.soup((30, 40), density=0.2, seed=seed).to_numpy())


def test_several_outputs(report):
    report("glider.rle -g 4 -o a.rle -o a.npy -o a.npz -o a.png --scale 2")
    cells = np.load("a.npy")
    assert cells.tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert cw.load("a.rle") == cw.load("a.npz") == cw.Pattern(cells, "B3/S23", position=(1, 1))
    with Image.open("a.png") as picture:
        assert np.array_equal(picture.convert("L"), np.kron(cells, np.full((2, 2), 255)))


def test_populations_start_at_the_first_generation(report):
    report(f"{example('r-pentomino.rle')} -g 2 -o two.npz")
    report("two.npz -g 4 -o counts.csv")
    assert Path("counts.csv").read_text() == "generation,population\n2,7\n3,9\n4,8\n5,9\n6,12\n"


def test_a_long_table_matches_the_library(report):
    report("--size 64x64 --seed 3 -g 3000 -o counts.csv")
    rows = np.loadtxt("counts.csv", int, delimiter=",", skiprows=1)
    assert rows[:, 0].tolist() == list(range(3001))
    assert np.array_equal(rows[:, 1], cw.World(cw.soup((64, 64), seed=3)).populations(3000))


def test_converting_needs_no_room_for_the_box(report):
    Path("far.rle").write_text("2o1000000000000b2o$2o1000000000000b2o!")
    assert report("far.rle -o copy.rle")["extent"] == [10**12 + 4, 2]
    assert report("copy.rle")["population"] == 8


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("0", 0),
        ("1_000", 1000),
        ("1e9", 10**9),
        ("1e23", 10**23),
        ("2.5E3", 2500),
        ("2**60", 2**60),
        ("3^40", 3**40),
        ("9007199254740993", 2**53 + 1),
    ],
)
def test_counts_are_exact(text, count):
    assert Scene.of(generations=text).generations == count


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("glidr.rle", "glidr.rle: no such file; did you mean glider.rle or"),
        ("GLIDER", "did you mean glider.rle or glider?"),
        ("[bold]x[/red].rle", "[bold]x[/red].rle: no such file\n"),
        ("''", "no such file"),
        (".", "directory"),
        ("broken.rle", "broken.rle: line 2"),
        ("glider.rle --rule B9/S23", "glider.rle: cannot use the rule 'B9/S23'"),
        ("glider.rle --rule 4/4/5/M", "glider.rle: 4/4/5/M is a 3D rule"),
        ("glider.rle --size 2x2", "glider.rle: the pattern is 3x3 cells"),
        ("glider.rle --seed 1", "glider.rle: --seed is for a random soup"),
        ("glider.rle --density 0", "--density is for a random soup"),
        ("--size 999999999x999999999", "memory"),
        ("--size 999999999x999999999", "memory"),
        ("--rule B3/S23:T8 --size 9x9", "contradicts"),
        ("--size 8x8x8", "B3/S23 is a 2D rule"),
        ("--size 8", "the size 8 is 1D, but B3/S23 is a 2D rule"),
        ("--size 8x", "WxH"),
        ("--size 0x8", "at least 1"),
        ("--density 1.5", "from 0 to 1"),
        ("--density nan", "from 0 to 1"),
        ("--seed -1", "seed"),
        ("--threads 0", "threads must be at least 1"),
        ("--engine fast", "reference"),
        ("--bondary wrap", "--boundary"),
        ("-g -1", "a whole number from 0 up"),
        ("-g 1.5", "a whole number from 0 up"),
        ("-g 9**999999999999", "at most 4000 digits"),
        ("-g 1e999999999999", "at most 4000 digits"),
        ("-o - --json", "choose one"),
        ("--scale 2", "--scale is for pictures"),
        ("-g 1e15 -o missing/end.rle", "missing"),
        ("-g 1e15 -o missing/counts.csv", "missing"),
        ("-o end.doc", ".obj, .png, .rle, .rle3, .stl, .vox, .webm, .webp; a text format may add"),
        ("-o 'end-####.mp4'", "a numbered name must end in"),
        ("pyroclastik", "no such file or preset; did you mean pyroclastic?"),
        ("--soup-size 9x9 --size 8x8", "a soup of 9x9 does not fit in 8x8"),
        ("--fps 10 -o a.png", "--fps is for movies"),
        ("--every 0 -o a.gif", "above 0"),
        ("--fps 0 -o a.gif", "from 0.01 to 1000"),
        ("--orbit inf -o a.gif", "degrees"),
        ("--orbit 90 -o a.gif", "the flat view cannot orbit"),
        ("-g 1e15 -o a.gif", "raise --every"),
        ("-g 1e15 --view voxels -o a.png", "cannot show a 2D world"),
        ("-g 1e5 -o a.gif -o 'a##.png' -o missing/a.webp", "missing"),
        ("--view voxels -o a.webm", "cannot show a 2D world"),
        ("--scale 70 -o a.webp", "at most 16383 pixels"),
        ("-o a.vox", "holds a 3D world"),
        ("--rule 4/4/5/M -o 'a####.rle'", "cannot hold a 3D world"),
        ("-g 1e18 -o counts.csv", "the disk has"),
        ("-g 1e15 --rule 4/4/5/M -o -", "RLE"),
    ],
)
def test_bad_input_changes_nothing(capsys, folder, line, message):
    Path("broken.rle").write_text("x = 3, y = 3\nb?o!")
    Path("old.npz").write_text("precious")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(["run", "-g", "1", "-o", "old.npz", "-o", "new.npz", *shlex.split(line)]) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert printed.out == ""
    assert len(printed.err.splitlines()) <= 2
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_help_has_examples(capsys):
    for words in ([], ["--help"], *([name, "--help"] for name in commands.commands)):
        assert main(words) == 0
        assert "Examples:\n    cellwright " in capsys.readouterr().out


def test_the_examples_in_the_help_run(folder, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GLIDER.encode())))
    lines = (commands.epilog + commands.commands["run"].epilog).splitlines()
    examples = [shlex.split(line.partition("cellwright")[2]) for line in lines if " run " in line]
    assert len(examples) == 17
    for words in examples:
        if "--printable" in words and not importlib.util.find_spec("scipy"):  # the mesh extra
            continue
        rooted = [str(ROOT / word) if word.startswith("examples/") else word for word in words]
        small = ["--resolution", "64x48"] if {"--every", "--frames", "--loop"} & {*words} else []
        small += ["--frames", "2"] * ("--frames" in words)
        assert main([*rooted, "-g", "2", *small]) == 0, words


def test_doctor_tries_every_engine(capsys):
    assert main(["doctor"]) == 0
    lines = {line[:18].strip(): line[18:] for line in capsys.readouterr().out.splitlines()}
    assert lines["reference engine"] == lines["cpu engine"] == lines["hashlife engine"] == "ok"
    assert lines["tiles engine"] == "ok"
    assert lines["gpu engine"] == "ok" or "no GPU driver" in lines["gpu engine"]
    assert lines["cores"] == f"{Limits().threads} usable"
    assert f"numpy {np.__version__}" in lines["libraries"]


def test_doctor_notices_wrong_cells(capsys, monkeypatch):
    monkeypatch.setattr("cellwright.engines.reference.next_generation", lambda cells, *_: cells)
    assert main(["doctor"]) == 1
    assert "reference engine  FAILED" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("generations", "seconds", "remaining", "text"),
    [
        (3000, 2.0, 135_000, "1,500 generations/s, 0:01:30 left"),
        (1, 2.0, 5, "0.5 generations/s, 0:00:10 left"),
        (1000, 1.0, 10**400, "1,000 generations/s, over a year left"),
    ],
)
def test_the_pace_of_a_run(generations, seconds, remaining, text):
    assert pace_text(generations, seconds, remaining) == text


@pytest.mark.parametrize(("size", "suffix"), [("8x8", None), ("10x12", ":T10,12")])
def test_a_suffix_is_reported_only_if_it_names_that_grid(capsys, size, suffix):
    assert main(["run", "--rule", "Bosco", "--size", size, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["suffix"] == suffix
