"""Compare with Golly's `bgolly`, through files that each program writes for the other."""

import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import random_cells, rules_2d

import cellwright as cw

pytestmark = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly's bgolly")


def trimmed(pattern):
    return cw.World(pattern, boundary="infinite").to_numpy()


def golly_result(folder, pattern, generations, algorithm):
    pattern.save(start := folder / "start.rle")
    command = ["bgolly", "-a", algorithm, "-m", str(generations), "-o", folder / "end.rle", start]
    subprocess.run(command, check=True, capture_output=True)
    return cw.load(folder / "end.rle")


@settings(max_examples=20)
@given(rules_2d(), st.sampled_from(["", ":T31,22", ":P31,22", ":T20,15"]))
def test_random_rules_and_grids(tmp_path, rule, suffix):
    pattern = cw.Pattern(random_cells((15, 20), rule), rule + suffix)
    algorithm = "QuickLife" if pattern.rule.states == 2 else "Generations"
    world = cw.World(pattern)
    world.step(40)
    expected = golly_result(tmp_path, pattern, 40, algorithm)
    np.testing.assert_array_equal(trimmed(world.snapshot()), trimmed(expected))
