"""Exporting a page, as far as that can be checked without a browser."""

import base64
import io
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from cellwright.base.grid import Grid
from cellwright.cli import main
from cellwright.export.web.fitting import fits
from cellwright.rules import parse_rule


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.html"


def test_a_page_is_small_and_needs_nothing_else(page):
    assert main(["export", "builder-decay", "-o", str(page)]) == 0
    text = page.read_text("utf-8")
    assert page.stat().st_size < 300_000
    assert "default-src 'none'" in text
    assert set(re.findall(r'(?:src|href)="(\w+)', text)) == {"data"}


@pytest.mark.parametrize(
    ("words", "grid"),
    [
        (["gosper-gun"], "a 512x512 grid with dead edges"),
        (["glider", "--rule", "B013/S23"], "a 512x512 grid with wrap edges"),
        (["glider", "--rule", "B3/S23:T30,0"], "a 30x512 grid with wrap edges"),
        (["coral", "--boundary", "infinite"], "a 96x96x96 grid with dead edges"),
    ],
)
def test_an_infinite_world_gets_a_size(page, capsys, words, grid):
    assert main(["export", *words, "-o", str(page)]) == 0
    assert grid in capsys.readouterr().err.splitlines()[1]


@pytest.mark.parametrize(
    ("rule", "size"),
    [("B3/S23", "40000x40000"), ("4/4/5/M", "2000x2000x500"), ("WireWorld", "9000x9000")],
)
def test_a_world_too_large_is_refused_with_a_size_that_fits(page, capsys, rule, size):
    assert main(["export", "--rule", rule, "--size", size, "-o", str(page)]) == 2
    offered = re.search(r"; (\S+) would fit", capsys.readouterr().err)[1]
    shape, transition = tuple(map(int, offered.split("x")))[::-1], parse_rule(rule)[0]
    assert fits(transition, Grid(shape, "wrap"))
    assert not fits(transition, Grid(tuple(side + 2 for side in shape), "wrap"))
    assert not page.exists()


@pytest.mark.parametrize(
    ("words", "name", "cause"),
    [
        (["glider"], "page.txt", "must end in .html or .uf2"),
        (["glider"], "missing/page.html", "there is no folder"),
        (["glider", "--view", "voxels"], "page.html", "cannot show a 2D world"),
        (["glider", "--pace", "2"], "page.html", "--pace is for a .uf2 file"),
        (["vga", "--paused"], "board.uf2", "--paused is for a .html file"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, capsys, words, name, cause):
    assert main(["export", *words, "-o", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="hides Linux's drivers")
def test_exporting_needs_no_driver_and_no_node(page):
    hidden = ("VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES", "PATH")
    command = [sys.executable, "-m", "cellwright", "export", "builder-decay", "-o", page]
    subprocess.run(command, env=os.environ | dict.fromkeys(hidden, "/missing.json"), check=True)
    poster = re.search(r'data:image/webp;base64,([^"]+)', page.read_text("utf-8"))[1]
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(poster))).convert("RGB"))
    assert (np.abs(pixels.astype(int) - (0xE8, 0x32, 0x3C)).max(axis=-1) < 20).mean() > 0.05
