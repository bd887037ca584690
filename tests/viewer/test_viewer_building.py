"""Nudging, turning and advancing what is pasted or selected, and the state that is drawn."""

import threading

import numpy as np
import pytest
from viewing import GLIDER, User

import cellwright as cw
from cellwright.base.box import Box
from cellwright.viewer.outlines import pixel_of
from cellwright.viewer.piece import Piece

BALLS = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"
ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}


def cells_of(text, corner, generations=0, rule=None):
    start = cw.Pattern(cw.parse(text).to_numpy(), rule, position=corner)
    world = cw.World(start, engine="reference")
    world.step(generations)
    return sorted(map(tuple, (np.argwhere(world.to_numpy()) + world.position).tolist()))


def selecting(text, box, rule=None, boundary=None, at=(5, 5)):
    user = User(rule=rule, boundary=boundary)
    user.world.paste(cw.parse(text), at=at)
    user.press(" ", "a")
    user.viewer.editor.select(Box(*box))
    return user


def test_a_nudged_piece_leaves_the_pointer_until_it_is_dragged_or_placed():
    user = User()
    user.press(" ")
    user.paste(GLIDER, (5, 5))
    camera = user.shot.camera
    user.press("ArrowLeft", "Shift+ArrowDown")
    user.controls.move(user.pixel((1, 1)))
    assert (user.viewer.editor.floating.frame.start, user.shot.camera) == ((12, 3), camera)
    user.drag(user.pixel((2, 2)), user.pixel((3, 6)))
    assert user.cells == []
    user.drag(user.pixel((0, 0)))
    assert user.cells == cells_of(GLIDER, (13, 7))
    user.press("ArrowLeft")
    assert user.shot.camera != camera


def test_a_held_arrow_repeats_but_a_tap_in_a_slow_frame_does_not():
    user = selecting("2o$2o!", ((5, 5), (2, 2)))
    user.hold("ArrowRight")
    user.wait(5)
    assert user.cells[0] == (5, 6)
    for _ in range(3):
        user.wait(0.5)
    assert user.cells[0] == (5, 9)
    user.press("u")
    assert (user.cells[0], user.viewer.editor.selection.start) == ((5, 5), (5, 5))


def test_the_picture_pans_after_a_piece_that_would_leave_it():
    user = User(cw.parse("2o$2o!"))
    user.paste(GLIDER, (4, 4))
    user.press(*["Shift+ArrowRight"] * 10)
    assert 100 < pixel_of(user.shot, user.viewer.editor.floating.frame.start)[0] < 200


@pytest.mark.parametrize("keys", ["k", "kkkkk", "kkj", "j", "jjjjjk", "kjj"])
def test_a_glider_is_advanced_and_rewound_while_the_world_stands_still(keys):
    user = User()
    user.press(" ")
    user.paste(GLIDER, (9, 9))
    user.press(*keys)
    assert user.viewer.editor.age == (age := keys.count("k") - keys.count("j"))
    user.press("Enter")
    assert (user.world.generation, user.cells) == (0, cells_of(GLIDER, (6, 6), 8 + age))


@pytest.mark.parametrize(
    ("text", "key", "cause"), [("2o!", "k", "die out"), ("2o$o!", "j", "only spaceships")]
)
def test_a_piece_that_cannot_be_advanced_or_rewound_is_kept(text, key, cause):
    user = selecting(text, ((4, 4), (5, 5)))
    user.press(key)
    assert (cause in user.error, user.cells) == (True, cells_of(text, (5, 5)))


def test_what_has_no_cycle_rewinds_as_far_as_it_was_advanced():
    user = selecting("b2o$2o$bo!", ((4, 4), (5, 5)))
    user.press("k", "k", "ArrowDown", "j", "j")
    assert user.cells == cells_of("b2o$2o$bo!", (6, 5))


@pytest.mark.parametrize(
    ("keys", "expected"), [("", [2, 1, 3, 2]), ("l", [0, 1, 3, 0]), ("ll", [2, 0, 3, 2])]
)
@pytest.mark.parametrize("left", [5, 18])
def test_the_modes_with_many_states_and_across_a_seam(keys, expected, left):
    user = User(rule="345/2/4")
    user.world.paste([[1, 1, 0, 2]], at=(3, left))
    user.press(" ")
    user.paste("x = 4, y = 1, rule = 345/2/4\nB.CB!", (3, left + 2))
    user.press(*keys, "Enter")
    assert np.roll(user.world.to_numpy()[3], -left).tolist() == expected + [0] * 16


def test_a_selection_passes_over_other_cells_and_each_move_is_undone_and_redone():
    user = selecting("2o2bo$2o2bo$4bo!", ((4, 4), (4, 4)))
    blinker, seen = [(5, 9), (6, 9), (7, 9)], [(user.cells, user.viewer.editor.selection)]
    for _ in range(7):
        user.press("ArrowRight")
        seen.append((user.cells, user.viewer.editor.selection))
    assert seen[-1] == (sorted(blinker + cells_of("2o$2o!", (5, 12))), Box((4, 11), (4, 4)))
    for key, states in (("Ctrl+Z", seen[-2::-1]), ("Ctrl+Y", seen[1:])):
        for expected in states:
            user.press(key)
            assert (user.cells, user.viewer.editor.selection) == expected
    user.press("u", "u")
    user.hold("Control+Shift+Z")
    assert user.cells == seen[-2][0]


def test_a_selection_is_dragged_as_one_edit_and_dropped_by_a_click():
    user = selecting(GLIDER, ((4, 4), (5, 5)))
    user.drag(*(user.pixel((6, x)) for x in range(6, 10)))
    assert user.cells == cells_of(GLIDER, (5, 8))
    user.drag(user.pixel((6, 9)))
    assert user.viewer.editor.selection is None
    user.press("u")
    assert user.cells == cells_of(GLIDER, (5, 5))


def test_a_selection_outlasts_a_trial_run():
    user = selecting(GLIDER, ((4, 4), (5, 5)))
    user.press("ArrowUp", *"nnnr", "ArrowUp", *"nr")
    assert user.cells == cells_of(GLIDER, (3, 5))


@pytest.mark.parametrize("shape", [(3, 5), (2, 5), (4, 3)])
def test_a_selection_turns_and_mirrors_about_its_middle(shape):
    cells = np.arange(np.prod(shape)).reshape(shape) % 7
    user = User(rule="/2/7")
    user.world.paste(cells, at=(8, 8))
    user.press(" ")
    user.viewer.editor.select(box := Box((8, 8), shape))
    for key, change in [("x", np.fliplr), ("y", np.flipud), *[("t", lambda it: it[::-1].T)] * 4]:
        user.press(key)
        now, cells = user.viewer.editor.selection, change(cells)
        assert user.world.to_numpy((now.start, now.shape)).tolist() == cells.tolist()
        assert user.world.population == np.count_nonzero(cells)
    assert now == box


def test_a_selection_stops_at_the_edge_of_the_grid():
    user = selecting("2o$2o!", ((0, 0), (20, 20)), boundary="dead", at=(1, 1))
    user.press("ArrowUp", "ArrowUp")
    assert ("overhang" in user.error, user.cells) == (True, cells_of("2o$2o!", (0, 1)))


@cw.rule(states=2)
def checkerboard(cell):
    return cell.at(-1, 0) if cell.parity else cell.at(0, -1)


@pytest.mark.parametrize("rule", [BALLS, "B45/S34L", "B3/S23|B36/S125", "B2/S34H", checkerboard])
@pytest.mark.parametrize("steps", ["", "n"])
def test_a_moved_or_advanced_selection_has_the_future_that_it_had(rule, steps):
    def future(*keys, generations):
        user = selecting("3o$ob2o$b3o!", ((2, 2), (12, 12)), rule, at=(7, 7))
        user.press(*steps, *keys)
        stride = user.viewer.editor.age
        user.world.step(generations - stride)
        return np.array(user.cells)

    expected = future(generations=2)
    assert future("k", generations=2).tolist() == expected.tolist()
    for keys in (["ArrowRight"], ["ArrowDown"], ["ArrowUp", "k"], ["ArrowLeft", "ArrowDown"]):
        shifts = future(*keys, generations=2) - expected
        assert shifts.any() and not np.ptp(shifts, axis=0).any()


@pytest.mark.parametrize("rule", [BALLS, "B45/S34L", "B2/S34H"])
@pytest.mark.parametrize("key", "txy")
def test_turning_a_selection_turns_its_future(rule, key):
    futures = []
    for keys in (key + "k", "k" + key):
        user = selecting("3o$ob2o$b3o!", ((6, 7), (5, 6)), rule, at=(7, 7))
        user.press(*keys, "Escape", "n")
        futures.append((np.array(user.cells) - user.cells[0]).tolist())
    assert futures[0] == futures[1]


def test_hexagons_turn_by_a_sixth():
    user = selecting("3o!", ((5, 5), (1, 3)), "B2/S34H")
    user.press("t")
    assert user.cells == [(4, 5), (5, 6), (6, 7)]


@pytest.mark.parametrize(
    "look",
    [{"view": "cubes", "camera": f"{yaw},50,2"} for yaw in (10, 100, 200, 290)]
    + [{"camera": angles + ",2"} for angles in ("10,10", "100,10", "190,-10", "10,80", "80,-80")],
)
def test_arrows_and_turns_go_by_the_screen_from_any_side(look):
    solid = "view" not in look
    user = User(np.zeros((20,) * (2 + solid), int), "4/4/5/M" if solid else None, **look)
    user.viewer.clipboard.value = "3o$o!"
    user.press(" ", "Ctrl+V")

    def on_screen():
        piece = user.viewer.editor.floating
        cells = np.argwhere(piece.cells.read(piece.frame)) + piece.frame.start
        return np.array([user.pixel(cell) for cell in cells.tolist()])

    def bias():
        return on_screen().mean(axis=0) - (on_screen().min(axis=0) + on_screen().max(axis=0)) / 2

    for arrow, way in ARROWS.items():
        before = on_screen()
        user.press(arrow)
        moved = (on_screen() - before).mean(axis=0)
        assert moved @ way > 0.8 * np.linalg.norm(moved)
    x, y = bias()
    user.press("t")
    assert bias() @ (-y, x) > 0.7 * np.hypot(x, y) * np.linalg.norm(bias())


def test_in_3d_a_piece_goes_with_the_cut_and_grows_out_of_it():
    user = User(np.zeros((12, 12, 12), int), "0-26/4/2/M", camera="0,0,2")
    user.viewer.clipboard.value = "2o$2o!"
    user.press(" ", "Ctrl+V", "ArrowUp", "c", ".", "k", "Enter")
    assert user.shot.cut == (1, 7)
    assert (len(user.cells), {y for _, y, _ in user.cells}) == (12, {6, 7, 8})


def test_keys_wait_for_a_slow_advance_and_escape_drops_them(monkeypatch):
    user, may_go_on, advanced = User(), threading.Event(), Piece.advanced
    monkeypatch.setattr(Piece, "advanced", lambda *given: may_go_on.wait(60) and advanced(*given))
    user.viewer.errands.patience = 0
    user.press(" ")
    user.paste(GLIDER, (9, 9))
    user.press("k", "Enter", "Escape", "k", "ArrowLeft", "k", "Enter")
    user.wait(1)
    assert (user.cells, user.viewer.errands.doing) == ([], "advancing the piece")
    may_go_on.set()
    user.wait_for_errands()
    assert user.cells == cells_of(GLIDER, (8, 7), 2)


def test_a_paste_outlasts_a_new_rule_only_if_that_has_its_states():
    user = User(rule="/2/5")
    user.paste("x = 1, y = 1, rule = /2/5\nC!", (9, 9))
    for rule, is_kept in (("/2/4", True), ("Life", False)):
        user.viewer.set_rule(rule)
        assert (user.viewer.editor.floating is not None) == is_kept


def test_the_state_that_is_drawn_is_chosen_by_keys():
    user = User(rule="LifeHistory")
    user.press(" ")
    for x, keys in enumerate(["4", "'", "''", ";", "9"]):
        user.press(*keys)
        user.drag(user.pixel((0, x)))
    assert user.world.to_numpy()[0, :5].tolist() == [4, 5, 1, 6, 6]
    assert "only states 0 to 6" in user.error
    user.drag(user.pixel((0, 3)))  # it erases its own state, and replaces any other
    user.drag(user.pixel((0, 2)))
    user.viewer.set_rule("Life")
    user.drag(user.pixel((0, 0)))
    assert user.world.to_numpy()[0, :5].tolist() == [1, 1, 0, 0, 0]
