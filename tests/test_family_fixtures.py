"""Stored models, phases, batches and films, which every later release must carry on alike.

They were written once, by cellwright. Add to them, but never write them again.
"""

import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cellwright as cw
from cellwright.base import device
from cellwright.cli import main

FIXTURES = Path(__file__).parent / "fixtures" / "families"
# Each one's rule, its populations from generation 3 to 8, and a sum that tells where the cells end.
WORLDS = {
    "model": ("fire", [36, 35, 38, 31, 18, 11], 393),
    "model-3d": ("frost", [103, 111, 215, 319, 855, 863], 2120391),
    "built-in-model": ("model:ising", [25, 21, 17, 15, 14, 17], 427),
    "line": ("E110", [8, 8, 10, 11, 11, 14], 131),
    "blocks": ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", [5, 5, 5, 5, 5, 5], 396),
    "alternating": ("B36/S235|B2/S34", [24, 20, 16, 20, 21, 18], 461),
    "history": ("LifeHistory", [12, 14, 15, 16, 20, 24], 635),
    "triangles": ("B45/S34L", [17, 16, 20, 17, 11, 9], 284),
    "cyclic": ("R1/T1/C4/NN", [27, 22, 29, 38, 38, 35], 1801),
}


def test_every_stored_world_is_checked():
    assert {path.stem for path in FIXTURES.glob("*.npz")} == WORLDS.keys()


@pytest.mark.parametrize("name", WORLDS)
def test_a_world_goes_on_as_it_did(name):
    world = cw.World(cw.load(FIXTURES / f"{name}.npz"), engine="reference")
    assert world.generation == 3
    populations = world.populations(5).tolist()
    assert (str(world.rule), populations, world.to_numpy().astype(int).cumsum().sum()) == WORLDS[
        name
    ]


def test_a_batch_a_haul_and_a_guns_identity_unpickle():
    batch, haul, gun = pickle.loads((FIXTURES / "objects.pickle").read_bytes())
    assert batch.generation == 2
    assert batch.populations(3).tolist() == [[29, 37], [32, 34], [27, 26], [22, 18]]
    assert (haul.seed, haul.soups, haul["xs4_33"], sum(haul.values())) == ("a", 3, 13, 34)
    assert cw.census(haul.soup(haul.samples["xq4_153"][0]))["xq4_153"] == 1
    assert (gun.growth.kind, gun.growth.period) == ("gun", 30)


def test_a_vox_keeps_its_states_and_its_grid():
    model = cw.load(FIXTURES / "states.vox")
    assert model.boundary == "dead"
    np.testing.assert_array_equal(model.to_numpy(), np.arange(24).reshape(2, 3, 4) % 5)


@pytest.mark.skipif(not device.adapters(), reason="needs a GPU driver")
def test_a_scene_of_a_film_plays(tmp_path):
    assert cw.load(scene := FIXTURES / "film.toml").population == 10
    assert main(["run", str(scene), "-o", str(tmp_path / "film.webp")]) == 0
    with Image.open(tmp_path / "film.webp") as film:
        assert (film.size, film.n_frames, film.mode) == ((32, 24), 3, "RGBA")
