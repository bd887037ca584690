"""What is particular to the cpu engine: instruction sets, threads and processes."""

import multiprocessing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import assert_matches_reference, random_cells

import cellwright as cw
from cellwright.compiler.native import targets
from cellwright.compiler.native.program import assembly
from cellwright.engines.cpu import engine as cpu_engine
from cellwright.engines.cpu.kernel import Recipe, kernel_module
from cellwright.engines.cpu.layout import Fold, layout_for
from cellwright.engines.cpu.plan import Plan, plan

NEON = targets.Target("NEON", 128, 2, "aarch64-unknown-linux-gnu", "generic", "+neon")


@pytest.mark.parametrize("target", targets.runnable_targets(), ids=lambda target: target.name)
@pytest.mark.parametrize(
    ("rule", "shape"),
    [("B3/S23", (40, 1100)), ("345/2/7", (33, 130)), ("4-7/6-8/10/M", (9, 37, 70))],
)
def test_each_instruction_set_of_this_processor(monkeypatch, target, rule, shape):
    monkeypatch.setattr(targets, "host_target", lambda: target)
    for boundary in ("wrap", "dead"):
        assert_matches_reference(random_cells(shape, rule), rule, "cpu", [11], boundary=boundary)


@pytest.mark.parametrize(("rule", "shape"), [("B3/S23", (9, 999)), ("4/4/5/M", (9, 99, 99))])
def test_kernels_compile_for_neon(rule, shape):
    recipe = Recipe(cw.Rule(rule)._transition, NEON, layout_for(shape, 128).lanes)
    text = assembly(kernel_module(recipe), NEON)
    assert "eor\tv" in text
    assert ".16b" in text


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
