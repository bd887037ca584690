import json
import shlex
from pathlib import Path

import pytest
from PIL import Image

import cellwright as cw
from cellwright.analysis.cycles import CycleSearch
from cellwright.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("diehard.rle").write_text("6bo$2o$bo3b3o!")
    Path("tee.rle").write_text("#CXRLE Gen=100\nx = 3, y = 2\n3o$bo!")
    Path("lwss.rle").write_text("bo2bo$o$o3bo$4o!")


@pytest.fixture
def command(capsys):
    def run(line, status=0):
        assert main(shlex.split(line)) == status
        return capsys.readouterr()

    return run


def test_identify_as_json_puts_x_first(command):
    assert json.loads(command("identify lwss.rle --json").out) == {
        "kind": "spaceship",
        "period": 4,
        "displacement": [-2, 0],
        "settles_at": 0,
        "speed": "c/2 orthogonal",
        "apgcode": "xq4_6frc",
        "live": None,
        "name": "lightweight spaceship",
        "heat": 11,
        "volatility": None,
        "strict_volatility": None,
        "mod": 2,
        "min_population": 9,
        "max_population": 12,
        "bounding_box": [5, 4],
        "min_rule": "B3aij/S2eik3aijnr",
        "max_rule": "B2kn345-a67e8/S1e234-aw5-jy6-kn78",
        "growth": None,
        "rule": "B3/S23",
        "seed": None,
    }


def test_identify_as_text(command):
    assert command("identify glider --size 20x10").out.splitlines() == [
        "kind          spaceship (glider)",
        "period        4",
        "displacement  x +1, y +1",
        "speed         c/4 diagonal",
        "settles at    generation 0",
        "mod           2",
        "population    5",
        "bounding box  3x3",
        "heat          4.0",
        "minimum rule  B3aijn/S2ae3jnr",
        "maximum rule  B2ikn34-r5-n678/S0234-k5678",
        "apgcode       xq4_153",
        "world         B3/S23 on a 20x10 grid with wrap edges",
    ]
    assert "unknown: the whole pattern has not repeated in 129" in (
        command("identify diehard.rle -g 129").out
    )


def test_an_unreduced_speed_and_a_volatility(command):
    assert "speed         c/2 orthogonal\nunreduced     2c/4\n" in command("identify lwss.rle").out
    assert "volatility    0.63, strict 0.53\n" in command("identify xp4_37bkic").out


def test_growth(command):
    assert command("identify gosper-gun -g 200").out.splitlines()[1:4] == [
        "growth        gun",
        "period        30",
        "output        1  glider  xq4_153",
    ]
    Path("puffer.rle").write_text(
        "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!"
    )
    found = json.loads(command("identify puffer.rle -g 200 --json").out)
    assert found["growth"] == {
        "kind": "puffer",
        "period": 8,
        "displacement": [-4, 0],
        "output": ["xp2_7"],
    }
    assert (found["kind"], found["period"]) == ("unknown", None)


def test_figures_that_are_left_out(command, monkeypatch):
    monkeypatch.setattr("cellwright.analysis.figures.LONGEST_PERIOD", 3)
    assert "figures       left out, since the period is over 3\n" in command("identify glider").out
    printed = command("identify glider --json")
    assert json.loads(printed.out)["heat"] is None and "the period is over 3" in printed.err


def test_a_scenes_generations_do_not_limit_identify(command):
    Path("scene.toml").write_text('source = "diehard.rle"\ngenerations = 5')
    found = json.loads(command("identify scene.toml --json").out)
    assert (found["kind"], found["period"], found["settles_at"]) == ("dies", None, 130)


def test_census(command):
    found = json.loads(command("identify tee.rle --census --json").out)
    assert found["census"] == [{"apgcode": "xp2_7", "name": "blinker", "count": 4}]
    assert found["lifespan"] == 9
    printed = command("identify tee.rle --census").out
    assert printed.endswith("\n\n4  blinker  xp2_7\n") and "lifespan      9 generations" in printed
    printed = command("identify gosper-gun --census -g 200 --json")
    assert json.loads(printed.out)["census"] is json.loads(printed.out)["lifespan"] is None
    assert "has not settled by generation 200" in printed.err
    assert "not a Generations rule" in command("identify --rule WireWorld --census", 2).err


def test_an_apgcode_is_a_source(command):
    assert command("run xp2_7 -g 1 -o -").out.endswith("3o!\n")
    printed = command("identify xq4_3d-66-996 --rule 4-5/5/2/M --census").out
    assert printed.endswith("1  Bays' glider  xq4_3d-66-996\n")
    assert "xq1_03_3" in command("identify xq1_3_03 --rule /2/3").out
    Path("scene.toml").write_text('source = "xs4_33"\nrule = "B/S"')
    assert json.loads(command("identify scene.toml --json").out)["settles_at"] == 1
    assert "xs5_33: the apgcode begins xs5" in command("run xs5_33", 2).err


@pytest.mark.parametrize(
    ("words", "expected", "text"),
    [
        ("diehard.rle", ["died", 130, None, None, 130], "died at generation 130"),
        ("tee.rle", ["repeated", 111, 2, [0, 0], 9], "generation 111 is generation 109 (period 2)"),
        ("lwss.rle -g 1e30", ["repeated", 4, 4, [-2, 0], 0], "generation 0, moved by x -2"),
        ("tee.rle -g 10", ["limit", 110, None, None, None], "nor repeated in 10 generations"),
        ("tee.rle -g 0", ["limit", 100, None, None, None], "not stable"),
        ("gosper-gun", ["limit", 10_000, None, None, None], "in 10,000 generations"),
    ],
)
def test_until_stable(command, words, expected, text):
    found = json.loads(command(f"run {words} --until-stable --json -o end.rle").out)
    keys = ("stopped", "generation", "period", "displacement", "settles_at")
    assert [found[key] for key in keys] == expected
    world = cw.World(cw.load(words.split()[0]))
    world.step(found["generation"] - world.generation)
    assert cw.load("end.rle") == world.snapshot()
    assert text in command(f"run {words} --until-stable").err


def test_tables_and_movies_end_where_the_run_does(command):
    command("run tee.rle --until-stable -g 1e30 -o a.csv -o a.gif -o 'a-##.rle'")
    command("run tee.rle -g 11 -o b.csv")
    assert Path("a.csv").read_text() == Path("b.csv").read_text()
    assert Image.open("a.gif").n_frames == len(list(Path().glob("a-*.rle"))) == 12
    assert not list(Path().glob(".*"))


def test_an_interrupted_search_can_be_resumed(command, monkeypatch):
    def interrupted(search):
        search._advance(30)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(CycleSearch, "run", interrupted)
        resume = command("run diehard.rle --until-stable", 130).err.splitlines()[-1].strip()
    assert resume == "cellwright run diehard-stopped.npz -g 9970 --until-stable"
    assert "died at generation 130" in command(resume.removeprefix("cellwright")).err
