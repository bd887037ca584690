"""One world split over several ranks."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import cellwright as cw

MPIEXEC = Path(sys.executable).with_name("mpiexec")
pytestmark = pytest.mark.skipif(not MPIEXEC.exists(), reason="needs the mpi extra")

SCRIPT = """
import numpy as np, cellwright as cw
from worlds import random_cells
cases = [
    ("B1357/S1357", (203, 70), "mpi"),
    ("13/135/4", (2, 600), "mpi"),
    ("1,3,5,7/0,2,4,6/5/M", (7, 9, 33), "mpi"),
    ("R3,C3,M1,S9..20,B12..18,NM", (20, 30), "mpi"),
    ("R2,C2,S3-9,B4-7,NL", (270, 30), "mpi"),
    ("R2,C2,S3-9,B4-7,NL", (263, 31), "mpi"),
    ("345/2/4", (131, 40), "mpi:gpu"),
    ("B36/S23History", (131, 20), "mpi"),
    ("M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0", (202, 20), "mpi"),
    ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", (14, 20), "mpi:gpu"),
    ("B36/S235|B2/S34", (203, 21), "mpi"),
    ("R2/T4/C4/NN", (41, 20), "mpi"),
    ("model:ising", (262, 20), "mpi"),
    ("model:dendrite", (7, 9, 33), "mpi:gpu"),
    ("E30", (500,), "mpi"),
]
for rule, shape, engine in cases:
    for boundary in ("wrap", "dead"):
        for source in (random_cells(shape, rule), cw.soup(shape, 0.3, seed=1)):
            results = []
            for name in (engine, "reference"):
                world = cw.World(source, rule, boundary=boundary, engine=name, seed=1)
                world.step(5)
                world.paste(np.ones((2,) * len(shape)), (0,) * len(shape))
                counts = world.populations(2).tolist()
                world.step(2)
                bounds = world._simulation.cells.bounds()
                results.append((counts, bounds, world.population, world.to_numpy().tolist()))
            assert results[0] == results[1], (rule, boundary)
print("agreed")
"""


def launch(count, *words, folder=None):
    command = [MPIEXEC, "-n", str(count), sys.executable, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, cwd=folder)


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.slow
def test_uneven_slabs_agree_with_the_reference(count):
    result = launch(count, "-c", SCRIPT, folder=Path(__file__).parents[1])
    assert result.stdout.count("agreed") == count, result.stderr


def test_a_checkpoint_moves_between_numbers_of_ranks_and_only_one_prints(tmp_path):
    words = [
        "-m",
        "cellwright",
        "run",
        "--size",
        "90x401",
        "--seed",
        1,
        "--engine",
        "mpi",
        "--json",
    ]
    for count, generations in ((3, 11), (2, 30)):
        result = launch(
            count,
            *words,
            "-g",
            generations,
            "--checkpoint",
            "run.npz",
            "-o",
            "end.rle",
            folder=tmp_path,
        )
    world = cw.World(cw.soup((401, 90), seed=1), engine="reference")
    world.step(30)
    report = json.loads(result.stdout)
    assert (report["engine"], report["population"]) == ("mpi", world.population)
    assert result.stderr.count("Resuming") == 1
    assert cw.load(tmp_path / "end.rle") == cw.load(tmp_path / "run.npz") == world.snapshot()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.rle"], "no such file"),
        (["glider"], "bounded grid"),
        (["--size", "9999999x9999999"], "memory"),
    ],
)
def test_a_refusal_ends_every_rank_with_one_message(words, cause):
    result = launch(2, "-m", "cellwright", "run", *words, "-g", 1, "--engine", "mpi")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("place", "error", "message"),
    [("__init__", "CellwrightError", "on rank 1: broken"), ("advance", "OSError", "rank 1 failed")],
)
def test_a_fault_on_one_rank_ends_them_all(place, error, message):
    script = f"""
import sys
from cellwright import CellwrightError, cli
from cellwright.base import ranks
from cellwright.engines.cpu.engine import PlaneEngine
def fail(*_):
    raise {error}("broken")
if not ranks.is_leader():
    PlaneEngine.{place} = fail
sys.exit(cli.main(["run", "-g", "1000", "--engine", "mpi"]))
"""
    result = launch(2, "-c", script)
    assert result.returncode != 0
    assert result.stderr.count(message) == 1
    assert "Traceback" not in result.stderr


def test_a_script_runs_the_leaders_cells_and_ends_when_one_rank_fails():
    script = """
import numpy as np, cellwright as cw
from mpi4py import MPI
rank = MPI.COMM_WORLD.rank
worlds = []
for engine, seed in (("mpi", rank), ("reference", 0)):
    random = np.random.default_rng(seed).random
    worlds.append(cw.World(random((30, 20)) < 0.5, engine=engine))
    worlds[-1].paste(random((30, 5)) < 0.5)
    worlds[-1].step(3)
print("agreed" * np.array_equal(*(world.to_numpy() for world in worlds)), flush=True)
worlds[0].step()
if rank == 1:
    cw.load("missing.rle")
worlds[0].step()
"""
    result = launch(2, "-c", script)
    assert result.stdout.count("agreed") == 2
    assert result.returncode


def test_a_scene_alone_cannot_ask_independent_tasks_to_share_a_world(tmp_path):
    (tmp_path / "scene.toml").write_text('size = "20x20"\nengine = "mpi"\ngenerations = 3\n')
    result = launch(2, "-m", "cellwright", "run", "scene.toml", "-o", "end.rle", folder=tmp_path)
    assert result.returncode
    assert "give --engine mpi on the command line" in result.stderr
    assert not (tmp_path / "end.rle").exists()
