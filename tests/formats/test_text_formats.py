"""Plaintext, Life 1.05 and 1.06, MCell and RLE3."""

import gzip
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import cellwright as cw
from cellwright.cells.content import Notes
from cellwright.cli import main
from cellwright.formats import life, rle_decoding

# As (y, x). No symmetry maps it to itself, and its second row is empty.
SHAPE = [(0, 1), (2, 0), (2, 2), (2, 3)]
PLAINTEXT = "!Name: Hook\n!Author: Ann\n!A note\n.O\n\nO.OO\n"
LIFE_105 = "#Life 1.05\n#D Name: Hook\n#D Author: Ann\n#D A note\n#N\n#P 0 0\n.*\n.\n*.**\n"
LIFE_106 = "#Life 1.06\n#D Name: Hook\n#D Author: Ann\n#D A note\n1 0\n0 2\n2 2\n3 2\n"
MCELL = (
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D Name: Hook\n#D Author: Ann\n#D A note\n#L .A2$A.2A\n"
)
RLE3 = "3D version=1 size=9 pos=1,2,3 gen=7\n#N Hook\nx=3 y=2 z=3 rule=3D4..5/5\nbo$o2/$2bo!\n"
NOTES = Notes("Hook", "Ann", ("A note",))
UNTIDINESS = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: f"\ufeff{text}",
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "indented": lambda text: "".join(f" \t{line}" for line in text.splitlines(True)),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "blank lines round it": lambda text: f"\n \n{text}\n\n",
    "no last line end": str.rstrip,
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cells_of(pattern):
    return [tuple(cell) for cell in (np.argwhere(pattern.to_numpy()) + pattern.position).tolist()]


def random_cells(shape, seed, density=0.3):
    return np.random.default_rng(seed).random(shape) < density


@pytest.mark.parametrize("untidy", UNTIDINESS.values(), ids=UNTIDINESS)
def test_untidy_files_give_the_clean_result(untidy):
    for text in (PLAINTEXT, LIFE_105, LIFE_106, MCELL):
        Path("file").write_bytes(gzip.compress(untidy(text).encode()))
        pattern = cw.load("file")
        assert (cells_of(pattern), pattern._content.notes) == (SHAPE, NOTES)
        assert (str(pattern.rule), pattern.boundary) == ("B3/S23", "infinite")
    cube = cw.parse(untidy(RLE3))
    assert cells_of(cube) == [(3, 2, 2), (3, 3, 1), (5, 3, 3)]
    assert (cube.shape, cube.boundary, cube.generation) == ((9, 9, 9), "wrap", 7)
    assert (str(cube.rule), cube._content.notes.name) == ("4-5/5/2/M", "Hook")


@pytest.mark.parametrize(
    "text",
    [
        ".*..\n....\n*.**",
        ".o\n! between rows\n.\nx.XO\n! last",
        "!\n   O\n\n  O OO\n",
        "#life 1.05\n#p 0 0\n.*\n\n\n.\n#P\n*.**",
        "#D no first line\n.*\n.\n*.**",
        "#P 2 2\n**\n#P 1 0\n*\n#P 0 2\n*.*\n",
        "#Life 1.06\n3 2\n\n+1\t-0 # a remark\n0 2\n2 2\n3 2",
        "#mcell\n#game life\n#l .A\n#L 2\n#L $A.AA$$",
    ],
)
def test_other_ways_to_write_the_same_cells(text):
    assert cells_of(cw.parse(text)) == SHAPE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n!a\n.O\n.Q\n", "line 4: 'Q' is not a cell"),
        (".O\n. O\n", "line 2: a row has both dots and spaces"),
        ("!\n.O!a\n", "line 2: a comment needs a line of its own"),
        ("#Life 1.05\n#P 1\n*", "line 2: #P takes x and y"),
        ("#Life 1.05\n#P 0 0\n\n2*", "line 4: '2' is not a cell"),
        ("#Life 1.05\n#R 9/3\n*", "line 2: cannot use the rule"),
        ("#Life 1.05\n#I other 0 0\n", "line 2: #I includes"),
        ("#Life 1.05\n#R 23/3:T4,4\n#P 1 0\n**", "line 2: a cell lies outside the 4x4 grid"),
        ("#Life 1.06\n0 0\n1\n", "line 3: a line is a cell's x and y"),
        ("#Life 1.06\n0 0 1\n", "line 2: a line is a cell's x and y"),
        ("#MCell\n#GAME Weighted Life\n#RULE 23/3\n#L A", "line 3: .* Weighted Life rule"),
        ("#MCell\n#BOARD 2x2\n#L 3A", "line 2: a cell lies outside"),
        ("#MCell\n#BOARD 2\n#L A", "line 2: #BOARD is like"),
        ("#MCell\n#L A$\n#L 12", "line 3: the pattern ends inside a count"),
        ("#MCell\n#L 2o", "line 2: 'o' is not a state"),
        ("#MCell\n#L A\nAA", "line 3: 'AA' does not start with #"),
        ("3D version=2\no!", "line 1: .* version 1"),
        ("3D size=2 pos=0,0\no!", "line 1: pos must be x,y,z"),
        ("3D size=2\no/\n/o!", "line 3: a cell lies outside the 2x2x2 grid"),
        ("3D size=2\nx=1 y=1 z=1 rule=B3/S23\no!", "line 2: B3/S23 is a 2D rule"),
        ("x = 1, y = 1\no/o!", "line 2: '/' has no meaning"),
    ],
)
def test_a_broken_file_gets_its_name_line_and_cause(text, message):
    Path("broken").write_text(text)
    with pytest.raises(cw.CellwrightError, match=f"^broken: {message}"):
        cw.load("broken")


def test_life_105_takes_a_rule_and_a_grid():
    pattern = cw.parse("#Life 1.05\n#R 23/36:T10,6\n#P -2 -1\n**\n")
    assert (str(pattern.rule), pattern.shape) == ("B36/S23", (6, 10))
    assert cells_of(pattern) == [(2, 3), (2, 4)]


def test_mcell_has_a_board_and_many_states():
    pattern = cw.parse("#MCell\n#GAME Generations\n#RULE 2/1\n#RULE 3/99\n#BOARD 9x4\n#L BaA$bX")
    assert (str(pattern.rule), pattern.boundary) == ("2/13/99", "dead")
    assert pattern.to_numpy()[1:3, 4:6].tolist() == [[2, 25], [72, 0]]
    wired = cw.parse("#MCell\n#GAME Rules table\n#GOLLY WireWorld\n#BOARD 5x5\n#WRAP 1\n#L C")
    assert (str(wired.rule), wired.boundary, cells_of(wired)) == ("WireWorld", "wrap", [(2, 2)])
    with pytest.warns(UserWarning, match="no state 5"):
        assert cw.parse("#MCell\n#RULE /2/3\n#L ABE").to_numpy().tolist() == [[1, 2, 1]]


@pytest.mark.parametrize("name", ["a.cells", "a.cells.gz", "a.lif", "a.life", "a.LIF.GZ"])
@pytest.mark.parametrize("seed", range(4))
def test_flat_round_trips(monkeypatch, name, seed):
    monkeypatch.setattr(life, "CHUNK_CHARACTERS", 50)
    monkeypatch.setattr(life, "CELLS_AT_ONCE", 7)
    cells = random_cells((5 + 9 * seed, 40 - 9 * seed), seed, seed / 4)
    cells[0, 0] = seed > 0
    pattern = cw.Pattern(cells, position=(0, 0) if "cells" in name else (-7, 10**30))
    pattern.save(name)
    assert cw.load(name) == pattern


@pytest.mark.parametrize("rule", ["3D4,5/5", "3D0..6/1,3F", "3D/2C", "3D12/1E", "3D3/3,4H"])
@pytest.mark.parametrize("density", [0, 0.01, 0.4])
def test_rle3_round_trips(monkeypatch, rule, density):
    monkeypatch.setattr(rle_decoding, "CHUNK_BYTES", 16)
    monkeypatch.setattr("cellwright.cells.streaming.CELLS_AT_ONCE", 30)
    world = cw.World(random_cells((12, 12, 12), 5, density), rule, engine="reference")
    world.save("cube.rle3.gz")
    assert cw.load("cube.rle3.gz") == world.snapshot()


@pytest.mark.parametrize(
    ("name", "expected"),
    [("a.cells", PLAINTEXT.replace(".O\n\n", ".O..\n....\n")), ("a.lif", LIFE_106)],
)
def test_converting_keeps_the_notes(name, expected):
    Path("in.rle").write_text("#N Hook\n#O Ann\n#C A note\nbo2$ob2o!")
    assert main(["run", "in.rle", "-o", name]) == main(["run", name, "-o", "out.rle"]) == 0
    assert Path(name).read_text() == expected
    assert cw.load("out.rle")._content.notes == NOTES


def test_rle3_is_written_as_golly_writes_it():
    cw.parse(RLE3).save("out.rle3")
    assert Path("out.rle3").read_text() == RLE3.replace("4..5", "4,5")


@pytest.mark.parametrize(
    ("world", "name", "message"),
    [
        (cw.World([[1]], "B36/S23"), "a.cells", "cannot hold the rule of a B36/S23 world"),
        (cw.World([[2]], "/2/3"), "a.lif", "cannot hold the states"),
        (cw.World([[[1]]], "3D4/5"), "a.lif", "cannot hold a 3D world"),
        (cw.World([[1]]), "a.rle3", "cannot hold a 2D world"),
        (cw.World([[[1]]], "4/4/5/M"), "a.rle3", "rules of two states"),
        (cw.World([[[1, 1]]], "3D4/5"), "a.rle3", "a cube that wraps"),
        (cw.World([[[1]]], "3D4/5", boundary="dead"), "a.rle3", "a cube that wraps"),
        (cw.World(cw.parse("o1000000000$1000000000bo!")), "a.cells", "limit of 1.0 GiB"),
        (cw.World(cw.parse("1000000000o!")), "a.lif", "the limit is 268,435,456"),
    ],
)
def test_a_format_says_what_it_cannot_hold(world, name, message):
    with pytest.raises(cw.CellwrightError, match=message):
        world.save(name)
    assert not Path(name).exists()


def test_a_lost_grid_is_noticed_and_life_106_keeps_gollys_coordinates():
    with pytest.warns(UserWarning, match="without their grid"):
        cw.World(np.eye(4, 6)).save("a.lif")
    assert cells_of(cw.load("a.lif")) == [(-2, -3), (-1, -2), (0, -1), (1, 0)]


@pytest.mark.parametrize(
    "text",
    [
        "#Life 1.06\n1000000000 -1000000000\n0 0\n",
        "#Life 1.05\n#P 1000000000 -1000000000\n*\n#P 0 0\n*\n",
        "#MCell\n#L 1000000000.A1000000000$A\n",
    ],
)
def test_distant_cells_cost_nothing(text):
    cw.parse(text).save("far.lif")
    pattern = cw.load("far.lif")
    assert (pattern.shape, pattern.population) == ((10**9 + 1,) * 2, 2)


def test_a_vast_cube_costs_nothing():
    cube = cw.parse(f"3D size={10**20}\no{10**19}/{10**19}${10**19}bo!")
    cube.save("far.rle3")
    assert (cw.load("far.rle3"), cube.population) == (cube, 2)


@pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly's bgolly")
@pytest.mark.parametrize("name", ["a.cells", "a.lif", "a.life.gz"])
def test_golly_reads_what_we_write(name):
    cells = random_cells((30, 90), 3)
    cells[4] = False
    cw.parse("#N Soup\n#O Ann\n#C 3 4\n" + cw.Pattern(cells).to_rle().partition("\n")[2]).save(name)
    subprocess.run(["bgolly", "-m", "0", "-o", "golly.rle", name], check=True, capture_output=True)
    np.testing.assert_array_equal(cw.load("golly.rle").to_numpy(), cells)
