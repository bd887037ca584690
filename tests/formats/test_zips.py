"""Zip archives of patterns and their rules."""

import gzip
import io
import sys
import zipfile
from pathlib import Path

import pytest

import cellwright as cw
from cellwright.cli import main
from cellwright.formats import zips

ROWS = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{}\n"
DOT = "x = 1, y = 1, rule = Fade:T4,4\nA!"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def packed(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("all.zip", "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return Path("all.zip")


def next_top_state(source):
    world = cw.World(cw.load(source))
    world.step()
    return world.to_numpy().max()


@pytest.mark.parametrize(
    ("name", "text"),
    [("Fade.rule", "@RULE Fade\n@TABLE\n" + ROWS), ("rules\\fade.table", ROWS)],
)
def test_the_archives_rule_comes_before_the_folders(name, text):
    Path("Fade.rule").write_text("@RULE Fade\n@TABLE\n" + ROWS.format(0))
    others = {"README.txt": "Hello", "__MACOSX/._dot.rle": "\0", "Other.rule": "broken"}
    assert next_top_state(packed({"a/dot.rle": DOT, name: text.format(2), **others})) == 2
    assert next_top_state(packed({"dot.rle.gz": gzip.compress(DOT.encode())})) == 0
    assert sorted(path.name for path in Path().iterdir()) == ["Fade.rule", "all.zip"]


def test_several_patterns_are_named_and_a_path_picks_one():
    packed({"a/one.rle": "o!", "b/one.rle": "2o!", "b/Three.cells": "OOO"})
    with pytest.raises(
        cw.CellwrightError, match=r"3 patterns.*a/one.rle, b/Three.cells, b/one.rle"
    ):
        cw.load("all.zip")
    assert cw.load("all.zip/b/one.rle").population == 2
    assert cw.load(Path("all.zip", "three.cells")).population == 3
    with pytest.raises(cw.CellwrightError, match="2 patterns"):
        cw.load("all.zip/one.rle")
    with pytest.raises(cw.CellwrightError, match=r"no such file; it has a/one\.rle"):
        cw.load("all.zip/two.rle")
    Path("scene.toml").write_text('source = "all.zip/b/one.rle"')
    assert main(["run", "scene.toml", "--rule", "B36/S23", "-o", "out.rle"]) == 0
    assert cw.load("out.rle").population == 2


def test_an_archive_may_be_piped_or_hold_our_own(monkeypatch):
    cw.parse("3o!").save("a.npz")
    data = packed({"a.npz": Path("a.npz").read_bytes()}).read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert cw.load("-").population == 3


def test_a_script_is_mentioned_and_not_run():
    with pytest.warns(UserWarning, match=r"script init\.lua is not run"):
        assert cw.load(packed({"glider": "3o!", "init.lua": "error()"})).population == 3


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "the zip archive holds no pattern"),
        ({"a.lua": ""}, "the zip archive holds no pattern, and cellwright runs no scripts"),
        ({"a.rle": "3o?!"}, "a.rle: line 1: '[?]'"),
        ({"a.rle": DOT, "Fade.table": "\nn_states:1"}, "a.rle: line 1: Fade.table: line 2"),
        ({"a.rle": "o" * 2000}, "a.rle: unzipped, it is larger than the limit"),
        ({"a.rle": b"PK\x05\x06" + bytes(18)}, "a.rle: it is a zip archive too"),
    ],
)
def test_a_refusal_names_the_archive_and_the_file(monkeypatch, files, message):
    monkeypatch.setattr(zips, "MOST_BYTES", 1000)
    with pytest.raises(cw.CellwrightError, match=rf"^all\.zip: {message}"):
        cw.load(packed(files))


def test_damage_is_found():
    data = packed({"a.rle": "3o!"}, zipfile.ZIP_STORED).read_bytes()
    for damaged in (data[:-30], data.replace(b"3o!", b"4o!")):
        Path("all.zip").write_bytes(damaged)
        with pytest.raises(cw.CellwrightError, match="zip archive is damaged"):
            cw.load("all.zip")
    with pytest.raises(cw.CellwrightError, match="compressed in an unusual way"):
        cw.load(packed({"a.rle": "3o!"}, zipfile.ZIP_BZIP2))
