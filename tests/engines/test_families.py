"""Every rule family on every grid, against `reference`. Rules are built as values, not parsed."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import rules_2d, rules_3d

from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.compiler.circuits.adjustable import Adjustable
from cellwright.compiler.taps import compile_taps
from cellwright.engines.simulation import Simulation
from cellwright.rules import neighborhoods, parse_rule
from cellwright.rules.decisions.tables import SmallTable, for_crowds
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.ranged import Ranged
from cellwright.rules.families.table import Table
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.tilings import TRIANGLES

seeds = st.integers(0, 2**32 - 1)
sides = st.sampled_from([1, 2, 5, 8, 31, 32, 33, 70, 97, 130])
MOORE_AND_CENTRE = (*neighborhoods.MOORE.offsets, (0, 0))


def lookup(seed, states=2, void=None):
    fates = int.from_bytes(np.random.default_rng(seed).bytes(64))
    if void is not None:
        fates = fates & ~(1 | 1 << 511) | void[0] | void[1] << 511
    return Lookup(f"lookup {seed} {void}", fates, states)


def tree(seed, states, offsets=MOORE_AND_CENTRE):
    """Three nodes a level. Emptiness follows each level's first node, and stays empty."""
    random, levels = np.random.default_rng(seed), []
    for depth in range(len(offsets)):
        low, count = (3 * depth - 3, 3) if depth else (0, states)
        levels.append(low + random.integers(0, count, (3, states)))
        levels[-1][0, 0] = low
    branches = np.concatenate(levels)[:-2].astype("<u4").tobytes()
    return Table(f"tree {seed}", states, offsets, branches)


def weights_of(shape, reach, seed=0):
    y, x = np.abs(np.mgrid[-reach : reach + 1, -reach : reach + 1])
    shapes = {
        "square": y + x > 0,
        "diamond": (y + x <= reach) & (y + x > 0),
        "disc": y * y + x * x <= reach * reach + reach,
        "checks": (y + x) % 2,
        "random": np.random.default_rng(seed).integers(0, 5, y.shape),
        "signed": np.random.default_rng(seed).integers(-100, 128, y.shape) * 3,
        "heavy": 5000 * (reach + 1 - y) * (reach + 1 - x),
    }
    return shapes[shape].astype(np.int64)


def ranged(shape, reach, states=2, seed=0, void=False, **options):
    weights = weights_of(shape, reach, seed)
    total = int(weights.clip(0).sum())
    # Many narrow spans, so that a sum that is off by one shows.
    step = max(1, total // 12)
    birth = tuple((n, n + step - 1) for n in range(0 if void else step, total, 3 * step))
    survival = tuple((n, n + step - 1) for n in range(0, total - step, 2 * step))
    name = f"{shape} {reach} {seed} {void} {options}"
    return Ranged(name, weights, birth, survival, states, **options)


def assert_agrees(engine, rule, grid, generation=0, steps=(1, 6, 2)):
    random = np.random.default_rng(1)
    shape = [side or 9 for side in grid.shape]
    cells = np.where(random.random(shape) < 0.4, 1, random.integers(0, rule.states, shape))
    content = Content(Dense(cells.astype(np.uint8)), grid, rule, generation)
    corner, results = Dense(np.ones((1,) * grid.ndim, np.uint8)), []
    for name in (engine, "reference"):
        simulation, counts = Simulation(content, name, threads=3), []
        for generations in steps:
            simulation.advance(generations)
            simulation.paste(corner, corner.box, corner.box.start, zeros_too=False)
        simulation.advance(3, lambda _, found, counts=counts: counts.extend(found), count=True)
        bounds = simulation.cells.bounds()
        assert counts[-1] == simulation.cells.population()
        results.append((bounds, counts, bounds and simulation.cells.read(bounds).tolist()))
    assert results[0] == results[1]


@st.composite
def grids(draw):
    height, width = draw(sides), draw(sides)
    kind = draw(st.sampled_from(["wrap", "dead", "klein", "cross-surface", "sphere", "shifted"]))
    if kind in ("klein", "shifted"):
        shift = draw(st.integers(0, 1) if kind == "klein" else st.integers(-9, 9))
        return Grid(
            (height, width), kind.replace("shifted", "wrap"), draw(st.integers(0, 1)), shift
        )
    return Grid((height, height if kind == "sphere" else width), kind)


UNBOUNDED = [Grid.infinite(2), Grid((0, 20), "wrap"), Grid((13, 0), "wrap"), Grid((0, 7), "dead")]


@settings(max_examples=30)
@given(grids(), st.sampled_from([lookup(1), lookup(2, 5, (0, 1)), tree(1, 6)]))
def test_every_bounded_grid(fast_engine, grid, rule):
    assert_agrees(fast_engine, rule, grid)


@pytest.mark.parametrize("boundary", ["klein", "cross-surface", "sphere"])
def test_twisted_grids_wider_than_a_vector(fast_engine, boundary):
    assert_agrees(fast_engine, lookup(1), Grid((1100, 1100), boundary), steps=[9])


@pytest.mark.parametrize("grid", UNBOUNDED, ids=str)
@pytest.mark.parametrize("rule", [lookup(3, 2, (0, 0)), tree(2, 3), ranged("disc", 3)], ids=str)
def test_unbounded_grids(fast_engine, grid, rule):
    assert_agrees(fast_engine, rule, grid, steps=[30])


@settings(max_examples=8)
@given(seeds, st.sampled_from([2, 3, 20]))
def test_random_lookups(fast_engine, seed, states):
    assert_agrees(fast_engine, lookup(seed, states), Grid((40, 130), "wrap"))


@settings(max_examples=6)
@given(
    seeds, st.sampled_from([2, 3, 29, 256]), st.permutations(MOORE_AND_CENTRE), st.integers(1, 9)
)
def test_random_trees(fast_engine, seed, states, offsets, count):
    assert_agrees(fast_engine, tree(seed, states, tuple(offsets[:count])), Grid((300, 251), "wrap"))


@pytest.mark.parametrize("name", ["HEXAGONAL", "EDGES_3D", "CORNERS_3D", "HEXAHEDRAL_3D"])
def test_the_other_neighbourhoods(fast_engine, name):
    neighborhood = getattr(neighborhoods, name)
    rule = Totalistic(neighborhood, frozenset({1, 3, 4}), frozenset({0, 2, 5, 6}), 4)
    for boundary in ("wrap", "dead"):
        assert_agrees(fast_engine, rule, Grid((7, 19, 70)[-rule.ndim :], boundary))


@pytest.mark.parametrize(
    "shape", ["square", "diamond", "disc", "checks", "random", "signed", "heavy"]
)
@pytest.mark.parametrize(("reach", "states"), [(1, 2), (4, 256), (7, 3)])
def test_large_neighbourhoods(fast_engine, shape, reach, states):
    rule = ranged(shape, reach, states)
    for grid in (Grid((3, 5), "wrap"), Grid((37, 70), "dead"), Grid((260, 257), "wrap")):
        assert_agrees(fast_engine, rule, grid, steps=[2])


@pytest.mark.parametrize(
    "grid", [Grid((10, 35), "dead"), Grid((12, 34), "wrap"), UNBOUNDED[0]], ids=str
)
def test_triangles_and_state_values(fast_engine, grid):
    assert_agrees(fast_engine, ranged("random", 2, tiling=TRIANGLES), grid, steps=[40])
    assert_agrees(fast_engine, ranged("random", 2, 4, state_values=(0, 1, 3, 2)), grid)


@pytest.mark.parametrize("corner", [(0, 0), (0, 1), (1, 0), (3, 5)])
@pytest.mark.parametrize(
    "rule", [ranged("random", 2, tiling=TRIANGLES), lookup(3, 3, (0, 0))], ids=str
)
def test_an_infinite_world_is_a_large_bounded_one(engine, rule, corner):
    """On the infinite grid every dense engine shares one wrapper, whose faults would cancel."""
    start = Dense(np.random.default_rng(1).integers(0, 2, (7, 8), np.uint8))
    cells, grid = start.moved((100 + corner[0], 100 + corner[1])), Grid((210, 210), "dead")
    bounded = Simulation(Content(cells, grid, rule), "reference")
    infinite = Simulation(Content(cells, Grid.infinite(2), rule), engine)
    for simulation in (bounded, infinite):
        simulation.advance(45)
    assert infinite.cells.population() == bounded.cells.population() > 0
    np.testing.assert_array_equal(infinite.cells.read(grid.box), bounded.cells.read(grid.box))


@pytest.mark.parametrize("shape", ["square", "diamond"])
def test_squares_and_diamonds_cost_the_same_at_any_range(shape):
    for reach in (9, 30, 100):
        [planes] = compile_taps(ranged(shape, reach)).sums
        assert sum(map(len, planes.values())) <= 8


@settings(max_examples=25)
@given(rules_2d() | rules_3d())
def test_the_circuit_that_takes_its_rule_as_data(fast_engine, text):
    rule = Adjustable.of(parse_rule(text)[0])
    assert_agrees(fast_engine, rule, Grid((9, 20, 70)[-rule.ndim :], "wrap"), steps=[1, 9])


B0_RULES = [lookup(4, 2, (1, 0)), lookup(5, 2, (1, 1)), ranged("square", 2, void=True)]


@pytest.mark.parametrize("generation", [0, 1])
@pytest.mark.parametrize("rule", B0_RULES, ids=str)
def test_birth_on_zero(fast_engine, rule, generation):
    for grid in (Grid((20, 70), "background"), Grid((9, 33), "dead"), Grid((0, 12), "background")):
        assert_agrees(fast_engine, rule, grid, generation)


@pytest.mark.parametrize("generation", [0, 1])
@pytest.mark.parametrize("rule", B0_RULES, ids=str)
def test_an_infinite_b0_world_is_a_large_torus_less_its_background(engine, rule, generation):
    cells = np.pad(np.random.default_rng(1).integers(0, 2, (6, 6), np.uint8), 90)
    torus = Content(
        Dense(cells ^ np.uint8(rule.background(generation))),
        Grid(cells.shape, "wrap"),
        rule,
        generation,
    )
    plane = Content(Dense(cells[90:96, 90:96]).moved((90, 90)), Grid.infinite(2), rule, generation)
    simulations = Simulation(torus, "cpu"), Simulation(plane, engine)
    for generations in (1, 8, 31):
        for simulation in simulations:
            simulation.advance(generations)
        true, shown = (it.cells.read(torus.grid.box) for it in simulations)
        np.testing.assert_array_equal(shown, true ^ rule.background(simulations[0].generation))
        assert simulations[1].cells.population() == shown.sum()


def test_a_small_table_is_a_formula_on_the_dense_engine_and_a_large_one_a_tree():
    small, large = parse_rule("WireWorld")[0], tree(1, 200)
    assert (for_crowds(small), for_crowds(large)) == (SmallTable(small), large)
    assert_agrees("cpu", small, Grid((50, 131), "wrap"))
