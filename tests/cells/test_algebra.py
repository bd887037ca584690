"""Shifting, cropping and combining patterns, against plain definitions, in every store."""

import itertools
import operator
import pickle

import numpy as np
import pytest
from algebra import ARRAYS, SPARSE, box_of, cells_in, cells_of, clumps, placed, stored_as

import cellwright as cw
from cellwright.base.grid import Grid
from cellwright.cells.quadtree.tree import Quadtree

GLIDER = cw.load("glider")
BLOCK = cw.parse("2o$2o!")
BILLIARDS = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"
DEFINITIONS = {
    operator.or_: lambda p, q: p | q,
    operator.and_: lambda p, q: {at: state for at, state in p.items() if at in q},
    operator.sub: lambda p, q: {at: state for at, state in p.items() if at not in q},
    operator.xor: lambda p, q: {at: it for at, it in (p | q).items() if (at in p) != (at in q)},
}
# Two axes or three, how far apart the clumps lie, and the stores that can hold that.
SETTINGS = [
    *((ndim, 9, ["dense", SPARSE[ndim][-1]]) for ndim in (2, 3)),
    *((ndim, side, ARRAYS + SPARSE[ndim]) for ndim, side in ((2, 300), (3, 45))),
    *((ndim, side, SPARSE[ndim]) for ndim in (2, 3) for side in (10**5, 2**66)),
]


def scattered(random, ndim, apart, states):
    """Two sets of cells that meet in some places, and not in others."""
    corners = [(-apart // 2,) * ndim, (apart // 2,) * ndim, (3, *[apart // 3] * (ndim - 1))]
    others = [corners[0], tuple(at + 2 for at in corners[1]), (apart // 2 + 9, *[0] * (ndim - 1))]
    return clumps(random, corners, states), clumps(random, others, states)


def assert_holds(pattern, cells):
    assert cells_of(pattern) == cells
    if cells and pattern.boundary == "infinite":
        assert (pattern.position, pattern.shape) == (box_of(cells).start, box_of(cells).shape)


@pytest.mark.parametrize(("ndim", "apart", "stores"), SETTINGS)
def test_the_operators(ndim, apart, stores):
    random = np.random.default_rng(apart)
    for left, right in itertools.pairwise([stores[0], *stores, *stores[:2][::-1]]):
        one, other = scattered(random, ndim, apart, states := random.choice([2, 4]).item())
        p, q = stored_as(left, one, states), stored_as(right, other, states)
        for operation, definition in DEFINITIONS.items():
            assert_holds(operation(p, q), definition(one, other))
        assert (cells_of(p), cells_of(q)) == (one, other)


@pytest.mark.parametrize(("ndim", "apart", "stores"), SETTINGS)
def test_shift_and_crop(ndim, apart, stores):
    random = np.random.default_rng(apart)
    for store in stores:
        cells, _ = scattered(random, ndim, apart, 4)
        p, offset = stored_as(store, cells, 4), (7, -(10**25), 1)[:ndim]
        assert_holds(p.shift(offset), placed(cells, offset))
        for start, side in ((-apart // 2 + 2, apart + 1), (apart // 2 + 1, 3), (apart * 2, apart)):
            inside = {at: it for at, it in cells.items() if all(0 <= n - start < side for n in at)}
            assert_holds(p.crop(((start,) * ndim, (side,) * ndim)), inside)
        assert (p ^ p).population == (p - p).population == 0 and p & p == p | p == p


@pytest.mark.parametrize(
    "shape", [(9, 7), (300, 310), (0, 8), (10**9, 10**9), (7, 8, 9), (10**7,) * 3]
)
def test_a_torus_wraps(shape):
    random, ndim, grid = np.random.default_rng(1), len(shape), Grid(shape, "wrap")
    for store in SPARSE[ndim][:2] + ARRAYS * (max(shape) < 1000):
        cells = clumps(random, [(0,) * ndim, tuple(max(0, it - 6) for it in shape)], 4)
        p, other = stored_as(store, cells, 4, grid), clumps(random, [(-3,) * ndim], 4)
        for offset in ((2, -3, 4)[:ndim], (10**20 + 1,) * ndim):
            assert_holds(p.shift(offset), placed(cells, offset, shape))
        for operation, definition in DEFINITIONS.items():
            result = operation(p, stored_as(store, other, 4))
            assert_holds(result, definition(cells, placed(other, (0,) * ndim, shape)))
            assert result._content.grid == grid


@pytest.mark.parametrize("shape", [(20, 30), (300, 333), (50, 40, 41)])
def test_soups(shape):
    p, q = (cw.soup(shape, seed=seed) for seed in (1, 2))
    one, other, offset = p.to_numpy(), q.to_numpy(), (5, -7, 11)[: len(shape)]
    np.testing.assert_array_equal((p ^ q).to_numpy(), one ^ other)
    np.testing.assert_array_equal((p - q).to_numpy(), one & ~other)
    np.testing.assert_array_equal(p.shift(offset).to_numpy(), np.roll(one, offset, range(one.ndim)))
    part = p.crop(((-5,) * len(shape), (15,) * len(shape)))
    assert part.shape == shape and cells_of(part) == cells_in(one[(slice(10),) * len(shape)])


def test_a_corner_of_a_soup_that_no_memory_could_hold():
    soup, box = cw.soup((10**7, 10**7), seed=1), ((500, 600), (30, 30))
    np.testing.assert_array_equal(soup.crop(box).to_numpy(box), soup.to_numpy(box))
    assert (cw.Pattern(np.ones((9, 9))) & soup).population == soup.to_numpy(((0, 0), (9, 9))).sum()


def test_two_crowds_far_apart_become_a_tree():
    crowd = cw.Pattern(cw.soup((800, 800), seed=1).to_numpy())
    both = crowd | crowd.shift((2**40, 2**40))
    assert isinstance(both._content.cells, Quadtree)
    assert both.population == 2 * crowd.population and both - crowd.shift((2**40, 2**40)) == crowd


def test_a_pattern_too_large_for_any_list():
    gun = cw.load("gosper-gun").advance(30 * 10**12)
    later = gun.advance(30)
    assert (later - gun).population == (later ^ gun).population == 5
    assert later & gun == gun and later | gun == later
    assert (gun - gun.shift((15, 15))).population < 100
    halves = [gun.crop(((y, -(10**20)), (10**20, 10**21))) for y in (10**9 - 10**20, 10**9)]
    assert halves[0] | halves[1] == gun and (halves[0] & halves[1]).population == 0


def test_a_live_background_counts_as_to_numpy_shows_it():
    rule = "B0123478/S01234678"
    with pytest.warns(UserWarning, match="XOR the background"):
        relative = cw.Pattern(GLIDER, rule).advance(4)
    assert cells_of(relative) == cells_of(GLIDER.shift((1, 1)))
    true = cw.World(relative, shape=(9, 9)).snapshot()
    assert true.population == 81 - 5
    np.testing.assert_array_equal(true.shift((4, 0)).to_numpy(), np.roll(true.to_numpy(), 4, 0))
    assert (true - BLOCK).population == 81 - 5 - 4
    one, other = scattered(np.random.default_rng(1), 2, 300, 2)
    assert_holds(stored_as("inverted", one) | stored_as("runs", other), one | other)


@pytest.mark.parametrize("suffix", [":P9,9", ":K9*,9", ":T9+1,9", ":S9"])
def test_nothing_crosses_a_wall_or_a_twisted_edge(suffix):
    p = cw.Pattern(GLIDER, "B3/S23" + suffix, position=(0, 0))
    assert cells_of(p.shift((6, 6))) == cells_of(GLIDER.shift((6, 6)))
    outside = BLOCK.shift((-1, 0))
    for refused in (lambda: p.shift((7, 0)), lambda: p | outside, lambda: p ^ outside):
        with pytest.raises(cw.CellwrightError, match="overhang the edge"):
            refused()
    assert cells_of(p & outside) == {(0, 1): 1} and (p - outside).population == 4
    assert p | cw.Pattern(np.pad([[1]], 20), position=(-20, -20)) == p | cw.Pattern([[1]])


def test_a_shift_keeps_a_blank_margin_and_the_others_drop_it():
    p = cw.Pattern(np.pad(GLIDER.to_numpy(), 2))
    assert (p.shift((1, 2)).position, p.shift((1, 2)).shape) == ((1, 2), (7, 7))
    for result in (p | p, p & p, p - BLOCK, p.crop(((0, 0), (9, 9))), p.advance(0)):
        assert (result.position, result.shape) == ((2, 2), (3, 3))


def test_a_result_has_the_first_ones_setting():
    p = cw.parse("#CXRLE Gen=7\n#N Flyer\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!")
    q = cw.World(BLOCK, "23/3/4", shape=(4, 4)).snapshot()
    for result in (p | q, p & q, p - q, p ^ q, p.crop(((0, 0), (2, 2))), *p.find(GLIDER)):
        assert (result.rule, result.generation, result.boundary) == (p.rule, 7, "infinite")
        assert "Flyer" not in result.to_rle()
    assert "Flyer" in p.shift((1, 1)).to_rle() and "Flyer" in p.advance(1).to_rle()


def test_blocks_follow_a_shift_and_triangles_keep_their_way():
    soup = cw.soup((6, 6), seed=1).to_numpy()
    p = cw.Pattern(soup, BILLIARDS)
    assert p.shift((1, 0)).advance(5) == p.advance(5).shift((1, 0))
    p = cw.Pattern(soup, "B4/S345L")
    assert p.shift((1, 3)).advance(2) == p.advance(2).shift((1, 3))
    with pytest.raises(cw.CellwrightError, match="upside down"):
        p.shift((1, 0))


@pytest.mark.parametrize("apart", [9, 300, 10**5])
@pytest.mark.parametrize("extension", ["rle", "mc", "npz"])
def test_results_are_patterns_like_any_other(apart, extension, tmp_path):
    one, other = scattered(np.random.default_rng(1), 2, apart, 4)
    for store in ("runs", "tree"):
        result = (stored_as(store, one, 4) ^ stored_as(store, other, 4)).shift((3, 1))
        result.save(path := tmp_path / f"result.{extension}")
        assert cw.load(path) == result == pickle.loads(pickle.dumps(result))
        assert hash(result) == hash(cw.load(path)) and result.rotate().rotate(3) == result


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GLIDER.shift((1, 2, 3)), "offset is 3D"),
        (lambda: GLIDER.shift((0.5, 1)), "whole number"),
        (lambda: GLIDER.shift(3), "two or three"),
        (lambda: GLIDER.crop((0, 0, 3, 3)), "a position and a shape"),
        (lambda: GLIDER.crop(((0, 0), (-1, 3))), "at least 0"),
        (lambda: GLIDER | cw.soup((2, 2, 2)), "2D, but the other is 3D"),
        (lambda: GLIDER | cw.Pattern([[2]]), "include state 2"),
        (lambda: GLIDER ^ cw.Pattern([[3]], "23/3/4"), "include state 3"),
        (lambda: cw.soup((2, 2)) | GLIDER, "does not fit"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cw.CellwrightError, match=message):
        call()


@pytest.mark.parametrize("other", [1, "2o!", None, [[1]], np.ones((2, 2), int)])
@pytest.mark.parametrize("operation", DEFINITIONS)
def test_an_operand_is_a_pattern(operation, other):
    with pytest.raises(TypeError):
        operation(GLIDER, other)


def test_patterns_never_change():
    p = start = GLIDER | BLOCK.shift((9, 9))
    p |= BLOCK
    start.to_numpy()[:] = start.shift((1, 1)).to_numpy()[:] = 0
    cw.World(start, shape=(20, 20)).step(5)
    assert p is not start and cells_of(start) == cells_of(GLIDER) | cells_of(BLOCK.shift((9, 9)))
