"""The compiled engines equal `reference`. The emulated Pythons run these tests."""

import numpy as np
import pytest
from families import WORLDS
from worlds import assert_matches_reference, random_cells

import cellwright as cw


@pytest.mark.parametrize(("rule", "shape", "boundary"), WORLDS, ids=lambda it: str(it)[:24])
def test_cpu(rule, shape, boundary):
    assert_matches_reference(random_cells(shape, rule), rule, "cpu", [1, 8], boundary=boundary)


def test_cpu_on_several_threads():
    assert_matches_reference(cw.soup((2100, 2050), seed=1), "B3/S23", "cpu", [5], threads=3)


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "B2-a/S12", "WireWorld"])
def test_hashlife(rule):
    cells = np.pad(random_cells((20, 20), rule), 1)
    assert_matches_reference(cells, rule, "hashlife", [1, 70], boundary="infinite")
