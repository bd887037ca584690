import dataclasses
import itertools
import pickle

import numpy as np
import pytest

import cellwright as cw
from cellwright.analysis import figures
from cellwright.analysis.speed import speed_text
from cellwright.rules.notations import hensel

pytestmark = pytest.mark.filterwarnings("ignore:.*XOR the background")

PULSAR = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"
NAMES = (
    "heat volatility strict_volatility mod min_population max_population bounding_box "
    "min_rule max_rule"
)


def figures_of(identity):
    return tuple(getattr(identity, name) for name in NAMES.split())


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (PULSAR, (42.7, 0.73, 0.73, 3, 48, 72, (15, 15))),
        ("xp2_7", (4, 0.8, 0.8, 1, 3, 3, (3, 3))),
        ("xp2_2a54", (8, 0.8, 0.8, 1, 6, 6, (4, 4))),
        ("xp4_37bkic", (7, 0.63, 0.53, 2, 12, 14, (6, 6))),
        ("xp15_4r4z4r4", (22.4, 1, 1, 15, 12, 40, (16, 9))),
        ("xq4_153", (4, None, None, 2, 5, 5, (3, 3))),
        ("xq4_6frc", (11, None, None, 2, 9, 12, (5, 4))),
        ("xs4_33", (0, 0, 0, 1, 4, 4, (2, 2))),
    ],
)
def test_published_figures(code, expected):
    heat, *shares, mod, least, most, box, _, _ = figures_of(cw.identify(cw.load(code)))
    shares = [share and round(share, 2) for share in shares]
    assert (round(heat, 1), *shares, mod, least, most, box) == expected


def test_the_gliders_rules():
    found = cw.identify(cw.load("glider"))
    assert found.min_rule == "B3aijn/S2ae3jnr"
    assert found.max_rule == "B2ikn34-r5-n678/S0234-k5678"


def test_an_unreduced_speed():
    assert speed_text((4, -4), 212) == "c/53 diagonal"
    assert speed_text((4, -4), 212, reduced=False) == "4c/212 diagonal"
    assert speed_text((2, 4), 12, reduced=False) == "(4,2)c/12 oblique"


def run(world, rule, generations):
    copy = cw.World(world.snapshot(), rule, engine="reference")
    for _ in range(generations):
        copy.step()
        yield copy.position, copy.to_numpy().tolist()


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("xq1_11_66_22", "345/2/4"),
        ("xp2_3", "B2/S34H"),
        ("xp2_12", "B2/SV"),
        ("xq4_3d-66-996", "Life 4555"),
        ("xq4_153", "B0123478/S01234678"),
        ("xs4_33", "B01245/S0125"),
    ],
)
def test_it_does_the_same_at_both_ends_of_its_range(code, rule):
    world = cw.World(cw.load(code, rule=rule))
    found = cw.identify(world)
    assert found.min_rule != found.max_rule
    for end in (found.min_rule, found.max_rule):
        assert list(run(world, end, 4)) == list(run(world, rule, 4))


def test_the_range_is_tight():
    """Each transition changes what a blinker does, unless only the greatest rule has it."""
    world = cw.World(cw.parse("3o!"), shape=(7, 7))
    found, own = cw.identify(world), list(run(world, "Life", 2))
    assert (found.min_rule, found.max_rule) == ("B3i/S2i", "B2-a345678/S01c2345678")
    every = [
        f"{half}{count}{letter}"
        for half, count in itertools.product("BS", range(9))
        for letter in hensel.EXAMPLES[min(count, 8 - count)]
    ]
    breaking = set()
    for toggled in every:
        chosen = sorted({"B3i", "S2i"} ^ {toggled})
        halves = ("".join(it[1:] for it in chosen if it[0] == half) for half in "BS")
        if list(run(world, "B{}/S{}".format(*halves), 2)) != own:
            breaking.add(toggled)
    assert breaking == {"B3i", "S2i", "B0", "B1c", "B1e", "B2a", "S1e"}


@pytest.mark.parametrize("rule", ["WireWorld", "R2,C0,S0,B9", "B3/S02:K8*,8", "LifeHistory"])
def test_rules_and_grids_that_have_no_range(rule):
    found = cw.identify(cw.World(cw.parse("3o!" if "Hist" in rule else "o!"), rule))
    assert found.max_population and found.min_rule is found.max_rule is None


@pytest.mark.parametrize("at", [(0, 0), (8, 10), (3, 9)])
@pytest.mark.parametrize("code", ["xq4_153", "xp2_7"])
def test_an_object_across_a_toruss_edge_is_as_on_the_plane(code, at):
    world = cw.World(np.zeros((9, 11)))
    world.paste(cw.load(code), at)
    assert figures_of(cw.identify(world)) == figures_of(cw.identify(cw.load(code)))


@pytest.mark.parametrize(
    ("rule", "shape"),
    [
        ("B34/S34:K5*,4", (4, 5)),
        ("01/12/3:P4,4", (4, 4)),
        ("B013/S2", (4, 4)),
        ("R1,C0,S0-4,B3-6,NL", (4, 6)),
        ("1,3/1,3/2/N", (2, 3, 3)),
    ],
)
def test_oscillators_agree_with_their_arrays(rule, shape):
    checked = 0
    for seed in range(8):
        world = cw.World(cw.soup(shape, 0.4, seed).to_numpy(), rule, engine="reference")
        if (found := cw.identify(world, 60)).kind != "oscillator":
            continue
        world.step(found.settles_at)
        phases = []
        for _ in range(found.period):
            phases.append(world.to_numpy() ^ (rule[1] == "0" and world.generation % 2))
            world.step()
        phases = np.reshape(phases, (found.period, -1))
        assert found.heat == (phases != np.roll(phases, 1, 0)).sum() / found.period
        counts = np.count_nonzero(phases, axis=1)
        assert (found.min_population, found.max_population) == (counts.min(), counts.max())
        periods = np.array([
            next(it for it in itertools.count(1) if (cell == np.roll(cell, it)).all())
            for cell in phases.T[phases.any(axis=0)]
        ])  # fmt: skip
        if len(periods):
            assert found.volatility == (periods > 1).mean()
            assert found.strict_volatility == (periods == found.period).mean()
            checked += 1
    assert checked


def test_three_dimensions():
    found = cw.identify(cw.load("xq4_3d-153-153", rule="Life 5766"))
    assert figures_of(found)[:6] == (8, None, None, 2, 10, 10)
    assert sorted(found.bounding_box) == [2, 3, 3]


@pytest.mark.parametrize("text", ["o!", "bo$3bo$2o2b3o!"])
def test_what_dies_or_is_unknown_has_none(text):
    assert set(figures_of(cw.identify(cw.parse(text), 20))) == {None}


def test_a_batch_gives_what_each_world_does():
    soups = [cw.soup((8, 8), seed=seed).to_numpy() for seed in range(12)]
    soups.append(np.pad([[1, 1, 1]], [(7, 0), (0, 5)]))
    found = cw.identify(cw.Batch(np.array(soups)), 60)
    alone = [cw.identify(cw.World(soup), 60) for soup in soups]
    assert list(map(figures_of, found)) == list(map(figures_of, alone))
    assert {it.kind for it in found} >= {"still life", "oscillator", "dies"}


def test_they_wait_until_they_are_read_and_survive_a_pickle(monkeypatch):
    world = cw.World(cw.load("glider"))
    with monkeypatch.context() as patch:
        patch.setattr(figures, "figures_of", None)
        found = cw.identify(world)
        assert found in {cw.identify(world)} and "glider" in repr(found)
        assert dataclasses.asdict(found) == vars(found)
    world.paste(cw.load("xs4_33"), (1, 1))
    copy = pickle.loads(pickle.dumps(found))
    assert (copy.heat, figures_of(copy), vars(copy)) == (4, figures_of(found), vars(found))


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [
        ("LONGEST_PERIOD", 14, "the period is over 14"),
        ("MOST_CELL_PHASES", 100, "over 100 cells in all"),
        ("MOST_CELL_PHASES", 300, "over 300 cells in all"),
        ("MOST_GRID_PHASES", 1000, "the grid's cells is over 1,000"),
    ],
)
def test_past_a_limit_they_are_left_out_with_the_reason(monkeypatch, limit, value, reason):
    monkeypatch.setattr(figures, limit, value)
    found = cw.identify(cw.World(cw.load("xp15_4r4z4r4"), shape=(30, 30)))
    with pytest.warns(UserWarning, match=reason):
        assert (found.period, found.heat) == (15, None)


def test_a_huge_pattern_is_not_expanded():
    nodes = [f"{level} {' '.join([str(level - 3)] * 4)}" for level in range(4, 41)]
    blocks = cw.parse("\n".join(["[M2]", "#R B3/S23", "$.**$.**$", *nodes]))
    with pytest.warns(UserWarning, match="over 262,144 cells"):
        assert cw.identify(blocks).min_rule is None
    pair = cw.World(cw.load("xp2_7"))
    pair.paste(cw.load("xp2_7"), (0, 2**40))
    with pytest.warns(UserWarning, match="too far apart"):
        assert cw.identify(pair).mod is None
