"""Macrocell files, and trees in the other formats."""

import shutil
import subprocess
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from worlds import random_cells

import cellwright as cw
from cellwright.base import memory
from cellwright.formats import macrocell_nodes

GUN = Path(__file__).parents[2] / "examples" / "gosper-gun.rle"
GLIDER = "[M2]\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n"


@pytest.fixture(scope="module")
def far_gun():
    world = cw.World(cw.load(GUN), engine="hashlife")
    world.step(2**80)
    return world.snapshot()


def test_the_root_is_centred_one_row_down():
    assert cw.parse(GLIDER) == cw.Pattern(cw.parse("bo$2bo$3o!"), position=(1, 0))
    assert cw.parse("[M2]\n#R /2/3\n1 0 1 2 0").to_numpy(box=((0, -1), (2, 2))).tolist() == [
        [0, 1],
        [2, 0],
    ]
    assert cw.parse("[M2]\n").population == 0


def test_untidy_text_and_notes(tmp_path):
    text = "\ufeff\r\n[M2] (x)\r\n#N Glider\r\n#r b3/s23\r\n#G 1,000\r\n"
    text += "  .*$..*$***$ \r\n\r\n#C hi\r\n4  0 0\t0 1"
    pattern = cw.parse(text)
    assert pattern == cw.parse(GLIDER)
    pattern.save(path := tmp_path / "glider.mc")
    assert path.read_text().splitlines()[1:5] == ["#R B3/S23", "#G 1000", "#N Glider", "#C hi"]


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ("*$\n4 0 0 0 2", "line 3: .*come before it"),
        ("*$\n5 0 0 0 1", "line 3: .*one level below"),
        ("*$\n3 0 0 0 1", "line 3: .*above the leaves"),
        ("*$\n**$\n4 0 0 0 2", "line 2: .*never reaches"),
        ("*********$", "line 2: .*8 rows of 8"),
        ("*$" * 9, "line 2: .*8 rows of 8"),
        ("*$\n4 0 0 1", "line 3: .*neither a leaf"),
        ("#R /2/3\n1 0 0 0 3", "line 3: .*from 0 to 2"),
        ("#G soon", "line 2: #G takes"),
        ("#R B3/S23\n#R B36/S23", "line 3: .*twice"),
        ("#RB36/S23\n*$", "line 2: a space"),
        ("#R B3/S23:T2,2\n*$", "line 2: .*outside"),
        ("#FRAMES 2 0 2^0", "line 2: .*timeline"),
    ],
)
def test_a_broken_file_gets_its_line_and_cause(nodes, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.parse(f"[M2]\n{nodes}")


@pytest.mark.parametrize("name", ["a.mc", "a.mc.gz"])
@pytest.mark.parametrize(
    "rule", ["B3/S23", "345/2/256", "WireWorld", "B3/S23:T70,45", "B3/S23:P0,40"]
)
def test_round_trips(tmp_path, name, rule):
    position = None if ":" in rule else (-(10**25), 77)
    pattern = cw.Pattern(random_cells((33, 70), rule), rule, position=position)
    pattern.save(tmp_path / name)
    assert cw.load(tmp_path / name) == pattern


@pytest.mark.parametrize("name", ["gun.mc", "gun.npz"])
def test_a_huge_world_is_saved_and_resumed_as_a_tree(tmp_path, far_gun, name):
    moved = cw.Pattern(far_gun, position=(12345, -7))
    moved.save(path := tmp_path / name)
    assert path.stat().st_size < 50_000
    loaded = cw.load(path)
    assert loaded == moved != far_gun
    world = cw.World(loaded)
    world.step(30)
    assert (world.generation, world.population) == (2**80 + 30, far_gun.population + 5)


def test_a_huge_pattern_can_be_turned(far_gun):
    turned = far_gun.rotate()
    assert (turned.shape, turned.position) == (far_gun.shape[::-1], far_gun.position)
    assert turned.rotate(3) == far_gun != turned
    corner = far_gun.to_numpy(box=(far_gun.position, (20, 40)))
    place = (turned.position[0] + turned.shape[0] - 40, turned.position[1])
    np.testing.assert_array_equal(turned.to_numpy(box=(place, (40, 20))), np.rot90(corner))


@pytest.mark.parametrize("name", ["gun.rle", "gun.npy"])
def test_listing_a_huge_world_is_refused_with_the_way_out(tmp_path, far_gun, name):
    with pytest.raises(cw.CellwrightError, match=r"\.npz"):
        far_gun.save(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_sparse_tree_is_written_as_rle():
    world = cw.World(cw.parse("b2o$2o$bo!"))
    world.step(2**70)
    assert cw.parse(world.snapshot().to_rle()) == world.snapshot()
    assert world.population == 116


@pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly's bgolly")
@pytest.mark.parametrize(
    ("rule", "algorithm"), [("B36/S23", "HashLife"), ("345/2/4", "Generations")]
)
def test_golly_reads_ours_and_we_read_gollys(tmp_path, rule, algorithm):
    world = cw.World(cw.Pattern(random_cells((33, 70), rule), rule, position=(-50, 9)))
    world.save(start := tmp_path / "start.mc")
    command = ["bgolly", "-a", algorithm, "-m", "50", "-o", tmp_path / "end.mc", start]
    subprocess.run(command, check=True, capture_output=True)
    world.step(50)
    assert cw.load(tmp_path / "end.mc") == world.snapshot()


@pytest.mark.parametrize(
    ("rule", "side"), [("B3/S23", 2048), ("B3/S23:T2048,2048", 2048), ("345/2/4", 1536)]
)
def test_a_soup_is_read_in_a_few_times_its_files_size(tmp_path, rule, side):
    soup = cw.Pattern(random_cells((side, side), rule), rule)
    soup.save(path := tmp_path / "soup.mc")
    tracemalloc.start()
    try:
        loaded, peak = cw.load(path), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10 * path.stat().st_size
    np.testing.assert_array_equal(loaded.to_numpy(), soup.to_numpy())


def test_a_fault_far_into_a_file_gets_its_line():
    with pytest.raises(cw.CellwrightError, match=r"line 200002: '\*é\$' is neither"):
        cw.parse("[M2]\n" + "*$\n#C é\n" * 100_000 + "*é$\n")


def test_too_many_nodes_for_memory_are_refused_early(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 2**25)
    with pytest.raises(cw.CellwrightError, match="reading 500,000 lines of nodes needs"):
        cw.parse("[M2]\n" + "*$\n" * 500_000)


def test_memory_that_runs_out_while_reading_is_a_refusal(tmp_path, monkeypatch):
    monkeypatch.setattr(macrocell_nodes, "read", lambda *_: np.empty(2**60, np.uint8))
    (path := tmp_path / "glider.mc").write_text(GLIDER)
    with pytest.raises(cw.CellwrightError, match=r"glider\.mc: there is not enough memory"):
        cw.load(path)
