"""The viewer in a terminal: two pixels to a character, a status line, and the keys."""

import functools
import itertools
import os
import sys
import textwrap
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cellwright.base import device
from cellwright.base.errors import CellwrightError
from cellwright.render import pictures
from cellwright.render.look import Look
from cellwright.render.shot import Shot
from cellwright.viewer.app import Field, MakeViewer, Viewer, printable
from cellwright.viewer.controls import LEFT, MIDDLE, RIGHT, Controls
from cellwright.viewer.pace import figure_text, rate_text, speed_text, step_text

# Few enough for a slow link. Rows that did not change are not sent.
FRAME_SECONDS = 1 / 15
TEXT_ROWS = 3
KEYS = (
    "Q quit  Space pause  N step  B back  R restart  +/- speed  </> step  [ ] zoom  F frame  "
    "arrows move  V view  P palette  S soup  / rule  W save  D draw  U undo  Z redo  "
    "I identify  # notes  {/} files  C cut"
)
NAMED_KEYS = {
    "KEY_ESCAPE": "Escape",
    "KEY_HOME": "Home",
    "KEY_PGUP": "PageUp",
    "KEY_PGDOWN": "PageDown",
}
# A selection could not be seen here, and there is no clipboard for it.
IGNORED_KEYS = ("a", "h")
ARROWS = {f"KEY_{way.upper()}": f"Arrow{way}" for way in ("Left", "Right", "Up", "Down")}
BUTTONS = {"LEFT": LEFT, "RIGHT": RIGHT, "MIDDLE": MIDDLE}
PROMPTS = {"rule": "Rule: ", "file": "Save as: "}


def show(make_viewer: MakeViewer, look: Look, ndim: int) -> None:
    try:
        import blessed
    except ImportError:
        raise CellwrightError(
            'the terminal view needs: pip install "cellwright[terminal]"'
        ) from None
    _reach_keyboard()
    terminal = blessed.Terminal()
    if not (terminal.is_a_tty and terminal.does_styling and os.isatty(0)):
        raise CellwrightError(
            "--terminal needs a terminal with colours; over SSH, use ssh -t. "
            "`cellwright run -o` writes pictures and movies without one"
        )
    if look.view_of(ndim) != "flat":
        device.best_adapter()
    # A scene's pixels are a window's, and far finer than these.
    look = replace(
        look, resolution=_picture_size(terminal), scale=None if look.resolution else look.scale
    )
    screen = Screen(viewer := make_viewer(look), terminal)
    with (
        terminal.fullscreen(),
        terminal.hidden_cursor(),
        terminal.cbreak(),
        terminal.mouse_enabled(report_drag=True, timeout=0.3),
        suppress(KeyboardInterrupt),
    ):
        screen.run()
    viewer.errands.close()


def _reach_keyboard() -> None:
    """Standard input may have been the pattern."""
    if not os.isatty(0):
        with suppress(OSError):
            os.dup2(os.open("/dev/tty", os.O_RDONLY), 0)


def _picture_size(terminal: Any) -> tuple[int, int]:
    return max(1, terminal.width), 2 * max(1, terminal.height - TEXT_ROWS)


class Screen:
    def __init__(self, viewer: Viewer, terminal: Any) -> None:
        self._viewer, self._terminal = viewer, terminal
        self._controls = Controls(viewer)
        self._prompt: Field | None = None
        self._typed = ""
        self._drawn: tuple[object, Shot] | None = None
        self._picture: list[str] = []
        self._sent: list[str] = []
        self._colors = functools.lru_cache(2**14)(self._color_codes)
        viewer.viewpoint.whole_pixels = True
        shot = viewer.viewpoint.shot
        # A whole soup in so few pixels would be an even grey, so start at a pixel a cell.
        column_pixels = shot.scale * float(shot.geometry.column_width)
        if shot.view == "flat" and viewer.simulation.grid.bounded and column_pixels < 1:
            viewer.viewpoint.zoom(1 / column_pixels)

    def run(self) -> None:
        viewer = self._viewer
        while not viewer.wants_to_close:
            began = time.perf_counter()
            viewer.tick(FRAME_SECONDS)
            self._draw()
            key = self._terminal.inkey(max(0, began + FRAME_SECONDS - time.perf_counter()))
            while key:
                self._on_key(key)
                key = self._terminal.inkey(0)

    def _on_key(self, key: Any) -> None:
        viewer, name = self._viewer, key.name or ""
        if name.startswith("MOUSE_"):
            self._on_mouse(name, key.mouse_xy)
        elif viewer.question is not None:
            with viewer.reporting():
                viewer.answer(replace=key.lower() == "y")
        elif self._prompt is not None:
            self._on_typing(name, str(key))
        elif key.lower() == "q":
            viewer.wants_to_close = True
        elif (arrow := name.replace("SHIFT_", "").replace("KEY_S", "KEY_")) in ARROWS:
            self._controls.nudge(ARROWS[arrow], shifted=arrow != name)
        elif key.lower() not in IGNORED_KEYS:
            viewer.notice = None
            self._controls.press(NAMED_KEYS.get(name, str(key)))
            self._prompt, self._typed, viewer.wanted_field = viewer.wanted_field, "", None

    def _on_typing(self, name: str, letters: str) -> None:
        viewer = self._viewer
        if name == "KEY_ENTER":
            prompt, self._prompt = self._prompt, None
            with viewer.reporting():
                act = viewer.set_rule if prompt == "rule" else viewer.save
                act(self._typed or self._offer(prompt))
        elif name == "KEY_ESCAPE":
            self._prompt = None
        elif name in ("KEY_BACKSPACE", "KEY_DELETE"):
            self._typed = self._typed[:-1]
        elif letters.isprintable():
            self._typed += letters

    def _offer(self, prompt: Field | None) -> str:
        return str(self._viewer.simulation.rule) if prompt == "rule" else self._viewer.file_name

    def _on_mouse(self, name: str, place: tuple[int, int]) -> None:
        pixel, words = (place[0] + 0.5, 2 * place[1] + 1.0), name.split("_")
        button = next((BUTTONS[word] for word in words if word in BUTTONS), LEFT)
        if "SCROLL" in words:
            self._controls.wheel(pixel, -150 if "UP" in words else 150)
        elif "MOTION" in words:
            self._controls.move(pixel)
        elif "RELEASED" in words:
            self._controls.button_up(pixel, button)
        elif pixel[1] < self._viewer.viewpoint.size[1]:
            self._controls.button_down(pixel, button, shifted="SHIFT" in words)

    def _draw(self) -> None:
        viewer, terminal = self._viewer, self._terminal
        with viewer.reporting():
            if (size := _picture_size(terminal)) != viewer.viewpoint.size:
                self._sent = []
                viewer.viewpoint.resize(size)
            if (wanted := (viewer.viewpoint.revision, viewer.viewpoint.shot)) != self._drawn:
                self._drawn = wanted
                quick = replace(wanted[1], paths=0, transparent=False)
                pixels = pictures.picture(viewer.viewpoint.content(), quick).tolist()
                self._picture = list(map(self._row, pixels[::2], pixels[1::2]))
        width = max(1, size[0] - 1)  # writing in the screen's last cell would scroll it
        card = self._card(width)
        picture = [*card, *self._picture[len(card) :], *[""] * size[1]][: size[1] // 2]
        status, keys = printable(self._status()), printable(self._keys())
        lines = [terminal.bold(status), *textwrap.wrap(keys, width), "", ""]
        text = [terminal.truncate(line, width) + terminal.clear_eol for line in lines[:TEXT_ROWS]]
        rows = picture + text
        sys.stdout.writelines(
            terminal.move_yx(number, 0) + row + terminal.normal
            for number, (row, old) in enumerate(
                itertools.zip_longest(rows, self._sent[: len(rows)])
            )
            if row != old
        )
        sys.stdout.flush()
        self._sent = rows

    def _card(self, width: int) -> list[str]:
        """It takes the place of the picture's first rows."""
        terminal = self._terminal
        if (card := self._viewer.cards.shown) is None:
            return []
        lines = [card.title, *card.text.splitlines()[: terminal.height]]
        wrapped = (textwrap.wrap(printable(it[: width * terminal.height]), width) for it in lines)
        rows = (row for it in wrapped for row in it or [""])
        return [terminal.truncate(row, width) + terminal.clear_eol for row in rows]

    def _row(self, upper: list[list[int]], lower: list[list[int]]) -> str:
        runs = itertools.groupby((*top, *bottom) for top, bottom in zip(upper, lower, strict=True))
        return "".join(self._colors(pair) + "▄" * len(list(run)) for pair, run in runs)

    def _color_codes(self, pair: tuple[int, ...]) -> str:
        return str(self._terminal.on_color_rgb(*pair[:3]) + self._terminal.color_rgb(*pair[3:]))

    def _status(self) -> str:
        simulation, session = self._viewer.simulation, self._viewer.session
        pace = f"{rate_text(session.pace.rate)}/s" if session.is_advancing else "paused"
        return (
            f"generation {figure_text(simulation.generation)}  "
            f"population {figure_text(session.population)}  {pace}  "
            f"{simulation.rule}  {self._viewer.viewpoint.view}  "
            f"speed {speed_text(session.pace.speed)}  step {step_text(session.pace.step)}"
        )

    def _keys(self) -> str:
        viewer = self._viewer
        if viewer.question is not None:
            return f"{viewer.question}. Replace it? (y/N)"
        if self._prompt is not None:
            typed = f"{self._typed}█" if self._typed else f"█({self._offer(self._prompt)})"
            return PROMPTS[self._prompt] + typed
        if (doing := viewer.errands.doing) is not None:
            return f"{doing}... Escape cancels"
        return KEYS if viewer.notice is None else viewer.notice.text
