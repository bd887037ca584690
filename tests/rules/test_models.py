"""Rules written in plain Python: what they compute, their chance, and what is refused."""

import itertools
import math
import pickle
import random

import numpy as np
import pytest

import cellwright as cw
from cellwright.compiler.native import targets
from cellwright.engines.cpu.bytes import engine as byte_engine


@cw.rule(states=3, neighborhood="von-neumann")
def forest_fire(cell):
    if cell.state == 2:
        return 0
    if cell.state == 1:
        return 2 if cell.count(2) or cell.chance(1e-3) else 1
    return 1 if cell.chance(0.05) else 0


def ising(temperature):
    @cw.rule(neighborhood="von-neumann")
    def ising(cell):
        if cell.parity:
            return cell.state
        cost = 4 * cell.count(cell.state) - 8
        return 1 - cell.state if cell.chance(1 / (1 + math.exp(cost / temperature))) else cell.state

    return ising


def coins(count, probability=0.5):
    """Each cell shows its draws as bits."""
    return cw.rule(
        lambda cell: sum(cell.chance(probability) << n for n in range(count)), states=2**count
    )


def noise(shape, states, seed=0):
    return np.random.default_rng(seed).integers(0, states, shape, np.uint8)


def stepped(cells, rule, generations, **options):
    world = cw.World(cells, rule, **options)
    world.step(generations)
    return world.to_numpy()


class RealCell:
    """What the function would be given, if it were called on a torus cell by cell."""

    def __init__(self, cells, place, offsets, generation):
        self.cells, self.place, self.offsets = cells, place, offsets
        self.state, self.parity = int(cells[place]), (sum(place) + generation) % 2

    def at(self, *offset):
        return int(self.cells[tuple(np.add(self.place, offset) % self.cells.shape)])

    def count(self, states):
        wanted = states if hasattr(states, "__iter__") else [states]
        return sum(self.at(*offset) in wanted for offset in self.offsets)


def random_function(seed, states, radius, ndim, depth):
    """What it asks next depends on all the answers so far."""

    def function(cell):
        answers = [seed, cell.state]
        for _ in range(depth):
            chooser = random.Random(hash(tuple(answers)))
            kind = chooser.randrange(4)
            if kind == 0:
                answers.append(
                    cell.at(*(chooser.randint(-radius, radius) for _ in range(ndim))) % 3
                )
            elif kind == 1:
                answers.append(cell.parity)
            else:
                answers.append(cell.count(chooser.sample(range(states), kind - 1)) % 3)
        return hash(tuple(answers)) % states

    return function


@pytest.mark.parametrize(
    ("states", "neighborhood", "radius", "ndim", "depth"),
    [
        (2, "moore", 1, 2, 3),
        (5, "von-neumann", 1, 2, 3),
        (3, "hexagonal", 2, 2, 2),
        (20, "moore", 1, 2, 1),
        (256, "von-neumann", 1, 2, 0),
        (24, "von-neumann", 1, 2, 2),
        (3, "moore", 5, 2, 1),
        (4, "moore", 3, 1, 3),
        (3, "moore", 1, 3, 2),
        (4, "von-neumann", 2, 3, 1),
    ],
)
def test_random_functions_agree_with_calling_them_cell_by_cell(
    states, neighborhood, radius, ndim, depth
):
    function = random_function(states, states, radius, ndim, depth)
    rule = cw.rule(function, states=states, neighborhood=neighborhood, radius=radius, ndim=ndim)
    holds = {
        "moore": lambda _: True,
        "von-neumann": lambda it: sum(map(abs, it)) <= radius,
        "hexagonal": lambda it: abs(it[0] - it[1]) <= radius,
    }[neighborhood]
    offsets = [
        it
        for it in itertools.product(range(-radius, radius + 1), repeat=ndim)
        if any(it) and holds(it)
    ]
    start = expected = noise({1: (70,), 2: (12, 14), 3: (4, 6, 10)}[ndim], states)
    for generation in range(2):
        cells = (RealCell(expected, it, offsets, generation) for it in np.ndindex(start.shape))
        expected = np.reshape(list(map(function, cells)), start.shape)
    for name in ("reference", "cpu", "gpu"):
        np.testing.assert_array_equal(stepped(start, rule, 2, engine=name), expected, name)
    np.testing.assert_array_equal(cw.Batch([start] * 2, rule).record(2)[-1, 1], expected)


@pytest.mark.parametrize(
    ("radius", "ndim", "boundary"),
    [(2, 1, "infinite"), (1, 2, "wrap"), (3, 2, "infinite"), (2, 3, "infinite"), (1, 3, "wrap")],
)
def test_random_functions_on_tiles(radius, ndim, boundary):
    function = random_function(ndim, 2, radius, ndim, 1)
    rule = cw.rule(
        lambda cell: (
            (cell.state or cell.count((1, 2)) in (1, 3)) and (cell.state + 1 + function(cell)) % 3
        ),
        states=3,
        radius=radius,
        ndim=ndim,
    )
    start, shape = noise((5, 6, 9)[-ndim:], 3), (38, 40, 74)[-ndim:]
    if boundary == "wrap":  # across the seams
        start = np.roll(cw.Pattern(start).to_numpy(((0,) * ndim, shape)), -3, range(ndim))
    else:  # across the corners of tiles
        start = cw.Pattern(start, position=(-3,) * ndim)
    worlds = [cw.World(start, rule, engine=it) for it in ("tiles", "reference")]
    np.testing.assert_array_equal(*(it.populations(7) for it in worlds))
    assert worlds[0].population > 4
    assert worlds[0].snapshot() == worlds[1].snapshot()


@pytest.mark.parametrize("name", ["auto", "cpu", "tiles", "hashlife"])
def test_life_on_the_infinite_plane(name):
    life = cw.rule(lambda cell: cell.count(1) == 3 or (cell.state and cell.count(1) == 2))
    world = cw.World(cw.load("r-pentomino"), life, engine=name)
    world.step(1103)
    assert world.population == 116


@pytest.mark.parametrize(
    "rule", [forest_fire, ising(2.5), coins(3, 0.3)], ids=["fire", "ising", "coins"]
)
@pytest.mark.parametrize("boundary", ["wrap", "dead"])
def test_chance_is_alike_on_every_engine_however_the_steps_fall(rule, boundary, fast_engine):
    cells = noise((300, 231), 2)
    world = cw.World(cells, rule, boundary=boundary, seed=7, engine=fast_engine, threads=3)
    for generations in (1, 4, 2):
        world.step(generations)
    expected = stepped(cells, rule, 7, boundary=boundary, seed=7, engine="reference")
    np.testing.assert_array_equal(world.to_numpy(), expected)
    assert (stepped(cells, rule, 7, boundary=boundary, seed=8) != expected).any()


@pytest.mark.parametrize("target", targets.runnable_targets(), ids=lambda it: it.name)
def test_every_instruction_set_in_2d_and_3d(target, monkeypatch):
    monkeypatch.setattr(targets, "host_target", lambda: target)
    spreading = cw.rule(lambda cell: cell.chance(cell.count(1) / 30), ndim=3)
    for rule, shape in ((ising(2), (20, 90)), (spreading, (5, 7, 70))):
        results = [
            stepped(noise(shape, 2), rule, 3, seed=1, engine=it) for it in ("cpu", "reference")
        ]
        np.testing.assert_array_equal(*results)


@pytest.mark.parametrize("shape", [(150,), (5, 7, 35)])
def test_chance_in_1d_and_3d(shape, fast_engine):
    rule = cw.rule(lambda cell: cell.chance((cell.count(1) + 1) / 30), ndim=len(shape))
    results = [
        stepped(noise(shape, 2), rule, 3, seed=1, engine=it) for it in (fast_engine, "reference")
    ]
    np.testing.assert_array_equal(*results)


def test_an_epidemic_on_the_infinite_plane_draws_by_the_worlds_coordinates(fast_engine):
    @cw.rule(states=3)
    def epidemic(cell):
        return min(2, cell.state + 1) if cell.state else cell.chance(1 - 0.6 ** cell.count(1))

    start = cw.Pattern(np.ones((2, 2)), position=(101, 120))
    world = cw.World(start, epidemic, seed=3, engine=fast_engine)
    world.step(90)
    bounded = stepped(start.to_numpy(((0, 0), (220, 230))), epidemic, 90, boundary="dead", seed=3)
    assert bounded.sum() > 1000
    np.testing.assert_array_equal(world.to_numpy(((0, 0), (220, 230))), bounded)


def test_a_world_goes_on_alike_from_a_file_a_snapshot_or_a_pickle(tmp_path):
    world = cw.World(noise((40, 50), 3), forest_fire)
    world.step(5)
    world.save(tmp_path / "fire.npz")
    copies = [cw.World(cw.load(tmp_path / "fire.npz")), cw.World(world.snapshot())]
    copies.append(pickle.loads(pickle.dumps(world)))
    world.step(9)
    for copy in copies:
        copy.step(9)
        assert (copy.rule, copy.chance_seed) == (forest_fire, world.chance_seed)
        assert copy.snapshot() == world.snapshot()
    assert cw.parse(world.snapshot().to_rle()) == world.snapshot()


def test_the_seed_is_the_sources_own_and_then_its_soups():
    soup = cw.soup((8, 8), seed=5)
    assert cw.World(soup, forest_fire).chance_seed == 5
    pattern = cw.World(soup, forest_fire, seed=6).snapshot()
    assert (pattern.seed, pattern.chance_seed, cw.World(pattern).chance_seed) == (5, 6, 6)
    assert cw.World(soup).chance_seed is None


def test_the_documented_hash():
    def mix(value):
        for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
            value = (value ^ value >> shift) * factor % 2**32
        return value

    def draw(seed, generation, number, y, x):
        keys = [mix((mix(seed) + n) % 2**32) for n in (4, 5)]
        for word in (0, generation, 0, number, 0, y):
            keys = [mix(key ^ word) for key in keys]
        value = (x * 0x9E3779B9 + keys[0]) % 2**32
        value = (value ^ value >> 16) * 0x85EBCA6B % 2**32
        return (value ^ value >> 13 ^ keys[1]) * 0xC2B2AE35 % 2**32

    cells = stepped(np.zeros((5, 70)), coins(2, 0.25), 3, seed=9)
    for (y, x), state in np.ndenumerate(cells):
        assert state == sum((draw(9, 2, n, y, x) < 2**30) << n for n in (0, 1))


def test_draws_are_uncorrelated_across_cells_generations_calls_seeds_and_the_soup():
    soup = cw.soup((512, 512), seed=1)
    runs = np.array([cw.World(soup, coins(2), seed=it).record(4) for it in (1, 2)])
    bits = np.array([runs & 1, runs >> 1]) * 2.0 - 1  # [call, seed, generation, y, x]
    drawn = bits[:, :, 1:]
    products = [drawn, bits[0, 0, 0] * drawn[0, 0]]
    for axis, lag in [(0, 1), (1, 1), *itertools.product((2, 3, 4), (1, 2, 3)), (4, 64), (3, 256)]:
        products.append(
            drawn.take(range(lag, drawn.shape[axis]), axis)
            * drawn.take(range(drawn.shape[axis] - lag), axis)
        )
    for product in products:
        assert abs(product.mean()) < 4 / math.sqrt(product.size)


def test_onsagers_magnetisation():
    world = cw.World(np.ones((128, 128)), ising(2), seed=1)
    world.step(1000)
    assert 2 * world.populations(20_000).mean() / 128**2 - 1 == pytest.approx(0.9113, abs=0.001)


@pytest.mark.parametrize(
    ("probability", "survives"), [(0.7055 - 0.007, False), (0.7055 + 0.003, True)]
)
def test_the_threshold_of_directed_site_percolation(probability, survives):
    wet = cw.rule(lambda cell: (cell.state or cell.at(-1)) and cell.chance(probability), ndim=1)
    assert stepped(np.ones(8000), wet, 20_000, seed=1).any() == survives


def test_another_temperature_compiles_nothing():
    stepped(noise((9, 9), 2), ising(1.7), 1, engine="cpu")
    misses = byte_engine._kernel.cache_info().misses
    stepped(noise((9, 9), 2), ising(2.9), 1, engine="cpu")
    assert byte_engine._kernel.cache_info().misses == misses


def test_answers_that_cannot_come_together_are_not_the_functions_fault():
    def shares(cell):
        return [0, 1, 2, 0, 1][cell.count((0, 1)) + cell.count((1, 2)) + cell.count((0, 2)) - 8]

    rule = cw.rule(shares, states=3, neighborhood="von-neumann")
    assert not stepped(noise((6, 6), 3), rule, 1).any()


def keeps_state(cell, calls=itertools.count()):  # noqa: B008
    return next(calls) % 3 == 0 and cell.state


def never_ends(cell):
    while not cell.chance(0.5):
        pass


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda cell: random.random() < 0.5, r"cell\.chance\(p\)"),
        (lambda cell: np.random.rand() < 1e-9 and cell.state, r"cell\.chance\(p\)"),
        (keeps_state, "keep nothing between calls"),
        (lambda cell: 1 // (cell.count(1) - 8) > 0, r"cell.count\(1\) = 8: .* raised ZeroDivision"),
        (lambda cell: cell.state + 1, r"cell.state = 1: .* returned 2; return a state from 0 to 1"),
        (lambda cell: None, "returned None"),
        (lambda cell: cell.at(0, 2), "at most the radius"),
        (lambda cell: cell.chance(2), "from 0 to 1"),
        (never_ends, "over 512 questions"),
        (lambda cell: sum(cell.chance(0.5) for _ in range(40)) > 9, "too many cases"),
    ],
)
def test_a_function_is_refused_with_the_answers_that_led_there(function, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.rule(function)


def test_what_needs_certainty_says_so():
    with pytest.raises(cw.CellwrightError, match="has chance"):
        cw.identify(cw.World(noise((9, 9), 2), ising(2)))
    fading = cw.rule(lambda cell: cell.state and cell.chance(0.5))
    for name in ("tiles", "hashlife"):
        with pytest.raises(cw.CellwrightError, match="has chance"):
            cw.World(cw.load("glider"), fading, engine=name).step()
    with pytest.raises(cw.CellwrightError):
        cw.World(cw.load("glider"), forest_fire).step()


@pytest.mark.parametrize(("old", "new"), [('"root":', '"root":9'), ("[0, 0]", "[0, 2]"), ("}", "")])
def test_a_damaged_model_is_refused(old, new):
    text = cw.World(noise((4, 4), 3), forest_fire).snapshot().to_rle()
    assert old in text
    with pytest.raises(cw.CellwrightError, match="damaged"):
        cw.parse(text.replace(old, new))


class Weather:
    def __init__(self):
        self.generators = [np.random.default_rng(1)]

    def strikes(self):
        return self.generators[0].random() < 1e-9

    def next_state(self, cell):
        return cell.state or self.strikes()


WEATHER = Weather()


def lightning():
    return WEATHER.strikes()


@pytest.mark.parametrize(
    "function",
    [
        WEATHER.next_state,
        lambda cell: cell.state or lightning(),
        lambda cell, weather=WEATHER: cell.state or weather.strikes(),
    ],
    ids=["a method", "a helper", "a default"],
)
def test_a_generator_is_noticed_wherever_the_function_keeps_it(function):
    with pytest.raises(cw.CellwrightError, match="draws random numbers"):
        cw.rule(function)
