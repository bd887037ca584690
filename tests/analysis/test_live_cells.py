"""`identify` and `census` under rules with marks, phases or cycles of states."""

import json

import numpy as np
import pytest

import cellwright as cw
from cellwright.cli import main

GLIDER = "bo$2bo$3o!"
CRITTERS = "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0"


def pattern(body, rule):
    return cw.parse(f"x = 0, y = 0, rule = {rule}\n{body}")


@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper", "LifeInvestigator"])
def test_a_gliders_live_cells_are_a_glider(rule):
    found = cw.identify(pattern(GLIDER, rule), 100)
    assert found.kind == ("spaceship" if "Investigator" in rule else "unknown")
    assert found.live == cw.identify(cw.parse(GLIDER))
    assert found.live.live is None
    assert dict(cw.census(pattern(GLIDER, rule))) == {"xq4_153": 1}


def test_a_census_ignores_marks():
    assert dict(cw.census(pattern("3C3.2B2.D4.2I$13.2K!", "LifeSuper"))) == {
        "xp2_7": 1,
        "xs4_33": 1,
    }


@pytest.mark.parametrize(
    ("rule", "cause"), [("LifeHistory", "walls"), ("LifeSuper", "walls"), ("LifeInvestigator", "6")]
)
def test_a_census_refuses_cells_that_disturb_the_base_rule(rule, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.census(pattern("2A.F$2A!", rule))


def test_live_cells_among_walls_and_special_states():
    found = cw.identify(pattern("2A5.J$2A3.A!", "LifeInvestigator"))
    assert (found.period, found.live.kind, found.live.settles_at) == (2, "still life", 1)
    found = cw.identify(pattern("3A4.F!", "LifeHistory"))
    assert (found.settles_at, found.live.settles_at, found.live.period) == (1, 0, 2)
    assert cw.identify(pattern("AF!", "LifeHistory")).live.kind == "dies"


def test_the_command_line(tmp_path, capsys):
    pattern("bo2bo$o$o3bo$4o!", "LifeHistory").save(path := tmp_path / "a.rle")
    assert main(["identify", str(path), "-g", "50", "--json", "--census"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["kind"], found["live"]["displacement"]) == ("unknown", [-2, 0])
    assert found["census"][0]["apgcode"] == found["live"]["apgcode"] == "xq4_6frc"
    assert main(["identify", str(path), "-g", "50"]) == 0
    assert "live cells    spaceship" in capsys.readouterr().out


@pytest.mark.parametrize("generation", [0, 1])
@pytest.mark.parametrize("rule", [CRITTERS, "B3/S23|B36/S125", "R1/T1/C3/NN", "LifeSuper"])
def test_the_period_is_the_first_return(rule, generation):
    worlds = [cw.World(cw.soup((4, 6), seed=seed), rule) for seed in range(4)]
    for world in worlds:
        world.step(generation)
    alone = [cw.identify(world, 300) for world in worlds]
    assert cw.identify(cw.Batch([it.snapshot() for it in worlds]), 300) == alone
    for world, found in zip(worlds, alone, strict=True):
        if found.period:
            world.step(found.settles_at)
            first, last = world.record(found.period, every=found.period)
            np.testing.assert_array_equal(np.roll(first, found.displacement, (0, 1)), last)
            assert found.period % cw.Rule(rule)._transition.phases == 0
