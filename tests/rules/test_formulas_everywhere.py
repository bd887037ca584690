"""The families that are formulas in batches, pictures and firmware."""

import numpy as np
import pytest
from worlds import random_cells

import cellwright as cw
from cellwright.cli import main

CRITTERS = "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0"
RULES = ["LifeHistory", "LifeSuper", "LifeInvestigator", CRITTERS, "B3/S23|B2/S", "R2/T4/C5/NN"]


@pytest.mark.parametrize("engine", ["cpu", "gpu"])
@pytest.mark.parametrize("rule", RULES)
def test_a_batch_runs_them_from_an_odd_generation(rule, engine):
    cells = random_cells((36, 14), rule).reshape(3, 12, 14)
    worlds = [cw.World(it, rule, engine="reference") for it in cells]
    for world in worlds:
        world.step()
    batch = cw.Batch([world.snapshot() for world in worlds], engine=engine)
    expected = np.stack([world.record(5) for world in worlds], axis=1)
    np.testing.assert_array_equal(batch.record(5), expected)


def test_a_batch_refuses_worlds_that_are_out_of_step():
    world = cw.World(cw.soup((8, 8)), CRITTERS)
    first = world.snapshot()
    world.step()
    with pytest.raises(cw.CellwrightError, match="generation"):
        cw.Batch([first, world.snapshot()])


@pytest.mark.parametrize("scale", [1, 2])  # in greys, and in the rule's colours
@pytest.mark.parametrize("rule", RULES)
def test_a_picture_is_read_back(rule, scale, tmp_path):
    world = cw.World(random_cells((20, 30), rule), rule)
    world.save(tmp_path / "a.png", scale=scale)
    np.testing.assert_array_equal(
        cw.load(tmp_path / "a.png", rule=rule).to_numpy()[::scale, ::scale], world.to_numpy()
    )


@pytest.mark.parametrize("rule", RULES)
def test_a_pico_refuses_them(rule, tmp_path, capsys):
    assert main(["export", "--rule", rule, "--size", "64x48", "-o", str(tmp_path / "a.uf2")]) == 2
    assert "a Pico runs" in capsys.readouterr().err
