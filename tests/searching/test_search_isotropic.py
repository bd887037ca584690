"""Searches of isotropic rules, alone and among totalistic ones."""

import csv
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from worlds import random_cells

import cellwright as cw
from cellwright.cli import main
from cellwright.compiler.circuits.isotropic import LETTERS
from cellwright.searching import listing, settings, sharing, stepping, trials
from cellwright.searching.searchable import from_letters, letters_of

TLIFE = "B3/S2-i34q"
SMALL = {"shape": (16, 16), "generations": 20, "seed": 1, "threads": 1, "progress": False}
MIXED = "search --around B3/S2-i34q --states 2 --count 40 --size 48x48 --seed 2"
MPIEXEC = Path(sys.executable).with_name("mpiexec")


def drawn(**options):
    """Without running them. The rule in the middle is first."""
    names = "dimensions count rules around shape generations seed states neighborhood"
    names += " with_birth without_birth with_survival without_survival"
    return settings.checked(**dict.fromkeys(names.split()) | options).rules(1)


def letters_between(first, second):
    return sum(len(a ^ b) for a, b in zip(letters_of(first), letters_of(second), strict=True))


def test_a_mixed_list_is_judged_as_its_parts_are():
    rules = [TLIFE, "B3/S23", "B2-a/S12", "B2ce3/S1e23/C4", "B2/S34H", "B01e/S2-a"]
    found = {it.rule: it for it in cw.search(rules=rules, seed=1, threads=1, progress=False)}
    assert set(found) == set(map(cw.Rule, rules))
    for rule, finding in found.items():
        assert cw.search(rules=[rule], seed=1, progress=False) == [finding]
        world = cw.World(finding.start, engine="reference")
        world.step(finding._best.generations)
        assert world.population == finding._best.populations[-1]
    assert found[cw.Rule(TLIFE)].kind == "complex"
    assert "period 4 at c/4 diagonal" in map(str, found[cw.Rule(TLIFE)].ships)


@pytest.mark.parametrize(
    "rule", [TLIFE, "B2-a3i/S1c2k/C5", "B3/S23", "B2/S34H", "345/2/256", "4/4/5/M", "1/1,3/3/N"]
)
def test_small_objects_step_as_the_reference_does(rule):
    for seed, density in enumerate((0, 0.2, 0.5, 0.9)):
        cells = random_cells((3, 9, 7)[-cw.Rule(rule).ndim :], rule, seed, density)
        world = cw.World(np.pad(cells, 1), rule, boundary="dead", engine="reference")
        world.step()
        found = stepping.following(cw.Rule(rule)._transition, cells)
        np.testing.assert_array_equal(found, world.to_numpy())


@pytest.mark.parametrize("rule", [TLIFE, "B2ce3/S1e23/C4", "B01e/S2-a", "B2-a/S/C4"])
def test_a_long_run_moves_to_its_own_circuit_unchanged(monkeypatch, rule):
    rule = listing.searchable(rule)
    bench = trials.Bench((24, 40), 200, 1)
    shared = trials.try_rule(rule, bench)
    monkeypatch.setattr(trials, "UPDATES_WORTH_COMPILING", 100 * np.prod(bench.shape))
    assert trials.try_rule(rule, bench) == shared


def test_any_rule_is_written_so_that_it_reads_back():
    chance = random.Random(1)
    for _ in range(300):
        halves = [frozenset(chance.sample([*LETTERS], chance.choice([0, 1, 3, 45]))) for _ in "BS"]
        rule = from_letters(*halves, 2 if (0, "") in halves[0] else chance.choice([2, 3, 4, 45]))
        assert letters_of(rule) == tuple(halves)
        assert listing.labelled(rule)[0] in "BS"
        assert listing.searchable(listing.labelled(rule)) == rule


@pytest.mark.parametrize(
    "options", [{"around": TLIFE}, {"around": "B3/S23", "neighborhood": "isotropic"}]
)
def test_mutants_differ_by_letters(options):
    centre, *mutants = drawn(**options, states=2, count=60)
    changes = sorted(letters_between(centre, rule) for rule in mutants)
    assert (centre, len(set(mutants))) == (cw.Rule(options["around"])._transition, 60)
    assert changes[0] == changes[15] == 1
    assert changes[40] <= 3


def test_mutants_of_a_totalistic_rule_are_totalistic():
    assert not any(str(rule).upper() != str(rule) for rule in drawn(around="B3/S23", count=300))


def test_limits_take_whole_counts_and_a_small_space_is_drawn_whole():
    limits = {"with_birth": 3, "without_birth": "1-2,4-8", "with_survival": "2-3"}
    limits |= {"without_survival": "0,4-8"}
    _, *rules = drawn(around=TLIFE, states="2-3", rules=["B3/S23", "B2/S34H"], **limits)
    halves = ("23", "1c23", "1e23", "123")
    expected = [f"B3/S{half}/C{states}" for half in halves for states in (2, 3)] + ["B2/S34H"]
    assert sorted(map(str, rules)) == sorted(str(cw.Rule(text)) for text in expected)


def test_isotropic_rules_may_be_listed_beside_a_totalistic_draw():
    assert len(cw.search(rules=[TLIFE], count=3, **SMALL)) == 4


def test_the_gallery_replays_the_table(tmp_path):
    cw.search(tmp_path, around="B2ce3/S1e23/C4", shape="32x24", count=5, seed=5, gallery=2)
    with (tmp_path / "results.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for rank, row in enumerate(rows[:2], 1):
        world = cw.World(cw.load(tmp_path / f"gallery/00{rank}.toml"), engine="reference")
        world.step(int(row["generations"]))
        assert (world.rule, world.population) == (cw.Rule(row["rule"]), int(row["population"]))
    assert "<option>isotropic</option>" in (tmp_path / "index.html").read_text()
    again = listing.listed(tmp_path / "results.csv")
    assert list(map(listing.labelled, again)) == [row["rule"] for row in rows]


@pytest.mark.parametrize("way", ["workers", "ranks", "resumed"])
def test_the_table_is_the_same_however_the_search_is_run(tmp_path, monkeypatch, way):
    if way == "ranks" and not MPIEXEC.exists():
        pytest.skip("needs the mpi extra")
    (tmp_path / "rules.txt").write_text("B3/S23\nB2-a/S12\n345/2/4")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sharing, "UPDATES_WORTH_A_WORKER", 1)
    words = [*MIXED.split(), "--rules", "rules.txt", "--gallery", "0", "-o"]
    assert main([*words, "alone", "--threads", "1"]) == 0
    if way == "ranks":
        command = [MPIEXEC, "-n", "2", sys.executable, "-m", "cellwright", *words, way]
        subprocess.run(command, check=True, timeout=120)
    else:
        if way == "resumed":
            tried, try_rule = [], sharing.try_rule

            def interrupted(rule, bench):
                tried.append(rule)
                if len(tried) == 20:
                    raise KeyboardInterrupt
                return try_rule(rule, bench)

            monkeypatch.setattr(sharing, "try_rule", interrupted)
            assert main([*words, way, "--threads", "1"]) != 0
        assert main([*words, way, "--threads", "2"]) == 0
    assert Path(way, "results.csv").read_bytes() == Path("alone", "results.csv").read_bytes()


def test_mutants_by_letters_do_not_resume_mutants_by_counts(tmp_path):
    options = SMALL | {"around": "B3/S23", "count": 2, "gallery": 0}
    cw.search(tmp_path, **options)
    with pytest.raises(cw.CellwrightError, match="--neighborhood M, not isotropic"):
        cw.search(tmp_path, **options, neighborhood="isotropic")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": ["W30"]}, "Hensel's letters.*not W30"),
        ({"rules": ["MAP" + "A" * 85 + "w"]}, "Hensel's letters.*not MAP"),
        ({"around": "R2,C2,S3-5,B4-5,NM"}, "Hensel's letters"),
        ({"around": TLIFE, "neighborhood": "hexagonal"}, "keep the neighbourhood"),
        ({"around": "B2/S34H", "neighborhood": "isotropic"}, "keep the neighbourhood"),
        ({"around": TLIFE, "dimensions": 3}, "is 2D"),
        ({"neighborhood": "isotropic"}, "give a rule for --around"),
        ({"neighborhood": "isotropic", "dimensions": 3}, "moore or von-neumann"),
    ],
)
def test_what_is_refused(options, message):
    with pytest.raises(cw.CellwrightError, match=message):
        cw.search(**options)
