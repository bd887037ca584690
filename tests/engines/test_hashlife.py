"""The hashlife engine."""

import copy
import signal
import threading
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import random_cells, rules_2d

import cellwright as cw
from cellwright.compiler.native import targets
from cellwright.engines.unbounded.hashlife import heap, jumps

GLIDER = cw.parse("bo$2bo$3o!")
GUN = Path(__file__).parents[2] / "examples" / "gosper-gun.rle"
OTHER_FAMILIES = ["B34-aq/S234q", "B2/S34H", "W30", "2-a/3i/5", "WireWorld", "B01245/S0125678"]


def assert_same(world, expected):
    assert (world.position, world.population) == (expected.position, expected.population)
    np.testing.assert_array_equal(world.to_numpy(), expected.to_numpy())


def pair(rule, shape=(30, 41), position=(-7, 1000), **options):
    pattern = cw.Pattern(random_cells(shape, rule), rule, position=position)
    return cw.World(pattern, **{"engine": "hashlife"} | options), cw.World(pattern, engine="cpu")


@pytest.mark.filterwarnings("ignore:.*background")
@settings(max_examples=30)
@given(rules_2d() | st.sampled_from(OTHER_FAMILIES), st.lists(st.integers(0, 130), max_size=4))
def test_any_steps_and_pastes_match_the_dense_engine(rule, steps):
    worlds = pair(rule)
    for generations in steps:
        for world in worlds:
            world.step(generations)
            world.paste(random_cells((5, 40), rule), (generations, 970), mode="copy")
        assert_same(*worlds)
    np.testing.assert_array_equal(*(world.populations(3) for world in worlds))


@pytest.mark.parametrize("target", targets.runnable_targets(), ids=lambda target: target.name)
def test_the_leaf_step_for_each_instruction_set(monkeypatch, target):
    monkeypatch.setattr(targets, "host_target", lambda: target)
    for world in (worlds := pair("345/2/4")):
        world.step(77)
    assert_same(*worlds)


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "WireWorld"])
def test_a_tight_budget_is_slower_and_never_wrong(monkeypatch, rule):
    monkeypatch.setattr(heap, "FIRST_ENTRIES", 16)
    monkeypatch.setattr(jumps, "WIDEST_BATCH", 8)
    worlds = pair(rule, (100, 100), memory=1)
    for generations in (700, 1, 333):
        for world in worlds:
            world.step(generations)
            world.paste([[1, 1, 1]], (50, 1050))
    assert_same(*worlds)
    assert worlds[0]._simulation.engine().heap.collections > 10


def test_the_heap_keeps_to_a_budget_that_the_pattern_fits():
    world, _ = pair("B3/S23", (400, 400), memory=2**21)
    world.step(5000)
    used = world._simulation.engine().heap
    assert used.collections > 0
    assert used.bytes <= 2**21


@pytest.mark.parametrize("engine", ["hashlife", "auto"])
@pytest.mark.parametrize("generations", [2**60, 2**100, 4 * 3**70])
def test_a_gliders_place(engine, generations):
    world = cw.World(GLIDER, engine=engine)
    world.step(generations)
    assert (world.generation, world.position) == (generations, (generations // 4,) * 2)
    assert world.engine == "hashlife"
    np.testing.assert_array_equal(world.to_numpy(), GLIDER.to_numpy())


@pytest.mark.parametrize("generations", [2**60, 2**100])
def test_a_gun_gains_five_cells_in_every_30_generations(generations):
    world, early = cw.World(cw.load(GUN)), cw.World(cw.load(GUN), engine="cpu")
    world.step(generations)
    early.step(90 + generations % 30)
    assert world.population == early.population + 5 * (generations // 30 - 3)
    assert copy.deepcopy(world).population == world.population
    with pytest.raises(cw.CellwrightError, match="box="):
        world.to_numpy()
    np.testing.assert_array_equal(
        *(it.to_numpy(box=(early.position, (9, 36))) for it in (world, early))
    )


@pytest.mark.parametrize(
    ("source", "rule", "cause"),
    [
        (cw.soup((8, 8)), "B3/S23", "only on the infinite"),
        (cw.Pattern([[[1]]]), "4/4/5/M", "a 3D rule"),
        (GLIDER, "R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        (GLIDER, "B03/S23", "background flashes"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*background")
def test_what_it_cannot_run_is_refused_with_the_reason(source, rule, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.World(source, rule, engine="hashlife").step()


def test_ctrl_c_in_the_middle_of_a_jump():
    world, expected = pair("B34/S34", (20, 20))
    world.step(1)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        world.step(2**60)
    world.step(3)
    expected.step(world.generation)
    assert_same(world, expected)


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "WireWorld"])
def test_the_population_is_counted_without_copying_the_tree(monkeypatch, rule):
    monkeypatch.delattr(heap.Heap, "tree")
    worlds = pair(rule)
    np.testing.assert_array_equal(*(world.populations(40) for world in worlds))


def test_a_population_too_large_for_a_node_is_still_exact():
    world = cw.World(cw.load(GUN), engine="hashlife")
    for periods in (2**32 // 5 - 8, 1, 1, 1):
        world.step(30 * periods)
        assert world.population == 36 + world.generation // 6


def test_jumps_end_at_multiples_of_their_length():
    world, ends = cw.World(cw.load(GUN), engine="hashlife"), [0]
    world._simulation.advance(2**40, lambda length, _: length and ends.append(ends[-1] + length))
    assert all(stop % (1 << (stop - start - 1).bit_length()) == 0 for start, stop in pairwise(ends))
