"""What users may rely on. A later release may add to these lists, but not take from them."""

import inspect
import json
import re
from collections.abc import Mapping
from pathlib import Path

import click
import pytest

import cellwright as cw
from cellwright.cli import commands, main

DOCS = Path(__file__).parents[1] / "docs"
CALLS = {
    "Batch": "(source, rule=None, *, boundary=None, engine='auto', threads=None, seed=None)",
    "CellwrightError": None,
    "Pattern": "(array, rule=None, *, position=None)",
    "Rule": "(rule, *, rule_dir=None)",
    "World": "(source, rule=None, *, shape=None, boundary=None, engine='auto', threads=None, "
    "memory=None, seed=None)",
    "census": "(source, generations=10000)",
    "identify": "(source, generations=10000)",
    "load": "(source, *, rule=None, rule_dir=None, voxels=None, extrude=None, fill=None, "
    "seed=None)",
    "parse": "(text)",
    "rule": "(function=None, *, states=2, neighborhood='moore', radius=1, ndim=2, name=None)",
    "search": "(folder=None, *, dimensions=None, count=None, rules=None, around=None, states=None, "
    "neighborhood=None, with_birth=None, without_birth=None, with_survival=None, "
    "without_survival=None, shape=None, generations=None, seed=None, threads=None, gallery=20, "
    "progress=True)",
    "soup": "(shape, density=0.5, seed=None)",
    "soup_census": "(rule='B3/S23', soups=None, *, symmetry='C1', seed=None, shape=None, "
    "density=None, folder=None, threads=None, progress=True)",
}
CELLS = "boundary generation population position rule shape"
FILES = ["save(path, **picture_options)", "to_numpy(box=None)"]
FIGURES = (
    "heat volatility strict_volatility mod min_population max_population bounding_box "
    "min_rule max_rule growth"
)
MEMBERS = {
    "Batch": [
        *("engine", "generation", "population"),
        "populations(generations)",
        "record(generations, every=1)",
        "step(generations=1)",
        "to_numpy()",
    ],
    "World": [
        *f"{CELLS} engine chance_seed".split(),
        *FILES,
        "film(path, generations=0, **options)",
        "paste(pattern_or_array, at=None, *, mode='or')",
        "populations(generations, by_state=False)",
        "record(generations, every=1, box=None)",
        "render(**picture_options)",
        "show(**picture_options)",
        "snapshot()",
        "step(generations=1)",
    ],
    "Pattern": [
        *f"{CELLS} seed chance_seed".split(),
        *FILES,
        "advance(generations=1)",
        "crop(box)",
        "find(wanted, *, halo=0, orientations=False)",
        "flip(axis=None)",
        "replace(wanted, replacement, *, halo=0, orientations=False)",
        "shift(offset)",
        "rotate(k=1, axes=(0, 1))",
        "to_rle()",
    ],
    "Rule": [
        "from_function(function, *, states=2, neighborhood='moore', name=None)",
        "ndim",
        "states",
    ],
    "CellwrightError": [],
    "identity": [
        *("kind", "period", "displacement", "settles_at", "speed", "apgcode", "name", "live"),
        *FIGURES.split(),
    ],
    "growth": ["kind", "period", "displacement", "output"],
    "census": ["names", "lifespan"],
    "haul": [
        *("rule", "symmetry", "seed", "soups", "names", "samples", "soup(number)"),
        *("unsettled", "unsettled_soups", "lifespans"),
    ],
    "finding": [
        *("rule", "kind", "score", "ships", "start"),
        *("growth", "longevity", "structure", "activity", "motion"),
    ],
    "ship": ["displacement", "period", "speed"],
}
START = "SOURCE --rule --rule-dir --size --boundary --soup-size --density --seed"
START += " --voxels --extrude --fill"
ENGINE = "--engine --threads --memory"
PICTURE = "--view --resolution --scale --palette --camera --cut"
STAGING = "--color-by --trails --look-at --samples --glow --aperture --floor --transparent"
FLAGS = {
    "run": f"{START} {ENGINE} {PICTURE} -g --generations --until-stable -o --output --checkpoint "
    "--checkpoint-every --fps --every --orbit --json --printable --smooth "
    f"{STAGING} --frames --tween --loop --skip-frames",
    "view": f"{START} {ENGINE} {PICTURE} {STAGING} --terminal --paused",
    "export": f"{START} {PICTURE} -o --output --paused --playground --pace --reseed",
    "identify": f"{START} {ENGINE} -g --generations --census --json",
    "search": "-o --output --dimensions --count --rules --around --states --neighborhood "
    "--with-birth --without-birth --with-survival --without-survival --size -g --generations "
    "--seed --threads --gallery",
    "census": "--rule --rule-dir --soups --symmetry --seed --soup-size --density --threads -o "
    "--output --json",
    "presets": "NAME",
    "doctor": "",
}
RUN_KEYS = "rule generation population origin extent size boundary suffix engine seconds seed"
RUN_KEYS += " chance_seed"
IDENTIFY_KEYS = f"kind period displacement settles_at speed apgcode name live {FIGURES} rule seed"


@pytest.fixture(scope="module")
def objects():
    """One of each kind that a user can get."""
    glider = cw.load("glider")
    (finding,) = cw.search(rules=["/2/3"], shape=(64, 64), seed=1, threads=1, progress=False)
    return {
        "Batch": cw.Batch([[[1]]]),
        "World": cw.World(glider),
        "Pattern": glider,
        "Rule": glider.rule,
        "CellwrightError": cw.CellwrightError(),
        "identity": cw.identify(glider),
        "growth": cw.identify(cw.load("gosper-gun"), 200).growth,
        "census": cw.census(glider),
        "haul": cw.soup_census(soups=2, seed="a", threads=1, progress=False),
        "finding": finding,
        "ship": finding.ships[0],
    }


def signature_of(function):
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([it.replace(annotation=it.empty) for it in parameters]))


def members_of(thing):
    given = (dir(base) for base in (Exception, Mapping) if isinstance(thing, base))
    return sorted({name for name in dir(thing) if name[0] != "_"}.difference(*given))


def flags_of(command):
    return [
        flag if isinstance(parameter, click.Option) else flag.upper()
        for parameter in command.params
        for flag in parameter.opts
    ]


def words_in(page):
    return set(re.findall(r"[\w-]+", (DOCS / page).read_text("utf-8")))


def test_the_names():
    assert sorted(cw.__all__) == sorted(CALLS)
    others = {name for name in dir(cw) if name[0] != "_"} - CALLS.keys()
    assert all(inspect.ismodule(getattr(cw, name)) for name in others)


@pytest.mark.parametrize("name", CALLS)
def test_a_name_has_its_signature_and_its_docs(name):
    assert CALLS[name] is None or signature_of(getattr(cw, name)) == CALLS[name]
    assert getattr(cw, name).__doc__
    assert {name, *re.findall(r"(\w+)[=,)]", CALLS[name] or "")} - {"None", "True"} <= words_in(
        "python.md"
    )


@pytest.mark.parametrize("kind", MEMBERS)
def test_the_members(objects, kind):
    members = {name: getattr(objects[kind], name) for name in members_of(objects[kind])}
    found = [name + (signature_of(it) if callable(it) else "") for name, it in members.items()]
    assert sorted(found) == sorted(MEMBERS[kind])


@pytest.mark.parametrize("kind", MEMBERS)
def test_every_member_is_documented(objects, kind):
    """A plain field cannot have a docstring, so its class's stands for it."""
    cls, names = type(objects[kind]), members_of(objects[kind])
    assert cls.__doc__ and not cls.__doc__.startswith(f"{cls.__name__}(")  # as a dataclass makes up
    for name in names:
        member = getattr(cls, name, None)
        if isinstance(member, property) or callable(member):
            assert member.__doc__, name
    assert set(names) <= words_in("python.md")


def test_the_commands():
    assert sorted(commands.commands) == sorted(FLAGS)
    assert flags_of(commands) == ["--version"]


@pytest.mark.parametrize("name", FLAGS)
def test_a_command_has_its_flags_and_its_docs(name):
    command = commands.commands[name]
    assert sorted(flags_of(command)) == sorted(FLAGS[name].split())
    assert command.help and all(it.help for it in command.params if isinstance(it, click.Option))
    pages = ("command-line.md", "search.md", "census.md")
    assert set(flags_of(command)) <= set().union(*map(words_in, pages))


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("run glider", RUN_KEYS),
        ("run glider --until-stable", f"{RUN_KEYS} stopped period displacement settles_at"),
        ("identify glider", IDENTIFY_KEYS),
        ("census --soups 2 --threads 1", "rule symmetry seed soups unsettled census"),
        ("identify glider --census", f"{IDENTIFY_KEYS} lifespan census"),
    ],
)
def test_the_json_keys(line, keys, capsys):
    assert main([*line.split(), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert sorted(found) == sorted(keys.split())
    if "soups" in found:
        assert sorted(found["census"][0]) == ["apgcode", "count", "name", "samples"]
    elif "census" in found:
        assert found["census"] == [{"apgcode": "xq4_153", "name": "glider", "count": 1}]
