"""Random rules in each notation, against `bgolly`: both the cells and the canonical spelling."""

import base64
import random
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import cellwright as cw
from cellwright.rules import rule_file_text
from cellwright.rules.files import table_section
from cellwright.rules.notations import hensel

pytestmark = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly's bgolly")

INSTALLED = Path("/usr/share/golly/Rules")
SIDE = 24
GRIDS = ["T24,24", "P24,24", "T24+5,24", "T24,24-29", "K24*+3,24", "K24,24", "C24", "S24"]
SYMBOLS = ".ABCDEFGHIJKLMNOPQRSTUVWX"


def trimmed(cells):
    y, x = np.nonzero(cells)
    return cells[y.min() : y.max() + 1, x.min() : x.max() + 1].tolist() if len(y) else []


def golly(folder, algorithm, text, cells, generations):
    body = "$\n".join("".join(SYMBOLS[state] for state in row) for row in cells)
    (folder / "start.rle").write_text(f"x = {SIDE}, y = {SIDE}, rule = {text}\n{body}!\n")
    options = ["-a", algorithm, "-s", f"{folder}/", "-m", str(generations), "-o", "end.rle"]
    subprocess.run(["bgolly", *options, "start.rle"], cwd=folder, check=True, capture_output=True)
    header, body = (folder / "end.rle").read_text().split("\n", 1)
    body = re.sub(r"([0-9]+)(.)", lambda run: int(run[1]) * run[2], "".join(body.split()))
    rows = body.translate(str.maketrans("bo", ".A", "!")).split("$")
    end = np.array([[SYMBOLS.index(symbol) for symbol in row.ljust(SIDE, ".")] for row in rows])
    return header.split("rule = ")[1], trimmed(end)


def assert_as_golly(folder, algorithm, text, generations=3):
    rule = cw.Rule(text, rule_dir=folder)
    chance = np.random.default_rng(len(text))
    cells = chance.integers(0, rule.states, (SIDE, SIDE))
    if algorithm != "RuleLoader":
        cells[chance.random(cells.shape) < 0.2] = 1
        cells[chance.random(cells.shape) < np.linspace(0, 0.9, SIDE)] = 0
    background = rule._transition.background
    world = cw.World(cells ^ background(0), rule, engine="reference")
    world.step(generations)
    ours = str(rule), trimmed(world.to_numpy() ^ background(generations))
    assert ours == golly(folder, algorithm, text, cells, generations)


def digits(chance, least, most):
    return "".join(str(count) for count in range(least, most + 1) if chance.random() < 0.5)


def letters(chance, least):
    text = ""
    for count in range(least, 9):
        known = list(hensel.EXAMPLES[min(count, 8 - count)])
        if chosen := chance.sample(known, chance.randint(0, len(known))):
            text += f"{count}{chance.choice(['', '-']) if count % 8 else ''}{''.join(chosen)}"
    return text


def map_text(chance, size, least):
    bits = bytearray(chance.randbytes(size))
    bits[0] &= 127 if least else 255
    return "MAP" + base64.b64encode(bits).decode()


FAMILIES = {
    "square": lambda chance, least: f"{digits(chance, 0, 8)}/{digits(chance, least, 8)}%s",
    "diamond": lambda chance, least: f"{digits(chance, 0, 4)}/{digits(chance, least, 4)}%sV",
    "hexagonal": lambda chance, least: f"{digits(chance, 0, 6)}/{digits(chance, least, 6)}%sH",
    "isotropic": lambda chance, least: f"{letters(chance, 0)}/{letters(chance, least)}%s",
    "square map": lambda chance, least: map_text(chance, 64, least) + "%s",
    "hexagonal map": lambda chance, least: map_text(chance, 16, least) + "%s",
    "diamond map": lambda chance, least: map_text(chance, 4, least) + "%s",
}


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("family", FAMILIES)
def test_range_one(tmp_path, family, grid):
    chance = random.Random(family + grid)
    assert_as_golly(tmp_path, "QuickLife", f"{FAMILIES[family](chance, 0) % ''}:{grid}")
    decaying = FAMILIES[family](chance, 1) % f"/{chance.randint(3, 6)}"
    assert_as_golly(tmp_path, "Generations", f"{decaying}:{grid}")


@pytest.mark.parametrize("number", [2, 16, 30, 86, 110])
def test_wolfram(tmp_path, number):
    assert_as_golly(tmp_path, "QuickLife", f"W{number}:T24,24", generations=2)


@pytest.mark.parametrize(
    "text",
    [
        "R3,C2,M0,S10..24,B12..18,NM:T24,24",
        "R4,C5,M1,S6..14,B5..9,NN:P24,24",
        "R5,C1,M1,S30..50,B25..40,NC:T24",
        "2,7,10,6,12:P24,24",
    ],
)
def test_larger_than_life(tmp_path, text):
    assert_as_golly(tmp_path, "Larger than Life", text)


def random_table(neighborhood, symmetries):
    chance = random.Random(neighborhood + symmetries)
    size = len(table_section.RINGS[neighborhood])
    lines = ["@RULE Random", "@TABLE", "n_states:4", f"neighborhood:{neighborhood}"]
    lines += [f"symmetries:{symmetries}", "var b={3,1,2}", "var a={2,1}", "var c={0,a}"]
    lines += [f"var any{place}={{0,1,2,3}}" for place in range(size + 1)]
    lines += [",".join("0" * (size + 2))]  # Golly cannot run a table that fills empty space
    for _ in range(14):
        row = [f"any{place}" for place in range(size + 1)]
        for place in chance.sample(range(size + 1), min(size, 4)):
            row[place] = chance.choice("0123abc")
        lines.append(",".join([*row, chance.choice([*row, "1", "2"])]))
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    ("neighborhood", "symmetries"),
    [
        (neighborhood, symmetries)
        for neighborhood, known in table_section.SYMMETRIES.items()
        for symmetries in ("none", "permute", *known)
    ],
)
def test_tables_and_the_trees_written_for_them(tmp_path, neighborhood, symmetries):
    (path := tmp_path / "Random.rule").write_text(random_table(neighborhood, symmetries))
    assert_as_golly(tmp_path, "RuleLoader", "Random:T24,24")
    rule = cw.Rule(path)
    path.write_text(rule_file_text(rule._transition))
    assert cw.Rule(path) == rule
    assert_as_golly(tmp_path, "RuleLoader", "Random:T24,24")


@pytest.mark.skipif(not INSTALLED.is_dir(), reason="needs Golly's rule files")
@pytest.mark.parametrize("name", ["WireWorld", "LifeHistory"])
def test_built_in_tables_equal_gollys(name):
    ours, theirs = (cw.Rule(rule)._transition for rule in (name, INSTALLED / f"{name}.rule"))
    assert (ours, ours.colors) == (theirs, theirs.colors)
