"""dblife, Xlife, what DOS and forums add to a file, and files that are not patterns at all."""

import bz2
import io
import lzma
import pickle
import tarfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cellwright as cw
from cellwright.cells.content import Notes
from cellwright.searching.listing import listed

# As (y, x). No symmetry maps it to itself, and its second row is empty.
SHAPE = [(0, 1), (2, 0), (2, 4), (2, 5), (2, 6)]
TEXTS = {
    "RLE": "#CXRLE Pos=0,0\nx = 7, y = 3\nbo2$o3b3o!\n",
    "plaintext": "!a\n.O\n\nO...OOO\n",
    "dblife": "! a\n.O\n.\nO3.3O\n",
    "Life 1.05": "#Life 1.05\n#P 0 0\n.*\n.\n*...***\n",
    "Xlife": "#A\n 1 0\n 0 2\n 4 2\n 5 2\n 6 2\n",
    "MCell": "#MCell 4\n#L .A2$A3.3A\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cells_of(pattern):
    return [tuple(cell) for cell in (np.argwhere(pattern.to_numpy()) + pattern.position).tolist()]


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
@pytest.mark.parametrize(
    "untidy",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\r\n") + "\x1a",
        lambda text: text.rstrip() + "\x1a\x1a\0\0\r\n",
        lambda text: f"Code: Select all\n{text}",
        lambda text: f"\ufeff\n CODE: SELECT ALL\r\n\r\n{text}",
        lambda text: f"Code: Select all{text}",
    ],
)
def test_what_dos_and_forums_add_changes_nothing(text, untidy):
    assert cells_of(cw.parse(untidy(text))) == SHAPE


def test_ctrl_z_ends_the_cells_but_not_a_comment():
    with pytest.warns(UserWarning, match="line 7: Ctrl-Z ends the file"):
        assert cells_of(cw.parse(TEXTS["Xlife"] + "\x1a9 9\n")) == SHAPE
    assert cw.parse("#C a\x1ab\n3o!").population == 3


def test_z_is_a_live_cell_and_no_prefix():
    assert cells_of(cw.parse("x = 7, y = 3\nbz2$x3by2z!")) == SHAPE
    assert cw.parse("x = 2, y = 1, rule = /2/3\nzB!").to_numpy().tolist() == [[1, 2]]


def test_dblife_moves_its_cursor_first():
    pattern = cw.parse("! Name: Hook\n2k10h@!\n.O\n! between\n\nO3.3O\n")
    assert cells_of(pattern) == [(y - 2, x - 10) for y, x in SHAPE]
    assert pattern._content.notes == Notes("Hook", "", ("between",))
    assert cells_of(cw.parse("jl@!\n2...O")) == [(1, 5)]


def test_xlife_has_notes_an_offset_and_a_rule():
    pattern = cw.parse("#N Pair\n#C a note\n#U 23/36\n#R 10 -20\n-1  0\n  0 -1\n")
    assert (cells_of(pattern), str(pattern.rule)) == ([(-21, 10), (-20, 9)], "B36/S23")
    assert pattern._content.notes == Notes("Pair", "", ("a note",))
    assert cw.parse("#R -22 -57\n3o!").position == (0, 0)  # in RLE, as in Golly, it is a comment


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("!\n3O\n2O4\nO", "line 3: a row ends inside a count"),
        ("!\n.1.\n1..", "line 2: '1' is a count here"),
        ("!\n3O\n4k@!\nO", "line 3: the cursor can move only before"),
        ("!\n3O\n2Ox", "line 3: 'x' is not a count or a cell"),
        ("#R\n1 2\n3\n", "line 3: a line is a cell's x and y"),
        ("#A\n1 2\n#I glider 3 4\n", "line 3: #I adds another part"),
        ("#R 1 1\n1 2\n#R 5 5\n1 2\n", "line 3: lists that start at different places"),
        ("Code: Select all\n\nx = 1, y = 1\nq?!", "line 4: '[?]' has no meaning"),
    ],
)
def test_a_broken_file_gets_its_line_and_cause(text, message):
    with pytest.raises(cw.CellwrightError, match=f"^{message}"):
        cw.parse(text)


def tiff():
    Image.new("L", (4, 4)).save(file := io.BytesIO(), "TIFF")
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"Kaydara FBX Binary  \0\x1a\0", "a 3D program's scene"),
        (tiff(), "a TIFF picture"),
        (b"\x7fELF\x02\x01\x01" + bytes(60), "a program"),
        (bz2.compress(b"3o!"), "compressed with bzip2"),
        (lzma.compress(b"3o!"), "compressed with xz"),
        (b"7z\xbc\xaf\x27\x1c\0\x04", "a 7-Zip archive"),
        (tarfile.TarInfo("3.rle").tobuf(), "a tar archive"),
        (pickle.dumps([1]), "a Python pickle"),
        (b"#" + np.random.default_rng(1).bytes(900), "binary data"),
        (bytes(100), "binary data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_binary_file_is_called_what_it_is(data, kind):
    Path("a.rle").write_bytes(data)
    with pytest.raises(cw.CellwrightError, match=rf"^a\.rle: it is {kind}") as caught:
        cw.load("a.rle")
    assert "UTF" not in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_wide_text_is_blamed_on_its_encoding(encoding):
    Path("a.rle").write_text(TEXTS["RLE"], encoding)
    with pytest.raises(cw.CellwrightError, match="must be UTF-8"):
        cw.load("a.rle")


@pytest.mark.parametrize(
    "text",
    ["sep=,\nrule,note\nB36/S23,a\n", "\ufeffSEP=|\r\nn|rule\r\n1|B36/S23", '"sep=;";\nB36/S23\n'],
)
def test_a_list_of_rules_may_name_its_separator(text):
    Path("rules.csv").write_text(text, "utf-8")
    assert list(map(str, listed("rules.csv"))) == ["B36/S23"]
