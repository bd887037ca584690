import pickle
from collections import Counter

import numpy as np
import pytest

import cellwright as cw
from cellwright.analysis import trials
from cellwright.analysis.growth import growth_of

pytestmark = pytest.mark.filterwarnings("ignore:.*XOR the background")

GLIDER, GUN = "xq4_153", cw.load("gosper-gun")
# Michael Simkin's gun, Bill Gosper's puffer train, and Robert Wainwright's blinker puffer.
SIMKIN = (
    "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$"
    "20b2o$20bo$21b3o$23bo!"
)
TRAIN = "b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!"
BLINKERS = "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!"
SPACE_RAKE = (
    "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$"
    "8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!"
)
# Charles Corderman's switch engine, with a block in two places.
BLOCK_LAYER = "11b2o$11b2o9$bobo$o$bo2bo$3b3o!"
GLIDER_MAKER = "14b2o$14b2o3$bobo$o$bo2bo$3b3o!"
ASH = {"xp2_7": 4, "xs4_33": 3, "xs6_696": 2, "xs5_253": 1, "xs6_356": 1, "xs7_2596": 1}
TRAIN_ASH = {"xp2_7": 44, "xs6_696": 28, "xs4_33": 16, "xs7_2596": 8, "xs5_253": 4}


def told(source, limit=10_000):
    """Without the search for a cycle, which takes longer."""
    world = source if isinstance(source, cw.World) else cw.World(source)
    found = growth_of(world.snapshot()._content, limit)
    return found and (found.kind, found.period, found.displacement, Counter(found.output))


def arranged(*placements):
    world = cw.World(cw.parse("!"))
    for pattern, at in placements:
        world.paste(pattern, at)
    return world


def test_the_gosper_gun():
    found = cw.identify(GUN, 300)
    growth = found.growth
    assert (growth.kind, growth.period, growth.displacement) == ("gun", 30, (0, 0))
    assert growth.output == (GLIDER,)
    assert (found.kind, found.period, found.heat) == ("unknown", None, None)
    assert pickle.loads(pickle.dumps(cw.identify(GUN, 300))).growth == growth
    assert cw.identify(GUN, 40).growth is cw.identify(cw.load("glider")).growth is None


@pytest.mark.parametrize(
    ("text", "rule", "expected"),
    [
        (SIMKIN, "Life", ("gun", 120, (0, 0), {GLIDER: 1})),
        (TRAIN, "Life", ("puffer", 140, (-70, 0), TRAIN_ASH)),
        (BLINKERS, "Life", ("puffer", 8, (0, -4), {"xp2_7": 1})),
        (SPACE_RAKE, "Life", ("rake", 20, (0, 10), {GLIDER: 1})),
        (BLOCK_LAYER, "Life", ("puffer", 288, (-24, -24), {"xs4_33": 8})),
        (GLIDER_MAKER, "Life", ("puffer", 384, (-32, -32), ASH | {GLIDER: 1})),
        (SPACE_RAKE, "B0123478/S01234678", ("rake", 20, (0, 10), {GLIDER: 1})),
        (
            "2bobo$ob3o$b4o$2o2b2o$obo2bo$b2ob2o!",
            "B2e3ai/S23",
            ("puffer", 28, (-6, 0), {"xs4_33": 2}),
        ),
        ("A.A$3A$A!", "12/2a/4", ("gun", 8, (0, 0), {"xq2_w966_966_9": 1})),
    ],
)
def test_engines(text, rule, expected):
    assert told(cw.Pattern(cw.parse(text).to_numpy(), rule)) == expected


def test_a_gun_in_three_dimensions():
    cells = np.ones((3, 2, 2))
    cells[1] = 2
    found = cw.identify(cw.Pattern(cells, "/4/3/M"), 40).growth
    assert (found.kind, found.period, found.output) == ("gun", 3, ("xq1_3d-0-33_33",) * 2)


def test_several_streams_and_several_periods():
    pair = arranged((GUN, (0, 0)), (GUN.flip(1), (0, -60)))
    assert told(pair) == ("gun", 30, (0, 0), {GLIDER: 2})
    pair = arranged((GUN, (0, 0)), (cw.parse(SIMKIN), (-80, -80)))
    assert told(pair) == ("gun", 120, (0, 0), {GLIDER: 5})


@pytest.mark.parametrize("code", ["xp14_j9d0d9j", "xq4_6frc"])
def test_a_bystander_does_not_lengthen_the_period(code):
    world = arranged((GUN, (0, 0)), (cw.load(code), (0, -40)))
    assert told(world) == ("gun", 30, (0, 0), {GLIDER: 1})


def test_a_gun_far_from_the_origin_and_late_in_its_run():
    world = cw.World(cw.Pattern(GUN, position=(2**80, -(2**70))))
    world.step(1001)
    assert told(world) == ("gun", 30, (0, 0), {GLIDER: 1})


def test_the_live_cells_of_a_history_rule():
    found = cw.identify(cw.World(GUN, "LifeHistory"), 200)
    assert (found.growth, found.live.growth.period) == (None, 30)


@pytest.mark.parametrize("distance", [400, 10**6])
def test_a_stream_that_will_hit_something_is_not_called_endless(distance):
    block = cw.load("xs4_33")
    assert told(arranged((GUN, (0, 0)), (block, (distance, distance + 14))), 256) is None
    assert told(arranged((GUN, (0, 0)), (block, (distance, distance + 60))), 256)[1] == 30


def test_nor_is_a_gun_that_will_be_hit():
    glider = cw.load("glider")
    assert told(arranged((GUN, (0, 0)), (glider, (-500, -485))), 256) is None
    assert told(arranged((GUN, (0, 0)), (glider, (-500, -400))), 256)[1] == 30


def test_nor_are_streams_that_will_cross():
    assert told(arranged((GUN, (0, 0)), (GUN.flip(1), (0, 900))), 256) is None


@pytest.mark.parametrize("row", [-1, 0, 13, 14])
def test_a_slow_ship_that_follows_the_trail(row):
    """The copperhead passes every blinker in turn, or runs into the first."""
    ship = cw.parse("b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!").rotate()
    world = arranged((cw.parse(BLINKERS), (0, 0)), (ship, (row, 90)))
    found, alone = told(world, 128), cw.World(cw.parse(BLINKERS))
    world.step(2000)
    alone.step(2000)
    assert bool(found) == (world.population == alone.population + ship.population)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("bo$3bo$2o2b3o!", "Life"),  # the acorn
        ("2b3o$bo2bo$o3bo$o2bo$3o!", "B36/S23"),  # HighLife's replicator
        ("8ob5o3b3o6b7ob5o!", "Life"),  # two switch engines that part
        ("o!", "W4"),  # a line that lengthens
    ],
)
def test_other_growth(text, rule):
    assert (
        told(cw.Pattern(cw.parse(text).to_numpy(), rule), 2100 if rule == "Life" else 300) is None
    )


def test_a_bounded_grid_has_no_growth():
    assert cw.identify(cw.World(GUN, shape=(200, 200)), 200).growth is None


def test_the_search_stops_at_its_limits(monkeypatch):
    monkeypatch.setattr(trials, "ALLOWANCE", 2**21)
    assert told(GUN) is None
    monkeypatch.undo()
    monkeypatch.setattr(trials, "MOST_CELLS", 50)
    assert told(GUN) is None
