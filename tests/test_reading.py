"""`record`, and `populations` by state."""

import numpy as np
import pytest
from worlds import random_cells

import cellwright as cw
from cellwright.base import memory
from cellwright.cells import base
from cellwright.engines.simulation import Simulation

UNBOUNDED_ENGINES = ["auto", "reference", "cpu", "tiles", "hashlife"]
BOUNDED_CASES = [
    ("B3/S23", (20, 37)),
    ("345/2/7", (33, 130)),
    ("23/3/256", (9, 70)),
    ("WireWorld", (16, 21)),
    ("4-7/6-8/10/M", (6, 11, 35)),
]


def stepped(world, count, every=1, box=None):
    frames = [world.to_numpy(box)]
    for _ in range(count):
        world.step(every)
        frames.append(world.to_numpy(box))
    return frames


def counted(frames, states):
    return np.array([np.bincount(frame.ravel(), minlength=states) for frame in frames])


@pytest.mark.parametrize(("rule", "shape"), BOUNDED_CASES)
def test_a_bounded_world(engine, rule, shape):
    cells = random_cells(shape, rule)
    expected = stepped(cw.World(cells, rule, engine="reference"), 14)
    world = cw.World(cells, rule, engine=engine)
    frames = world.record(6, every=2)
    assert frames.dtype == np.uint8 and frames.flags.c_contiguous
    np.testing.assert_array_equal(frames, expected[:7:2])

    part = world.record(2, box=((1,) * len(shape), [side - 3 for side in shape]))
    np.testing.assert_array_equal(part, [it[(slice(1, -2),) * len(shape)] for it in expected[6:9]])

    counts = world.populations(6, by_state=True)
    assert counts.dtype == np.int64 and world.generation == 14
    np.testing.assert_array_equal(counts, counted(expected[8:], world.rule.states))


@pytest.mark.parametrize("name", UNBOUNDED_ENGINES)
@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4"])
def test_an_infinite_world(name, rule):
    start, box = cw.Pattern(random_cells((12, 12), rule), rule), ((-20, -200), (50, 400))
    expected = stepped(cw.World(start, engine="reference"), 12, box=box)
    world = cw.World(start, engine=name)
    np.testing.assert_array_equal(world.record(6, 3, box), expected[:7:3])
    counts = counted(expected[6:], world.rule.states)
    counts[:, 0] = 0
    np.testing.assert_array_equal(world.populations(6, by_state=True), counts)


@pytest.mark.filterwarnings("ignore:.*birth on 0 neighbours")
@pytest.mark.parametrize("boundary", ["wrap", "infinite"])
def test_birth_on_nothing_shows_as_in_to_numpy(boundary):
    cells, box = random_cells((12, 12), "B3/S23"), ((0, 0), (12, 12))
    first, second, third = (cw.World(cells, "B03/S23", boundary=boundary) for _ in range(3))
    np.testing.assert_array_equal(first.record(5, box=box), stepped(second, 5, box=box))
    np.testing.assert_array_equal(first.populations(0), third.populations(5, by_state=True)[5:, 1])


def test_generations_after_the_last_frame_are_run_too():
    world, expected = (cw.World(cw.soup((16, 16), seed=1)) for _ in range(2))
    np.testing.assert_array_equal(world.record(11, every=4), stepped(expected, 2, every=4))
    expected.step(3)
    assert world.generation == 11 and world.snapshot() == expected.snapshot()
    assert len(world.record(3, every=100)) == 1 and world.generation == 14


def test_no_generations_give_the_present():
    world = cw.World([[0, 1, 2], [1, 0, 0]], "/2/4")
    assert world.record(0).tolist() == [[[0, 1, 2], [1, 0, 0]]]
    assert world.populations(0, by_state=True).tolist() == [[3, 2, 1, 0]]
    assert world.generation == 0


def test_an_empty_box_and_an_empty_world():
    assert cw.World(cw.load("glider")).record(2, box=((0, 0), (0, 4))).shape == (3, 0, 4)
    world = cw.World([[1]], "/2/3", boundary="infinite")
    assert world.populations(3, by_state=True).tolist() == [[0, 1, 0], [0, 0, 1], *[[0, 0, 0]] * 2]


def test_frames_larger_than_a_piece(monkeypatch):
    monkeypatch.setattr(base, "PIECE_CELLS", 10)
    world, expected = (cw.World(cw.soup((9, 9), seed=1), engine="reference") for _ in range(2))
    np.testing.assert_array_equal(world.record(2), stepped(expected, 2))


@pytest.mark.parametrize("name", ["auto", "tiles", "hashlife"])
def test_counting_costs_nothing_for_the_space_between(name):
    ship, far = "2A$2B", 10**12
    start = cw.parse(f"x = 0, y = 0, rule = /2/3\n{ship}{far}${far}.2A${far}.2B!")
    world = cw.World(start, engine=name)
    assert world.populations(0, by_state=True).tolist() == [[0, 4, 4]]
    assert world.populations(5, by_state=True).tolist() == [[0, 4, 4]] * 6


def test_a_huge_grid_that_is_nearly_empty():
    side = 10**6
    world = cw.World(cw.parse("x = 2, y = 2, rule = /2/3\n2A$2B!"), shape=(side, side))
    assert world.populations(3, by_state=True).tolist() == [[side**2 - 4, 2, 2]] * 4


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T20,0"])
def test_an_unbounded_world_needs_a_box(rule):
    world = cw.World(cw.load("glider"), rule)
    with pytest.raises(cw.CellwrightError, match="needs a box"):
        world.record(4)
    assert world.generation == 0
    assert world.populations(1, by_state=True).tolist() == [[0, 5], [0, 5]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: it.record(-1), "generations must be at least 0"),
        (lambda it: it.record(4, every=0), "every must be at least 1"),
        (lambda it: it.record(4, every=0.5), "every must be a whole number"),
        (lambda it: it.record(4, box=((0, 0), (65, 1))), "overhangs"),
        (lambda it: it.record(4, box=(0, 0, 8, 8)), "a position and a shape"),
        (lambda it: it.record(10**5), "100001 frames of 64x64 cells needs 390.6 MiB"),
        (lambda it: it.record(10**30, box=((0, 0), (0, 0))), "of memory"),
        (lambda it: it.populations(10**7, by_state=True), "of memory"),
        (lambda it: it.populations(4, by_state="no"), "by_state is True or False"),
    ],
)
def test_a_refusal_leaves_the_world_as_it_was(monkeypatch, call, message):
    monkeypatch.setattr(memory, "available", lambda: 2**27)
    world = cw.World(start := cw.soup((64, 64), seed=1))
    with pytest.raises(cw.CellwrightError, match=message):
        call(world)
    assert world.generation == 0
    np.testing.assert_array_equal(world.to_numpy(), start.to_numpy())


def test_more_dead_cells_than_can_be_counted():
    world = cw.World(cw.load("glider"), shape=(2**32, 2**32))
    with pytest.raises(cw.CellwrightError, match="64-bit counts"):
        world.populations(1, by_state=True)


@pytest.mark.parametrize("call", [cw.World.record, lambda it, count: it.populations(count, True)])
def test_after_ctrl_c_the_cells_are_those_of_the_generation(monkeypatch, call):
    def interrupted(self, generations):
        if self.generation == 3:
            raise KeyboardInterrupt
        advance(self, generations)

    world, expected = (cw.World(cw.soup((16, 16), seed=1), "/2/3") for _ in range(2))
    expected.step(3)
    advance = Simulation.advance
    monkeypatch.setattr(Simulation, "advance", interrupted)
    with pytest.raises(KeyboardInterrupt):
        call(world, 10)
    assert world.generation == 3 and world.snapshot() == expected.snapshot()
