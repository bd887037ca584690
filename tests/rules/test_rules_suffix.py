import pytest

from cellwright import CellwrightError, Rule
from cellwright.base.grid import Grid
from cellwright.rules import fitted, parse_rule, rule_text, split_suffix
from cellwright.rules.families.totalistic import LIFE


@pytest.mark.parametrize(
    ("text", "canonical", "grid"),
    [
        ("t30, 20", "T30,20", Grid((20, 30), "wrap")),
        ("P7,", "P7,7", Grid((7, 7), "dead")),
        ("T30+5,20", "T30+5,20", Grid((20, 30), "wrap", 1, 5)),
        ("T30,20 - 23", "T30,20-3", Grid((20, 30), "wrap", 0, -3)),
        ("T30+30,20", "T30,20", Grid((20, 30), "wrap")),
        ("T0,20", "T0,20", Grid((20, 0), "wrap")),
        ("P30,0", "P30,0", Grid((0, 30), "dead")),
        ("K30,20", "K30,20*", Grid((20, 30), "klein")),
        ("K30*", "K30*,30", Grid((30, 30), "klein", 1)),
        ("K30*-4,20", "K30*+1,20", Grid((20, 30), "klein", 1, 1)),
        ("K30,20*+1", "K30,20*+1", Grid((20, 30), "klein", 0, 1)),
        ("K31*+1,20", "K31*,20", Grid((20, 31), "klein", 1)),
        ("C30,20", "C30,20", Grid((20, 30), "cross-surface")),
        ("S30,30", "S30", Grid((30, 30), "sphere")),
    ],
)
def test_suffixes_both_ways(text, canonical, grid):
    assert split_suffix(f"anything:{text}") == ("anything", grid)
    assert rule_text(LIFE, grid) == f"B3/S23:{canonical}"
    assert parse_rule(f"B3/S23:{canonical}") == (LIFE, grid)


def test_grids_without_a_suffix():
    assert split_suffix("B3/S23") == ("B3/S23", None)
    assert split_suffix("B3/S23:P0") == ("B3/S23", Grid.infinite(2))
    assert str(Rule("Life:P0")) == "B3/S23:T0,0"
    assert rule_text(LIFE, Grid.infinite(2)) == "B3/S23"
    assert rule_text(parse_rule("4/4/5/M")[0], Grid((8, 8, 8), "wrap")) == "4/4/5/M"


@pytest.mark.parametrize(
    ("suffix", "cause"),
    [
        ("T10 20", ":Twidth,height"),
        ("K0,10", "infinite side"),
        ("S10,20", "equal sides"),
        ("T10*,10", "only a Klein bottle"),
        ("K10*,10*", "one twisted side"),
        ("K10*,10+1", "on its twisted side"),
        ("T10+1,10+1", "only one side"),
        ("T10+1,0", "can be shifted"),
        ("P10+1,10", "can be shifted"),
    ],
)
def test_refusals(suffix, cause):
    with pytest.raises(CellwrightError, match=cause):
        Rule(f"Life:{suffix}")


def test_the_outside_of_a_plane_follows_the_rule():
    flashing, grid = parse_rule("B03/S23:P8,6")
    assert grid == Grid((6, 8), "background")
    assert rule_text(flashing, grid) == "B03/S23:P8,6"
    assert fitted(grid, LIFE) == Grid((6, 8), "dead")
    assert fitted(Grid((6, 8), "dead"), flashing) == grid


def test_a_long_range_enlarges_a_small_grid():
    assert parse_rule("Bosco:T4,30")[1] == Grid((30, 10), "wrap")
    assert parse_rule("Bosco:P0,0")[1] == Grid((10, 10), "dead")
    assert parse_rule("R2,C0,S1,B1,NL:T1,1")[1] == Grid((8, 8), "wrap")
    assert fitted(Grid.infinite(2), parse_rule("Bosco")[0]) == Grid.infinite(2)
