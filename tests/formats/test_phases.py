"""Block, alternating and triangular rules, which depend on where the cells are or on when."""

import re
from pathlib import Path

import numpy as np
import pytest

import cellwright as cw
from cellwright.cli import main
from cellwright.scene import Scene
from cellwright.viewer import clipboard

BILLIARDS = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"
CRITTERS = "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0"
RULES = [BILLIARDS, CRITTERS, "B36/S235|B3/S2-i34q", "B36/S23|B3/S234History", "B45/S34L"]
pytestmark = pytest.mark.filterwarnings("ignore:.*birth on 0")
CORNERS = [(0, 0), (-3, -4), (-4, -3), (-3, -5)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text_of(rule, corner=(0, 0), generation=0):
    cells = np.random.default_rng(3).random((5, 6)) < 0.5
    cells[0] = False
    rows = "$".join("".join("bo"[int(cell)] for cell in row) for row in cells)
    return f"#CXRLE Pos={corner[1]},{corner[0]} Gen={generation}\nx=6, y=5, rule={rule}\n{rows}!"


def after(pattern, generations, **options):
    world = cw.World(pattern, engine="reference", **options)
    world.step(generations)
    return world.snapshot()


def live(pattern, corner=(0, 0)):
    return (np.argwhere(pattern.to_numpy()) + pattern.position - corner).tolist()


def trimmed(pattern):
    return live(pattern, np.min(live(pattern), axis=0))


@pytest.mark.parametrize("generation", [0, 7])
@pytest.mark.parametrize("corner", CORNERS)
@pytest.mark.parametrize("rule", RULES[:4])
def test_pos_and_gen_do_not_change_what_happens(rule, corner, generation):
    pattern = cw.parse(text_of(rule, corner, generation))
    assert pattern.generation == generation
    assert live(after(pattern, 5), corner) == live(after(cw.parse(text_of(rule)), 5))
    if generation == 0:
        assert pattern.rule == cw.Rule(rule)


def test_a_files_first_triangle_points_down():
    with pytest.warns(UserWarning, match="moved by a cell"):
        pattern = cw.parse(text_of(RULES[4], (2, 1)))
    assert live(after(pattern, 4), (2, 2)) == live(after(cw.parse(text_of(RULES[4])), 4))


@pytest.mark.filterwarnings("ignore:.*moved by a cell")
@pytest.mark.parametrize("corner", CORNERS)
@pytest.mark.parametrize("grid", ["", ":T14,12", ":P12,10"])
@pytest.mark.parametrize("rule", RULES)
def test_a_saved_world_keeps_its_phase(rule, grid, corner):
    start = cw.parse(text_of(rule + grid, corner))
    expected = after(start, 6)
    for generations in (2, 3):
        middle = after(start, generations)
        Scene().save("a.toml", middle._content)
        for name in ("a.rle", "a.mc", "a.npz", "a.toml"):
            if name != "a.toml":
                middle.save(name)
            for given in (None, rule):
                loaded = cw.load(name, rule=given)
                assert after(loaded, 6 - generations) == expected, (name, given)
        # LifeViewer takes no notice of Gen.
        forgetful = cw.parse(re.sub("Gen=[0-9]+", "", middle.to_rle()))
        if not (rule == CRITTERS and grid):  # there the array depends on the generation
            assert live(after(forgetful, 6 - generations)) == live(expected)


@pytest.mark.parametrize("generations", [2, 3])
@pytest.mark.parametrize("rule", RULES[:4])
def test_the_clipboard_keeps_the_phase(rule, generations):
    world = cw.World(cw.parse(text_of(rule, (-3, -4))), engine="reference")
    world.step(generations)
    copied = cw.parse(clipboard.text_of(world._simulation, None))
    assert live(after(copied, 3)) == live(after(world.snapshot(), 3))


@pytest.mark.parametrize("rule", [BILLIARDS, RULES[2]])
def test_a_checkpoint_keeps_its_phase(rule):
    Path("a.rle").write_text(text_of(f"{rule}:T10,12", (-3, -4)))
    for generations in ("3", "8"):
        options = ["-g", generations, "--engine", "reference", "--checkpoint", "c.npz"]
        assert main(["run", "a.rle", *options, "-o", "out.npz"]) == 0
    assert cw.load("out.npz") == after(cw.load("a.rle"), 8)


@pytest.mark.parametrize(
    "text", [".O\nO.", "!\n3k2h@!\n.O\nO", "#Life 1.05\n#P 3 0\n.*\n*", "#R\n4 0\n3 1"]
)
def test_every_text_begins_a_block(text):
    Path("a").write_text(text)
    assert trimmed(after(cw.load("a", rule=BILLIARDS), 1)) == [[0, 0], [1, 1]]


@pytest.mark.parametrize("shape", [(30, 30), (32, 30), (30, 32)])
@pytest.mark.parametrize("rule", [BILLIARDS, RULES[4]])
def test_another_grid_keeps_the_phase(rule, shape):
    start = after(cw.parse(text_of(rule, (-3, -5))), 1)
    bounded = after(start, 1, shape=shape)
    assert trimmed(bounded) == trimmed(after(start, 1))
    unbounded = after(cw.parse(bounded.to_rle()), 2, boundary="infinite")
    assert trimmed(unbounded) == trimmed(after(start, 3))


@pytest.mark.parametrize("grid", ["", ":T30,28", ":P29,31"])
@pytest.mark.parametrize("generations", [0, 1])
def test_blocks_turn_with_the_cells(grid, generations):
    start = after(cw.parse(text_of(BILLIARDS + grid, (-3, -4))), generations)
    for turn in (
        cw.Pattern.flip,
        cw.Pattern.rotate,
        lambda it: it.flip(0),
        lambda it: it.rotate(3),
    ):
        assert trimmed(after(turn(start), 5)) == trimmed(turn(after(start, 5)))
    if not grid:
        assert trimmed(after(cw.Pattern(start, position=(8, 3)), 5)) == trimmed(after(start, 5))


@pytest.mark.parametrize("grid", ["", ":T30,30", ":P30,30"])
@pytest.mark.parametrize("axis", [0, 1, None])
def test_mirrored_triangles_keep_their_shape(grid, axis):
    start = cw.parse(text_of(RULES[4] + grid))
    mirrored = after(start.flip(axis), 2).flip(axis)
    assert trimmed(mirrored) == trimmed(after(start, 2))
    with pytest.raises(cw.CellwrightError, match="not a quarter"):
        start.rotate()
