from collections import Counter

import numpy as np
import pytest

import cellwright as cw
from cellwright.analysis import clusters, lanes
from cellwright.analysis.clusters import Namer, refusal
from cellwright.analysis.names import LIFE_NAMES

pytestmark = pytest.mark.filterwarnings("ignore:.*XOR the background")


def namer_of(rule):
    return Namer(cw.Rule(rule)._transition)


def named(namer, arrays, periods=12):
    """The cells of each cluster are shuffled, since they may come in any order."""
    lists = [np.random.default_rng(0).permutation(np.argwhere(array)) for array in arrays]
    states = [array[tuple(cells.T)] for array, cells in zip(arrays, lists, strict=True)]
    firsts = np.cumsum([0, *map(len, lists)])[:-1]
    periods = np.broadcast_to(periods, len(arrays))
    found = namer.codes(np.concatenate(lists), np.concatenate(states), firsts, periods)
    return [Counter(codes) for codes in found]


def life(text):
    return cw.parse(text).to_numpy()


def test_clusters_split_as_in_a_census():
    expected = {
        "2ob2o$2ob2o!": {"xs4_33": 2},
        "2b3o2$o5bo$o5bo$o5bo2$2b3o!": {"xp2_7": 4},
        "bo4bo$2bo4bo$3o2b3o!": {"xq4_153": 2},
        "2o$o2bo$2b2o!": {"xs6_39c": 1},
        "2o$2o2$4o$o2bo!": {"xs10_32qr": 1},
        "2o$o$3bo$2b2o!": {"xp2_318c": 1},
    }
    assert named(namer_of("Life"), list(map(life, expected))) == list(expected.values())


def test_every_named_object_in_any_phase_and_orientation():
    namer = namer_of("Life")
    for turns in range(3):
        worlds = [cw.World(cw.load(code).rotate(turns)) for code in LIFE_NAMES]
        for world in worlds:
            world.step(turns)
        found = named(namer, [world.to_numpy() for world in worlds], 840)
        assert found == [{code: 1} for code in LIFE_NAMES]


@pytest.mark.parametrize(
    "rule",
    [
        "B36/S23",
        "B2-a/S12",
        "B2/S34H",
        "B01245/S0125",
        "B0123478/S01234678",
        "R2,C0,S6-11,B9-11",
        "23/34/7",
        "12/3/4H",
        "12ek3/2ce3ai/4",
        "Life 4555",
        "3-6/6/5/M",
        "2-3/4/2/H",
    ],
)
def test_ash_has_the_same_objects_as_in_a_census(rule):
    arrays, periods, expected = [], [], []
    shape = (5,) * 3 if cw.Rule(rule).ndim == 3 else (8, 8)
    for seed in range(30):
        world = cw.World(cw.Pattern(cw.soup(shape, 0.35, seed=seed).to_numpy(), rule))
        world.step(60)
        if (period := cw.identify(world, 60)).settles_at == 0 and period.period:
            arrays.append(world.to_numpy())
            periods.append(period.period)
            expected.append(cw.census(world, 0))
    assert len(arrays) > 1
    assert named(namer_of(rule), arrays, periods) == expected


def test_a_long_period_does_not_hold_the_others(monkeypatch):
    stepped, step = [], lanes.Lanes.step
    monkeypatch.setattr(lanes.Lanes, "step", lambda it: (stepped.append(len(it.members)), step(it)))
    arrays = [life("3o!")] * 100 + [cw.load("xp30_w33z8kqrqk8zzzx33").to_numpy()]
    named(namer_of("Life"), arrays, 600)
    assert sum(stepped) < 400


def test_small_batches_and_forgetting_change_nothing(monkeypatch):
    arrays = [cw.load(code).to_numpy() for code in LIFE_NAMES] + [life("2ob2o3b3o$2ob2o!")] * 5
    expected = named(namer_of("Life"), arrays, 840)
    monkeypatch.setattr(lanes, "MOST_LANES", 2)
    monkeypatch.setattr(clusters, "MOST_REMEMBERED_BYTES", 0)
    namer = namer_of("Life")
    assert named(namer, arrays, 840) == expected
    assert len(namer._known) <= 3


def test_what_is_too_large_has_only_a_class():
    line = np.ones((1, 1025), np.uint8)
    assert named(namer_of("B/S12"), [line, line[:, :2]]) == [{"ov_s1025": 1}, {"xs2_3": 1}]


def test_no_clusters():
    none = np.zeros(0, np.int64)
    assert namer_of("Life").codes(none.reshape(0, 2), none.astype(np.uint8), none, none) == []


@pytest.mark.parametrize("text", ["2o!", "b2o$2o$bo!"])
def test_a_cluster_that_does_not_repeat_is_an_error(text):
    with pytest.raises(ValueError, match="repeat"):
        named(namer_of("Life"), [life(text)], 2)


def test_refusals():
    assert not any(refusal(cw.Rule(rule)._transition) for rule in ("Life", "/2/3", "4/4/5/M"))
    assert "fills empty space" in refusal(cw.Rule("4/0,4/2/M")._transition)
    with pytest.raises(cw.CellwrightError, match="not a Generations rule"):
        namer_of("WireWorld")
