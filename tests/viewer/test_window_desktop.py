"""The real window, under Xvfb, driven with xdotool. Its title says what state it is in."""

import os
import shutil
import subprocess
import sys
import time
import tomllib

import numpy as np
import pytest
from PIL import Image, ImageGrab

import cellwright as cw

pytestmark = pytest.mark.slow

PATIENCE = 120
GLIDER = [(5, 6), (6, 7), (7, 5), (7, 6), (7, 7)]
SCALE, SIDE = 24, 32
VIEW = [sys.executable, "-m", "cellwright", "view"]

needs_x = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@pytest.fixture
def display():
    reading, writing = os.pipe()
    words = ["Xvfb", "-displayfd", str(writing), "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
    with subprocess.Popen([*words, "-noreset"], pass_fds=[writing]) as server:
        os.close(writing)
        try:
            with os.fdopen(reading) as pipe:
                yield f":{int(pipe.readline())}"
        finally:
            server.terminate()


def environment(**changes):
    kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    return kept | {"XDG_SESSION_TYPE": "x11"} | changes


class Desktop:
    def __init__(self, display, folder, *words):
        self.display, self.environment = display, environment(DISPLAY=display)
        self.log = folder / "log.txt"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*VIEW, *words], cwd=folder, env=self.environment, stderr=log
            )

    def __enter__(self):
        try:
            found = self.wait_for(lambda: self.xdotool("search", "--name", " - cellwright"))
            self.window = found.split()[0]
            self.xdotool("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window)
            self.wait_for(lambda: self.screen().any())
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        done = subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE
        )
        return done.stdout.strip()

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.2)
        return found

    def wait_for_title(self, part):
        self.wait_for(lambda: part in self.xdotool("getwindowname", self.window))

    def keys(self, *names):
        # glfw takes a key that is pressed again within 20 ms to have been held.
        self.xdotool("key", "--delay", 60, *names)

    def enter(self, key, text):
        self.keys(key)
        self.xdotool("type", "--delay", 0, text)
        self.keys("Return")

    def click(self, x, y):
        self.xdotool("mousemove", x, y, "click", "--delay", 0, 1)

    def screen(self):
        return np.array(ImageGrab.grab(xdisplay=self.display).convert("RGB"))

    def wait_for_cells(self, cells, pasting=()):
        """Live cells are white, and those being pasted are amber."""

        def shown():
            middles = self.screen()[SCALE // 2 :: SCALE, SCALE // 2 :: SCALE][: SIDE - 3, :SIDE]
            red, blue = middles[..., 0] > 160, middles[..., 2] > 160
            return [set(map(tuple, np.argwhere(it).tolist())) for it in (red & blue, red & ~blue)]

        self.wait_for(lambda: shown() == [set(cells), set(pasting)])


def pixel(cell):
    return cell[1] * SCALE + SCALE // 2, cell[0] * SCALE + SCALE // 2


def live_cells(world):
    return [tuple(cell) for cell in np.argwhere(world.to_numpy()).tolist()]


@needs_x
def test_a_glider_is_drawn_stepped_and_saved(display, tmp_path):
    pixels = SCALE * SIDE
    words = ["--size", f"{SIDE}x{SIDE}", "--density", "0", "--resolution", f"{pixels}x{pixels}"]
    with Desktop(display, tmp_path, *words) as desktop:
        desktop.keys("space", "r")
        desktop.wait_for_title("paused at 0 ")
        desktop.keys("d")
        for cell in GLIDER:
            desktop.click(*pixel(cell))
        desktop.wait_for_cells(GLIDER)

        for generation in range(1, 5):
            desktop.keys("n")
            desktop.wait_for_title(f"paused at {generation} ")
        moved = [(y + 1, x + 1) for y, x in GLIDER]
        desktop.wait_for_cells(moved)
        desktop.keys("b")
        desktop.wait_for_title("paused at 3 ")
        start = np.zeros((SIDE, SIDE), np.uint8)
        start[tuple(zip(*GLIDER, strict=True))] = 1
        expected = cw.World(start, engine="reference")
        expected.step(3)
        desktop.wait_for_cells(live_cells(expected))

        # Through the desktop's clipboard, and back out of it again.
        desktop.keys("ctrl+c", "ctrl+v")
        desktop.click(*pixel((20, 20)))
        top, left = np.min(live_cells(expected), axis=0)
        copy = [(y - top + 19, x - left + 19) for y, x in live_cells(expected)]
        desktop.wait_for_cells(live_cells(expected) + copy)
        desktop.keys("ctrl+z")
        desktop.wait_for_cells(live_cells(expected))

        # B and S are shortcuts too, outside a text box.
        desktop.enter("slash", "b36/s23")
        desktop.wait_for_title("B36/S23, flat, paused at 3 ")
        desktop.keys("v")
        desktop.wait_for_title("cubes")
        desktop.wait_for(lambda: np.ptp(desktop.screen()[:pixels, :pixels], axis=2).max() > 100)

        for name in ("mine.rle", "mine.png", "mine.toml"):
            desktop.enter("ctrl+s", name)
            desktop.wait_for((tmp_path / name).exists)
        desktop.keys("ctrl+q")
        assert desktop.process.wait(PATIENCE) == 0
    assert desktop.log.read_text() == ""

    saved = cw.World(cw.load(tmp_path / "mine.rle"))
    assert (str(saved.rule), saved.generation) == ("B36/S23", 3)
    assert live_cells(saved) == live_cells(expected)
    with Image.open(tmp_path / "mine.png") as picture:
        assert picture.size == (pixels, pixels)
    assert tomllib.loads((tmp_path / "mine.toml").read_text())["view"] == "cubes"
    assert live_cells(cw.World(cw.load(tmp_path / "mine.toml"))) == GLIDER


@needs_x
def test_a_block_is_synthesised_from_two_gliders(display, tmp_path):
    pixels = SCALE * SIDE
    words = ["--size", f"{SIDE}x{SIDE}", "--resolution", f"{pixels}x{pixels}", "--paused"]
    first = [(y + 10, x + 10) for y, x in GLIDER]
    second = [(18, 23), (19, 22), (20, 22), (20, 23), (20, 24)]
    with Desktop(display, tmp_path, "glider", *words) as desktop:
        desktop.wait_for_title("paused at 0 ")
        desktop.keys("ctrl+c", "ctrl+v", "t")
        desktop.xdotool("mousemove", *pixel((10, 26)))
        turned = [(9, 25), (10, 25), (10, 27), (11, 25), (11, 26)]
        desktop.wait_for_cells(first, turned)
        desktop.keys("shift+Down", "Down", "Left", "Left")
        desktop.xdotool("mousemove", *pixel((3, 3)))  # it no longer follows
        desktop.wait_for_cells(first, [(y + 9, x - 2) for y, x in turned])
        desktop.keys("k", "k", "k", "j")
        desktop.wait_for_cells(first, second)
        desktop.keys("Return")
        desktop.wait_for_cells(first + second)
        for redo in ("ctrl+y", "ctrl+shift+z"):
            desktop.keys("ctrl+z")
            desktop.wait_for_cells(first)
            desktop.keys(redo)
            desktop.wait_for_cells(first + second)
        desktop.enter("ctrl+s", "synthesis.rle")
        desktop.keys("greater", "greater", *"nnn")
        desktop.wait_for_cells([(22, 20), (22, 21), (23, 20), (23, 21)])
        desktop.keys("ctrl+q")
        assert desktop.process.wait(PATIENCE) == 0
    assert desktop.log.read_text() == ""
    found = cw.identify(cw.load(tmp_path / "synthesis.rle"))
    assert (found.name, found.settles_at) == ("block", 12)


def refusal(**changes):
    done = subprocess.run(
        VIEW, env=environment(**changes), capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 2, done.stderr
    assert "--terminal" in done.stderr
    assert "cellwright run" in done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_alternatives_are_named():
    assert "no display" in refusal()


@needs_x
def test_with_no_driver_the_alternatives_are_named(display, tmp_path):
    names = ("VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES")
    missing = dict.fromkeys(names, str(tmp_path / "missing.json"))
    assert "mesa-vulkan-drivers" in refusal(DISPLAY=display, **missing)
