"""A new family is one module and one line. Then it runs, or is refused, everywhere."""

from dataclasses import dataclass

import numpy as np
import pytest

import cellwright as cw
from cellwright import cli
from cellwright.rules import parsing
from cellwright.rules.transition import Transition


@dataclass(frozen=True)
class Drift(Transition):
    """Cells move east: in every generation, or in every other."""

    family = "drifting rules"
    pauses: bool
    states: int = 2
    ndim = 2
    fills_the_void = False
    survives_the_crowd = True

    def next_states(self, around):
        return around.at((0, 0 if self.pauses and around.anchor.generation % 2 else -1)).copy()

    @property
    def compiled_as(self):
        return self if self.pauses else cw.Rule(lambda cells: cells[1, 0])._transition

    def __str__(self):
        return "Drift" + "AndPause" * self.pauses


@pytest.fixture(autouse=True)
def one_line(monkeypatch):
    known = {str(rule): rule for rule in (Drift(False), Drift(True))}
    monkeypatch.setattr(parsing, "NOTATIONS", (*parsing.NOTATIONS, known.get))
    yield
    parsing._spelt.cache_clear()


GLIDER = cw.parse("bo$2bo$3o!")


@pytest.mark.parametrize("name", ["auto", "reference", "cpu", "gpu", "hashlife"])
def test_a_family_that_says_how_to_compile_it_runs_on_every_engine(name):
    world = cw.World(GLIDER, "Drift", engine=name)
    world.step(100)
    assert (world.position, str(world.rule)) == ((0, 100), "Drift")
    np.testing.assert_array_equal(world.to_numpy(), GLIDER.to_numpy())


def test_any_other_runs_by_its_definition_and_keeps_its_phase_in_files(tmp_path):
    world = cw.World(GLIDER, "DriftAndPause")
    world.step(101)
    assert (world.position, world.engine) == ((0, 51), "reference")
    for name in ("a.npz", "a.rle", "a.png"):
        world.save(tmp_path / name)
    again = cw.World(cw.load(tmp_path / "a.npz"))
    again.step(1)
    assert again.position == (0, 51)


@pytest.mark.parametrize("name", ["cpu", "gpu", "hashlife"])
def test_and_is_refused_by_the_compiled_engines(name):
    with pytest.raises(cw.CellwrightError, match=f"{name} cannot run drifting rules.*reference"):
        cw.World(GLIDER, "DriftAndPause", engine=name).step()


@pytest.mark.parametrize("output", ["page.html", "firmware.uf2"])
def test_exports_take_the_first_and_refuse_the_second(output, tmp_path, capsys):
    words = ["export", "glider", "-o", str(tmp_path / output), "--rule"]
    assert cli.main([*words, "DriftAndPause"]) == 2
    assert "DriftAndPause" in capsys.readouterr().err
    assert cli.main([*words, "Drift"]) == 0
    assert (tmp_path / output).stat().st_size > 1000
