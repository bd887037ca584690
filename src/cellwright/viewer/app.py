"""A viewer without its screen: what the window, the notebook and the terminal share."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from cellwright.base.errors import CellwrightError
from cellwright.cells.placement import place
from cellwright.engines.simulation import Simulation
from cellwright.render.handling import SPIN_DEGREES_A_SECOND
from cellwright.render.look import Look
from cellwright.rules import Rule
from cellwright.rules.tilings import Tiling
from cellwright.scene import Scene
from cellwright.viewer import clipboard, files
from cellwright.viewer.cards import Cards
from cellwright.viewer.clipboard import Clipboard, OwnClipboard
from cellwright.viewer.editor import Editor, Tool
from cellwright.viewer.errands import Errands
from cellwright.viewer.origin import Origin
from cellwright.viewer.pace import Clock, figure_text
from cellwright.viewer.session import Session
from cellwright.viewer.viewpoint import Viewpoint

Field = Literal["rule", "file"]
NOTICE_SECONDS = 8
LONGEST_NOTICE = 400


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool
    time: float = field(compare=False)


def printable(text: str) -> str:
    """A name from a file must not steer a terminal, nor fail to encode."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


class Viewer:
    """Call its methods within `reporting()`, which turns their errors into a notice."""

    def __init__(
        self,
        simulation: Simulation,
        look: Look,
        name: str,
        clock: Clock = time.perf_counter,
        *,
        scene: Scene | None = None,
        paused: bool = False,
        session: Session | None = None,
    ) -> None:
        """`session` is that of another viewer of the same world."""
        self.simulation, self.clock = simulation, clock
        self.session = session or Session(simulation, name, scene=scene, clock=clock)
        self.session.running &= not paused
        self.opens_paused, self.rule_dir = paused, scene.rule_dir if scene else None
        self.browsed: Path | None = None  # a file that was gone on to, but has not opened
        self.viewpoint = Viewpoint(simulation, look)
        self.editor = Editor(self.session)
        self.errands = Errands()
        self.cards = Cards(self.session, self.editor, self.errands)
        self.clipboard: Clipboard = OwnClipboard()
        self.notice: Notice | None = None
        self.density = self.session.origin.density
        self.unconfirmed: Path | None = None  # a save that would replace a file
        self.wanted_field: Field | None = None  # a key asked to type there
        self.shows_panel, self.can_close, self.wants_to_close = True, True, False
        self._last_tick = clock()
        # As this viewer last knew them, since another may change them.
        self._known_setting, self._known_state = self._setting(), self._state()
        self._known_generation = simulation.generation

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            self._catch_up()
            yield
        except (CellwrightError, OSError, MemoryError) as error:
            self.tell(str(error) or "out of memory", is_error=True)
        self._known_setting = self._setting()

    def tell(self, text: str, *, is_error: bool = False) -> None:
        text = printable(text[:LONGEST_NOTICE])
        self.notice = Notice(text, is_error, self.clock()) if text else None

    @property
    def name(self) -> str:
        return printable(self.session.origin.name[:60])

    @property
    def title(self) -> str:
        paused = f"paused at {figure_text(self.simulation.generation)}"
        state = "running" if self.session.is_advancing else paused
        return f"{self.name}, {self.simulation.rule}, {self.viewpoint.view}, {state} - cellwright"

    @property
    def tiling(self) -> Tiling:
        return self.simulation.rule.tiling

    @property
    def file_name(self) -> str:
        """What to offer as the name of a saved world."""
        return files.name_for(self.name, "world", self.simulation.grid.ndim)

    @property
    def is_stepping(self) -> bool:
        """The world waits for a stroke to end, or it would eat the first half of a drawing."""
        return self.session.is_advancing and not self.editor.in_stroke

    @property
    def is_spinning(self) -> bool:
        viewpoint = self.viewpoint
        return viewpoint.spinning and viewpoint.view != "flat" and not self.editor.in_stroke

    def needs_tick(self) -> bool:
        due = self.is_stepping and self.session.pace.is_due()
        is_behind = self.session.changed_elsewhere or self._known_state != self._state()
        news = self.errands.have_news or self._notice_is_stale()
        return due or self.is_spinning or is_behind or news

    def tick(self, seconds: float) -> None:
        """Let time pass, spending about `seconds` at most on generations."""
        now = self.clock()
        elapsed, self._last_tick = min(0.25, now - self._last_tick), now
        if self._notice_is_stale():
            self.notice = None
        with self.reporting():
            if not self.editor.in_stroke:
                self.errands.collect()
        with self.reporting():
            if self.is_spinning:
                self.viewpoint.orbit(SPIN_DEGREES_A_SECOND * elapsed, 0)
            if self.is_stepping:
                self.session.stepper = self.viewpoint.advance
                self.session.run(seconds)
            self._follow()
        self._known_state = self._state()

    def step(self, *, back: bool = False) -> None:
        self.session.stepper = self.viewpoint.advance
        self.session.step_back() if back else self.session.step()
        self._follow()

    def restart(self) -> None:
        self.session.restart()
        self._jumped()

    def undo(self, *, redo: bool = False) -> None:
        before = self.simulation.generation, self._setting()
        self.editor.end_stroke()
        what = self.session.undo(redo=redo)
        # After an edit alone, the camera holds still.
        if (self.simulation.generation, self._setting()) != before:
            self._jumped()
        self.tell(f"{'redid' if redo else 'undid'} the {what}")

    def set_rule(self, rule: Rule | str) -> None:
        grid, old = self.simulation.grid, self.simulation.rule
        self.tell(self.session.set_rule(Rule(rule)))
        self.viewpoint.jump()  # the cells may be of another shape now
        if self.simulation.grid != grid:
            self.density = self.session.origin.density
            self._jumped()
        elif self.simulation.rule != old:
            self.errands.cancel("piece")
            floating = self.editor.floating
            if floating and floating.cells.top_state() >= self.simulation.rule.states:
                self.editor.floating = None

    def new_soup(self) -> None:
        self._begin("new soup", self.session.origin.new_soup(self.simulation.rule, self.density))

    def new_blank(self) -> None:
        self._begin("blank world", self.session.origin.blank(self.simulation.rule))
        self.session.set_running(False)
        self.choose_tool("draw")

    def opened(self, look: Look) -> None:
        """The session has begun another world."""
        self._jumped()
        self.cards.forget_identity()
        self.viewpoint.adopt(look)
        self.density = self.session.origin.density

    def open_clipboard(self) -> None:
        content = place(clipboard.read(self.clipboard.value))
        self._begin("opening of the clipboard", Origin.of(content, content.notes.name or "pasted"))
        self.viewpoint.frame()

    def choose_tool(self, tool: Tool) -> None:
        self.errands.cancel("piece")
        self.editor.tool, self.editor.floating = tool, None
        if tool != "move":
            self.need_a_plane()

    def choose_state(self, state: int) -> None:
        """State 0 is the eraser's."""
        if state:
            self.editor.state = state
        self.choose_tool("draw" if state else "erase")

    def need_a_plane(self) -> None:
        if self.viewpoint.cut is None:
            self.viewpoint.cut_facing_camera()

    def copy(self) -> None:
        self.clipboard.value = clipboard.text_of(self.simulation, self.editor.selection)
        self.tell(f"copied {'the selection' if self.editor.selection else 'every cell'} as RLE")

    def cut(self) -> None:
        if self.editor.selection is not None:
            self.copy()
        self.editor.clear_selection()

    def save(self, name: str) -> None:
        """Save, or ask first if that would replace a file."""
        path, self.unconfirmed = files.path_of(name), None
        files.check(path)
        if files.in_the_way(path) is None:
            self._write(path)
        else:
            self.unconfirmed, self.notice = path, None

    @property
    def question(self) -> str | None:
        if self.unconfirmed is None:
            return None
        return printable(f"{files.in_the_way(self.unconfirmed) or self.unconfirmed} exists")

    def answer(self, *, replace: bool) -> None:
        path, self.unconfirmed = self.unconfirmed, None
        if replace and path is not None:
            self._write(path)

    def quit(self) -> None:
        self.wants_to_close = self.can_close
        if not self.can_close:  # its notebook would be left with a hole
            self.session.set_running(False)
            self.tell("paused; to remove a widget, clear its cell's output")

    def cancel(self) -> None:
        """One thing at a time, from the most fleeting."""
        self.unconfirmed = self.notice = None
        if self.errands.cancel():
            return
        if self.cards.shown is not None and self.editor.floating is None:
            self.cards.close()
        else:
            self.editor.cancel()

    def _write(self, path: Path) -> None:
        files.save(path, self.session, self.viewpoint)
        self.session.has_unsaved_edits &= files.kind_of(path.name) != "world"
        self.tell(f"saved {path.absolute()}")

    def _begin(self, what: str, origin: Origin) -> None:
        self.errands.cancel("file")
        self.session.begin(what, origin)
        self.cards.forget_identity()
        self._jumped()

    def _setting(self) -> tuple[object, ...]:
        world = self.simulation
        return world.grid, world.rule, world.notes, self.session.origin.scene

    def _state(self) -> tuple[object, ...]:
        session, pace = self.session, self.session.pace
        return self.simulation.revision, session.running, session.selection, pace.speed, pace.step

    def _follow(self) -> None:
        if self.simulation.generation != self._known_generation:
            self._known_generation = self.simulation.generation
            self.viewpoint.follow()

    def _jumped(self) -> None:
        self.editor.end_stroke()
        self.errands.cancel("piece")
        self.editor.floating = self.notice = self.browsed = None
        self._known_generation = self.simulation.generation
        self.viewpoint.jump()

    def _catch_up(self) -> None:
        if self.session.changed_elsewhere:
            self.session.catch_up()
            self.viewpoint.jump()
        if self._known_setting != self._setting():
            self._jumped()

    def _notice_is_stale(self) -> bool:
        notice = self.notice
        if notice is None or notice.is_error:
            return False
        return self.clock() - notice.time > NOTICE_SECONDS


# Makes the viewer, once a screen has been found and has had its say on the look.
MakeViewer = Callable[..., Viewer]
