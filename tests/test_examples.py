"""The jobs in examples/, at a small size, and the refusals that a newcomer meets in them."""

import base64
import io
import runpy
import shutil
import sys
import zipfile
from collections import Counter
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

import cellwright as cw

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a script in an empty folder, and return the lines that it prints."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", line.split())
        runpy.run_path(str(EXAMPLES / sys.argv[0]), run_name="__main__")
        return capsys.readouterr().out.splitlines()

    return run


def test_a_folder_of_patterns(run):
    Path("patterns").mkdir()
    for name in ("acorn.rle", "gosper-gun.rle"):
        shutil.copy(EXAMPLES / name, "patterns")
    with zipfile.ZipFile("patterns/more.zip", "w") as archive:
        archive.writestr("blinker.lua", "")
    *listing, skipped, result = run("golly_folder.py patterns gosper-gun.rle")
    assert listing == ["acorn.rle: 7 cells, B3/S23", "gosper-gun.rle: 36 cells, B3/S23"]
    assert skipped.startswith("skipped patterns/more.zip") and "runs no scripts" in skipped

    # The gun adds a glider every 30 generations.
    near = cw.World(cw.load("gosper-gun"))
    near.step(60 + 2**40 % 30)
    population = near.population + 5 * (2**40 // 30 - 2)
    assert result.endswith(f"{2**40:,}: {population:,} cells")
    assert cw.load("far.mc").population == population
    assert np.asarray(Image.open("far.png")).any()


def test_a_rule_and_its_movie(run):
    ranking = run("rule_movie.py --count 2 --side 12 --resolution 64x48")
    assert len(ranking) == 2
    assert ranking[0].endswith(f" {cw.load('best.npz').rule}")
    with Image.open("best.webp") as movie:
        assert (movie.n_frames, movie.size) == (19, (64, 48))
        assert np.asarray(movie.convert("L")).max() > 128


def test_python_says_how_to_make_a_movie(tmp_path):
    with pytest.raises(cw.CellwrightError, match=r"for a movie, .* `cellwright run`"):
        cw.load("glider").save(tmp_path / "glider.mp4")


def test_the_notebook_sweeps_and_plots(tmp_path):
    notebook = nbformat.read(EXAMPLES / "density_sweep.ipynb", as_version=4)
    nbformat.validate(notebook)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["parameters"].source += "\nside, generations, seeds = 32, 20, 2"
    starts = "np.allclose(shares[:, :, 0].mean(axis=1), densities, atol=0.05)"
    notebook.cells.append(nbformat.v4.new_code_cell(starts))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    def shown(cell, kind):
        (data,) = (output.data[kind] for output in cell.outputs if "data" in output)
        return data

    assert shown(cells["sweep"], "text/plain") == "(19, 2, 21)"
    assert shown(notebook.cells[-1], "text/plain") == "True"
    for name in ("plot", "world"):
        picture = Image.open(io.BytesIO(base64.b64decode(shown(cells[name], "image/png"))))
        assert picture.convert("L").getextrema() == (0, 255)


def test_the_ising_notebook_follows_onsagers_curve(tmp_path):
    notebook = nbformat.read(EXAMPLES / "ising.ipynb", as_version=4)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["parameters"].source += "\nside, temperatures = 96, np.array([1.6, 2, 2.1, 3])"
    near = "np.allclose(measured, onsager(temperatures), atol=[0.003, 0.003, 0.01, 0.05])"
    notebook.cells.append(nbformat.v4.new_code_cell(near))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert notebook.cells[-1].outputs[0].data["text/plain"] == "True"
    assert all("image/png" in cells[name].outputs[-1].data for name in ("plot", "world"))


def test_the_two_glider_collisions_are_the_published_ones(run):
    *lines, summary = run("collisions.py")
    assert summary.startswith("71 collisions") and summary.endswith("28 leave nothing")
    found = Counter((line.startswith("head-on"), line.split(": ")[1]) for line in lines)
    # From LifeWiki's "2-glider collision": how many are at a right angle, and how many head-on.
    published = {
        "nothing": (11, 17),
        "1 block": (3, 3),
        "1 blinker": (2, 1),
        "1 beehive": (1, 0),
        "1 boat": (0, 1),
        "1 loaf": (0, 1),
        "1 pond": (1, 1),
        "1 eater 1": (1, 0),
        "1 glider": (1, 1),
        "4 beehive": (3, 2),
        "4 blinker": (2, 1),
        "2 glider": (0, 0),  # a miss
    }
    assert {it: (found[False, it], found[True, it]) for it in published} == published
