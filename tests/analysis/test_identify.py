import itertools
import pickle

import numpy as np
import pytest

import cellwright as cw
from cellwright.analysis import repeats
from cellwright.analysis.repeats import Likeness
from cellwright.analysis.speed import speed_text
from cellwright.cells.quadtree.building import tree_of
from cellwright.cells.quadtree.leaves import PlaneLeaves

GLIDER = "bo$2bo$3o!"
DIEHARD = "6bo$2o$bo3b3o!"
# Carter Bays's glider in 5766 is two layers of Conway's.
GLIDER_3D = np.stack([cw.parse(GLIDER).to_numpy()] * 2)


def answer(identity):
    return identity.kind, identity.period, identity.displacement, identity.settles_at


def on_grid(text, rule, shape, boundary, at=(0, 0)):
    world = cw.World(np.zeros(shape, np.uint8), rule, boundary=boundary)
    world.paste(cw.parse(text), at)
    return world


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2o$2o!", ("still life", 1, (0, 0), 0)),
        ("2o$o!", ("still life", 1, (0, 0), 1)),
        ("3o!", ("oscillator", 2, (0, 0), 0)),
        ("3o$bo!", ("oscillator", 2, (0, 0), 9)),
        ("10o!", ("oscillator", 15, (0, 0), 2)),
        (GLIDER, ("spaceship", 4, (1, 1), 0)),
        ("bo2bo$o$o3bo$4o!", ("spaceship", 4, (0, -2), 0)),
        (DIEHARD, ("dies", None, None, 130)),
        ("!", ("dies", None, None, 0)),
    ],
)
def test_patterns_of_life(text, expected):
    assert answer(cw.identify(cw.parse(text))) == expected


@pytest.mark.parametrize("name", ["r-pentomino", "gosper-gun"])
def test_escaping_gliders_never_repeat(name):
    found = cw.identify(cw.load(name), 1500)
    assert answer(found) == ("unknown", None, None, None)
    assert found.speed is found.apgcode is found.name is None


@pytest.mark.parametrize(
    ("text", "needed"), [("2o$2o!", 1), (GLIDER, 4), ("10o!", 17), (DIEHARD, 130)]
)
def test_the_limit_is_exact(text, needed):
    assert cw.identify(cw.parse(text), needed).kind != "unknown"
    assert cw.identify(cw.parse(text), needed - 1).kind == "unknown"


@pytest.mark.parametrize("engine", ["auto", "reference", "cpu", "hashlife"])
def test_a_world_is_unchanged_and_counts_from_its_generation(engine):
    world = cw.World(cw.parse("3o$bo!"), engine=engine)
    world.step(4)
    before = world.snapshot()
    assert answer(cw.identify(world)) == ("oscillator", 2, (0, 0), 5)
    assert (world.generation, world.snapshot()) == (4, before)


def test_a_pattern_far_from_the_origin():
    found = cw.identify(cw.Pattern(cw.parse(GLIDER), position=(2**80, -(2**70))))
    assert (found.speed, found.apgcode, found.name) == ("c/4 diagonal", "xq4_153", "glider")
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize("at", [(5, 5), (15, 18), (14, 3)])
def test_a_ship_on_a_torus_even_across_its_edge(at):
    found = cw.identify(on_grid(GLIDER, "Life", (16, 19), "wrap", at))
    assert (answer(found), found.apgcode) == (("spaceship", 4, (1, 1), 0), "xq4_153")


def test_a_glider_that_passes_a_block_repeats_after_a_lap():
    world = on_grid(GLIDER, "Life", (64, 64), "wrap")
    world.paste(cw.parse("2o$2o!"), (0, 32))
    assert answer(cw.identify(world, 256)) == ("oscillator", 256, (0, 0), 0)
    assert cw.identify(world, 255).kind == "unknown"


def test_a_line_round_a_torus_has_no_apgcode():
    stripes = np.zeros((8, 8), np.uint8)
    stripes[::2] = 1
    found = cw.identify(cw.World(stripes))
    assert (answer(found), found.apgcode) == (("still life", 1, (0, 0), 0), None)


def test_walls_and_twists_allow_no_shift():
    crash = cw.identify(on_grid(GLIDER, "Life", (20, 20), "dead"))
    assert (crash.kind, crash.name) == ("still life", "block")
    klein = cw.identify(cw.World(cw.parse(GLIDER), "B3/S23:K10*,10"))
    assert answer(klein) == ("oscillator", 80, (0, 0), 0)


def test_a_ship_travels_along_a_tube_and_a_channel():
    tube = cw.identify(cw.World(cw.parse(GLIDER), "B3/S23:T0,7"))
    assert answer(tube) == ("spaceship", 4, (1, 1), 0)
    channel = cw.identify(cw.World(cw.parse("bo2bo$o$o3bo$4o!"), "B3/S23:P0,12"))
    assert answer(channel) == ("spaceship", 4, (0, -2), 0)


@pytest.mark.parametrize("shape", [None, (6, 9, 8)])
def test_three_dimensions(shape):
    found = cw.identify(cw.World(cw.Pattern(GLIDER_3D, "5-7/6/2/M"), shape=shape))
    assert answer(found) == ("spaceship", 4, (0, 1, 1), 0)
    assert (found.speed, found.apgcode) == ("c/4 diagonal", "xq4_3d-153-153")


def test_dying_states_are_compared_too():
    found = cw.identify(cw.Pattern([[1, 1], [2, 2]], "/2/3"))
    assert answer(found) == ("spaceship", 1, (-1, 0), 0)
    assert (found.speed, found.apgcode) == ("c orthogonal", "xq1_03_3")


@pytest.mark.filterwarnings("ignore:.*XOR the background")
@pytest.mark.parametrize("shape", [None, (8, 8)])
@pytest.mark.parametrize("generation", [0, 1])
def test_a_flashing_background_doubles_the_period(shape, generation):
    # Day & Night with every odd generation inverted, so that its block is no longer still.
    world = cw.World(cw.parse("2o$2o!"), "B01245/S0125", shape=shape)
    world.step(generation)
    found = cw.identify(world)
    assert (answer(found), found.apgcode) == (("oscillator", 2, (0, 0), 0), "xp2_33")
    assert cw.census(world) == {"xp2_33": 1}


def test_an_empty_bounded_world_is_not_dead_under_b0():
    assert answer(cw.identify(cw.World(np.zeros((4, 4)), "B0/S"))) == ("oscillator", 2, (0, 0), 0)
    assert answer(cw.identify(cw.World(np.zeros((4, 4)), "B0/S8"))) == ("still life", 1, (0, 0), 1)


def by_brute_force(world, limit, shifts, clock):
    """Keep every generation, and try every shift."""
    seen, axes = {}, tuple(range(len(world.shape)))
    shifts = sorted(shifts, key=lambda shift: sum(step * step for step in shift))
    for generation in range(limit + 1):
        cells = world.to_numpy()
        if not cells.any() and not str(world.rule).startswith("B0"):
            return "dies", None, None, generation
        for shift in shifts:
            key = generation % clock, np.roll(cells, np.negative(shift), axes).tobytes()
            if key in seen:
                period, length = generation - seen[key], sum(step * step for step in shift)
                kind = "spaceship" if length else "oscillator" if period > 1 else "still life"
                return kind, period, length, seen[key]
        seen[generation % clock, cells.tobytes()] = generation
        world.step()
    return "unknown", None, None, None


def every_shift(shape):
    return list(itertools.product(*(range(-((side - 1) // 2), side // 2 + 1) for side in shape)))


TRIANGLES = "R1,C0,S3-5,B4,6,NL"
WORLDS = [
    ("B3/S23", (6, 7), every_shift((6, 7)), 1),
    ("B2/S", (4, 5), every_shift((4, 5)), 1),
    ("B1357/S1357", (3, 11), every_shift((3, 11)), 1),
    ("/2/3", (6, 6), every_shift((6, 6)), 1),
    ("B013/S2", (4, 4), every_shift((4, 4)), 1),
    ("4-5/5/2/M", (3, 3, 4), every_shift((3, 3, 4)), 1),
    (TRIANGLES, (4, 6), [shift for shift in every_shift((4, 6)) if sum(shift) % 2 == 0], 1),
    ("B34/S34:P6,6", (6, 6), [(0, 0)], 1),
    ("B013/S2:P5,4", (4, 5), [(0, 0)], 2),
    ("B3/S23:K6*,6", (6, 6), [(0, 0)], 1),
]


@pytest.mark.parametrize(("rule", "shape", "shifts", "clock"), WORLDS, ids=[it[0] for it in WORLDS])
def test_small_worlds_agree_with_brute_force(rule, shape, shifts, clock):
    for seed in range(15):
        world, limit = cw.World(cw.soup(shape, 0.35, seed).to_numpy(), rule), 10 + 9 * seed
        kind, period, shift, settles_at = answer(cw.identify(world, limit))
        length = shift and sum(step * step for step in shift)
        assert (kind, period, length, settles_at) == by_brute_force(world, limit, shifts, clock)


def test_a_hash_match_is_confirmed_on_the_cells(monkeypatch):
    monkeypatch.setattr(repeats.Likeness, "digest", lambda self, cells: 0)
    world = on_grid(GLIDER, "Life", (16, 16), "wrap")
    world.paste(cw.parse("2o$2o!"), (0, 8))
    assert answer(cw.identify(world)) == ("oscillator", 64, (0, 0), 0)


@pytest.mark.parametrize(
    ("displacement", "period", "hexagonal", "text"),
    [
        ((0, -2), 4, False, "c/2 orthogonal"),
        ((2, 0), 5, False, "2c/5 orthogonal"),
        ((-8, 8), 96, False, "c/12 diagonal"),
        ((1, -2), 6, False, "(2,1)c/6 oblique"),
        ((0, 5), 2, False, "5c/2 orthogonal"),
        ((0, 0, 10), 10, False, "c orthogonal"),
        ((1, -1, 1), 4, False, "c/4 space diagonal"),
        ((1, 2, 1), 5, False, "(2,1,1)c/5 oblique"),
        ((1, 1), 3, True, "c/3 orthogonal"),
        ((1, -1), 4, True, "c/4 diagonal"),
        ((2, 1), 4, True, "c/4 diagonal"),
        ((3, 1), 7, True, "(2,1)c/7 oblique"),
    ],
)
def test_speeds(displacement, period, hexagonal, text):
    assert speed_text(displacement, period, hexagonal) == text


@pytest.mark.parametrize("function", [cw.identify, cw.census])
def test_bad_arguments(function):
    with pytest.raises(cw.CellwrightError, match="at least 0"):
        function(cw.parse(GLIDER), -1)
    with pytest.raises(cw.CellwrightError, match=r"cellwright\.load reads a file"):
        function("glider")


def test_a_huge_tree_is_judged_without_expanding_it():
    nodes = [f"{level} {' '.join([str(level - 3)] * 4)}" for level in range(4, 41)]
    blocks = cw.parse("\n".join(["[M2]", "#R B3/S23", "$.**$.**$", *nodes]))
    assert cw.identify(blocks).kind == "still life"
    gun = cw.World(cw.load("gosper-gun"), engine="hashlife")
    gun.step(10**12)
    assert cw.identify(gun, 40).kind == "unknown"


def test_a_digest_is_the_same_for_an_array_its_runs_and_its_tree():
    cells = np.random.default_rng(1).integers(0, 4, (700, 900))
    cells[0, 0] = cells[-1, -1] = 1
    pattern = cw.Pattern(cells, "345/2/4", position=(-301, 77))
    dense, runs = pattern._content.cells, cw.parse(pattern.to_rle())._content.cells
    stores = dense, runs, tree_of(dense.moved((5, 10**30)), PlaneLeaves(3))
    likeness = Likeness(pattern._content.rule, pattern._content.grid)
    assert len({likeness.digest(store) for store in stores}) == 1
