"""Files in version 1 of each format, which every later release must read alike.

They were written once, by cellwright. Add to them, but never write them again.
"""

import json
import shutil
import zipfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import cellwright as cw
from cellwright.cells.content import Notes
from cellwright.cli import main
from cellwright.scene import Scene

FIXTURES = Path(__file__).parent / "fixtures"
GLIDER, SCATTER = "010 001 111", "010000 001000 111000 000001"
FAR, FLOWN = 2**70, 2**98


def cells_of(rows, at=(0, 0)):
    """The non-zero cells by position. A row is digits, and `/` starts a layer."""
    layers = [[list(map(int, row)) for row in layer.split()] for layer in rows.split("/")]
    return listed(np.array(layers if len(at) == 3 else layers[0]), at)


def listed(array, at):
    return {
        tuple(start + step for start, step in zip(at, index, strict=True)): int(array[*index])
        for index in np.argwhere(array).tolist()
    }


def check_cells(pattern, expected):
    assert pattern.population == len(expected)
    for position, state in expected.items():
        assert pattern.to_numpy((position, [1] * len(position))).item() == state, position


def stored(rule, size, boundary, suffix, cells, generation=0, corner=None, **notes):
    facts = {"rule": rule, "size": size, "boundary": boundary, "suffix": suffix}
    return facts | {"generation": generation}, cells, Notes(**notes), corner


def infinite(rule, cells, **others):
    return stored(rule, None, "infinite", None, cells, **others)


WORLDS = {
    "planes-2d": stored(
        *("B36/S23", [11, 4], "wrap", ":T11,4"),
        cells_of("00111000001 11000111010 00000000001 00110111110"),
        generation=2,
        seed=7,
    ),
    "planes-3d": stored(
        "4/4/5/M", [4, 3, 2], "dead", None, cells_of("0123 4000 0010 / 1000 0002 0300", (0, 0, 0))
    ),
    "slabs": stored("B3/S23", [4, 5], "wrap", ":T4,5", cells_of("1001 0110 0011 1100 0101")),
    "many-states": stored(
        *("23/3/256", [4, 2], "wrap", ":T4,2"),
        listed(np.array([[0, 1, 2, 127], [128, 200, 254, 255]]), (0, 0)),
    ),
    "runs": infinite(
        "345/2/4",
        cells_of("1102 0000 3000", (7, -5)),
        generation=12,
        name="Two rows",
        author="Nobody",
        comments=("First.", "Second."),
    ),
    "runs-parts": infinite("B3/S23", cells_of("10101 01100 10100")),
    "runs-wide": infinite("B3/S23", cells_of("11") | {(0, FAR + 2): 1} | cells_of("111", (FAR, 0))),
    "tree": infinite(
        "B3/S23", cells_of("11 11") | cells_of(GLIDER, (FLOWN + 5,) * 2), generation=2**100
    ),
    "tree-states": infinite("/2/3", cells_of("11 22", (-(10**6), 0)), generation=10**6),
    "empty": infinite("B3/S23", {}, generation=3),
    "table": stored("Sand", [3, 3], "wrap", ":T3,3", cells_of("102")),
    "function": stored("Counter", [3, 2], "wrap", ":T3,2", cells_of("012")),
    "ranged": stored("R2,C0,M1,S3..6,B4..5,NM", [6, 4], "wrap", ":T6,4", cells_of(SCATTER)),
    "klein": stored("B3/S23", [6, 4], "klein", ":K6*+1,4", cells_of(SCATTER)),
    "shifted": stored("B3/S23", [6, 4], "wrap", ":T6,4-2", cells_of(SCATTER)),
    "cross": stored("B3/S23", [6, 4], "cross-surface", ":C6,4", cells_of(SCATTER)),
    "sphere": stored("B3/S23", [4, 4], "sphere", ":S4", cells_of(GLIDER)),
    "tube": stored(
        "B3/S23", [None, 4], "wrap", ":T0,4", cells_of(GLIDER, (0, 100)), corner=(-2, 0)
    ),
    "b0-background": stored(
        "B03/S23", [3, 2], "background", ":P3,2", cells_of("111 111"), generation=1
    ),
    "b0-dead": stored("B03/S23", [3, 2], "dead", None, cells_of("110 101")),
    "b0-infinite": infinite("B03/S23", cells_of("11"), generation=1),
}
SOUP_SCENE = {
    "description": "Every key of a soup",
    "credit": "Nobody",
    "rule": "4-7/6-8/10/M",
    "size": (4, 5, 6),
    "boundary": "dead",
    "soup_size": (2, 3, 4),
    "density": 0.5,
    "seed": 9,
    "generations": 2**70,
    "engine": "reference",
    "threads": 2,
    "memory": 2 * 2**30,
    "view": "voxels",
    "resolution": (64, 48),
    "palette": "#000000,#ffffff,#ff8800",
    "camera": (30, 20, 2.5),
    "cut": "z=1",
    "fps": Fraction("29.97"),
    "every": Fraction(1, 3),
    "orbit": 90,
}
RESUME_SOUP = "run --size 12x8 --density 0.4 -g 8 --checkpoint checkpoints/soup.npz -o counts.csv"


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    for kind in ("worlds", "checkpoints", "scenes"):
        shutil.copytree(FIXTURES / kind, tmp_path / kind)
    monkeypatch.chdir(tmp_path)


def raise_version(name):
    with zipfile.ZipFile(name) as archive:
        description = json.loads(archive.read("cellwright.json"))
    assert description["version"] == 1
    with zipfile.ZipFile(name, "w") as archive:  # a later version may keep nothing else
        archive.writestr("cellwright.json", json.dumps({"version": 2}))


def test_every_stored_world_is_checked():
    assert {path.stem for path in Path("worlds").iterdir()} == {*WORLDS, "no-rule"}


@pytest.mark.filterwarnings("ignore:.*an infinite world shows")
@pytest.mark.parametrize("name", WORLDS)
def test_a_world_reads_whole(name, capsys):
    facts, cells, notes, corner = WORLDS[name]
    pattern = cw.load(path := f"worlds/{name}.npz")
    check_cells(pattern, cells)
    assert (pattern._content.notes, pattern._content.file_corner) == (notes, corner)
    assert main(["run", path, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert {key: found[key] for key in facts} == facts


def test_a_world_may_have_no_rule():
    pattern = cw.load("worlds/no-rule.npz")
    assert (pattern.rule, pattern.boundary, pattern.generation) == (None, "infinite", 0)
    check_cells(pattern, cells_of("10 03", (-1, 2, -3)))


@pytest.mark.parametrize(("name", "after"), [("table", "000 102"), ("function", "120 111")])
def test_a_table_travels_with_its_world(name, after):
    world = cw.World(cw.load(f"worlds/{name}.npz"), engine="reference")
    world.step()
    check_cells(world, cells_of(after))


def test_a_table_keeps_its_colors():
    colors = cw.load("worlds/table.npz").rule._transition.colors
    assert colors == (None, (255, 200, 0), (0, 0, 255))


def test_a_soup_resumes_with_its_seed_and_populations():
    assert main(RESUME_SOUP.split()) == 0
    end = cw.load("checkpoints/soup.npz")
    assert (end.generation, end.seed, end.shape, end.boundary) == (8, 3, (8, 12), "wrap")
    check_cells(end, cells_of("010000000000 111000000000 011000000001 100000000001", (3, 0)))
    rows = [f"{at},{count}" for at, count in enumerate([42, 32, 22, 24, 13, 12, 7, 7, 9])]
    assert Path("counts.csv").read_text().split() == ["generation,population", *rows]


def test_a_pattern_resumes():
    check_cells(cw.load("checkpoints/glider.npz"), cells_of(GLIDER, (2, 2)))
    assert main(["run", "glider", "-g", "12", "--checkpoint", "checkpoints/glider.npz"]) == 0
    check_cells(cw.load("checkpoints/glider.npz"), cells_of(GLIDER, (3, 3)))


def test_a_scene_of_a_soup_reads_whole():
    assert Scene.of("scenes/soup.toml").options() == SOUP_SCENE
    expected = cells_of("0010 1000 1011 / 1101 1010 0100", (1, 1, 1))
    check_cells(cw.load("scenes/soup.toml"), expected)


def test_a_scene_of_cells_reads_whole():
    options = Scene.of("scenes/cells.toml").options()
    assert cw.parse(options.pop("cells")) == cw.load("scenes/cells.toml")
    assert options == {"rule": "B3/S23", "view": "cubes", "scale": 4, "palette": "ember"}
    assert cw.load("scenes/cells.toml") == cw.load("worlds/klein.npz")


def test_a_scene_finds_its_source():
    assert cw.load("scenes/source.toml") == cw.Pattern(cw.load("worlds/planes-2d.npz"), "B3/S23")


@pytest.mark.parametrize(
    ("name", "line"),
    [("worlds/tree.npz", "run worlds/tree.npz"), ("checkpoints/soup.npz", RESUME_SOUP)],
)
def test_a_newer_archive_is_refused_and_kept(name, line, capsys):
    raise_version(name)
    before = Path(name).read_bytes()
    assert main(line.split()) == 2
    assert capsys.readouterr().err == (
        f"cellwright: {name}: it is in version 2 of the .npz format, and this cellwright reads up "
        "to version 1; upgrade cellwright\n"
    )
    assert Path(name).read_bytes() == before


def test_a_newer_scene_is_refused_for_its_version():
    Path("new.toml").write_text('fog = "thick"\nversion = 2\n')
    with pytest.raises(
        cw.CellwrightError, match=r"new\.toml: line 2: it is in version 2 .* upgrade"
    ):
        cw.load("new.toml")


def test_a_scene_may_name_its_version():
    Path("old.toml").write_text("version = 1\n" + Path("scenes/soup.toml").read_text())
    assert Scene.of("old.toml").options() == SOUP_SCENE


@pytest.mark.parametrize("version", ["0", "true", '"1"', "1.5"])
def test_a_version_is_a_whole_number(version):
    Path("odd.toml").write_text(f"version = {version}\nseed = 1\n")
    with pytest.raises(cw.CellwrightError, match="line 1: version is that of the scene format"):
        cw.load("odd.toml")
