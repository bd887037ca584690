"""Tables, B0 rules and Golly's grids, on their way through files, scenes and options."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from worlds import random_cells

import cellwright as cw
from cellwright.cli import main
from cellwright.scene import Scene

# State 1 becomes the state given.
TABLE = "@RULE Turn\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{}\n"
ONE_CELL = "x = 1, y = 1, rule = Turn\nA!\n"
SUFFIXES = [
    *(":T9,8", ":P9,8", ":T9+2,8", ":T9,8-3", ":K9*,8", ":K9,8*", ":K10*+1,8"),
    *(":C9,8", ":S9", ":T0,8", ":T9,0", ":P0,8"),
]
ANTI_LIFE = "B0123478/S01234678"

pytestmark = pytest.mark.filterwarnings("ignore:.*XOR the background")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("patterns", "rules"):
        Path(name).mkdir()


@pytest.fixture
def run(capsys):
    def run(line):
        assert main(["run", *shlex.split(line), "--engine", "reference", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def after(pattern, generations=1):
    world = cw.World(pattern, engine="reference")
    world.step(generations)
    return world.snapshot()


def test_a_table_is_found_in_the_file_then_beside_it_then_in_rule_dir():
    def next_state():
        return after(cw.load(path, rule_dir="rules")).to_numpy().sum()

    (path := Path("patterns/one.rle")).write_text(ONE_CELL)
    with pytest.raises(
        cw.CellwrightError, match=r"one\.rle: line 1: .* no \.rule file in patterns"
    ):
        next_state()
    Path("rules/Turn.rule").write_text(TABLE.format(3))
    assert next_state() == 3
    Path("patterns/Turn.rule").write_text(TABLE.format(2))
    assert next_state() == 2
    path.write_text(ONE_CELL + TABLE.format(0))
    assert next_state() == 0
    path.write_text(ONE_CELL + TABLE.format(9))
    with pytest.raises(cw.CellwrightError, match=r"one\.rle: line 8: "):
        next_state()


def test_options_and_scenes_find_tables(run):
    Path("rules/Turn.rule").write_text(TABLE.format(3))
    Path("patterns/a.toml").write_text('rule = "Turn:K6*,6"\nrule-dir = "../rules"\ncells = "A!"')
    for line in ("--rule Turn --rule-dir rules", "--rule rules/Turn.rule", "patterns/a.toml"):
        assert run(line)["rule"] == "Turn"
    assert run("patterns/a.toml --size 8x4")["suffix"] == ":K8*,4"
    assert run("patterns/a.toml --rule Life")["suffix"] == ":K6*,6"
    assert run("patterns/a.toml --boundary dead")["suffix"] == ":P6,6"
    assert run("patterns/a.toml --boundary infinite")["suffix"] is None
    scene = Scene.of("patterns/a.toml")
    scene.save("copy.toml")
    Scene().save("whole.toml", scene.content())
    assert cw.load("copy.toml") == cw.load("whole.toml") == cw.load("patterns/a.toml")


@pytest.mark.parametrize("name", ["a.rle", "a.npz"])
@pytest.mark.parametrize("neighborhood", ["von-neumann", "hexagonal"])
def test_a_function_rule_reopens_without_the_function(name, neighborhood):
    rule = cw.Rule.from_function(
        lambda cells: (cells[0, 1] + 2 * cells[1, 2]) % 3, states=3, neighborhood=neighborhood
    )
    pattern = cw.Pattern(random_cells((6, 7), rule), rule)
    pattern.save(name)
    assert cw.load(name) == pattern


def test_a_macrocell_file_says_that_it_lacks_a_table():
    rule = cw.Rule.from_function(lambda cells: cells[0, 0], states=3, name="Slide")
    with pytest.warns(UserWarning, match="Slide without its table"):
        cw.Pattern([[1, 2]], rule).save("slide.mc")


def test_a_built_in_table_is_not_appended():
    assert cw.Pattern([[3]], "WireWorld").to_rle().endswith("rule = WireWorld\nC!\n")


@pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly's bgolly")
def test_golly_reads_an_appended_table():
    Path("rules/Turn.rule").write_text(TABLE.format(3))
    cw.Pattern([[1]], cw.Rule("Turn", rule_dir="rules")).save("a.rle")
    command = "bgolly -a RuleLoader -s rules/ -m 1 -o end.rle a.rle"
    subprocess.run(command.split(), check=True, capture_output=True)
    assert cw.load("end.rle", rule_dir="rules").to_numpy().tolist() == [[3]]


@pytest.mark.parametrize("name", ["a.rle", "a.npz"])
@pytest.mark.parametrize("rule", ["B36/S23", "B03/S23", ANTI_LIFE])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_grid_round_trips(name, rule, suffix):
    pattern = after(cw.Pattern(random_cells((6, 7), rule), rule + suffix), 3)
    pattern.save(name)
    assert (cw.load(name), cw.load(name).generation) == (pattern, 3)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_turning_and_mirroring_commute_with_running(suffix):
    pattern = after(cw.Pattern(random_cells((8, 9), "Life"), f"B34/S34{suffix}"), 2)
    moves = [cw.Pattern.rotate, cw.Pattern.flip, lambda it: it.flip(0), lambda it: it.flip(1)]
    refused = {":S9": [0, 2, 3], ":K10*+1,8": [0, 1, 3]}.get(suffix, [])
    for number, move in enumerate(moves):
        if number in refused:
            with pytest.raises(cw.CellwrightError, match=r"half turn|twisted side"):
                move(pattern)
            continue
        assert cw.parse(move(pattern).to_rle()) == move(pattern)
        expected = move(after(pattern, 6)).to_numpy()
        np.testing.assert_array_equal(after(move(pattern), 6).to_numpy(), expected)


def test_a_tube_keeps_gollys_coordinates_along_its_length(run):
    Path("tube.rle").write_text("#CXRLE Pos=-100,1 Gen=0\nx = 2, y = 1, rule = B3/S23:T0,6\n2o!\n")
    found = run("tube.rle -o out.rle")
    assert (found["origin"], found["size"], found["boundary"]) == ([-100, 4], [None, 6], "wrap")
    assert Path("out.rle").read_text().startswith("#CXRLE Pos=-100,-3 Gen=0\nx = 2, y = 6, ")
    assert run("tube.rle --boundary infinite")["origin"] == [-100, 1]
    assert run("--rule B3/S23:T0,6 --density 1")["extent"] == [256, 6]


def test_a_bounded_b0_world_holds_true_states():
    text = f"#CXRLE Pos=-2,-1 Gen=0\nx = 4, y = 2, rule = {ANTI_LIFE}:P4,2\n$2bo!\n"
    pattern = cw.parse(text)
    assert pattern.to_numpy().tolist() == [[1, 1, 1, 1], [1, 1, 0, 1]]
    assert (pattern.boundary, pattern.to_rle()) == ("background", text)
    assert cw.World(pattern, "Life").boundary == "dead"
    assert cw.Pattern([[1, 0]], f"{ANTI_LIFE}:T2,1").to_numpy().tolist() == [[1, 0]]
    for generation, population in ((0, 1), (1, 8)):
        odd = cw.parse(f"#CXRLE Gen={generation}\nx = 1, y = 1, rule = B03/S23:T3,3\no!")
        assert odd.population == population


def test_a_b0_pattern_moves_between_grids_as_golly_shows_it(run):
    Path("in.rle").write_text(f"x = 3, y = 3, rule = {ANTI_LIFE}\nbo$2bo$3o!")
    assert run("in.rle --size 10x10 -g 4 -o torus.rle")["population"] == 100 - 5
    assert run("torus.rle --size 20x20 -g 4")["population"] == 400 - 5
    assert run("torus.rle --boundary infinite -g 4")["population"] == 5
    vast = cw.World(cw.load("in.rle"), shape=(10**9, 10**9))
    assert (vast.population, vast.snapshot().to_rle().count("o")) == (10**18 - 5, 4)


def test_an_infinite_b0_world_says_what_it_shows(capsys):
    with pytest.warns(UserWarning, match="XOR the background"):
        cw.World([[1]], "B03/S23", boundary="infinite")
    assert main(shlex.split("run glider --rule B03/S23 --json")) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("cellwright: note: B03/S23 gives birth")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--rule B03/S23 --boundary dead -o a.rle", "use .npz"),
        ("--rule R5,C0,M1,S3..5,B3..4,NM --size 4x4 -o a.rle", "10x10"),
        ("--rule 4/0/2/M --boundary infinite", "would fill the infinite grid"),
        ("sphere.rle --size 8x9", "equal sides"),
        ("sphere.rle --rule R2,C0,M1,S3..5,B3..4,NM", "not on a 6x6 sphere"),
        ("tube.rle --rule R2,C0,M1,S3..5,B3..4,NM", "or the infinite grid, not on"),
        ("glider --rule-dir absent", "no folder absent"),
    ],
)
def test_what_cannot_be_done_is_refused(capsys, line, message):
    Path("sphere.rle").write_text("x = 1, y = 1, rule = B3/S23:S6\no!")
    Path("tube.rle").write_text("x = 1, y = 1, rule = B3/S23:T0,6\no!")
    assert main(["run", *line.split()]) == 2
    assert message in capsys.readouterr().err


def test_a_new_size_keeps_the_way_that_edges_join():
    sphere = cw.parse("x = 1, y = 1, rule = B3/S23:S6\no!")
    assert cw.World(sphere, shape=(8, 8)).boundary == "sphere"
    assert cw.World(sphere, boundary=sphere.boundary).shape == (6, 6)
    assert cw.World(sphere, shape=(8, 9), boundary="wrap").boundary == "wrap"


def test_a_wolfram_rule_starts_in_the_top_row(run):
    assert run("--rule W30 --size 9x5 --density 1")["extent"] == [9, 1]
    assert run("--rule W30:T9,5 --density 1")["origin"] == [0, 0]
    Path("one.rle").write_text("o!")
    run("one.rle --rule W30 --size 7x3 -g 2 -o end.npy")
    assert np.load("end.npy").tolist() == [
        [0, 0, 0, 1, 0, 0, 0],
        [0, 0, 1, 1, 1, 0, 0],
        [0, 1, 1, 0, 0, 1, 0],
    ]
    Path("placed.rle").write_text("#CXRLE Pos=0,0\no!")
    assert run("placed.rle --rule W30 --size 7x3")["origin"] == [3, 1]
