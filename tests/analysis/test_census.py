import pickle
from collections import Counter

import numpy as np
import pytest

import cellwright as cw
from cellwright.analysis.groups import Groups
from cellwright.analysis.points import array_of, points_of
from cellwright.analysis.stencil import stencil_of

pytestmark = pytest.mark.filterwarnings("ignore:.*XOR the background")

GLIDER, BLOCK = cw.parse("bo$2bo$3o!"), cw.parse("2o$2o!")


def named(census):
    return {census.names.get(code, code): count for code, count in census.items()}


def arranged(*placements, shape=None, boundary="wrap"):
    world = cw.World(np.zeros(shape), boundary=boundary) if shape else cw.World(cw.parse("!"))
    for pattern, at in placements:
        world.paste(pattern, at)
    return world


def test_the_r_pentomino():
    found = cw.census(cw.load("r-pentomino"))
    assert named(found) == {
        "block": 8,
        "glider": 6,
        "beehive": 4,
        "blinker": 4,
        "boat": 1,
        "loaf": 1,
        "ship": 1,
    }
    assert str(found).splitlines()[:2] == ["8  block    xs4_33", "6  glider   xq4_153"]
    copy = pickle.loads(pickle.dumps(found))
    assert (copy, copy.lifespan) == (found, 1103)


def test_the_acorn():
    common = {"blinker": 41, "block": 34, "beehive": 30, "glider": 13, "boat": 8, "loaf": 5}
    found = cw.census(cw.load("acorn"))
    assert named(found) == common | {"ship": 3, "barge": 2, "pond": 2, "mango": 1}
    assert found.lifespan == 5206


@pytest.mark.parametrize(
    ("text", "lifespan"),
    [
        ("ob2o$3o$bo!", 148),  # the B-heptomino
        ("3o$obo$obo!", 173),  # the pi-heptomino
        ("6bo$2o$bo3b3o!", 130),  # the diehard
        ("2o$o!", 1),
        ("o!", 1),
        ("bo$2bo$3o!", 0),
        ("!", 0),
    ],
)
def test_lifespans(text, lifespan):
    world = cw.World(cw.Pattern(cw.parse(text), position=(2**70, -5)))
    assert cw.census(world).lifespan == lifespan
    world.step(1)
    assert cw.census(world).lifespan == max(0, lifespan - 1)


def test_a_lifespan_may_end_after_the_limit():
    assert cw.census(cw.parse("6bo$2o$bo3b3o!"), 120).lifespan == 130


@pytest.mark.parametrize("rule", ["Life", "B01245/S0125", "B0123478/S01234678", "23/3/4"])
def test_the_lifespan_of_a_bounded_world_is_when_it_settles(rule):
    for seed in range(4):
        world = cw.World(cw.soup((20, 20), seed=seed).to_numpy(), rule)
        assert cw.census(world).lifespan == cw.identify(world).settles_at


def test_a_generations_pattern_with_a_ship_that_escapes():
    world = cw.World(cw.load("xq1_11_66_22", rule="345/2/4"))
    world.paste(cw.Pattern([[1]]), (40, 40))
    found = cw.census(world)
    assert (found, found.lifespan) == ({"xq1_11_66_22": 1}, 3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2ob2o$2ob2o!", {"block": 2}),
        ("2ob2o$2ob2o2$2ob2o$2ob2o!", {"block": 4}),
        ("3o$bo!", {"blinker": 4}),
        ("7o!", {"beehive": 4}),
        ("2o$2o2$4o$o2bo!", {"xs10_32qr": 1}),  # the table needs its block
        ("6bo$2o$bo3b3o!", {}),
    ],
)
def test_constellations_split_and_true_objects_do_not(text, expected):
    assert named(cw.census(cw.parse(text))) == expected


@pytest.mark.parametrize("code", ["xp2_318c", "xq4_27deee6", "xp15_4r4z4r4"])
def test_sparks_and_gaps_in_any_phase(code):
    world = cw.World(cw.load(code))
    for _ in range(15):
        assert cw.census(world, 0) == {code: 1}
        world.step()
    assert world.generation == 15


def test_periods_whose_common_multiple_is_long():
    codes = ["xp14_j9d0d9j", "xp15_4r4z4r4", "xp8_gk2gb3z11", "xp30_w33z8kqrqk8zzzx33"]
    world = arranged(*((cw.load(code), (0, 40 * place)) for place, code in enumerate(codes)))
    assert cw.census(world, 0) == dict.fromkeys(codes, 1)


def test_a_gun_does_not_settle():
    with pytest.raises(cw.CellwrightError, match=r"not settled by generation 300: .* gun"):
        cw.census(cw.load("gosper-gun"), 300)


def test_debris_is_split_whenever_the_ship_hits():
    """At some distances, it hits while the objects are being told apart."""
    ship, domino = cw.parse("o$o$2bo$obo!").to_numpy(), cw.parse("o2$2o!").to_numpy()
    for distance in range(35, 70, 2):
        cells = np.zeros((7, distance + 2), np.uint8)
        cells[3:, :3], cells[:3, -2:] = ship, domino
        (world := cw.World(start := cw.Pattern(cells, "B2-a/S12"))).step(1000)
        assert dict(cw.census(start)) == dict(cw.census(world))


def test_a_ship_that_will_collide_has_not_settled():
    world = arranged((GLIDER, (0, 0)), (BLOCK, (500, 500)))
    with pytest.raises(cw.CellwrightError, match="heading for another object"):
        cw.census(world, 1000)
    end = cw.World(world.snapshot())
    end.step(3000)
    assert cw.census(world) == cw.census(end, 0) != {"xq4_153": 1, "xs4_33": 1}


@pytest.mark.parametrize("at", [(500, 530), (-500, -500)])
def test_a_ship_that_will_miss_has_settled(at):
    assert named(cw.census(arranged((GLIDER, (0, 0)), (BLOCK, at)), 0)) == {"block": 1, "glider": 1}


def test_ships_whose_paths_cross_meet_only_if_they_are_on_time():
    with pytest.raises(cw.CellwrightError, match="heading for"):
        cw.census(arranged((GLIDER, (0, 0)), (GLIDER.flip(1), (0, 900))), 200)
    assert cw.census(arranged((GLIDER, (0, 0)), (GLIDER.flip(1), (100, 800))), 0) == {"xq4_153": 2}


def test_objects_across_the_edges_of_a_torus():
    world = arranged(
        (BLOCK, (39, 39)), (GLIDER, (19, 39)), (cw.load("xp2_7"), (39, 8)), shape=(40, 40)
    )
    assert named(cw.census(world, 0)) == {"block": 1, "glider": 1, "blinker": 1}


def test_a_glider_on_a_torus_comes_round_again():
    world = arranged((GLIDER, (0, 0)), (BLOCK, (0, 30)), shape=(60, 61))
    with pytest.raises(cw.CellwrightError, match="heading for"):
        cw.census(world, 100)
    assert "xq4_153" not in cw.census(world)


def test_a_glider_in_a_box_hits_the_wall():
    world = arranged((GLIDER, (0, 0)), shape=(200, 200), boundary="dead")
    with pytest.raises(cw.CellwrightError, match="yet to hit the edge"):
        cw.census(world, 100)
    assert named(cw.census(world)) == {"block": 1}


def test_an_object_that_needs_the_torus_has_only_a_class():
    stripes = np.zeros((8, 8))
    stripes[::2] = 1
    assert cw.census(cw.World(stripes)) == {"ov_s32": 1}


def test_soups_add_up_and_have_the_published_frequencies():
    total = Counter()
    for seed in range(25):
        world = cw.World(cw.soup((128, 128), seed=seed))
        found = cw.census(world, 20_000)
        world.step(20_000)
        # Only blinkers, toads and gliders keep their populations. A beacon has 6 cells or 8.
        least = sum(cw.load(code).population * count for code, count in found.items())
        assert 0 <= world.population - least <= 2 * found.get("xp2_318c", 0)
        total.update(named(found))
    shares = [total[name] / total.total() for name in ("block", "blinker", "beehive", "loaf")]
    assert shares == pytest.approx([0.33, 0.33, 0.19, 0.06], abs=0.03)


def test_antilife_has_lifes_objects_without_their_names():
    cells = cw.soup((64, 64), seed=1).to_numpy()
    found = cw.census(cw.World(1 - cells, "B0123478/S01234678"))
    assert found == cw.census(cw.World(cells))
    assert len(found) > 2
    assert not found.names


@pytest.mark.parametrize(
    "rule",
    [
        "B36/S23",
        "B2-a/S12",
        "B2/S34H",
        "B13/S1V",
        "W30",
        "B013/S2",
        "B017/S8",
        "R2,C0,S4-9,B5-7,NC",
    ],
)
@pytest.mark.parametrize("boundary", ["infinite", "wrap"])
def test_groups_follow_the_engines(rule, boundary):
    world = cw.World(cw.soup((9, 12), seed=2), rule, boundary=boundary)
    start = world.snapshot()._content
    groups = Groups(stencil_of(start.rule), start.grid, points_of(start)[0], 0)
    for _ in range(5):
        groups.step()
        world.step()
        expected = points_of(world.snapshot()._content)
        np.testing.assert_array_equal(array_of(groups.cells, groups.states), array_of(*expected))


@pytest.mark.parametrize("rule", ["B2/S34H", "B01245/S0125", "R2,C0,S6-11,B9-11"])
def test_each_object_of_other_rules_is_what_its_code_says(rule):
    codes = set()
    for seed in range(12):
        codes |= cw.census(cw.Pattern(cw.soup((12, 12), seed=seed).to_numpy(), rule), 500).keys()
    assert codes
    for code in codes:
        found = cw.identify(cw.World(cw.load(code), rule))
        assert (found.apgcode, found.settles_at) == (code, 0)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("WireWorld", "has 4 states, and is not a Generations rule"),
        ("R1,C0,S3-5,B4,6,NL", "on triangles"),
        ("B3/S23:K10*,10", "not a 10x10 Klein bottle"),
        ("B3/S23:T0,10", "needs the infinite grid, a torus or a box"),
    ],
)
def test_worlds_that_have_no_census(rule, message):
    with pytest.raises(cw.CellwrightError, match=message):
        cw.census(cw.World(GLIDER, rule))
