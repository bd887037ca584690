"""Worlds as a Python user meets them."""

import copy
import hashlib
import pickle
import signal
import threading
import types
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from worlds import random_cells

import cellwright as cw
from cellwright.base import interrupts, memory
from cellwright.engines import simulation

GLIDER = cw.parse("bo$2bo$3o!")


def test_an_array_is_copied_in_and_out(engine):
    cells = random_cells((9, 9), "B3/S23")
    world = cw.World(given := cells.copy(), engine=engine)
    given[:] = 0
    world.to_numpy()[:] = 0
    np.testing.assert_array_equal(world.to_numpy(), cells)
    assert world.step(2) is None
    assert (world.generation, type(world.population)) == (2, int)
    assert (world.to_numpy().dtype, world.to_numpy().flags.c_contiguous) == (np.uint8, True)


@pytest.mark.parametrize("kind", [bool, np.int8, np.uint64, np.float32, ">i4", object])
def test_whole_numbers_of_any_type_and_order(kind):
    cells = random_cells((7, 12), "B3/S23")
    world = cw.World(cells.astype(kind).T[::-1])
    np.testing.assert_array_equal(world.to_numpy(), cells.T[::-1])


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ([[[0.5, 1]]], {}, r"holds 0.5 at \[0, 0\]"),
        ([[[1, 256]]], {}, "holds 256"),
        ([[[1, -1]]], {}, "holds -1"),
        ([[[1, float("nan")]]], {}, "holds nan"),
        ([[[1, 2]]], {}, "state 2"),
        ([[[1, 3]], "/2/3"], {}, "state 3"),
        ([[["o"]]], {}, "whole numbers"),
        ([[[1], [1, 1]]], {}, "differ in length"),
        ([[1, 0, 1]], {}, "1D cells need a 1D rule"),
        (["glider.rle"], {}, "cellwright.load"),
        ([np.zeros((0, 4))], {}, "no cells"),
        ([np.zeros((4, 4)), "4/4/5/M"], {}, "3D rule, but the cells are 2D"),
        ([np.zeros((4, 4, 4))], {}, "need a 3D rule"),
        ([np.zeros((4, 4, 4)), "4/0/5/M"], {"boundary": "infinite"}, "fill the infinite grid"),
        ([GLIDER], {"shape": (2, 9)}, "does not fit"),
        ([GLIDER], {"shape": (9, 0)}, "at least 1"),
        ([GLIDER], {"shape": (9, 9, 9)}, "is 3D"),
        ([GLIDER], {"boundary": "wrap"}, "need a size"),
        ([GLIDER], {"boundary": "torus"}, "one of wrap, dead, infinite"),
        ([GLIDER], {"boundary": "infinite", "shape": (9, 9)}, "no size"),
        ([GLIDER, "B3/S23:T9,8"], {"shape": (9, 8)}, "contradicts"),
        ([GLIDER, "B3/S23:T9,8"], {"boundary": "dead"}, "contradicts"),
        ([GLIDER], {"engine": "cuda"}, "engine is one of"),
        ([GLIDER], {"shape": {10, 20}}, "two or three"),
        ([GLIDER], {"shape": np.array(10)}, "two or three"),
        ([GLIDER], {"threads": 0}, "at least 1"),
    ],
)
def test_bad_worlds_are_refused_with_the_cause(arguments, options, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.World(*arguments, **options)


@pytest.mark.parametrize("generations", [-1, 1.5, "3", None])
def test_bad_steps_are_refused(generations):
    with pytest.raises(cw.CellwrightError, match="generations"):
        cw.World(GLIDER).step(generations)


def test_a_size_beyond_memory_is_refused(engine):
    with pytest.raises(cw.CellwrightError, match="needs"):
        cw.World(cw.soup((10**9, 10**9), seed=1), engine=engine).step()


def test_a_small_pattern_is_centred():
    world = cw.World(GLIDER, shape=(8, 11))
    assert world.boundary == "wrap"
    np.testing.assert_array_equal(world.to_numpy()[3:6, 4:7], GLIDER.to_numpy())
    assert cw.World(GLIDER, "B3/S23:P11,8").shape == (8, 11)


def test_paste_modes(engine):
    world = cw.World(np.ones((5, 5), bool), engine=engine)
    world.paste(GLIDER, (1, 1))
    assert world.population == 25
    world.paste(GLIDER, (1, 1), mode="copy")
    np.testing.assert_array_equal(world.to_numpy()[1:4, 1:4], GLIDER.to_numpy())


def test_paste_wraps_on_a_torus_and_refuses_to_overhang_a_dead_edge(engine):
    empty = np.zeros((6, 7), bool)
    torus, plane = (cw.World(empty, boundary=it, engine=engine) for it in ("wrap", "dead"))
    torus.paste(GLIDER, (-1, 7 * 10**30 + 5))
    np.testing.assert_array_equal(
        np.roll(torus.to_numpy(), (1, 2), (0, 1))[:3, :3], GLIDER.to_numpy()
    )
    with pytest.raises(cw.CellwrightError, match="overhangs"):
        plane.paste(GLIDER, (4, 0))
    with pytest.raises(cw.CellwrightError, match="state 2"):
        plane.paste([[1, 2]], (0, 0))
    assert plane.population == 0


def test_an_infinite_world_follows_its_pattern_anywhere(engine):
    far = 10**30
    world = cw.World(cw.Pattern(GLIDER.to_numpy(), position=(far, -far)), engine=engine)
    world.step(1200)
    assert (world.position, world.shape) == ((far + 300, 300 - far), (3, 3))
    assert world._simulation.cells.box.volume < 300**2
    world.paste([[1, 1], [1, 1]], (far - 200, -far))
    world.step(4)
    assert (world.position, world.population) == ((far - 200, -far), 9)


def test_growth_at_the_speed_of_light_is_never_clipped(engine):
    world = cw.World(cw.Pattern([[1]]), "B1/S012345678", engine=engine)
    world.step(150)
    assert (world.position, world.shape) == ((-150, -150), (301, 301))


def test_an_empty_infinite_world_takes_any_step_at_once(engine):
    world = cw.World(cw.parse("o!"), engine=engine)
    world.step(10**30)
    assert (world.generation, world.population, world.to_numpy().shape) == (10**30, 0, (0, 0))
    world.paste(GLIDER, (5, 5))
    world.step(4)
    assert world.position == (6, 6)


def test_growth_stops_whole_before_memory_runs_out(monkeypatch):
    monkeypatch.setattr(memory, "ALWAYS_GRANTED", 0)
    monkeypatch.setattr(memory, "available", lambda: 300_000)
    world = cw.World(cw.Pattern([[1]]), "B1/S012345678", engine="cpu")
    with pytest.raises(cw.CellwrightError, match=r"stopped at generation \d+: the pattern spans"):
        world.step(10**6)
    assert world.shape == (2 * world.generation + 1,) * 2


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))]
)
@pytest.mark.parametrize("boundary", ["dead", "infinite"])
def test_a_copy_goes_its_own_way_to_the_same_place(engine, duplicate, boundary):
    world = cw.World(cw.soup((20, 30), seed=1), "345/2/4", boundary=boundary, engine=engine)
    world.step(5)
    other, before = duplicate(world), world.snapshot()
    world.step(5)
    assert (other.snapshot(), other.generation, other.engine) == (before, 5, engine)
    other.step(5)
    assert other.snapshot() == world.snapshot() != before


@pytest.mark.parametrize("number", interrupts.HELD)
def test_an_interruption_leaves_cells_and_generation_in_agreement(request, engine, number):
    previous = signal.signal(number, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(number, previous))
    world = cw.World(GLIDER, shape=(16, 16), engine=engine)
    world.step(9)
    threading.Timer(0.2, signal.raise_signal, [number]).start()
    with pytest.raises(KeyboardInterrupt):
        world.step(10**15)
    expected = cw.World(GLIDER, shape=(16, 16), engine="reference")
    expected.step(world.generation % 64)
    np.testing.assert_array_equal(world.to_numpy(), expected.to_numpy())


def test_a_world_steps_on_another_thread():
    world = cw.World(GLIDER)
    (thread := threading.Thread(target=world.step, args=[8])).start()
    thread.join()
    assert world.position == (2, 2)


@pytest.mark.parametrize(
    ("shape", "density", "seed", "digest"),
    [
        ((64, 100), 0.5, 1, "8e69e8883f8b6368"),
        ((10, 20, 30), 0.15, 2**32 - 1, "d7340a09a19aaa23"),
    ],
)
def test_soups_never_change(shape, density, seed, digest):
    cells = cw.soup(shape, density, seed).to_numpy()
    assert hashlib.sha256(cells.tobytes()).hexdigest()[:16] == digest


def test_a_soup_follows_its_documented_hash():
    def mix(value):
        value = (value ^ value >> 16) * 0x85EBCA6B % 2**32
        value = (value ^ value >> 13) * 0xC2B2AE35 % 2**32
        return value ^ value >> 16

    def key(axis, coordinate):
        return mix(mix(coordinate) ^ mix((mix(7) + axis) % 2**32))

    for (z, y, x), state in np.ndenumerate(cw.soup((3, 4, 5), 0.4, seed=7).to_numpy()):
        assert state == (mix(((key(1, x) ^ key(2, y)) + key(3, z)) % 2**32) < 0.4 * 2**32)


def test_soups_are_independent_of_their_shifts_and_of_other_seeds():
    first, second = (cw.soup((512, 512), 0.5, seed).to_numpy() - 0.5 for seed in (0, 1))
    for other in (first, second, first.T):
        correlation = np.fft.ifft2(np.fft.fft2(first) * np.fft.fft2(other).conj()).real
        correlation[0, 0] *= other is not first
        assert np.abs(correlation).max() < 6.5 * 0.25 * 512  # standard deviations


def test_threads_take_turns():
    start = cw.soup((512, 512), seed=3)
    shared, alone = cw.World(start, engine="cpu"), cw.World(start, engine="cpu")
    populations = alone.populations(400)

    def work(_):
        shared.step(5)
        seen = shared.snapshot()
        return seen.population == populations[seen.generation]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(80)))
    assert (shared.generation, shared.snapshot()) == (400, alone.snapshot())


@pytest.mark.parametrize(("seconds", "longest"), [(1e9, 16), (0.9, 3)])
def test_a_slow_world_gets_deep_bursts_unless_it_is_in_a_hurry(monkeypatch, seconds, longest):
    run, bursts = cw.World(cw.soup((2048, 2048), seed=1))._simulation, []
    clock = types.SimpleNamespace(perf_counter=lambda: run.generation / 16)
    monkeypatch.setattr(simulation, "time", clock)
    monkeypatch.setattr(simulation, "MOST_BURST_SECONDS", 1.01)
    run.advance(60, lambda burst, _: bursts.append(burst), seconds=seconds)
    assert max(bursts) == longest
