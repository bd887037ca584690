"""What is particular to the cpu engine: instruction sets, threads and processes."""

import collections
import math
import multiprocessing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import assert_matches_reference, random_cells

import cellwright as cw
from cellwright.base.box import Box, Lattice
from cellwright.compiler.native import targets
from cellwright.compiler.native.program import assembly
from cellwright.engines.base import Outlook
from cellwright.engines.cpu import engine as cpu_engine
from cellwright.engines.cpu import transfer, transposition
from cellwright.engines.cpu.bytes import engine as byte_engine
from cellwright.engines.cpu.kernel import Recipe, kernel_module
from cellwright.engines.cpu.layout import Fold, layout_for
from cellwright.engines.cpu.plan import Plan, plan

NEON = targets.Target("NEON", 128, 2, "aarch64-unknown-linux-gnu", "generic", "+neon")
HOST = targets.host_target()
OTHER_ADDERS = replace(HOST, splits_adders=not HOST.splits_adders)


@pytest.mark.parametrize(
    "target", [*targets.runnable_targets(), OTHER_ADDERS], ids=lambda it: it.name
)
@pytest.mark.parametrize(
    ("rule", "shape"),
    [("B3/S23", (40, 1100)), ("345/2/7", (33, 130)), ("4-7/6-8/10/M", (9, 37, 70))],
)
def test_each_instruction_set_of_this_processor(monkeypatch, target, rule, shape):
    monkeypatch.setattr(targets, "host_target", lambda: target)
    for boundary in ("wrap", "dead"):
        assert_matches_reference(random_cells(shape, rule), rule, "cpu", [11], boundary=boundary)


@pytest.mark.parametrize(
    ("rule", "shape", "boundary"),
    [
        ("B3/S23", (40, 2048), "wrap"),
        ("B34-aq/S234q", (41, 1100), "dead"),
        ("345/2/7", (33, 2300), "wrap"),
        ("/2/3", (7, 1024), "dead"),
        ("B3/S23", (9, 30), "wrap"),
        ("LifeHistory", (20, 600), "wrap"),
        ("B03/S23", (20, 600), "wrap"),
        ("4-7/6-8/10/M", (9, 37, 70), "wrap"),
        ("4-7/6-8/10/M", (12, 200, 64), "dead"),
        ("1,3,5/1,3,5/3/N", (1, 5, 9), "wrap"),
    ],
)
def test_a_kernel_made_for_one_size(monkeypatch, rule, shape, boundary):
    cells = random_cells(shape, rule)
    world, expected = (
        cw.World(cells, rule, boundary=boundary, engine=name) for name in ("cpu", "reference")
    )
    engine = world._simulation.engine()
    world.step(2)
    assert engine._recipe.mould is None
    monkeypatch.setattr(cpu_engine, "BYTES_WORTH_A_MOULD", 0)
    monkeypatch.setattr(cpu_engine, "plan", lambda *_: Plan(1, 1, min(3, shape[0]), 3))
    expected.step(2)
    np.testing.assert_array_equal(world.populations(11), expected.populations(11))
    assert engine._recipe.mould is not None
    np.testing.assert_array_equal(world.to_numpy(), expected.to_numpy())


def test_a_growing_box_does_not_compile_for_generations_that_it_will_not_see():
    engine = cw.World(cw.soup((64, 64), seed=1), boundary="infinite", engine="cpu")
    engine = engine._simulation.engine()
    engine.prepare(Outlook(1, 10**12))
    assert engine.inner._recipe.mould is None


@pytest.mark.parametrize(("rule", "shape"), [("B3/S23", (9, 999)), ("4/4/5/M", (9, 99, 99))])
def test_kernels_compile_for_neon(rule, shape):
    recipe = Recipe(cw.Rule(rule)._transition, NEON, layout_for(shape, 128).lanes)
    text = assembly(kernel_module(recipe), NEON)
    assert "eor\tv" in text
    assert ".16b" in text


def set_cost_of_compiling(monkeypatch, cost):
    for name in ("COMPILING_A_SLOT", "PLANNING_A_ROUTE"):
        monkeypatch.setattr(transfer, name, cost)


def assert_boxes_go_in_and_out(shape, states, boxes=8):
    rule = f"23/3/{states}" if len(shape) == 2 else f"4-5/5/{states}/M"
    random = np.random.default_rng(shape)
    cells = random.integers(0, states, shape, np.uint8)
    world = cw.World(cells, rule, engine="cpu")
    engine = world._simulation.engine()
    for _ in range(boxes):
        np.testing.assert_array_equal(world.to_numpy(), cells)
        ends = [sorted(random.choice(side + 1, 2, replace=False).tolist()) for side in shape]
        box = Box.between(*zip(*ends, strict=True))
        # Whatever a read spills must stay within its own array.
        fenced = np.full((3, *box.shape), 255, np.uint8)
        engine.read_into(box, fenced[1])
        np.testing.assert_array_equal(fenced[1], cells[box.within(engine.box)])
        assert (fenced[::2] == 255).all()
        lattice = Lattice.within(engine.box, int(random.integers(2, 9)))
        np.testing.assert_array_equal(
            engine.sample(lattice), cells[lattice.within_array(engine.box)]
        )
        cells[box.within(engine.box)] = part = random.integers(0, states, box.shape, np.uint8)
        engine.write(box, part)
    assert engine.state_counts(states) == np.bincount(cells.ravel(), minlength=states)[1:].tolist()
    expected = cw.World(cells, rule, engine="reference")
    for each in (world, expected):
        each.step(3)
    np.testing.assert_array_equal(world.to_numpy(), expected.to_numpy())


@pytest.mark.parametrize("target", targets.runnable_targets(), ids=lambda target: target.name)
@pytest.mark.parametrize(
    ("slots", "extra", "states"),
    [
        (1, 0, 2),
        (1, 37, 256),
        (2, 1, 3),
        (4, 0, 10),
        (4, 99, 2),
        (7, 0, 2),
        (6, 8, 2),
        (9, 0, 4),
        (16, 5, 2),
        (47, 9, 2),
    ],
)
def test_compiled_transfers_of_each_depth(monkeypatch, target, slots, extra, states):
    monkeypatch.setattr(targets, "host_target", lambda: target)
    set_cost_of_compiling(monkeypatch, 0)
    assert_boxes_go_in_and_out((5, slots * target.vector_bits + extra), states)


@pytest.mark.parametrize("cost", [0, math.inf], ids=["compiled", "NumPy"])
@pytest.mark.parametrize(
    ("shape", "states"),
    [
        *(((9, width), 2) for width in (1, 3, 8, 13, 31, 33, 100, 700)),
        ((1, 1000), 256),
        ((3, 1, 2), 2),
        ((4, 70, 9), 3),
        ((5, 50, 50), 2),
        ((3, 37, 100), 10),
    ],
)
def test_transfers_of_narrow_and_deep_worlds(monkeypatch, cost, shape, states):
    set_cost_of_compiling(monkeypatch, cost)
    assert_boxes_go_in_and_out(shape, states)


def test_only_a_long_run_compiles_its_transfers(monkeypatch):
    compiled, routine = [], transposition.routine
    monkeypatch.setattr(transfer, "_work_done", collections.Counter())
    monkeypatch.setattr(transposition, "routine", lambda it: compiled.append(it) or routine(it))
    world = cw.World(cw.soup((64, 64), seed=1), engine="cpu")
    world.step()
    first = world.to_numpy()
    assert not compiled
    assert all(np.array_equal(world.to_numpy(), first) for _ in range(2000))
    assert [recipe.inward for recipe in compiled] == [False]


@pytest.mark.parametrize("inward", [False, True])
def test_transfers_compile_for_neon(inward):
    recipe = transposition.Recipe(inward, 2, 16, (4, 3), False, NEON)
    assert "zip1\tv" in assembly(transposition.module_for(recipe), NEON)


@settings(max_examples=120)
@given(st.data(), st.integers(1, 90), st.sampled_from(["wrap", "dead"]), st.booleans())
def test_any_way_of_cutting_up_a_run(monkeypatch, data, lines, boundary, flat):
    bands = data.draw(st.integers(1, min(lines, 6)))
    depth = data.draw(st.integers(1, lines // bands // 2 + 1))
    cuts = Plan(data.draw(st.integers(1, 5)), bands, depth, data.draw(st.integers(1, 20)))
    monkeypatch.setattr(cpu_engine, "plan", lambda *_: cuts)
    rule, shape = ("13/135/4", (lines, 70)) if flat else ("1,3,5/1,3,5/3/N", (lines, 5, 9))
    cells, generations = random_cells(shape, rule), data.draw(st.integers(1, 60))
    world, expected = (
        cw.World(cells, rule, boundary=boundary, engine=name) for name in ("cpu", "reference")
    )
    np.testing.assert_array_equal(world.populations(generations), expected.populations(generations))
    np.testing.assert_array_equal(world.to_numpy(), expected.to_numpy())


@settings(max_examples=300)
@given(st.integers(1, 5000), st.integers(1, 10**6), st.integers(1, 10**4), st.integers(1, 300))
def test_no_plan_lets_a_trapezoid_close(lines, width, generations, threads):
    cuts = plan(layout_for((lines, width), 512), 2, generations, threads)
    assert 1 <= cuts.threads <= min(threads, cuts.bands)
    assert lines // cuts.bands >= max(1, 2 * (cuts.depth - 1))


@pytest.mark.parametrize("threads", [1, 2, 3, 7])
def test_threads_on_a_world_large_enough_to_share(threads):
    cells = random_cells((700, 2100), "B3/S23")
    world, expected = cw.World(cells, engine="cpu", threads=threads), cw.World(cells, threads=1)
    world.step(300)
    for _ in range(300):
        expected.step(1)
    np.testing.assert_array_equal(world.to_numpy(), expected.to_numpy())


@given(st.sampled_from([1, 8, 64, 512]), st.integers(0, 3000))
def test_a_fold_gives_every_cell_its_own_place_and_uses_every_lane(lanes, extra):
    lane, slot = Fold(lanes + extra, lanes).place(0, lanes + extra)
    assert len(set(zip(lane, slot, strict=True))) == lanes + extra
    assert set(lane) == set(range(lanes))


def population_after(world):
    world.step(200)
    return world.population


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_a_child_process_can_step(method):
    world = cw.World(cw.soup((1024, 2048), seed=1), engine="cpu", threads=2)
    world.step(200)  # the helper threads now exist
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(population_after, [world]).get(60) == population_after(world)


@pytest.mark.parametrize(
    ("rule", "shape"),
    [
        ("model:ising", (61, 70)),
        ("R3,C3,M1,S9..20,B12..18,NM", (131, 67)),
        ("R2/T4/C4/NN", (89, 33)),
        ("model:dendrite", (41, 5, 9)),
    ],
)
@pytest.mark.parametrize("boundary", ["wrap", "dead"])
def test_rules_in_bytes_run_several_generations_in_a_pass(monkeypatch, rule, shape, boundary):
    monkeypatch.setattr(byte_engine, "CELLS_WORTH_A_THREAD", 1)
    monkeypatch.setattr(byte_engine, "plan_for_bytes", lambda *_: Plan(3, 3, 6, 2))
    cells = random_cells(shape, rule) * (
        np.random.default_rng(1).random(shape) < 1.7 / len(shape) ** 3
    )
    worlds = [
        cw.World(cells, rule, boundary=boundary, engine=name, threads=3, seed=1)
        for name in ("cpu", "reference")
    ]
    for generations in (17, 8):
        np.testing.assert_array_equal(*(it.populations(generations) for it in worlds))
    np.testing.assert_array_equal(*(it.to_numpy() for it in worlds))


@pytest.mark.parametrize("target", targets.runnable_targets(), ids=lambda target: target.name)
@pytest.mark.parametrize(("reach", "states"), [(2, 0), (5, 3), (7, 0), (8, 0), (15, 4), (16, 0)])
def test_squares_up_to_the_width_of_a_vector_and_beyond(monkeypatch, target, reach, states):
    monkeypatch.setattr(targets, "host_target", lambda: target)
    usual = (2 * reach + 1) ** 2 // (2 * max(1, states - 1))
    rule = f"R{reach},C{states},M{reach % 2},S0..{usual},B{usual // 2}..{usual},NM"
    for shape, boundary in (((37, 131), "wrap"), ((40, 64), "dead")):
        cells = random_cells(shape, rule)
        assert_matches_reference(cells, rule, "cpu", [1, 2], boundary=boundary)
