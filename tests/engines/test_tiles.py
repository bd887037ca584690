"""The tiles engine, against a large bounded `reference` world, which shares no wrapper with it."""

import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from test_families import lookup, ranged, tree

import cellwright as cw
from cellwright.base.box import Box
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.cells.symmetry import same_cells
from cellwright.cells.tiled import editing
from cellwright.compiler.native import targets
from cellwright.engines.simulation import Simulation
from cellwright.engines.unbounded.tiles import engine, pool
from cellwright.rules import parse_rule
from cellwright.rules.tilings import TRIANGLES

GLIDER = cw.parse("bo$2bo$3o!")
TEXTS = [
    "B3/S23", "B36/S125", "B2/S34H", "B13/S012V", "B2-a3j/S12", "W30", "345/2/4", "23/34/40",
    "WireWorld", "R5,C0,M1,S34..58,B34..45,NM",
]  # fmt: skip
RULES = [
    *(parse_rule(text)[0] for text in TEXTS),
    lookup(3, 5, (0, 0)),
    tree(2, 3),
    tree(5, 29, ((0, 0), (-1, 1), (1, 0), (0, -1))),
    ranged("disc", 3, 4),
    ranged("random", 2, tiling=TRIANGLES),
]
B0_RULES = [lookup(4, 2, (1, 0)), lookup(5, 2, (1, 1)), ranged("square", 2, void=True)]
RULES_3D = [parse_rule(text)[0] for text in ("4-5/5/2/M", "4/4/5/M", "1,3/1,2/3/N", "2-6/3/2/M")]


def blob(random, rule, side):
    shape = (side,) * rule.ndim
    states = np.where(random.random(shape) < 0.35, 1, random.integers(0, rule.states, shape))
    return Dense((states * (random.random(shape) < 0.7)).astype(np.uint8))


def assert_agrees(rule, grid, bounded, corners, steps, seed=0, generation=0, threads=1):
    """Before each stretch of generations, a blob is pasted at the next corner."""
    random, nothing = np.random.default_rng(seed), Dense.empty(rule.ndim)
    # Under B0, an unbounded world shows its difference from the background.
    background = rule.background if not grid.bounded else lambda _: 0
    start = Dense(np.full(bounded.shape, background(generation), np.uint8))
    tiles = Simulation(Content(nothing, grid, rule, generation), "tiles", threads)
    expected = Simulation(Content(start, bounded, rule, generation), "reference")
    for number, (corner, generations) in enumerate(zip(corners, steps, strict=True)):
        cells = blob(random, rule, min(12, *bounded.shape))
        tiles.paste(cells, cells.box, corner, zeros_too=True)
        true = Dense(cells.states ^ np.uint8(background(tiles.generation)))
        expected.paste(true, true.box, corner, zeros_too=True)
        counts, wanted = [], []
        if number % 2:
            tiles.advance(generations, lambda _, some, to=counts: to.extend(some), count=True)
        else:
            tiles.advance(generations)
        for _ in range(generations):
            expected.advance(1)
            shown = expected.cells.read(bounded.box) ^ background(expected.generation)
            wanted.append(np.count_nonzero(shown))
        np.testing.assert_array_equal(tiles.cells.read(bounded.box), shown)
        assert tiles.cells.population() == wanted[-1]
        assert tiles.cells.bounds() == Dense(shown).bounds()
        assert counts in ([], wanted)


@pytest.mark.parametrize("generation", [0, 1])
@pytest.mark.parametrize("rule", RULES + B0_RULES, ids=str)
def test_every_family_across_corners_and_with_pastes(rule, generation):
    steps = [n // rule.reach + 1 for n in (1, 30, 2, 21, 30, 0, 20)]
    corners = [(122, 122), (186, 123), (124, 180), (117, 128), (150, 150), (122, 122), (128, 116)]
    boundary = "wrap" if rule.fills_the_void else "dead"
    bounded = Grid((330, 330), boundary)
    assert_agrees(rule, Grid.infinite(2), bounded, corners, steps, generation, generation)


@pytest.mark.parametrize("rule", RULES_3D, ids=str)
def test_three_dimensions(rule):
    corners = [(26, 26, 26), (27, 20, 32), (21, 32, 25), (26, 26, 26)]
    assert_agrees(rule, Grid.infinite(3), Grid((66, 66, 66), "dead"), corners, [1, 7, 2, 8])


@pytest.mark.parametrize("boundary", ["wrap", "dead"])
@pytest.mark.parametrize("shape", [(128, 64), (65, 130), (200, 67), (13, 20), (63, 129)], ids=str)
@pytest.mark.parametrize("rule", [RULES[n] for n in (0, 6, 11, 13, 14)], ids=str)
def test_bounded_grids_of_any_size(rule, shape, boundary):
    grid, far = Grid(shape, boundary), [side - (6 if boundary == "wrap" else 12) for side in shape]
    corners = [(0, 0), tuple(far), (0, far[1]), (far[0], 1)]
    assert_agrees(rule, grid, grid, corners, [3, 20, 41, 20])


@pytest.mark.parametrize("boundary", ["wrap", "dead"])
@pytest.mark.parametrize("shape", [(16, 32, 64), (17, 40, 33), (12, 31, 70)], ids=str)
def test_bounded_grids_in_3d(shape, boundary):
    grid, far = Grid(shape, boundary), tuple(side - 12 for side in shape)
    assert_agrees(RULES_3D[1], grid, grid, [(0, 0, 0), far, (0, far[1], 0)], [3, 8, 12])


@pytest.mark.parametrize("boundary", ["wrap", "dead"])
def test_tubes(boundary):
    corners = [(120, 0), (130, 58), (110, 30)]
    grids = Grid((0, 70), boundary), Grid((260, 70), boundary)
    assert_agrees(RULES[6], *grids, corners, [10, 40, 40])


def test_a_range_wider_than_a_vector():
    rule, corners = ranged("diamond", 70), [(250, 250), (244, 256)]
    worlds = Content(Dense(np.ones((90, 90), np.uint8)).moved(corners[0]), Grid.infinite(2), rule)
    tiles, dense = (Simulation(worlds, name) for name in ("tiles", "cpu"))
    for simulation in (tiles, dense):
        simulation.advance(7)
    bounds = tiles.cells.bounds()
    assert bounds == dense.cells.bounds()
    np.testing.assert_array_equal(tiles.cells.read(bounds), dense.cells.read(bounds))


@pytest.mark.parametrize("target", targets.runnable_targets(), ids=lambda it: it.name)
def test_every_instruction_set(target, monkeypatch):
    monkeypatch.setattr(targets, "host_target", lambda: target)
    for rule in (RULES[0], RULES[6], RULES[11], RULES[13], RULES_3D[1]):
        grid = Grid((40, 70, 100)[-rule.ndim :], "wrap")
        assert_agrees(rule, grid, grid, [(9, 58, 58)[-rule.ndim :]] * 2, [5, 6])


def awake(world):
    return world._simulation.engine()._pool.state.awake_count


def test_ash_sleeps_until_a_glider_wakes_it():
    ash = cw.parse("3o8$8b2o$8b2o!")  # a blinker and a block
    world, expected = (cw.World(ash, engine=name) for name in ("tiles", "cpu"))
    for each in (world, expected):
        each.step(11)
    assert awake(world) == 0
    for each in (world, expected):
        each.paste(GLIDER, (-130, -130))
        each.step(1500)
    assert world.snapshot() == expected.snapshot()
    assert world.population != ash.population + 5


def test_a_sleeping_world_takes_no_time():
    world = cw.World(cw.parse("3o!"), engine="tiles")
    world.step(10**400 + 1)
    assert (world.generation, world.shape) == (10**400 + 1, (3, 1))


@pytest.mark.parametrize("far", [10**9, 2**52 + 3, 2**63, -(10**30), 10**500])
def test_any_coordinates(far):
    world = cw.World(GLIDER, engine="tiles")
    world.step(4)
    places = [(far, -far), (far + 40, 3 * far), (5, far)]
    for place in places:
        world.paste(GLIDER, place)
    world.step(400)
    assert world.population == 20
    for y, x in [(1, 1), *places]:
        found = world.to_numpy(box=((y + 100, x + 100), (3, 3)))
        np.testing.assert_array_equal(found, GLIDER.to_numpy())
    pattern = world.snapshot()
    assert cw.parse(pattern.to_rle()) == pattern == pickle.loads(pickle.dumps(pattern))
    again = cw.World(pattern, engine="tiles")
    assert again.populations(4).tolist() == [20] * 5


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.npz", "a.lif"])
def test_a_sparse_world_is_saved_and_turned_without_filling_its_box(name, tmp_path):
    world = cw.World(GLIDER, engine="tiles")
    world.paste(GLIDER, (10**7, -(10**7)))
    world.step(6)
    world.save(tmp_path / name)
    assert cw.load(tmp_path / name) == (pattern := world.snapshot())
    assert pattern.rotate().rotate(-1) == pattern
    assert world.render(resolution=(64, 64)).getextrema()[0][1] > 0


def test_tiles_are_cropped_and_converted_as_an_array_is():
    cells = blob(np.random.default_rng(1), RULES[6], 150).moved((-70, 10**20))
    tiled = Simulation(Content(cells, Grid.infinite(2), RULES[6]), "tiles").engine().snapshot()
    box, table = Box((-3, 10**20 + 9), (80, 70)), np.array([0, 1, 0, 2], np.uint8)
    assert same_cells(editing.cropped(tiled, box), Dense(cells.read(box)).moved(box.start))
    expected = Dense(table[cells.read(cells.box)]).moved(cells.box.start)
    assert same_cells(editing.converted(tiled, table), expected)


@pytest.mark.parametrize("rule", [RULES[0], RULES[11], RULES[13]], ids=str)
def test_threads_change_nothing(rule, monkeypatch):
    monkeypatch.setattr(engine, "WORTH_A_THREAD", 0)
    start = Content(blob(np.random.default_rng(1), rule, 700), Grid.infinite(2), rule)
    results = []
    for name, threads in (("tiles", 3), ("cpu", 1)):
        simulation, counts = Simulation(start, name, threads), []
        simulation.advance(30)
        simulation.advance(30, lambda _, some, to=counts: to.extend(some), count=True)
        results.append((counts, simulation.cells.read(simulation.frame()).tobytes()))
    assert results[0] == results[1]


def test_memory_follows_the_pattern_down():
    world = cw.World(cw.soup((4000, 4000), 0.5, 1), "B/S0", boundary="infinite", engine="tiles")
    tiles = world._simulation.engine()
    before = tiles._pool.records.nbytes
    world.paste(np.zeros((3990, 4000)), (0, 0), mode="copy")
    for _ in range(3):
        world.step(5)
    assert tiles._pool.records.nbytes < before / 4


def test_a_ship_leaves_no_trail_of_tiles():
    world = cw.World(GLIDER, engine="tiles")
    world.step(2_000_000)
    assert world.position == (500_000, 500_000)
    assert world._simulation.engine()._pool.records.nbytes < 2 * pool.LEAST_SPARE_BYTES


FAR_APART = """
import sys, numpy as np, psutil, cellwright as cw
if sys.argv[1] == "2":
    rule, glider = "B3/S23", cw.parse("bo$2bo$3o!").to_numpy()
else:  # two layers of Life's glider are one under this rule
    rule, glider = "5-7/6/2/M", np.stack([cw.parse("bo$2bo$3o!").to_numpy()] * 2)
world = cw.World(glider, rule, boundary="infinite")
world.paste(glider, (10**9,) * glider.ndim)
assert set(world.populations(100_000)) == {2 * glider.sum()}
print(psutil.Process().memory_info().rss)
"""


@pytest.mark.parametrize("ndim", "23")
def test_two_gliders_a_billion_cells_apart(ndim):
    assert int(subprocess.check_output([sys.executable, "-c", FAR_APART, ndim])) < 200 * 2**20


@pytest.mark.filterwarnings("ignore:.*background")
def test_two_far_cells_under_b0():
    world = cw.World(cw.parse("o500000$500000bo!"), "B013/S2")
    alone = cw.World(cw.parse("o!"), "B013/S2", engine="reference")
    np.testing.assert_array_equal(world.populations(20), 2 * alone.populations(20))


def test_ctrl_c_leaves_a_true_generation():
    world = cw.World(cw.load("gosper-gun"), engine="tiles")
    world.step(1)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        world.step(2**60)
    expected = cw.World(cw.load("gosper-gun"), engine="hashlife")
    expected.step(world.generation)
    assert world.snapshot() == expected.snapshot()


@pytest.mark.parametrize(
    ("rule", "cause"), [("B3/S23:K20*,20", "not joined straight"), ("B03/S23:T9,9", "fills empty")]
)
def test_what_it_cannot_run_is_refused_with_the_reason(rule, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.World(GLIDER, rule, engine="tiles").step()
