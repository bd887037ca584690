"""The picture and the panel together, on an offscreen canvas."""

import io
import threading

import numpy as np
import pytest
from imgui_bundle import imgui
from PIL import Image
from rendercanvas.offscreen import RenderCanvas

import cellwright as cw
from cellwright.base import forks
from cellwright.render.look import Look
from cellwright.render.renderer import Renderer
from cellwright.scene import presets
from cellwright.viewer import theme, widgets
from cellwright.viewer.app import Viewer
from cellwright.viewer.origin import Origin
from cellwright.viewer.window import Window

SIDE = 800  # 40 pixels a cell


class Screen:
    def __init__(self, monkeypatch):
        self.world = cw.World(np.zeros((20, 20), int), engine="reference")
        self.viewer = Viewer(self.world._simulation, Look(), "100%s##$fps\udc80")
        self.viewer.session.set_running(False)
        self.viewer.errands.patience = None
        self.canvas = RenderCanvas(size=(SIDE + theme.PANEL_WIDTH, SIDE))
        self.buttons, button = {}, widgets.button

        def noting_its_place(label, *arguments, **options):
            pressed = button(label, *arguments, **options)
            corner = imgui.get_item_rect_min()
            self.buttons[label.partition("###")[0]] = corner.x + 5, corner.y + 5
            return pressed

        monkeypatch.setattr(widgets, "button", noting_its_place)
        self.window = Window(self.viewer, self.canvas, self.world._turns)
        self.draw()

    def draw(self):
        self.canvas._process_events()
        return self.canvas.draw()[..., :3]

    def send(self, kind, **fields):
        self.canvas.submit_event({"event_type": kind, "modifiers": (), **fields})

    def click(self, x, y):
        """With no move before it, and no frame within it."""
        for kind in ("pointer_down", "pointer_up"):
            self.send(kind, x=x, y=y, button=1)

    def type(self, text):
        for letter in text:
            self.send("key_down", key="Enter" if letter == "\n" else letter)
            if letter != "\n":
                self.send("char", data=letter)
            self.send("key_up", key="Enter" if letter == "\n" else letter)


@pytest.fixture
def screen(monkeypatch, caplog):
    screen = Screen(monkeypatch)
    yield screen
    screen.canvas.close()
    assert not caplog.get_records("call")  # rendercanvas logs a frame's exceptions


def test_the_grid_is_centred_in_what_the_panel_leaves(screen):
    screen.world.paste([[1]], at=(3, 19))
    for keys, left in (("", 0), ("h", theme.PANEL_WIDTH // 2)):
        screen.type(keys)
        rows, columns = np.nonzero(screen.draw().min(axis=2) == 255)
        assert rows.mean() == pytest.approx(3.5 * 40, abs=1)
        assert columns.mean() == pytest.approx(left + 19.5 * 40, abs=1)


def test_a_click_on_the_panel_does_not_draw(screen):
    screen.type("d]]")
    screen.send("pointer_down", x=SIDE + 3, y=400, button=1)
    screen.send("pointer_move", x=400, y=400)
    screen.send("pointer_up", x=400, y=400, button=1)
    screen.draw()
    assert screen.world.population == 0
    screen.click(410, 410)
    screen.click(*screen.buttons["Step"])
    screen.click(*screen.buttons["Back"])
    screen.draw()
    assert np.argwhere(screen.world.to_numpy()).tolist() == [[10, 10]]


def test_typing_at_once_after_a_click_is_not_shortcuts(screen):
    x, y = screen.buttons["0##Born"]
    screen.click(x, y - 25)
    screen.type("no rule\n")
    screen.draw()
    assert "no rule" in screen.viewer.notice.text
    assert screen.viewer.title.endswith("B3/S23, flat, paused at 0 - cellwright")
    screen.type("/b2/s\nn")
    screen.draw()
    assert screen.viewer.title.endswith("B2/S, flat, paused at 1 - cellwright")


def test_ticking_counts_changes_the_rule_and_keeps_the_cells(screen):
    screen.world.paste([[1, 1]], at=(3, 3))
    for label in ("6##Born", "2##Survive", "+##states"):
        screen.click(*screen.buttons[label])
    screen.draw()
    assert (str(screen.world.rule), screen.world.population) == ("3/36/3", 2)


def test_a_preset_is_picked_from_a_list_that_shields_the_picture(screen):
    screen.type("d")
    screen.draw()
    x, y = screen.buttons["New soup"]
    screen.click(x - 80, y)
    screen.click(400, 400)  # only closes the list
    screen.draw()
    assert screen.world.population == 0
    screen.click(x - 80, y)
    screen.click(x - 80, y - 30)
    screen.draw()
    assert str(screen.world.rule) == str(presets()[screen.viewer.name].content().rule)
    assert screen.viewer.session.running


def test_a_dropped_file_opens_and_its_notes_shield_the_picture(screen, tmp_path):
    text = "#N 100%s##\n#C %n\0\x1b\n" + "#C more\n" * 9999 + "x = 3, y = 1\n3o!"
    (path := tmp_path / "blinker.rle").write_text(text)
    screen.window.drop([str(path), "another"])
    screen.type(" d#")
    screen.draw()
    x, y = screen.buttons["Close"]
    screen.click(x, y + 100)
    screen.draw()
    assert screen.world.population == 3
    screen.click(x, y)
    screen.click(x, y + 100)
    screen.draw()
    assert screen.world.population == 4


def test_a_state_is_picked_by_its_colour(screen):
    screen.viewer.set_rule("LifeHistory")
    screen.type("d")
    screen.draw()
    x, y = map(int, screen.buttons["5##state"])
    screen.click(x, y)
    screen.click(410, 410)
    screen.send("pointer_leave")
    picture = screen.draw()
    assert screen.world.to_numpy()[10, 10] == 5
    assert picture[420, 420].tolist() == picture[y, x].tolist() == [255, 255, 0]


def test_a_paste_is_previewed_as_its_mode_will_leave_it(screen):
    screen.world.paste([[1, 1]], at=(10, 9))
    screen.viewer.clipboard.value = "obo!"
    screen.send("pointer_move", x=420, y=420)
    screen.send("key_down", key="v", modifiers=("Control",))
    screen.draw()
    seen = []
    for mode in ("Or", "Xor", "Copy"):
        screen.click(*screen.buttons[mode])
        colors = screen.draw()[420, 380:461:40].astype(int)
        seen.append([(red > 200, green > 160, blue > 160) for red, green, blue in colors.tolist()])
    white, amber, red, dark = (1, 1, 1), (1, 1, 0), (1, 0, 0), (0, 0, 0)
    assert seen == [[amber, white, amber], [red, white, amber], [amber, dark, amber]]


def test_a_1d_world_is_a_diagram_whose_last_row_is_edited(screen):
    screen.viewer.session.begin("line", Origin.of(cw.World([0] * 40, "E30")._simulation.view(), ""))
    screen.type("d")
    screen.click(410, 700)
    screen.type("nn")
    screen.send("key_down", key="c", modifiers=("Control",))
    screen.send("key_down", key="v", modifiers=("Control",))
    screen.send("pointer_move", x=110, y=700)
    screen.type("x")
    rows = screen.draw()[10:70:20, 10:SIDE:20, 0] > 200
    assert [np.flatnonzero(row).tolist() for row in rows] == [
        [20],
        [19, 20, 21],
        [3, 6, 7, 18, 19, 22],
    ]
    screen.send("key_down", key="ArrowRight")
    screen.type("\n")
    screen.draw()
    assert np.flatnonzero(screen.world.to_numpy()).tolist() == [4, 7, 8, 18, 19, 22]


def test_the_world_is_drawn_again_only_when_it_has_changed(screen, monkeypatch):
    drawn, draw = [], Renderer.draw
    monkeypatch.setattr(Renderer, "draw", lambda *given: drawn.append(draw(*given)))
    screen.send("pointer_move", x=10, y=10)
    screen.draw()
    assert (len(drawn), screen.window.needs_frame()) == (0, False)
    screen.world.step()
    assert screen.window.needs_frame()
    screen.draw()
    assert (len(drawn), screen.window.needs_frame()) == (1, False)


def test_frames_go_on_while_an_errand_compiles(screen):
    inside, may_leave = threading.Event(), threading.Event()

    def compiling(_):
        with forks.delayed:
            inside.set()
            return may_leave.wait(20)

    screen.viewer.errands.patience, results = 0, []
    screen.viewer.errands.start("file", "opening", compiling, results.append)
    inside.wait()
    screen.type("]")
    screen.draw()
    may_leave.set()
    while not results:
        screen.draw()
    assert results == [True]


def test_a_world_displays_as_a_picture():
    world = cw.World([[1, 0, 0], [0, 0, 0]])
    with Image.open(io.BytesIO(world._repr_png_())) as picture:
        assert np.array(picture)[8::16, 8::16, 0].tolist() == [[255, 0, 0], [0, 0, 0]]


def test_a_window_leaves_a_world_alone_while_another_thread_is_using_it(screen, monkeypatch):
    ticks, inside, may_leave = [], threading.Event(), threading.Event()

    def long_step(*_):
        inside.set()
        may_leave.wait()

    monkeypatch.setattr(Viewer, "tick", lambda *_: ticks.append(1))
    monkeypatch.setattr(screen.world._simulation, "advance", long_step)
    (stepper := threading.Thread(target=screen.world.step)).start()
    try:
        inside.wait()
        screen.canvas.draw()
        assert not ticks
    finally:
        may_leave.set()
        stepper.join()
    screen.draw()
    assert ticks == [1]
