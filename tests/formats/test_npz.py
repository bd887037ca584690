import io
import json
import zipfile

import numpy as np
import pytest

import cellwright as cw
from cellwright import formats
from cellwright.cells.packed import Packed
from cellwright.cells.runs import Runs
from cellwright.formats import npz_cells

FAR = 10**30
STATES = np.random.default_rng(3).integers(0, 10, (7, 5, 11))
DENSE = cw.Pattern(STATES, "4/4/10/M", position=(FAR, -3, -FAR))
SPARSE = cw.parse("x = 0, y = 0, rule = 2/3/4\nA2.3C$B2$C.A!")


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(npz_cells, "SLAB_CELLS", 120)
    monkeypatch.setattr(npz_cells, "RUNS_PER_PART", 2)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "world.npz"


def rewrite(path, description=(), **arrays):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    changed = json.loads(members["cellwright.json"]) | dict(description)
    members["cellwright.json"] = json.dumps(changed)
    for name, array in arrays.items():
        np.save(data := io.BytesIO(), array)
        members[f"{name}.npy"] = data.getvalue()
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


@pytest.mark.parametrize(
    "pattern",
    [
        DENSE,
        SPARSE,
        cw.soup((33, 17), seed=4),
        cw.soup((3, 4, 5), seed=4),
        cw.Pattern([[0, 200], [3, 0]]),
        cw.parse(f"#CXRLE Pos={FAR},-{FAR} Gen={FAR}\n#N Far\n#O Me\n#C é\n2o{FAR}bo{FAR}$o!"),
        cw.parse("x = 3, y = 1, rule = B2/S:P1000000000,7\n3o!"),
        cw.parse("x = 0, y = 0, rule = B2/S:T9,7\n!"),
        cw.parse("!"),
    ],
    ids=repr,
)
def test_a_world_comes_back_whole(path, pattern):
    pattern.save(path)
    before, after = pattern._content, formats.read(path)
    assert cw.load(path) == pattern
    for name in ("rule", "grid", "generation", "notes", "file_corner", "frame"):
        assert getattr(after, name) == getattr(before, name)


def test_dense_worlds_stay_packed_and_sparse_ones_stay_runs(path):
    for pattern, store in ((DENSE, Packed), (SPARSE, Runs)):
        pattern.save(path)
        assert isinstance(formats.read(path).cells, store)


@pytest.mark.parametrize("boundary", ["wrap", "dead", "infinite"])
def test_a_resumed_run_matches_an_unbroken_one(path, boundary):
    world = cw.World(cw.soup((20, 27), seed=1), "345/2/4", boundary=boundary, engine="reference")
    world.step(5)
    world.save(path)
    resumed = cw.World(cw.load(path), engine="reference")
    for either in (world, resumed):
        either.step(6)
    assert (resumed.generation, resumed.snapshot()) == (11, world.snapshot())


def test_numpy_reads_a_slab_alone(path):
    DENSE.save(path)
    with np.load(path) as archive:
        description, slab = json.loads(archive["cellwright.json"]), archive["slab_1"]
    assert description["cells"] == {"layout": "planes", "planes": 4, "slab_height": 2}
    assert (description["origin"], description["extent"]) == ([-FAR, -3, FAR], [11, 5, 7])
    bits = np.unpackbits(slab, axis=-1, count=11, bitorder="little")
    assert np.array_equal(sum(plane << bit for bit, plane in enumerate(bits)), STATES[2:4])


@pytest.mark.parametrize(
    ("pattern", "description", "arrays", "message"),
    [
        (DENSE, {"version": 2}, {}, "version 2 .* upgrade cellwright"),
        (DENSE, {"generation": "5"}, {}, "generation is missing or invalid"),
        (DENSE, {"boundary": "wrap"}, {}, "grid is invalid"),
        (DENSE, {"boundary": "wrap", "grid": [5, 5, 5]}, {}, "outside its grid"),
        (DENSE, {"extent": [FAR, 5, 7]}, {}, "too short"),
        (DENSE, {"rule": "4/4/5/M"}, {}, "state 9"),
        (DENSE, {}, {"slab_0": np.zeros((4, 2, 5, 3), np.uint8)}, "wrong shape"),
        (DENSE, {}, {"slab_0": np.full((4, 2, 5, 2), 8, np.uint8)}, "beyond the end of a row"),
        (DENSE, {}, {"slab_0": np.array([None])}, "pickled"),
        (SPARSE, {"cells": {"layout": "runs", "parts": 9}}, {}, "starts_3.npy is missing"),
        (SPARSE, {}, {"starts_0": np.array([3, 0], np.uint8)}, "part 0 are invalid"),
        (SPARSE, {}, {"lengths_1": np.array([7, 1], np.uint8)}, "part 1 are invalid"),
        (SPARSE, {}, {"states_0": np.array([1], np.uint8)}, "differ in length"),
    ],
)
def test_a_file_that_makes_no_sense_is_refused(path, pattern, description, arrays, message):
    pattern.save(path)
    rewrite(path, description, **arrays)
    with pytest.raises(cw.CellwrightError, match=rf"world\.npz: .*{message}"):
        cw.load(path)


@pytest.mark.parametrize("pattern", [DENSE, SPARSE], ids=["dense", "sparse"])
def test_damage_is_refused_or_harmless(path, pattern):
    pattern.save(path)
    whole, refused = path.read_bytes(), 0
    for index in range(0, len(whole), 13):
        for data in (
            whole[:index],
            whole[:index] + bytes([~whole[index] & 255]) + whole[index + 1 :],
        ):
            path.write_bytes(data)
            try:
                assert cw.load(path) == pattern
            except cw.CellwrightError:
                refused += 1
    assert refused > len(whole) // 13


def test_another_programs_npz_names_the_way_out(path):
    np.savez(path, cells=STATES)
    with pytest.raises(cw.CellwrightError, match=r"not a \.npz that cellwright wrote.*\.npy"):
        cw.load(path)
