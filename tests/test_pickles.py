"""Pickles of the first release still open, and new ones name nothing that could move."""

import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cellwright as cw

STORED = Path(__file__).parent / "fixtures" / "pickles"
KINDS = ["rules", "patterns", "worlds", "results", "findings"]
GLIDER = cw.parse("bo$2bo$3o!")
ARRAY = GLIDER.to_numpy()


@pytest.fixture(params=["as stored", "pickled again"])
def opened(request):
    def load(kind):
        found = pickle.loads((STORED / f"{kind}.pickle").read_bytes())
        return found if request.param == "as stored" else pickle.loads(pickle.dumps(found))

    return load


def run(source, rule, generations, **options):
    world = cw.World(source, rule, **options)
    world.step(generations)
    return world


def test_rules(opened):
    rules = opened("rules")
    assert rules.pop("hexagonal function") == cw.Rule.from_function(
        lambda c: (c[1, 1] + c[0, 1]) % 3, states=3, neighborhood="hexagonal", name="Adding"
    )
    assert len(rules) == 11
    for text, rule in rules.items():
        assert rule == cw.Rule(text)
        assert hash(rule) == hash(cw.Rule(text))


def test_patterns(opened):
    patterns = opened("patterns")
    assert patterns["array"] == cw.Pattern(ARRAY, position=(2**70, -5))
    assert "#N Glider\n#O Someone" in patterns["text"].to_rle()
    assert patterns["sparse"] == cw.parse("o5000$5000bo!")
    assert (patterns["soup"], patterns["soup"].seed) == (cw.soup((8, 12), 0.4, 7), 7)
    assert patterns["inverted"].population == 64 - 5
    assert patterns["packed"] == run(np.pad(ARRAY, 3), "345/2/4", 4).snapshot()
    assert patterns["tree"] == cw.Pattern(ARRAY, position=(2**38, 2**38))
    assert patterns["tree"].generation == 2**40
    assert patterns["table tree"] == run(cw.parse("BA3C!"), "WireWorld", 2).snapshot()


@pytest.mark.filterwarnings("ignore:.*background")
def test_worlds_go_on_from_where_they_were(opened):
    expected = {
        "torus": run(np.pad(ARRAY, 3), None, 4),
        "infinite": run(GLIDER, None, 4),
        "volume": run(cw.soup((6, 6, 6), 0.3, 1), "4/4/5/M", 1),
        "triangles": run(cw.soup((12, 12), 0.3, 2), "R2,C2,S3-5,B4-5,NL", 1),
        "flashing": run(GLIDER, "B013/S2", 3),
    }
    worlds = opened("worlds")
    assert worlds.keys() == expected.keys()
    assert (worlds["torus"]._simulation.threads, worlds["infinite"]._simulation.memory) == (
        1,
        2**26,
    )
    for name, world in worlds.items():
        world.step(3)
        expected[name].step(3)
        assert world.generation == expected[name].generation
        assert world.snapshot() == expected[name].snapshot()


def test_results(opened):
    results, [finding] = opened("results"), opened("findings")
    assert (results["identity"].name, results["identity"].speed) == ("glider", "c/4 diagonal")
    assert (dict(results["census"]), results["census"].names) == (
        {"xs4_33": 1},
        {"xs4_33": "block"},
    )
    assert isinstance(results["error"], cw.CellwrightError)
    assert "nonsense" in str(results["error"])
    assert [str(ship) for ship in finding.ships] == ["period 4 at c/4 diagonal"]
    assert (finding.start.shape, finding.rule) == ((32, 32), cw.Rule("Life"))


@pytest.mark.parametrize("kind", KINDS)
def test_new_pickles_name_only_the_package(kind):
    data = pickle.dumps(pickle.loads((STORED / f"{kind}.pickle").read_bytes()), protocol=2)
    names = {name for code, name, _ in pickletools.genops(data) if code.name == "GLOBAL"}
    ours = {name for name in names if "cellwright" in name}
    assert ours - {"cellwright CellwrightError"} == {"cellwright _blank"}


@pytest.mark.parametrize("kind", KINDS)
def test_both_open_before_the_package_is_imported(kind, tmp_path):
    old, new = STORED / f"{kind}.pickle", tmp_path / "new.pickle"
    new.write_bytes(pickle.dumps(pickle.loads(old.read_bytes())))
    for path in (old, new):
        script = "import pickle, sys; print(len(pickle.load(open(sys.argv[1], 'rb'))))"
        printed = subprocess.check_output([sys.executable, "-c", script, path])
        assert int(printed) == len(pickle.loads(old.read_bytes()))
