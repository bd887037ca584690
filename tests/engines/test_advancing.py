"""`Pattern.advance` gives what a world does, though small patterns share theirs."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from worlds import random_cells

import cellwright as cw
from cellwright.engines import advancing

GLIDER = cw.load("glider")


def stepped(pattern, generations, engine="reference"):
    world = cw.World(pattern, engine=engine)
    world.step(generations)
    return world.snapshot()


def facts(pattern):
    return pattern, pattern.position, pattern.shape, pattern.generation


@pytest.mark.parametrize(
    "rule",
    [
        *("B3/S23", "B3/S23:T12,9", "B3/S23:P12,9", "B3/S23:K12*,9", "B3/S23:T12,0", "23/3/4"),
        *("LifeHistory", "R2,C0,M1,S5..9,B6..7,NM", "B4/S345L", "B03/S23:T12,9", "4/4/5/M"),
        "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
    ],
)
def test_one_pattern_leaves_no_trace_in_the_next(rule):
    shape = (6, 7, 5)[: cw.Rule(rule).ndim]
    for seed, generations in enumerate([3, 0, 1, 6]):
        start = cw.Pattern(random_cells(shape, rule, seed), rule, position=(1, 2, 3)[: len(shape)])
        assert facts(start.advance(generations)) == facts(stepped(start, generations))
        assert start.advance(1).advance(generations) == start.advance(generations + 1)


@pytest.mark.parametrize("generations", [62, 63, 1024, 1025])
def test_patterns_that_travel_or_outgrow_a_shared_world(generations):
    far = (10**30, -7)
    for start in (GLIDER.shift(far), cw.load("r-pentomino"), cw.parse("2o!")):
        assert facts(start.advance(generations)) == facts(stepped(start, generations, "auto"))


def test_growth_at_the_speed_of_light():
    start = cw.Pattern([[1]], "B1/S012345678")
    assert start.advance(70).shape == (141, 141)
    assert start.advance(70) == stepped(start, 70)


def test_threads_do_not_share_a_world(monkeypatch):
    monkeypatch.setattr(advancing, "MOST_KEPT", 1)
    starts = [cw.Pattern(random_cells((8, 8), "B3/S23", seed)) for seed in range(24)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda it: it.advance(100), starts))
    assert results == [stepped(it, 100, "auto") for it in starts]


def test_chance_goes_on_from_the_patterns_seed():
    @cw.rule
    def flicker(cell):
        return int(cell.chance(0.5))

    start = cw.World(np.zeros((8, 8)), flicker, seed=5).snapshot()
    later = start.advance(1).advance(2)
    assert later == stepped(start, 3) and later.chance_seed == 5
    assert (later | GLIDER).chance_seed == later.shift((1, 1)).chance_seed == 5


def test_refusals():
    with pytest.raises(cw.CellwrightError, match="at least 0"):
        GLIDER.advance(-1)
    with pytest.raises(cw.CellwrightError, match="need a 3D rule"):
        cw.Pattern(np.ones((2, 2, 2))).advance(1)
