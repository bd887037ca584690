"""The families that are formulas: against plain definitions, and on every engine."""

import itertools
import pickle

import numpy as np
import pytest

import cellwright as cw
from cellwright.compiler.native import targets
from cellwright.rules.families.marked import Marked
from cellwright.rules.families.totalistic import LIFE

pytestmark = pytest.mark.filterwarnings("ignore:.*background")

CRITTERS = "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0"
BILLIARDS = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"
RULES = [
    "LifeHistory", "B2-a3i/S12History", "B2/S34HSuper", "LifeSuper", "B2/S013VSuper",
    "B36/S23Investigator", "B01245/S0125678History", "B3/S23|B36/S125History",
    CRITTERS, BILLIARDS, f"{BILLIARDS}/3",
    "B36/S235|B3/S2-i34q", "345/2/4|23/34/4", "R2,C2,S5-9,B7-8|R2,C2,S3-8,B6-7,NN",
    "R2,C3,S3-9,B4-7,NL|R2,C3,S2-5,B3-4,NL",
    "R1/T3/C3/NM", "R2/T2/C6/NN/GH", "R6/T30/C4/NM",
]  # fmt: skip
AROUND = [it for it in itertools.product((-1, 0, 1), repeat=2) if any(it)]


def random_cells(rule, shape, seed=0):
    random, states = np.random.default_rng(seed), cw.Rule(rule).states
    cells = random.integers(0, states, shape)
    if states > 6:  # mostly dead and live cells, or nothing would be born
        cells = np.where(random.random(shape) < 0.7, random.random(shape) < 0.3, cells)
    return cells.astype(np.uint8)


def stepped(cells, rule, generations=1, **options):
    world = cw.World(cells, rule, **options)
    world.step(generations)
    return world.to_numpy()


def cell_by_cell(cells, function):
    around = np.stack([np.roll(cells, offset, (0, 1)) for offset in AROUND], axis=-1)
    pairs = zip(cells.ravel().tolist(), around.reshape(-1, 8).tolist(), strict=True)
    return np.reshape([function(*pair) for pair in pairs], cells.shape)


def super_life(state, around):
    parents = [it for it in around if it % 2]
    lives, kinds = len(parents) == 3 or (len(parents) == 2 and state % 2), set(parents)
    if state == 6:
        return 6
    if 6 in around and (state in (7, 8) or state >= 13):
        return 0
    if state % 2:
        return (
            state
            if lives and 6 not in around
            else {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}.get(state, 0)
        )
    if lives:
        top = max(kinds)
        if state in (4, 8):
            return state - 1
        if (
            (kinds == {top} and top >= 9)
            or (kinds == {3, top} and top >= 13)
            or kinds in ({7, 9}, {7, 11})
        ):
            return top
        return 13 if all(it == 7 or it >= 13 for it in kinds) else 1
    beside = {
        14: (0, True),
        16: (14, parents or 14 in around),
        24: (18, parents or {14, 18} & {*around}),
    }
    beside |= {18: (22, 22 in around), 20: (18, 18 in around), 22: (20, 20 in around)}
    following, happens = beside.get(state, (0, False))
    return following if happens else state


def investigator_life(state, around):
    if state > 1:
        return {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}.get(state, state)
    counted = (1, 2, 4, 6, 8, 10, 12, 15, 16, 17 + state, 19 + state)
    count, seen = sum(it in counted for it in around), set(around)
    if state:
        return int(not seen & {2, 3, 6, 7, 14, 16} and count in (2, 3))
    return int(
        bool(seen & {8, 9, 12, 13, 14}) or (count == 3 and (1 in seen or not seen & {15, 16}))
    )


@pytest.mark.parametrize(
    "states", [range(26), (0, 0, 0, 2, 3, 7, 9, 11, 13, 15), (0, 0, 14, 16, 18, 20, 22, 24, 25)]
)
def test_super(states):
    cells = np.random.default_rng(1).choice(states, (150, 150)).astype(np.uint8)
    np.testing.assert_array_equal(stepped(cells, "LifeSuper"), cell_by_cell(cells, super_life))


def test_investigator():
    cells = random_cells("LifeInvestigator", (200, 200))
    expected = cell_by_cell(cells, investigator_life)
    np.testing.assert_array_equal(stepped(cells, "LifeInvestigator"), expected)


def test_life_history_is_still_the_table_and_runs_as_a_formula():
    rule, cells = cw.Rule("b3/s23history"), random_cells("LifeHistory", (99, 99))
    assert rule == cw.Rule("LifeHistory")
    assert rule._transition.compiled_as == Marked(LIFE, "History")
    np.testing.assert_array_equal(
        stepped(cells, rule, 9), stepped(cells, rule, 9, engine="reference")
    )


@pytest.mark.parametrize("base", ["B36/S23", "B2-a3i/S12", "B2/S34H", "B13/S012V", "B3/S23|B2/S"])
@pytest.mark.parametrize("marking", ["History", "Super", "Investigator"])
def test_live_cells_follow_the_base_rule(base, marking):
    cells = random_cells(base, (40, 40))
    np.testing.assert_array_equal(stepped(cells, base + marking, 9) & 1, stepped(cells, base, 9))


@pytest.mark.parametrize("rule", [it for it in RULES if "|" in it and "History" not in it])
def test_alternating_rules_take_turns(rule):
    cells = expected = random_cells(rule, (30, 40))
    for part in rule.split("|") * 2:
        expected = stepped(expected, part)
    np.testing.assert_array_equal(stepped(cells, rule, 4), expected)


@pytest.mark.parametrize("rule", [CRITTERS, "M0,4,1,10,8,3,9,11,2,6,12,14,5,7,13,15"])
def test_margolus_replaces_blocks_that_shift(rule):
    cells, table = random_cells(rule, (12, 20)), np.array(rule[1:].split(","), int)
    expected, weights = cells, np.array([[1, 2], [4, 8]])[:, None]
    for generation in range(3):
        blocks = np.roll(expected, -(generation % 2), (0, 1)).reshape(6, 2, 10, 2)
        new = table[(blocks * weights).sum(axis=(1, 3), keepdims=True)] & weights != 0
        expected = np.roll(new.reshape(12, 20), generation % 2, (0, 1))
    np.testing.assert_array_equal(stepped(cells, rule, 3), expected)


def test_a_billiard_ball_is_a_spaceship():
    found = cw.identify(cw.Pattern([[1]], BILLIARDS))
    assert (found.kind, found.period, found.displacement) == ("spaceship", 2, (2, 2))


@pytest.mark.parametrize(
    ("rule", "reach", "threshold"), [("R1/T3/C3/NM", 1, 3), ("R7/T28/C4/NN", 7, 28)]
)
def test_cyclic(rule, reach, threshold):
    cells = random_cells(rule, (30, 45))
    following = (cells + 1) % cw.Rule(rule).states
    offsets = itertools.product(range(-reach, reach + 1), repeat=2)
    offsets = [it for it in offsets if "NM" in rule or sum(map(abs, it)) <= reach]
    count = sum(np.roll(cells, offset, (0, 1)) == following for offset in offsets)
    np.testing.assert_array_equal(
        stepped(cells, rule), np.where(count >= threshold, following, cells)
    )


@pytest.mark.parametrize("name", ["cpu", "gpu", "tiles"])
@pytest.mark.parametrize("rule", RULES)
def test_every_engine_on_bounded_grids_from_an_odd_generation(rule, name):
    for shape, boundary in (((70, 132), "wrap"), ((21, 67), "dead")):
        expected = cw.World(random_cells(rule, shape), rule, boundary=boundary, engine="reference")
        expected.step(1)
        if name == "tiles" and rule == CRITTERS:
            continue
        world = cw.World(expected.snapshot(), engine=name)
        np.testing.assert_array_equal(world.record(6, every=3), expected.record(6, every=3))


@pytest.mark.parametrize("name", ["cpu", "tiles", "hashlife"])
@pytest.mark.parametrize("rule", RULES)
def test_the_infinite_plane_is_a_large_torus(rule, name):
    transition, cells = cw.Rule(rule)._transition, random_cells(rule, (14, 14))
    world = cw.World(cw.Pattern(cells, rule, position=(121, 122)), engine=name)
    if name == "hashlife" and (transition.phases > 1 or transition.reach > 1):
        with pytest.raises(cw.CellwrightError, match="hashlife cannot run"):
            world.step()
        return
    torus = cw.World(np.pad(cells, ((121, 121), (122, 120))), rule, engine="reference")
    for generations in (1, 12 // transition.reach, 20 // transition.reach):
        for each in (world, torus):
            each.step(generations)
        shown = torus.to_numpy() ^ transition.background(torus.generation)
        np.testing.assert_array_equal(world.to_numpy(((0, 0), (256, 256))), shown)


@pytest.mark.parametrize("target", targets.runnable_targets(), ids=lambda it: it.name)
def test_every_instruction_set(target, monkeypatch):
    monkeypatch.setattr(targets, "host_target", lambda: target)
    for rule in ("B2-a3i/S12Super", CRITTERS, "R6/T30/C4/NM", RULES[14]):
        cells = random_cells(rule, (20, 90))
        np.testing.assert_array_equal(
            stepped(cells, rule, 3, engine="cpu"), stepped(cells, rule, 3, engine="reference")
        )


@pytest.mark.parametrize("text", [*RULES, "MAPFgFoF2gXgH5oF4B+gH4A6AHistory"])
def test_spellings_and_pickles_come_back(text):
    rule = cw.Rule(text)
    assert cw.Rule(str(rule)) == rule == pickle.loads(pickle.dumps(rule))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("345/2/4History", "follows a two-state"),
        ("B03/S23Super", "flashes"),
        ("B3/S23|345/2/4", "same states"),
        ("B3/S23|B2/S|B3/S", "only two"),
        ("B3/S23|WireWorld", "cannot alternate"),
        ("B3/S23|", "no known rule"),
        ("M0,1,2", "16 numbers"),
        ("R101/T1/C3/NM", "range from 1 to 100"),
        (f"{BILLIARDS}:T9,10", "even"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.World(cw.parse("o!"), text)


@pytest.mark.parametrize("rule", ["LifeHistory", "B2/S34HHistory", "B2-a/S12History:K70*,40"])
def test_walls_that_are_pasted_and_rubbed_out_while_history_runs(rule):
    cells = random_cells(rule, (40, 70))
    worlds = [cw.World(cells % 6, rule, engine=name) for name in ("cpu", "reference")]
    for patch in (cells[:40, :30], cells[:9, :9] & 1, np.zeros((40, 70)), cells & 1):
        for world in worlds:
            world.step(3)
            world.paste(patch, (0, 0), mode="copy")
        np.testing.assert_array_equal(*(it.populations(4) for it in worlds))
        np.testing.assert_array_equal(*(it.populations(2, by_state=True) for it in worlds))
        np.testing.assert_array_equal(*(it.to_numpy() for it in worlds))
