"""Keys, the pointer, the clipboard and saving, with no screen."""

import itertools
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from viewing import GLIDER, User

import cellwright as cw
from cellwright.base.box import Box
from cellwright.render.look import Look
from cellwright.scene import Scene
from cellwright.viewer import drawing, files, opening
from cellwright.viewer.app import Viewer
from cellwright.viewer.commands import COMMANDS
from cellwright.viewer.controls import LEFT, RIGHT
from cellwright.viewer.outlines import convex_parts, outline, pixel_of
from cellwright.viewer.quality import Quality

TRIANGULAR = "R1,C2,S3-5,B4,6,NL"


def test_the_logic_loads_no_graphics():
    script = "import sys, cellwright.viewer.controls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"wgpu", "imgui_bundle", "glfw", "rendercanvas"} & set(loaded)


def test_it_opens_running_and_the_keys_rule_time():
    user = User(cw.parse(GLIDER))
    user.wait(0.5)
    assert user.world.generation == 15
    user.press(" ")
    user.wait(0.5)
    assert not user.viewer.needs_tick()
    user.press("n", "N", "b")
    assert user.viewer.title == "test, B3/S23, flat, paused at 16 - cellwright"
    assert user.cells == [(4, 5), (5, 6), (6, 4), (6, 5), (6, 6)]
    user.press("r", *"------", " ")
    user.wait(0.75)
    assert user.world.generation == 0
    user.wait(0.25)
    assert user.world.generation == 1


@pytest.mark.parametrize("shape", [(12,), (12, 12), (6, 6, 6)])
@pytest.mark.parametrize("boundary", ["dead", "infinite"])
def test_every_key_works_in_every_view(shape, boundary):
    user = User(cw.soup(shape, seed=1), ("E30", "Life", "4/4/5/M")[len(shape) - 1], boundary)
    for view, command in itertools.product(user.viewer.viewpoint.views, COMMANDS.values()):
        user.viewer.viewpoint.set_view(view)
        user.press(command.keys[0])
        user.drag((90, 90), (120, 100))
        assert user.viewer.session.population == user.world.population


def test_a_held_key_repeats_once_a_frame_unless_it_toggles():
    user = User()
    for key in " n":
        user.controls.key_event({"event_type": "key_down", "key": key, "modifiers": ()})
        for _ in range(4):
            user.controls.key_event({"event_type": "char", "data": key})
        assert not user.viewer.session.running
    assert user.world.generation == 2


def test_a_line_has_no_gaps_in_any_direction():
    for last in itertools.product(range(-6, 7), repeat=2):
        cells = drawing.line((0, 0), last)
        assert (cells[0], cells[-1], len(cells)) == ((0, 0), last, max(map(abs, last)) + 1)
        assert np.abs(np.diff(cells, axis=0)).max(initial=1) == 1


def test_a_fast_stroke_is_whole_and_is_undone_at_once():
    user = User()
    user.press("d")
    user.controls.button_down((5, 5), LEFT)
    user.controls.move((195, 195))
    user.wait(1)  # running, but the world waits for the hand
    user.controls.button_up((400, 195), LEFT)  # off the grid
    assert user.cells == [(n, n) for n in range(20)]
    user.press("e")
    user.drag((55, 55), (195, 195))
    assert user.cells == [(n, n) for n in range(5)]
    user.press("Ctrl+Z")
    assert len(user.cells) == 20
    user.press("Ctrl+Z")
    assert user.cells == []


def test_a_click_on_a_live_cell_erases_it_when_paused():
    user = User()
    user.press(" ", "d")
    user.drag((35, 15), (55, 15))
    user.drag((45, 15))
    assert user.cells == [(1, 3), (1, 5)]


def test_drawing_extends_an_infinite_world_and_leaves_the_camera_alone():
    user = User(cw.parse("o!"))
    user.press(" ", *"[" * 10, "d")
    camera, cell = user.shot.camera, user.shot.cell_at((3, 190))
    user.drag((3, 190))
    user.wait(1)
    assert (user.cells, user.shot.camera) == ([(0, 0), cell], camera)
    user.press(*"[" * 40)
    user.drag((0, 0), (200, 200))
    assert (user.error, len(user.cells)) == ("zoom in to draw", 2)


def test_in_3d_drawing_is_on_the_cut():
    user = User(np.zeros((12, 12, 12), int), "4/4/5/M", camera="0,0,2")
    user.press(" ", "d", ".", ".")
    assert user.shot.cut == (0, 8)
    user.drag(*(pixel_of(user.shot, (8, 3.5, x + 0.5)) for x in (2, 6)))
    assert user.cells == [(8, 3, x) for x in range(2, 7)]
    user.viewer.clipboard.value = "2o!"
    user.press(",", "Ctrl+V")
    user.drag(pixel_of(user.shot, (7, 9.5, 5.5)))
    assert user.cells[:2] == [(7, 9, 4), (7, 9, 5)]


@pytest.mark.parametrize("view", ["flat", "cubes", "sphere"])
def test_outlines_lie_where_the_pointer_finds_their_cells(view):
    shot = User(view=view).shot
    for cell in [(9, 9), (7, 11), (11, 8)]:
        assert shot.cell_at(pixel_of(shot, (cell[0] + 0.5, cell[1] + 0.5))) == cell


def area_of(polygon):
    x, y = np.array(polygon).T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


@pytest.mark.parametrize("start", [(8, 8), (8, 9)])
@pytest.mark.parametrize("shape", [(1, 1), (4, 1), (3, 4), (2, 5)])
def test_an_outline_follows_the_edges_of_triangles(start, shape):
    shot, box = User(rule=TRIANGULAR).shot, Box(start, shape)
    parts = convex_parts(shot, points := outline(shot, box))
    area = box.volume * shot.scale**2 * 3**0.5 / 4
    assert (area_of(points), sum(map(area_of, parts))) == pytest.approx((area, area))
    for part in np.array(parts):
        for corner in part:
            assert box.contains(Box(shot.cell_at(0.95 * corner + 0.05 * part.mean(axis=0)), (1, 1)))


def test_only_the_rows_of_triangles_in_sight_are_outlined():
    shot = User(rule=TRIANGULAR).shot
    assert len(outline(shot, Box((-(10**30), 3), (10**31, 5)))) < 60
    assert outline(shot, Box((10**30, 3), (5, 5))) == []


def test_a_click_draws_the_triangle_under_it():
    user = User(rule=TRIANGULAR)
    user.press(" ", "d")
    for place in [(4.1, 5.2), (8.9, 5.2)]:  # both in column 5, by the tips of other cells
        user.drag(pixel_of(user.shot, place))
    user.drag(pixel_of(user.shot, (12.9, 4.9)))
    assert user.cells == [(4, 4), (8, 5), (12, 5)]


def test_a_new_rule_brings_its_tiling():
    user = User()
    user.press(" ")
    user.viewer.set_rule(TRIANGULAR)
    assert user.shot.geometry.tiling.name == "triangles"


def shape_of(triangles):
    """Where their centres of mass lie from one another, in columns and thirds of a row."""
    centres = np.array([(3 * y + (y + x) % 2, x) for y, x in triangles])
    return centres - centres.min(axis=0)


@pytest.mark.parametrize(("keys", "signs"), [("", 1), ("x", (1, -1)), ("t", -1), ("tx", (-1, 1))])
@pytest.mark.parametrize("cells", [[[1, 1, 1], [1, 0, 0]], [[1, 1], [0, 1], [0, 1]], [[1, 1]]])
@pytest.mark.parametrize(("left", "target"), [(2, 10), (2, 11), (3, 10), (3, 11)])
@pytest.mark.parametrize("rule", [TRIANGULAR, "B45/S34L"])
def test_pasted_triangles_keep_their_shape(rule, keys, signs, cells, left, target):
    start = np.zeros((20, 20), int)
    start[1 : 1 + len(cells), left : left + len(cells[0])] = cells
    user = User(start, rule)
    expected = shape_of(user.cells) * signs
    user.press(" ", "a")
    user.viewer.editor.select(Box((0, 0), (8, 8)))
    user.press("Ctrl+X", "Ctrl+V", *keys)
    user.drag(pixel_of(user.shot, (12.5, target + 0.5)))
    assert min(user.cells) > (9, 0)
    assert sorted(shape_of(user.cells).tolist()) == sorted(
        (expected - expected.min(axis=0)).tolist()
    )


@pytest.mark.parametrize(("keys", "heading"), [("", (1, -1)), ("x", (1, 1)), ("t", (-1, -1))])
@pytest.mark.parametrize("target", [(10, 10), (10, 11), (11, 10)])
@pytest.mark.parametrize(("before", "between"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_a_pasted_billiard_ball_keeps_its_heading(keys, heading, target, before, between):
    start = np.zeros((20, 20), int)
    start[4, 5] = 1
    user = User(start, "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15")
    user.press(" ", *"n" * before)
    user.viewer.editor.select(Box((0, 0), (8, 8)))
    user.press("Ctrl+X", *"n" * between, "Ctrl+V", *keys)
    user.drag(pixel_of(user.shot, (target[0] + 0.5, target[1] + 0.5)))
    [(y, x)] = user.cells
    user.press("n")
    assert user.cells == [(y + heading[0], x + heading[1])]


def test_marks_are_converted_by_pasting_and_by_a_new_rule():
    user = User(np.pad([[1, 2, 7, 10, 13]], 8), "LifeSuper")
    user.press(" ", "Ctrl+C")
    user.viewer.set_rule("LifeHistory")
    assert user.world.to_numpy()[8, 8:13].tolist() == [1, 2, 3, 2, 1]
    user.viewer.set_rule("Life")
    user.press("Ctrl+V")
    user.drag(pixel_of(user.shot, (12.5, 10.5)))
    assert user.world.population == 6


def test_panning_and_zooming_take_the_camera_and_f_gives_it_back():
    user = User()
    user.drag((100, 100), (130, 80))
    assert user.shot.cell_at((135, 85)) == (10, 10)
    user.controls.wheel((135, 85), -300)
    assert (user.shot.scale, user.shot.cell_at((135, 85))) == (20, (10, 10))
    assert not user.viewer.viewpoint.follows
    user.press("f", "d")
    assert (user.shot.scale, user.shot.cell_at((5, 5))) == (10, (0, 0))
    user.drag((100, 100), (90, 100), button=RIGHT)
    assert (user.shot.cell_at((5, 5)), user.cells) == ((0, 1), [])


def test_a_second_viewer_keeps_up_with_what_the_first_does():
    user = User(cw.parse(GLIDER))
    other = Viewer(user.viewer.simulation, Look(), "", lambda: 0, session=user.viewer.session)
    for act in (lambda: user.press(" "), lambda: user.viewer.set_rule("4/4/5/M")):
        act()
        assert other.needs_tick()
        other.tick(0.01)
        assert not other.needs_tick()
    assert other.viewpoint.shot.view == "voxels"


def test_orbiting_keeps_following_the_pattern():
    user = User(cw.parse(GLIDER), view="cubes")
    before = user.shot.camera
    user.drag((100, 100), (80, 110))
    for _ in range(40):
        user.wait(0.25)
    after = user.shot.camera
    assert (after.yaw - before.yaw, after.pitch - before.pitch) == (20, 10)
    assert min(after.centre) > 50


def test_a_selection_is_cut_turned_and_pasted():
    user = User()
    user.world.paste(cw.parse(GLIDER), at=(2, 2))
    user.world.paste([[1]], at=(18, 0))
    user.press(" ", "a")
    user.drag((65, 65), (15, 15))
    user.press("Ctrl+X")
    assert user.viewer.clipboard.value.endswith(f"x = 3, y = 3, rule = B3/S23\n{GLIDER}\n")
    assert user.cells == [(18, 0)]
    user.press("Ctrl+V", "t")
    user.drag((105, 105))
    turned = np.rot90(cw.parse(GLIDER).to_numpy(), -1)
    assert user.world.to_numpy()[9:12, 9:12].tolist() == turned.tolist()
    assert user.world.population == 6


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), ("Dear all,", "does not begin"), ("x = 1, y = 1, rule = /2/4\nC!", "state 3")],
)
def test_a_bad_clipboard_is_reported(text, cause):
    user = User()
    user.viewer.clipboard.value = text
    user.press("Ctrl+V")
    assert cause in user.error
    assert user.viewer.editor.floating is None


def test_a_paste_over_a_dead_edge_can_be_tried_again():
    user = User(boundary="dead")
    user.viewer.clipboard.value = GLIDER
    user.press("Ctrl+V")
    user.drag((5, 5))
    assert "overhangs" in user.error
    user.drag((15, 15))
    assert user.cells == [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)]


def test_presets_replace_the_world_and_the_view():
    user = User()
    opening.open_preset(user.viewer, "builder-decay")
    first = user.world.to_numpy()
    assert (first.shape, user.shot.view) == ((96, 96, 96), "voxels")
    user.press("s")
    assert user.world.population == pytest.approx(0.15 * 33**3, rel=0.1)
    assert np.ptp(user.cells, axis=0).tolist() == [32, 32, 32]
    assert (user.world.to_numpy() != first).any()
    user.press("u", "u")
    assert (user.world.shape, user.shot.view) == ((20, 20), "flat")


def test_nothing_is_replaced_without_a_yes(tmp_path):
    user, path = User(cw.parse(GLIDER)), tmp_path / "mine.rle"
    path.write_text("precious")
    for answer in (False, True):
        user.viewer.save(str(path))
        assert (user.viewer.question, path.read_text()) == (f"{path} exists", "precious")
        user.viewer.answer(replace=answer)
    assert cw.load(path) == cw.Pattern(cw.parse(GLIDER).to_numpy(), "B3/S23")
    (tmp_path / "cube-start.npz").write_text("precious")
    user.viewer.save(str(tmp_path / "cube.toml"))
    assert user.viewer.question.endswith("cube-start.npz exists")


def test_a_saved_scene_and_picture_are_what_was_shown(tmp_path):
    user = User(cw.soup((20, 20), 0.3, seed=5), boundary="dead")
    start = user.world.to_numpy()
    user.viewer.save(str(tmp_path / "flat.png"))
    with Image.open(tmp_path / "flat.png") as picture:
        assert (np.array(picture)[5::10, 5::10, 0] == 255 * start).all()
    user.press("n", "v", "p", "]")
    user.drag((100, 100), (80, 110))
    user.viewer.set_rule("B36/S23")
    user.viewer.save(str(tmp_path / "scene.toml"))
    scene = Scene.of(tmp_path / "scene.toml")
    assert (scene.rule, scene.seed, scene.boundary) == ("B36/S23", 5, "dead")
    assert (cw.load(tmp_path / "scene.toml").to_numpy() == start).all()
    assert (scene.look.view, scene.look.palette) == ("cubes", user.viewer.viewpoint.palette)
    camera = user.shot.camera
    assert scene.look.camera == pytest.approx(
        (camera.yaw, camera.pitch, camera.distance / 20), 1e-3
    )


def test_buttons_give_a_name_the_extension_of_their_kind():
    assert files.name_for("a.b.rle.gz", "picture", 2) == "a.b.png"
    assert files.name_for("a.npy", "world", 2) == "a.npy"
    assert files.name_for("a.png", "world", 3) == "a.npz"


def test_only_a_slow_software_adapter_draws_coarse_drafts():
    shot = User(view="cubes").shot
    assert Quality(software=False).draft(shot) == shot
    quality = Quality(software=True)
    assert quality.draft(shot) == replace(shot, oversampling=1)
    for seconds, size in [(0.3, (100, 100)), (0.001, (200, 200))]:
        for _ in range(2):
            quality.note(quality.draft(shot), seconds)
        assert quality.draft(shot).size == size
    assert quality.polished(shot) == shot
