"""Opening files, going through a folder, and the cards of notes and of what a pattern is."""

import threading

import numpy as np
import pytest
from click.testing import CliRunner
from viewing import GLIDER, User

import cellwright as cw
from cellwright.base.box import Box
from cellwright.cli.identify import identify
from cellwright.render.look import Look
from cellwright.scene import Scene, presets
from cellwright.viewer import cards, opening
from cellwright.viewer.app import Viewer


@pytest.fixture
def folder(tmp_path):
    names = {"p2.rle": "3o!", "P10.cells": "OO\nOO\n", "p9.rle": "3o$3q?", "p11.rle": GLIDER}
    for name, text in (names | {"p3.txt": "o!", "._p3.rle": "\0"}).items():
        (tmp_path / name).write_text(text)
    return tmp_path


def drop(user, path):
    with user.viewer.reporting():
        opening.open_named(user.viewer, str(path))


def edited():
    user = User()
    user.press(" ", "d")
    user.drag(user.pixel((3, 3)))
    return user


def test_a_folder_is_gone_through_in_order_past_a_bad_file(folder):
    user = User()
    drop(user, folder)
    user.press(" ", "{")
    assert user.error == "p2.rle is the first pattern in its folder"
    user.press("d")
    user.drag(user.pixel((4, 4)))
    mine = user.cells
    user.press("}")
    assert ("p9.rle" in user.error, user.cells) == (True, mine)
    user.press("}")
    assert user.viewer.notice.text == "P10.cells, 3 of 4; undo returns to your edits"
    user.press("}", "}")
    assert (user.viewer.name, user.world.population) == ("p11", 5)
    assert "is the last" in user.error
    assert not user.viewer.session.running
    user.press("u")
    assert user.cells == mine
    user.press("z", "{")
    assert user.viewer.name == "P10"


def test_presets_are_gone_through_too():
    user, names = User(), list(presets())
    user.press("}")
    assert "not from a file" in user.error
    opening.open_preset(user.viewer, "glider")
    user.press("}")
    assert user.viewer.name == names[names.index("glider") + 1]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.rle", b"", "empty"),
        ("letter.txt", b"Dear all,", "does not begin"),
        ("cut.npz", b"PK\3\4", "cut.npz"),
        ("rule.rle", b"x = 1, y = 1, rule = Unheard\no!", "Unheard"),
        ("view.toml", b'view = "voxels"\nrule = "Life"', "voxels"),
        ("bad.rule", b"@RULE bad\n@TABLE\nn_states:x", "bad.rule"),
    ],
)
def test_a_bad_file_is_reported_and_loses_nothing(tmp_path, name, data, cause):
    user = edited()
    user.paste(GLIDER, (9, 9))
    (tmp_path / name).write_bytes(data)
    drop(user, tmp_path / name)
    assert cause in user.error
    user.press("Enter", "u", "u")
    assert (user.cells, user.viewer.notice.text) == ([], "undid the drawing")


def test_a_rule_file_becomes_the_rule(tmp_path):
    user, table = edited(), "n_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001"
    (tmp_path / "Grow.rule").write_text(f"@RULE Grow\n@TABLE\n{table}")
    drop(user, tmp_path / "Grow.rule")
    user.press("n")
    assert (str(user.world.rule), user.world.population) == ("Grow", 5)


def test_what_is_drawn_while_a_file_opens_can_be_returned_to(folder, monkeypatch):
    user, may_go_on, content = edited(), threading.Event(), Scene.content
    monkeypatch.setattr(Scene, "content", lambda it: may_go_on.wait(60) and content(it))
    user.viewer.errands.patience = 0
    drop(user, folder / "p11.rle")
    user.drag(user.pixel((4, 4)))
    assert user.viewer.errands.doing == "opening p11.rle"
    may_go_on.set()
    user.wait_for_errands()
    assert user.world.population == 5
    user.press("u")
    assert user.cells == [(3, 3), (4, 4)]


def test_edits_that_undo_cannot_keep_must_be_saved_first(folder):
    user = edited()
    user.viewer.session.history.budget = 100
    drop(user, folder / "p2.rle")
    assert ("save it first" in user.error, user.cells) == (True, [(3, 3)])
    user.viewer.save(str(folder / "mine.rle"))
    drop(user, folder / "p2.rle")
    assert user.world.population == 3


def test_a_viewer_that_starts_paused_opens_files_paused(folder):
    viewer = Viewer(User().world._simulation, Look(), "test", paused=True)
    viewer.errands.patience = None
    assert not viewer.needs_tick()
    opening.open_named(viewer, str(folder / "p2.rle"))
    assert viewer.title == "p2, B3/S23, flat, paused at 0 - cellwright"


def test_the_notes_follow_the_pattern(folder):
    (folder / "p2.rle").write_text("#N Blinker\n#O Conway\n#C One\n#C two\nx = 3, y = 1\n3o!")
    user = User()
    user.press("Ctrl+I")
    drop(user, folder / "p2.rle")
    assert user.viewer.cards.shown == cards.Card("Blinker", "by Conway\n\nOne\ntwo")
    drop(user, "gosper-gun")
    assert user.viewer.cards.shown.text == "by Bill Gosper\nEmits a glider every 30 generations"
    user.press("Escape")
    assert user.viewer.cards.shown is None


@pytest.mark.parametrize(("text", "flags"), [(GLIDER, []), ("2o3b3o$2o!", ["--census"])])
def test_a_selection_is_identified_as_on_the_command_line(text, flags):
    user = User()
    user.world.paste(cw.parse(text), at=(2, 2))
    user.world.paste([[1, 1, 1]], at=(15, 15))
    user.viewer.editor.select(Box((1, 1), (6, 10)))
    before = user.cells
    user.press(" ", "i")
    printed = CliRunner().invoke(identify, ["-", "--engine", "reference", *flags], input=text)
    assert user.viewer.cards.shown == cards.Card("The 10 × 6 selection, alone", printed.stdout[:-1])
    assert user.cells == before


def test_with_no_selection_the_whole_world_is_identified_on_its_own_grid():
    user = User(np.pad(np.ones((1, 1, 1), int), 2), "0/4/2/M")
    user.press("i")
    assert "still life" in user.viewer.cards.shown.text
    assert "5x5x5" in user.viewer.cards.shown.text


def test_the_world_runs_on_during_an_identification_and_escape_ends_it(monkeypatch):
    ended = threading.Event()

    def endless(run, limit, check):
        try:
            while not ended.wait(0.001):
                check(1)
        finally:
            ended.set()

    monkeypatch.setattr(cards, "identity_of_run", endless)
    user = User(cw.parse(GLIDER))
    user.viewer.errands.patience = 0
    user.press("i")
    user.wait(0.5)
    assert (user.world.generation, user.viewer.errands.doing) == (15, "identifying")
    user.press("Escape")
    assert ended.wait(60)
    user.wait(0)
    assert (user.viewer.cards.shown, user.viewer.notice) == (None, None)
