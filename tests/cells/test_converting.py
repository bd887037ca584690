"""Cells that are given another rule: marks are converted, and soups take the rule's states."""

import pickle

import numpy as np
import pytest

import cellwright as cw
from cellwright.cli import main

pytestmark = pytest.mark.filterwarnings("ignore:.*background")

SUPER_AS_HISTORY = [0, 1, 2, 3, 4, 5, 6, 3, 4, 1, 2, 1, 2, *[1, 0] * 6, 1]
CASES = [
    ("LifeHistory", "Life", [0, 1, 0, 1, 0, 1, 0]),
    ("B36/S23History", "B2/S", [0, 1, 0, 1, 0, 1, 0]),
    ("LifeSuper", "Life", [0, 1] * 13),
    ("LifeInvestigator", "Life", [0, 1, *[0] * 19]),
    ("LifeSuper", "LifeHistory", SUPER_AS_HISTORY),
    ("LifeHistory", "LifeSuper", range(7)),
    ("LifeHistory", "LifeInvestigator", range(7)),
    ("LifeHistory", "345/2/7", range(7)),
    ("Life", "LifeSuper", range(2)),
]


def every_state(rule):
    return cw.Pattern([range(cw.Rule(rule).states)], rule, position=(3, 5))


def row_of(pattern, length):
    return pattern.to_numpy(((3, 5), (1, length)))[0].tolist()


@pytest.mark.parametrize(("old", "new", "expected"), CASES)
def test_patterns_worlds_and_files(old, new, expected, tmp_path):
    pattern = every_state(old)
    found = [cw.Pattern(pattern, new), cw.World(pattern, new).snapshot()]
    for name in ("a.rle", "a.npz"):
        pattern.save(tmp_path / name)
        found += [cw.load(tmp_path / name, rule=new), cw.Pattern(cw.load(tmp_path / name), new)]
    for each in found:
        assert each.rule == cw.Rule(new)
        assert row_of(pickle.loads(pickle.dumps(each)), len(expected)) == list(expected)
    pattern.save(tmp_path / "a.mc")
    assert cw.load(tmp_path / "a.mc", rule=new) == cw.Pattern(cw.load(tmp_path / "a.mc"), new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("LifeSuper", "LifeInvestigator"),
        ("LifeInvestigator", "LifeHistory"),
        ("LifeHistory", "345/2/4"),
        ("345/2/4", "Life"),
        ("WireWorld", "Life"),
    ],
)
def test_states_without_a_counterpart_are_refused(old, new, tmp_path):
    every_state(old).save(tmp_path / "a.rle")
    with pytest.raises(cw.CellwrightError, match="state"):
        cw.World(every_state(old), new)
    with pytest.raises(cw.CellwrightError, match="state"):
        cw.load(tmp_path / "a.rle", rule=new)


@pytest.mark.parametrize("engine", [None, "tiles", "hashlife"])
def test_sparse_stores_are_not_expanded(engine, tmp_path):
    far = 10**12
    pattern = cw.parse(f"x = 0, y = 0, rule = LifeHistory\n3C{far}${far}.3A2.B!")
    if engine:
        world = cw.World(pattern, engine=engine)
        world.step(2)
        pattern = world.snapshot()
    converted = cw.Pattern(pattern, "Life")
    assert converted == cw.parse(f"3o{far}${far}b3o!")
    converted.save(tmp_path / "a.mc")
    for name in ("tiles", "hashlife"):
        world = cw.World(converted, engine=name)
        world.step(3)
        assert world.population == cw.load(tmp_path / "a.mc").population == 6


def test_the_command_line_and_scenes(tmp_path):
    text = "x = 3, y = 2, rule = LifeHistory\nACE$BDB!"
    (tmp_path / "a.rle").write_text(text)
    (tmp_path / "a.toml").write_text(f'rule = "Life"\ncells = """{text}"""')
    for words in ([tmp_path / "a.rle", "--rule", "Life"], [tmp_path / "a.toml"]):
        assert main(["run", *map(str, words), "-o", str(tmp_path / "b.rle")]) == 0
        assert cw.load(tmp_path / "b.rle") == cw.parse("3o!")


@pytest.mark.parametrize("suffix", ["", ":T20,20", ":P20,20"])
def test_marks_on_a_b0_rule_convert_both_ways(suffix):
    base = "B0123478/S01234678"
    plain = cw.World(cw.parse(f"x = 3, y = 3, rule = {base}{suffix}\nb2o$2o$bo!"))
    marked = cw.World(plain.snapshot(), f"{base}History")
    for world in (plain, marked):
        world.step(30)
    assert cw.Pattern(marked.snapshot(), base) == plain.snapshot()


def test_a_cyclic_soup_has_every_state_equally(tmp_path):
    rule, soup = "R1/T1/C5/NN", cw.soup((200, 200), seed=1)
    cells = cw.World(soup, rule).to_numpy()
    np.testing.assert_allclose(np.bincount(cells.ravel()), [8000] * 5, rtol=0.05)
    words = ["run", "--rule", rule, "--size", "200x200", "--seed", "1"]
    assert main([*words, "-o", str(tmp_path / "a.npy")]) == 0
    np.testing.assert_array_equal(np.load(tmp_path / "a.npy"), cells)
    assert cw.World(cw.soup((9, 9), 0), rule).population == 0
    assert cw.World(cw.soup((9, 9), 1), rule).population == 81
    np.testing.assert_array_equal(cw.World(soup, "345/2/5").to_numpy(), soup.to_numpy())
