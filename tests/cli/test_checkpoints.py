"""Runs that are cut off, and carried on by the same command."""

import random
import subprocess
import sys
import time

import numpy as np
import pytest
from worlds import random_cells

import cellwright as cw
from cellwright.cells.quadtree.building import tree_of
from cellwright.cells.quadtree.leaves import ByteLeaves, PlaneLeaves
from cellwright.cli import main
from cellwright.cli.checkpoint import Checkpoint

SOUP = ["run", "--size", "200x100", "--rule", "345/2/4", "--seed", "1"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_run_killed_at_random_moments_ends_as_an_unbroken_one(tmp_path):
    words = [*SOUP, "-g", "30000", "-o", "end.rle", "-o", "counts.csv"]
    assert main(words) == 0
    outputs = [tmp_path / "end.rle", tmp_path / "counts.csv"]
    expected = [path.read_bytes() for path in outputs]
    for path in outputs:
        path.unlink()
    words += ["--checkpoint", "run.npz", "--checkpoint-every", "20"]
    moments, reached, saved = random.Random(1), [0], tmp_path / "run.npz"
    for _ in range(4):
        process = subprocess.Popen([sys.executable, "-m", "cellwright", *words])
        while process.poll() is None and not (
            saved.exists() and cw.load(saved).generation > reached[-1]
        ):
            time.sleep(0.01)
        time.sleep(moments.random() / 20)
        process.kill()
        process.wait()
        reached.append(cw.load(saved).generation)
    assert 0 < reached[1] < 30000
    assert main([*words[:-1], "1h"]) == 0
    assert [path.read_bytes() for path in outputs] == expected
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    ("source", "engines"), [([], ["gpu", "reference"]), (["acorn"], ["hashlife", "cpu"])]
)
def test_resuming_on_another_engine_and_without_the_seed(capsys, source, engines):
    for generations, engine in zip(("20", "50"), engines, strict=True):
        words = ["run", *source, "-g", generations, "--engine", engine, "--checkpoint", "run.npz"]
        assert main([*words, "--checkpoint-every", "0.001s"]) == 0
    assert "Resuming from run.npz, at generation 20." in capsys.readouterr().err
    saved = cw.load("run.npz")
    world = cw.World(cw.load(*source) if source else cw.soup((256, 256), seed=saved.seed))
    world.step(50)
    assert (saved, saved.generation) == (world.snapshot(), 50)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-g", "20", "--seed", "2"], "not a checkpoint of this start"),
        (["-g", "20", "--rule", "345/2/5"], "not a checkpoint of this start"),
        (["-g", "20", "--boundary", "dead"], "not a checkpoint of this start"),
        (["-g", "5"], "already at generation 10"),
        (["-g", "20", "-o", "counts.csv"], "were not kept"),
        (["-g", "20", "-o", "film.gif"], "cannot be resumed"),
        (["-g", "20", "-o", "run.npz"], "both an output and"),
        (["-g", "20", "--checkpoint-every", "soon"], "the interval is"),
    ],
)
def test_a_checkpoint_is_never_mixed_up_or_overwritten(tmp_path, capsys, words, cause):
    assert main([*SOUP, "-g", "10", "--checkpoint", "run.npz"]) == 0
    before = (tmp_path / "run.npz").read_bytes()
    assert main([*SOUP, "--checkpoint", "run.npz", *words]) == 2
    assert cause in capsys.readouterr().err
    assert (tmp_path / "run.npz").read_bytes() == before


def test_a_changed_source_is_noticed(tmp_path, capsys):
    for status, body in ((0, "b2o$2o$bo!"), (2, "b2o$2o$2bo!")):
        (tmp_path / "start.rle").write_text(body)
        assert main(["run", "start.rle", "-g", "9", "--checkpoint", "run.npz"]) == status
    assert "not a checkpoint of this start" in capsys.readouterr().err


def test_trees_that_differ_only_far_from_their_middle_are_told_apart(capsys):
    for name, runs in (("a", "bo$2bo$3o4997b3o!"), ("b", "3o$o$bo4998b3o!")):
        cw.parse(runs).save(f"{name}.mc")
    assert main(["run", "a.mc", "-g", "4", "--checkpoint", "run.npz"]) == 0
    assert main(["run", "b.mc", "-g", "8", "--checkpoint", "run.npz"]) == 2
    assert "not a checkpoint of this start" in capsys.readouterr().err
    assert main(["run", "a.mc", "-g", "8", "--checkpoint", "run.npz"]) == 0


@pytest.mark.parametrize("leaves", [ByteLeaves(), PlaneLeaves(3)])
def test_a_trees_mark_depends_on_its_cells_alone(leaves):
    cells, (top, left) = random_cells((40, 50), "345/2/4"), (-(10**20), 77)
    tree = tree_of(cw.Pattern(cells, "345/2/4", position=(top, left))._content.cells, leaves)
    prime = 2**31 - 1
    terms = (
        int(state) * pow(16807, top + y, prime) * pow(48271, left + x, prime)
        for (y, x), state in np.ndenumerate(cells)
    )
    assert tree.polynomial((16807, 48271), prime) == sum(terms) % prime


def test_a_new_run_never_takes_an_old_ones_populations(tmp_path, capsys):
    saving = ["--size", "32x32", "--checkpoint", "run.npz"]
    assert main(["run", *saving, "--seed", "1", "-g", "50", "-o", "first.csv"]) == 0
    (tmp_path / "run.npz").unlink()
    assert main(["run", *saving, "--seed", "2", "-g", "20"]) == 0
    assert main(["run", *saving, "--seed", "2", "-g", "30", "-o", "second.csv"]) == 2
    assert "were not kept" in capsys.readouterr().err


def test_two_runs_cannot_share_a_checkpoint(tmp_path, capsys):
    words = [*SOUP, "-g", "5", "--checkpoint", "run.npz"]
    with Checkpoint("run.npz", None).claimed():
        assert main(words) == 2
    assert "another run is using" in capsys.readouterr().err
    assert main(words) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["run.npz"]


def leave_unmarked(rows):
    """As version 0.1.0 wrote them."""
    rows.write_bytes(b"generation,population\n" + rows.read_bytes().partition(b"\n")[2])


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize("other", [["--seed", "2"], ["--rule", "345/2/5"]])
def test_a_checkpoint_put_back_never_takes_another_runs_rows(tmp_path, capsys, other, marked):
    words = [*SOUP, "--checkpoint", "run.npz", "-o", "counts.csv"]
    assert main([*words, "-g", "10"]) == 0
    (tmp_path / "run.npz").rename("aside.npz")
    assert main([*words, "-g", "15", *other]) == 0
    (tmp_path / "aside.npz").replace("run.npz")
    if not marked:
        leave_unmarked(tmp_path / "run.populations")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main([*words, "-g", "20"]) == 2
    assert "run.populations holds other rows" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("marked", [True, False])
def test_an_earlier_checkpoint_of_the_same_run_takes_its_rows(tmp_path, marked):
    words = [*SOUP, "--checkpoint", "run.npz", "-o", "counts.csv"]
    assert main([*words, "-g", "10"]) == 0
    earlier = (tmp_path / "run.npz").read_bytes()
    assert main([*words, "-g", "15"]) == 0
    (tmp_path / "run.npz").write_bytes(earlier)
    if not marked:
        leave_unmarked(tmp_path / "run.populations")
    assert main([*words, "-g", "20"]) == main([*SOUP, "-g", "20", "-o", "unbroken.csv"]) == 0
    assert (tmp_path / "counts.csv").read_text() == (tmp_path / "unbroken.csv").read_text()
