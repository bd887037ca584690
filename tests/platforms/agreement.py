"""The compiled engines equal `reference`. The emulated Pythons run these tests."""

from collections import Counter

import numpy as np
import pytest
from families import WORLDS
from worlds import assert_matches_reference, random_cells

import cellwright as cw


@pytest.mark.parametrize(("rule", "shape", "boundary"), WORLDS, ids=lambda it: str(it)[:24])
def test_cpu(rule, shape, boundary):
    cells = random_cells(shape, rule)
    assert_matches_reference(cells, rule, "cpu", [1, 8], boundary=boundary, seed=1)


def test_cpu_on_several_threads():
    assert_matches_reference(cw.soup((2100, 2050), seed=1), "B3/S23", "cpu", [5], threads=3)


@pytest.mark.parametrize("rule", ["B3/S23", "WireWorld", "R2,C3,M1,S5..12,B6..9,NM", "4/4/5/M"])
def test_tiles(rule):
    cells = random_cells((12,) * cw.Rule(rule).ndim, rule)
    assert_matches_reference(cells, rule, "tiles", [1, 9], boundary="infinite")


def test_a_batch():
    cells = random_cells((70, 9, 11), "345/2/4")
    ours, expected = (cw.Batch(cells, "345/2/4", engine=it) for it in ("cpu", "reference"))
    np.testing.assert_array_equal(ours.populations(5), expected.populations(5))


def test_a_census_of_soups():
    haul = cw.soup_census(soups=20, seed="a", threads=1, progress=False)
    assert haul == sum((Counter(cw.census(haul.soup(it))) for it in range(20)), Counter())


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "B2-a/S12", "WireWorld"])
def test_hashlife(rule):
    cells = np.pad(random_cells((20, 20), rule), 1)
    assert_matches_reference(cells, rule, "hashlife", [1, 70], boundary="infinite")
