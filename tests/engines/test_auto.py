"""Which engine `auto` takes, and that moving among them never changes a cell."""

import itertools

import numpy as np
import pytest
from worlds import random_cells

import cellwright as cw
from cellwright import engines
from cellwright.engines.unbounded import choice, growing, hashlife, tiles
from cellwright.engines.unbounded.survey import Cost, Surveyor

GLIDER = cw.parse("bo$2bo$3o!")


@pytest.mark.parametrize(
    ("source", "options", "name"),
    [
        (GLIDER, {}, "tiles"),
        (GLIDER, {"shape": (64, 64)}, "cpu"),
        (GLIDER, {"shape": (10**9, 10**9 + 1), "boundary": "wrap"}, "tiles"),
        (cw.soup((2048, 2048), seed=1), {}, "cpu"),
        (cw.soup((2048, 2048), seed=1), {"boundary": "infinite"}, "cpu"),
        (cw.soup((128, 128, 128), 0.3, 1), {"rule": "4/4/5/M"}, "cpu"),
        (cw.parse("3o40000$40000b3o!"), {}, "tiles"),
    ],
)
def test_the_first_choice_is_known_before_anything_is_compiled(source, options, name):
    world = cw.World(source, **options)
    assert world.engine == name
    assert world._simulation.engine().name == name


def test_a_far_paste_takes_a_dense_world_to_tiles():
    world = cw.World(cw.soup((2048, 2048), seed=1), boundary="infinite")
    world.step(2)
    before = world.population
    world.paste(GLIDER, (10**9, -(10**9)))
    assert (world.engine, world.population) == ("tiles", before + 5)


def test_a_vast_tree_stays_one():
    world = cw.World(cw.load("gosper-gun"))
    world.step(30 * 10**15)
    again = cw.World(world.snapshot())
    for _ in range(3):
        again.step(30)
    assert (again.engine, again.population) == ("hashlife", 36 + 5 * (10**15 + 3))


def test_graphs_and_single_steps_never_go_to_hashlife():
    world = cw.World(cw.load("gosper-gun"))
    world.populations(30_000)
    for _ in range(300):
        world.step()
    assert world.engine == "tiles"


@pytest.mark.filterwarnings("ignore:.*background")
@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "WireWorld", "B01245/S0125678"])
def test_moving_among_all_three_changes_no_cell(monkeypatch, rule):
    pattern = cw.Pattern(random_cells((30, 41), rule), rule, position=(-7, 1000))
    world, expected = cw.World(pattern), cw.World(pattern, engine="reference")
    chooser = world._simulation.engine()
    monkeypatch.setattr(choice, "FIRST_LOOK", 1e9)
    for candidate in itertools.chain(*itertools.permutations(chooser._candidates, 2)):
        assert chooser._try(candidate)
        assert world.engine == candidate.name
        for each in (world, expected):
            each.step(5)
        assert (world.generation, world.snapshot()) == (expected.generation, expected.snapshot())


def test_it_follows_the_costs_that_engines_report(monkeypatch):
    rates = {growing: 1e-3, tiles: 1.0}
    for module in rates:
        monkeypatch.setattr(module, "cost", lambda *_, it=module: Cost(rates[it], 0, 0))
    monkeypatch.setattr(hashlife, "cost", lambda *_: Cost(None, 1e99, 0))
    monkeypatch.setattr(choice, "SURPRISE", 1e99)
    monkeypatch.setattr(choice, "FIRST_LOOK", 1e-9)
    monkeypatch.setattr(choice, "WORK_PER_LOOK", 0)
    world = cw.World(GLIDER)
    world.step(40)
    assert world.engine == "cpu"
    rates[tiles] = 1e-6
    world.step(40)
    assert (world.engine, world.position) == ("tiles", (20, 20))


def test_a_trial_that_earns_nothing_ends(monkeypatch):
    monkeypatch.setattr(engines.SPARSE["tiles"], "cost", lambda *_: Cost(1e-30, 0, 0))
    world = cw.World(cw.soup((64, 64), seed=1), "B34/S34", boundary="infinite")
    chooser = world._simulation.engine()
    assert chooser._try(chooser._candidates[-1])
    chooser._credit = chooser._allowance = 1e-9
    world.step(300)
    expected = cw.World(cw.soup((64, 64), seed=1), "B34/S34", boundary="infinite", engine="cpu")
    expected.step(300)
    assert world.engine == "tiles"
    np.testing.assert_array_equal(world.to_numpy(), expected.to_numpy())


@pytest.mark.parametrize(
    ("rule", "chaotic"), [("B34/S34", True), ("B3/S012345678", False), ("B3/S23", False)]
)
def test_only_lasting_random_change_counts_as_chaos(rule, chaotic):
    world, surveyor = cw.World(cw.soup((200, 200), seed=1), rule), Surveyor()
    for generations in (3000, 12):
        world.step(generations)
        survey = surveyor.look(world._simulation.engine())
    assert survey.chaotic == chaotic
