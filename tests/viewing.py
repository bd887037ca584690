"""Work a viewer that has no screen, as a user would."""

import time

import numpy as np

import cellwright as cw
from cellwright.render.look import Look
from cellwright.viewer.app import Viewer
from cellwright.viewer.controls import LEFT, Controls
from cellwright.viewer.outlines import pixel_of

GLIDER = "bo$2bo$3o!"


class User:
    """By default, before an empty 20 × 20 torus at 10 pixels a cell."""

    def __init__(self, source=None, rule=None, boundary=None, **look):
        source = np.zeros((20, 20), int) if source is None else source
        self.world = cw.World(source, rule, boundary=boundary, engine="reference")
        self.now = 0.0
        look = Look.checked(resolution=(200, 200), **look)
        self.viewer = Viewer(self.world._simulation, look, "test", lambda: self.now)
        self.viewer.errands.patience = None
        self.controls = Controls(self.viewer)

    def press(self, *keys):
        for key in keys:
            if key.removeprefix("Shift+").startswith("Arrow"):
                self.hold(key)
                self.controls.release_keys()
            else:
                self.controls.press(key)

    def hold(self, key):
        *modifiers, key = key.split("+")
        self.controls.key_event({"event_type": "key_down", "key": key, "modifiers": modifiers})

    def paste(self, text, cell):
        """Take it up, and point at a cell."""
        self.viewer.clipboard.value = text
        self.press("Ctrl+V")
        self.controls.move(self.pixel(cell))

    def pixel(self, cell):
        return pixel_of(self.shot, [at + 0.5 for at in cell])

    def drag(self, *pixels, button=LEFT):
        self.controls.button_down(pixels[0], button)
        for pixel in pixels[1:]:
            self.controls.move(pixel)
        self.controls.button_up(pixels[-1], button)

    def wait(self, seconds):
        self.now += seconds
        self.controls.tick()
        self.viewer.tick(0.01)

    def wait_for_errands(self):
        deadline = time.monotonic() + 60
        while self.viewer.errands.doing:
            assert time.monotonic() < deadline
            time.sleep(0.001)
            self.wait(0)

    @property
    def cells(self):
        found = np.argwhere(self.world.to_numpy()) + self.world.position
        return sorted(map(tuple, found.tolist()))

    @property
    def shot(self):
        return self.viewer.viewpoint.shot

    @property
    def error(self):
        assert self.viewer.notice.is_error
        return self.viewer.notice.text
