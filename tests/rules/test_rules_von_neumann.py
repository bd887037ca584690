"""JvN29 and Nobili32: what they are for, and against `bgolly`."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import cellwright as cw

PATTERNS = Path("/usr/share/golly/Patterns/Self-Rep/JvN")
needs_golly = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly's bgolly")


def after(cells, rule, generations):
    world = cw.World(np.array(cells), rule, boundary="dead", engine="reference")
    world.step(generations)
    return world.to_numpy().tolist()


def assert_as_golly(start, generations, folder):
    options = ["-a", "JvN", "-m", str(generations), "-o", folder / "end.rle"]
    subprocess.run(["bgolly", *options, start], check=True, capture_output=True)
    world = cw.World(cw.load(start))
    world.step(generations)
    assert np.array_equal(world.to_numpy(), cw.load(folder / "end.rle").to_numpy())


def test_spellings():
    assert cw.Rule("JvN-29") == cw.Rule("jvn29") != cw.Rule("Nobili32") == cw.Rule("JvN-32")
    assert (str(cw.Rule("JvN-29")), cw.Rule("JvN-32").states) == ("JvN29", 32)


def test_one_pulse_builds_an_arrow():
    assert after([[13, 0]], "JvN29", 5) == [[9, 9]]


def test_only_nobilis_signals_cross():
    cells = [[0, 12, 0], [13, 25, 9], [0, 12, 0]]
    assert after(cells, "Nobili32", 2) == [[0, 12, 0], [9, 25, 13], [0, 12, 0]]
    assert after(cells, "JvN29", 2) == [[0, 12, 0], [9, 25, 9], [0, 12, 0]]


def test_every_state_has_its_own_colour():
    assert len(set(cw.Rule("Nobili32")._transition.colors)) == 32


@needs_golly
@pytest.mark.parametrize("rule", ["JvN29", "Nobili32"])
def test_random_cells_as_in_golly(rule, tmp_path):
    # Mostly ordinary arrows and confluent cells, or crossings would be rare.
    states = [*range(cw.Rule(rule).states), *range(9, 17), *range(25, cw.Rule(rule).states)]
    cells = np.random.default_rng(1).choice(states, (700, 700))
    cw.World(cells, rule, boundary="infinite").save(tmp_path / "start.rle")
    assert "@RULE" not in (tmp_path / "start.rle").read_text()
    assert_as_golly(tmp_path / "start.rle", 1, tmp_path)


@needs_golly
@pytest.mark.parametrize("name", ["cell-coders-demo", "counter-demo", "construction-arm-demo"])
def test_gollys_patterns(name, tmp_path):
    if not (path := PATTERNS / f"{name}.rle").exists():
        pytest.skip("needs Golly's patterns")
    assert_as_golly(path, 500, tmp_path)
