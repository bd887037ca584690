"""Tables that are too tangled for one tree. The limits are lowered, so that small ones count."""

import pickle
import random

import numpy as np
import pytest

import cellwright as cw
from cellwright.rules import read_rule_file, rule_file_text
from cellwright.rules.files import passes, rule_files, table_section

STATES = 6
SHAPES = [
    (neighborhood, symmetries)
    for neighborhood, known in table_section.SYMMETRIES.items()
    for symmetries in ("none", [*known][-1], "permute")
]


def table_text(neighborhood, symmetries, rows=30):
    chance, size = random.Random(symmetries), len(table_section.RINGS[neighborhood])
    lines = ["@RULE Knot", "@TABLE", f"n_states:{STATES}", f"neighborhood:{neighborhood}"]
    lines += [f"symmetries:{symmetries}", "var own={1,2,3}", "var twin={4,5}"]
    lines += [f"var any{place}={set(range(STATES))}" for place in range(size)]
    for _ in range(rows):
        neighbors = [f"any{place}" for place in range(size)]
        for place in chance.sample(range(size), 2):
            neighbors[place] = chance.choice(["1", "2", "3", "twin"])
        centre = chance.choice(["0", "4", "own"])
        outcome = chance.choice([centre, *"012345"])
        lines.append(",".join([centre, *neighbors, outcome]))
    return "\n".join([*lines, "@COLORS", "1 9 9 9"])


@pytest.fixture
def in_passes(monkeypatch):
    """Call it, and tables are no longer made into one tree."""

    def lower_limits():
        monkeypatch.setattr(table_section, "MOST_STEPS", 0)
        monkeypatch.setattr(passes, "SPARE_STEPS", 20000)
        monkeypatch.setattr(passes, "STEPS_PER_ROW_STEP", 1)
        monkeypatch.setattr(passes, "FIRST_ALLOWANCE", 200)
        rule_files.read.cache_clear()

    yield lower_limits
    rule_files.read.cache_clear()


def run(rule, engine="reference"):
    cells = np.random.default_rng(0).integers(0, STATES, (40, 40))
    cells[np.random.default_rng(1).random(cells.shape) < np.linspace(0, 1, 40)] = 0
    world = cw.World(cells, cw.Rule._of(rule), boundary="infinite", engine=engine)
    world.step(5)
    return world.to_numpy().tolist()


@pytest.mark.parametrize(("neighborhood", "symmetries"), SHAPES)
def test_passes_act_as_one_tree_does(neighborhood, symmetries, in_passes):
    whole = read_rule_file(text := table_text(neighborhood, symmetries))
    in_passes()
    chained = read_rule_file(text)
    assert chained.rows
    assert (run(chained), chained.tiling) == (run(whole), whole.tiling)


@pytest.mark.parametrize("rows", [0, 1])
def test_hardly_any_rows(rows, in_passes):
    whole = read_rule_file(text := table_text("Moore", "none", rows))
    in_passes()
    assert run(read_rule_file(text)) == run(whole)


@pytest.mark.parametrize("engine", ["cpu", "tiles", "hashlife"])
def test_engines_walk_every_pass(engine, in_passes):
    in_passes()
    rule = read_rule_file(table_text("Moore", "rotate4"))
    assert rule.offsets.count((0, 0)) > 2
    assert run(rule, engine) == run(rule)


def test_it_is_saved_as_its_rows(in_passes, tmp_path):
    in_passes()
    rule = read_rule_file(table_text("Moore", "rotate4"))
    assert "@TABLE" in rule_file_text(pickle.loads(pickle.dumps(rule)))
    for name in ("knot.rle", "knot.mc", "knot.npz"):
        cw.World(np.eye(4), cw.Rule._of(rule), boundary="infinite").save(tmp_path / name)
        again = cw.load(tmp_path / name).rule._transition
        assert (again, again.colors) == (rule, rule.colors)


@pytest.mark.parametrize("limit", ["MOST_STEPS", "MOST_BRANCHES"])
def test_the_work_is_limited(limit, in_passes, monkeypatch):
    in_passes()
    monkeypatch.setattr(passes, limit, 100)
    with pytest.raises(cw.CellwrightError, match="line 2: the table is too intricate"):
        read_rule_file(table_text("Moore", "rotate4"))
