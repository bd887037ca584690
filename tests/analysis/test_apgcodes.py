import numpy as np
import pytest

import cellwright as cw
from cellwright.analysis.names import LIFE_NAMES
from cellwright.analysis.stencil import symmetries
from cellwright.formats import apgcode

PULSAR_QUARTER = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o"
PUBLISHED = {
    "xs4_33": "2o$2o!",
    "xs6_696": "b2o$o2bo$b2o!",
    "xs7_2596": "b2o$o2bo$bobo$2bo!",
    "xs5_253": "2o$obo$bo!",
    "xs8_6996": "b2o$o2bo$o2bo$b2o!",
    "xs7_178c": "2o$obo$2bo$2b2o!",
    "xs6_39c": "2o$o2bo$2b2o!",
    "xp2_7": "3o!",
    "xp2_7e": "b3o$3o!",
    "xp2_318c": "2o$2o$2b2o$2b2o!",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": (
        f"{PULSAR_QUARTER}2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"
    ),
    "xp15_4r4z4r4": "2bo4bo$2ob4ob2o$2bo4bo!",
    "xq4_153": "bo$2bo$3o!",
    "xq4_6frc": "bo2bo$o$o3bo$4o!",
    "xq4_27dee6": "3bo$bo3bo$o$o4bo$5o!",
    "xq4_27deee6": "3b2o$bo4bo$o$o5bo$6o!",
}


@pytest.mark.parametrize(("code", "text"), PUBLISHED.items())
def test_published_codes_in_any_orientation_and_phase(code, text):
    for turns in range(4):
        world = cw.World(cw.parse(text).rotate(turns).flip(turns // 2))
        world.step(turns)
        assert cw.identify(world).apgcode == code


@pytest.mark.parametrize(("code", "name"), LIFE_NAMES.items())
def test_each_named_code_is_canonical_and_one_object(code, name):
    found = cw.identify(cw.load(code))
    assert (found.apgcode, found.name, found.settles_at) == (code, name, 0)
    assert cw.census(cw.load(code)) == {code: 1}


def test_lifes_names_are_for_life_only():
    found = cw.identify(cw.World(cw.load("xq4_153"), "B36/S23"))
    assert (found.apgcode, found.name) == ("xq4_153", None)


@pytest.mark.parametrize(
    ("blank", "text"),
    [(1, "0"), (2, "w"), (3, "x"), (4, "y0"), (39, "yz"), (40, "yz0"), (41, "yzw"), (82, "yzyzy0")],
)
def test_blank_columns(blank, text):
    row = np.array([[1, *[0] * blank, 1]], np.uint8)
    assert apgcode.wechsler(row) == f"1{text}1"
    np.testing.assert_array_equal(cw.load(f"xs2_1{text}1").to_numpy(), row)


def test_a_code_too_long_for_a_file_name():
    cells = cw.soup((53, 60), seed=1).to_numpy()
    cells[10:25] = 0
    np.testing.assert_array_equal(cw.load(f"xp2_{apgcode.wechsler(cells)}").to_numpy(), cells)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("xs5_33", "xs5_33: the apgcode begins xs5, but its population is 4"),
        ("xs4_3A", "character 6 is 'A'"),
        ("xp2_7y", "ends in y"),
        ("xp2_", "cells after the underscore"),
        ("xp0_7", "the period after xp"),
        ("xs_33", "the population after xs"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "begin with xs, xp or xq"),
        ("zz_LINEAR", "begin with xs, xp or xq"),
        ("xs4_33.rle", "no such file"),
    ],
)
def test_malformed_codes(code, message):
    with pytest.raises(cw.CellwrightError, match=message):
        cw.load(code)


def test_the_empty_code():
    assert cw.load("xs0_0").population == 0


def test_a_file_comes_before_a_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "xs4_33").write_text("3o!")
    assert cw.load("xs4_33").population == 3


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        ("B3/S23", 8),
        ("B2-a/S12", 8),
        ("B2/S013V", 8),
        ("B2/S34H", 12),
        ("R2,C0,S6-9,B7-8,NH", 12),
        ("R2,C0,S2,B3,N3", 6),
        ("R5,C0,M1,S34..58,B34..45,NM", 8),
        ("W90", 2),
        ("W30", 1),
        ("345/2/4", 8),
        ("34/2/4H", 12),
        ("4-5/5/2/M", 48),
        ("1/2/3/N", 48),
        ("3/3/2/H", 48),
    ],
)
def test_symmetries_of_rules(rule, count):
    assert len(symmetries(cw.Rule(rule)._transition)) == count


def test_a_code_keeps_the_direction_that_a_rule_needs():
    rightward = cw.Rule.from_function(lambda cells: cells[1, 0], states=2)
    codes = [
        cw.identify(cw.Pattern(cells, rightward)).apgcode
        for cells in ([[1, 1, 0, 1]], [[1, 0, 1, 1]], [[1, 0], [1, 1]], [[1, 1], [1, 0]])
    ]
    assert codes == ["xq1_1101", "xq1_1011", "xq1_31", "xq1_31"]


def test_hexagons_turn_by_sixths():
    lines = ([[1, 1]], [[1], [1]], [[1, 0], [0, 1]], [[0, 1], [1, 0]])
    codes = [cw.identify(cw.Pattern(cells, "B/S01H")).apgcode for cells in lines]
    assert codes == ["xs2_3", "xs2_3", "xs2_3", "xs2_14"]
