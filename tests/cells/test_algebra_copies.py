"""`find` and `replace`, against plain definitions, in every store."""

import itertools

import numpy as np
import pytest
from algebra import (
    ARRAYS,
    SPARSE,
    box_of,
    cells_in,
    cells_of,
    clumps,
    moved,
    offsets_of,
    placed,
    stored_as,
    turns_of,
)

import cellwright as cw
from cellwright.base.grid import Grid
from cellwright.cells.algebra import copies

GLIDER, GUN = cw.load("glider"), cw.load("gosper-gun")
BLOCK, BLINKER, DOT = cw.parse("2o$2o!"), cw.parse("3o!"), cw.parse("o!")
NOTHING = cw.Pattern([[0]])
BILLIARDS = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"
# No turn or mirror leaves these as they are, so each copy has one orientation.
WANTED = {
    2: np.array([[1, 0], [2, 3]]),
    3: np.array([[[1, 0], [2, 3]], [[0, 0], [0, 1]]]),
}


def check(store, cells, halo, turning, grid=None):
    """Returns the number of copies."""
    ndim, laps = box_of(cells).ndim, grid and grid.shape
    wanted, new = WANTED[ndim], np.pad([[[2, 0, 1, 3]]] if ndim == 3 else [[2, 0, 1, 3]], (1, 0))
    found, added = [], {}
    for old, stamp in itertools.islice(turns_of(wanted, new), None if turning else 1):
        for offset in offsets_of(cells, old, halo, laps):
            found.append(placed(old, offset, laps))
            for at, state in placed(stamp, offset, laps).items():
                added[at] = max(state, added.get(at, 0))
    p, options = stored_as(store, cells, 4, grid), {"halo": halo, "orientations": turning}
    q, r = (cw.Pattern(it, position=(n,) * ndim) for it, n in ((wanted, 10**30 + 1), (new, -7)))
    ours = [cells_of(it) for it in p.find(q, **options)]
    assert sorted(sorted(it.items()) for it in ours) == sorted(sorted(it.items()) for it in found)
    if not laps:
        assert ours == sorted(ours, key=lambda it: box_of(it).start)
    kept = {at: state for at, state in cells.items() if not any(at in it for it in found)}
    assert cells_of(p.replace(q, r, **options)) == kept | added
    return len(found)


def sown(random, corners, laps=None):
    """At each corner, a copy that is alone, with a turned one and a crowded one beside it."""
    ndim, cells = len(corners[0]), {}
    poses = [it for (it,) in turns_of(WANTED[ndim])]
    for corner in corners:
        crowd = clumps(random, [moved(corner, [6] * ndim)], 4, side=5, density=0.5)
        cells |= crowd | dict.fromkeys(itertools.product(*(range(n + 7, n + 9) for n in corner)), 0)
        cells |= placed(poses[0], moved(corner, [7] * ndim)) | placed(poses[0], corner)
        cells |= placed(poses[random.integers(1, len(poses))], moved(corner, [1, 6, 0][:ndim]))
    return placed({at: state for at, state in cells.items() if state}, [0] * ndim, laps)


@pytest.mark.parametrize(
    ("ndim", "apart", "stores"),
    [
        (2, 15, ["dense", "tree"]),
        (3, 15, ["runs"]),
        (2, 320, ARRAYS + SPARSE[2]),
        (3, 48, ["packed", "tiled"]),
        (2, 2**66, ["runs", "tree"]),
        (3, 2**16, ["tiled"]),
        (3, 2**66, ["runs"]),
    ],
)
def test_against_the_definition(ndim, apart, stores):
    random = np.random.default_rng(apart)
    for store in stores:
        cells = sown(random, [(0, *[-1] * (ndim - 1)), (apart - 1,) * ndim])
        assert check(store, cells, 0, False) >= 4
        assert check(store, cells, 2, False) == 2
        if store != "tree" or apart < 2**16:  # eight passes over so many levels would take long
            assert check(store, cells, 1, True) >= 4


@pytest.mark.parametrize(
    "shape", [(15, 16), (300, 280), (0, 15), (10**9, 10**9), (15, 16, 17), (10**7,) * 3]
)
def test_copies_lie_across_a_seam(shape):
    random, ndim = np.random.default_rng(1), len(shape)
    for store in ["runs", "dense" if max(shape) < 1000 else "tiled"]:
        for corner in (-1, -8):
            cells = sown(random, [(corner,) * ndim], shape)
            assert check(store, cells, 0, False, Grid(shape, "wrap")) >= 2
        assert check(store, cells, 1, ndim == 2, Grid(shape, "wrap")) >= 1


def test_a_soup_that_is_searched_in_pieces():
    soup, wanted = (
        cw.soup((2100, 2050), seed=1),
        np.array([[1, 0, 1, 1], [0, 1, 1, 0], [1, 1, 0, 1]]),
    )
    array = soup.to_numpy()
    hits = np.ones(array.shape, bool)
    for at in np.ndindex(wanted.shape):
        hits &= np.roll(array, (-at[0], -at[1]), (0, 1)) == wanted[at]
    assert len(soup.find(wanted)) == hits.sum() > 900
    for at in np.argwhere(wanted):
        array[np.roll(hits, at, (0, 1))] = 0
    np.testing.assert_array_equal(soup.replace(wanted, DOT).to_numpy(), array | hits)


def test_the_gliders_of_the_gosper_gun_at_generation_300000():
    stream = GUN.advance(300_000)
    near = cells_of(GUN.advance(60) - GUN)
    glider = stored_as("runs", dict.fromkeys(sorted(near)[-5:], 1))
    gliders = stream.find(glider, halo=1, orientations=True)
    assert len(gliders) == 10_000 and len(stream.find(glider, halo=1)) == 5_000
    assert all((stream & it).population == 5 for it in gliders[::999])
    assert stream.replace(glider, NOTHING, halo=1, orientations=True) == GUN


def test_more_copies_than_any_list_holds():
    stream, glider = GUN.advance(30 * 10**12), GUN.advance(30) - GUN
    with pytest.raises(cw.CellwrightError, match="more than 1,048,576 copies"):
        stream.find(glider)
    blocks = stream.replace(glider, BLOCK, halo=1, orientations=True)
    assert blocks.population == GUN.population + 4 * 10**12
    assert len(stream.find(GUN)) == 1
    with pytest.raises(cw.CellwrightError, match="1,024 cells a side"):
        stream.find(GUN, halo=600)


def test_a_huge_soup_is_refused_at_its_first_piece():
    with pytest.raises(cw.CellwrightError, match="too many to list"):
        cw.soup((10**6, 10**6), seed=1).find(DOT)


def test_the_limit_counts_every_orientation(monkeypatch):
    monkeypatch.setattr(copies, "MOST_COPIES", 3)
    assert len(BLOCK.find([[1, 1]])) == 2
    with pytest.raises(cw.CellwrightError, match="too many to list"):
        BLOCK.find([[1, 1]], orientations=True)


@pytest.mark.parametrize("halo", [40, 300])
def test_a_wide_halo_on_a_tree(halo):
    cells = {(0, 0): 1, (halo, halo): 1, (5000, -halo - 1): 1, (5000, 0): 1}
    found = stored_as("tree", cells).find(DOT, halo=halo)
    assert [it.position for it in found] == [(5000, -halo - 1), (5000, 0)]
    ring = np.pad(np.zeros((halo, halo), int), 1, constant_values=1)
    rings = stored_as("tree", cells).replace(DOT, ring, halo=halo)
    assert [it.position for it in rings.find(ring)] == [it.position for it in found]


def test_the_box_is_tight_and_all_of_it_must_match():
    assert GLIDER.find(np.pad(GLIDER.to_numpy(), 3)) == [GLIDER]
    assert (GLIDER | DOT).find(GLIDER) == []
    touching = GLIDER | DOT.shift((-1, -1))
    assert touching.find(GLIDER) == [GLIDER] and touching.find(GLIDER, halo=1) == []
    assert cw.Pattern([[2, 2], [2, 2]]).find(BLOCK) == [] == NOTHING.find(BLOCK)


def test_a_symmetric_pattern_is_found_once():
    p = BLOCK | BLINKER.shift((9, 0)) | BLINKER.rotate().shift((0, 9))
    assert p.find(BLOCK, orientations=True) == [BLOCK]
    assert [it.position for it in p.find(BLINKER, orientations=True)] == [(0, 9), (9, 0)]
    assert BLOCK.replace(BLOCK, GLIDER, orientations=True) == GLIDER
    cube = cw.Pattern(np.ones((2, 2, 2)))
    assert len(cube.find(np.ones((1, 2, 2)), orientations=True)) == 6


def test_a_copy_that_goes_round_a_torus_is_found_once():
    ring = cw.Pattern([[1, 1, 1], [0, 0, 0], [0, 0, 0]], "B3/S23:T3,3")
    assert ring.find(BLINKER) == [ring] and ring.find(BLINKER, halo=1) == []
    assert ring.find([[1, 1, 1, 1]]) == [] and len(ring.find([[1, 1]])) == 3
    assert len(cw.Pattern([[1, 2, 1, 2]], "23/3/4:T4,1").find([[1, 2, 1]])) == 2


def test_beyond_a_wall_lie_dead_cells():
    p = cw.Pattern([[1, 0, 0, 1], [0, 0, 0, 0]], "B3/S23:P4,2")
    assert len(p.find(DOT, halo=2)) == 2 and p.find([[1, 1]]) == []
    with pytest.raises(cw.CellwrightError, match="overhang the edge"):
        p.replace(DOT, BLOCK)


def test_overlapping_copies_are_all_replaced_at_once():
    assert cells_of(BLINKER.replace([[1, 1]], [[0], [1]])) == {(1, 0): 1, (1, 1): 1}
    assert cells_of(cw.Pattern([[1, 1, 4]]).replace(DOT, [[3, 2]])) == cells_in([[3, 3, 2]])


def test_first_corners_are_positions_except_on_a_bounded_grid():
    assert BLOCK.replace(np.pad(BLOCK.to_numpy(), 1), DOT) == DOT.shift((-1, -1))
    torus = cw.World(GLIDER, shape=(9, 9)).snapshot()
    assert cells_of(torus.replace(*torus.find(GLIDER), DOT)) == {(3, 3): 1}


@pytest.mark.parametrize(
    ("rule", "count"), [("B2/S34H", 12), ("B4/S345L", 12), (BILLIARDS, 8), ("B3/S23", 8)]
)
def test_a_tilings_own_turns_keep_a_patterns_future(rule, count):
    p = cw.Pattern(cw.soup((5, 6), seed=3).to_numpy(), rule, position=(3, 0))
    poses = copies._poses(p._content, p._content, 0, True)
    assert len(poses) == count
    later = p.advance(2)
    frame = (-6, -8), (24, 24)
    q, r = (cw.Pattern(it.to_numpy(frame), rule, position=frame[0]) for it in (p, later))
    for pose in poses:
        turned = cw.Pattern(pose.template.states, rule, position=pose.corner)
        assert turned.find(p, orientations=True) == [turned]
        assert cells_of(turned.replace(q, r, orientations=True)) == cells_of(turned.advance(2))


@pytest.mark.parametrize("store", ["dense", "runs", "tree"])
def test_a_copy_lies_on_the_tiling_as_the_wanted_cells_do(store):
    cells = dict.fromkeys([(0, 0), (1, 5), (4, 1), (301, 300), (310, 310)], 1)
    for rule, expected in (
        ("B4/S345L", [(0, 0), (1, 5), (310, 310)]),
        (BILLIARDS, [(0, 0), (310, 310)]),
    ):
        p, dot = stored_as(store, cells, rule=rule), cw.Pattern([[1]], rule)
        assert [it.position for it in p.find(dot)] == expected
        assert len(p.find(dot, orientations=True)) == 5
        with pytest.raises(cw.CellwrightError, match="out of step"):
            p.replace(dot, cw.Pattern([[1]], rule, position=(0, 1)))
    assert len(p.find(DOT)) == 5  # it has no blocks of its own
    ball = cw.Pattern([[1]], BILLIARDS)
    assert ball.advance(3).find(ball) == [ball.advance(3)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GUN.find(NOTHING), "has no cells"),
        (lambda: GUN.replace(NOTHING, DOT), "has no cells"),
        (lambda: GUN.find("2o!"), "cellwright.parse reads RLE"),
        (lambda: GUN.find(np.ones((1, 1, 1))), "the other is 3D"),
        (lambda: GUN.replace(DOT, np.ones((1, 1, 1))), "the other is 3D"),
        (lambda: GUN.replace(DOT, [[2]]), "include state 2"),
        (lambda: GUN.find(DOT, halo=-1), "at least 0"),
        (lambda: GUN.find(DOT, halo=10**6), "with its halo, is .* more than 16,777,216"),
        (lambda: GUN.find(DOT | DOT.shift((10**9, 0))), "more than 16,777,216"),
        (lambda: GUN.find(DOT, orientations="rotate4"), "True or False"),
        (lambda: cw.soup((4, 4), seed=1).replace(DOT, GUN), "does not fit"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cw.CellwrightError, match=message):
        call()
