"""A simulation under a user's hand: running, stepping both ways, changing, and undoing."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from cellwright.base.box import Box
from cellwright.base.errors import CellwrightError, OutOfRoom
from cellwright.cells.content import Content
from cellwright.engines.simulation import Simulation
from cellwright.render.handling import FIRST_SPEEDS
from cellwright.rules import Rule
from cellwright.scene import Scene
from cellwright.viewer.history import BUDGET, Change, History
from cellwright.viewer.origin import Origin, under_rule
from cellwright.viewer.pace import Clock, Pace, figure_text

# A keyframe is taken after this much stepping, which is about what a step back must replay, but
# never so often that copying takes more than a share of the time.
KEYFRAME_SECONDS = 0.1
KEYFRAME_SHARE = 0.1
# A long replay leaves a keyframe this many steps short of its goal, for the next steps back.
LEAD_STEPS = 16
# A single step gets this long at once, and the rest of its time between frames.
STEP_SECONDS = 0.25
PLOTTED = 240


class Session:
    """A method that raises has changed nothing."""

    def __init__(
        self,
        simulation: Simulation,
        name: str,
        *,
        scene: Scene | None = None,
        budget: int = BUDGET,
        clock: Clock = time.perf_counter,
    ) -> None:
        self.simulation, self.clock = simulation, clock
        self.origin = Origin.of(simulation.snapshot(), name, scene)
        simulation.engine()
        self.history = History(budget)
        self.pace = Pace(FIRST_SPEEDS[simulation.grid.ndim], clock)
        self.running = True
        # A viewer puts its own here, to follow the cells' ages.
        self.stepper: Callable[[int, float], None] = lambda generations, seconds: (
            simulation.advance(generations, seconds=seconds)
        )
        self.selection: Box | None = None
        self.has_unsaved_edits = False
        self._is_browsing = False  # whether the last change went on to another file in the folder
        self._single_step = False  # whether the step under way goes on though the world is paused
        self.populations: deque[tuple[int, int]] = deque(maxlen=PLOTTED)  # with their generations
        self._needs_keyframe = True
        self._edited_at_origin = False
        self._seconds_stepped = self._seconds_to_copy = 0.0
        self._note_present()

    @property
    def population(self) -> int:
        return self.populations[-1][1]

    @property
    def can_step_back(self) -> bool:
        return self.history.reaches(self.simulation.generation - 1)

    @property
    def is_advancing(self) -> bool:
        return self.running or (self._single_step and bool(self.pace.unfinished))

    @property
    def changed_elsewhere(self) -> bool:
        return self._revision != self.simulation.revision

    def catch_up(self) -> None:
        """Accept what a notebook's other cells did to the world. No replay could repeat it."""
        if self.changed_elsewhere:
            self.history.forget_timeline()
            self.pace.unfinished = 0
            self._needs_keyframe, self._edited_at_origin = True, False
            self._is_browsing = False
            self._note_present()

    def set_running(self, running: bool) -> None:
        self.running, self._single_step = running, False
        self.pace.restart()

    def run(self, seconds: float) -> None:
        """Advance by what is due, within about `seconds`."""
        try:
            (self.pace.run if self.running else self.pace.finish)(self._advance, seconds)
        except (CellwrightError, MemoryError):
            self.set_running(False)
            raise
        finally:
            if self.changed_elsewhere:
                self._note_present()

    def step(self) -> None:
        """Begin a step, or go on with one that was paused. `run` finishes a long one."""
        self.set_running(False)
        if not self.pace.unfinished:
            self.pace.unfinished = self.pace.step
            # A replay starts without HashLife's memory, so it can be far slower than the step.
            self._needs_keyframe |= self.pace.step > 1
        self._single_step = True
        self.run(STEP_SECONDS)

    def step_back(self) -> None:
        self.set_running(False)
        simulation, pace = self.simulation, self.pace
        if not self.can_step_back:
            present = figure_text(simulation.generation)
            raise CellwrightError(f"generation {present} is the earliest that is remembered")
        goal = simulation.generation + pace.unfinished - pace.step
        goal = max(min(goal, simulation.generation - 1), self.history.keyframes[0].generation)
        # Going back past one of the user's edits loses it, so this step must be one to undo.
        changes = self.history.changes
        drops_change = bool(changes) and changes[-1].before.generation > goal
        drops_change = drops_change and changes[-1].on_timeline
        before = self._present("step back") if drops_change else None
        simulation.restore(self.history.keyframe_for(goal))
        if drops_change:
            self._record(before)
        self.history.forget_from(goal)
        self._needs_keyframe, self._edited_at_origin = True, False
        # A replay over long steps may be long itself, and then it is finished as a step is.
        seconds, lead = STEP_SECONDS if pace.step > 1 else math.inf, LEAD_STEPS * pace.step
        try:
            if goal - simulation.generation > 2 * lead:
                simulation.advance(goal - lead - simulation.generation, seconds=seconds)
                self._take_keyframe()
            simulation.advance(goal - simulation.generation, seconds=seconds)
        finally:
            pace.unfinished, self._single_step = goal - simulation.generation, True
            self._needs_keyframe = True
            self._note_present()

    @contextmanager
    def editing(self, what: str | None) -> Iterator[Simulation]:
        """A change by hand. With no name, it is more of the last one, and is undone with it."""
        simulation = self.simulation
        before = None if what is None else self._present(what)
        try:
            yield simulation
        finally:
            if self.changed_elsewhere:
                if what is not None:
                    self._record(before)
                self.has_unsaved_edits = True
                self._needs_keyframe = True
                self._edited_at_origin = simulation.generation == self.origin.content.generation
                self.pace.restart()
                self._note_present()

    def set_rule(self, rule: Rule) -> str:
        """Change the rule and keep the cells. Returns anything that the user should know."""
        simulation, population = self.simulation, self.population
        if rule.ndim != simulation.grid.ndim:
            self.begin("new rule", Origin.soup_for(rule))
            return f"{rule} is a {rule.ndim}D rule, so it starts from a new soup"
        if rule._transition == simulation.rule and rule._grid in (None, simulation.grid):
            return ""
        content = under_rule(simulation.snapshot(), rule)
        old = simulation.rule
        kind = "dying " if old.decays else "marked dead " * old.odd_states_live
        if content.grid != simulation.grid:
            self.begin("new grid", Origin.of(content, self.origin.name, self.origin.scene))
            self.has_unsaved_edits = True
        else:
            self._adopt_edits_as_origin()
            with self.editing("new rule"):
                simulation.restore(content)
            self._edited_at_origin = False  # a restart applies the rule anyway
        lost = population - self.population
        return (
            f"{lost:,} {kind}cells were in states that {rule} lacks, and are gone" if lost else ""
        )

    def restart(self) -> None:
        """Return to the first generation, as it was last drawn, under the present rule."""
        if self.simulation.generation != self.origin.content.generation:
            content = under_rule(self.origin.content, Rule._of(self.simulation.rule))
            with self._replacing("restart") as simulation:
                simulation.restore(content)

    def begin(self, what: str, origin: Origin) -> None:
        with self._replacing(what) as simulation:
            simulation.restore(origin.content)
        self.origin, self.selection, self.has_unsaved_edits = origin, None, False

    def open(self, origin: Origin, started: Simulation, *, browsing: bool) -> None:
        """Begin with an engine that is ready. One undo returns from any amount of browsing."""
        if self.has_unsaved_edits and not self.history.has_room_for(self.simulation.view()):
            raise CellwrightError("this world is too large for undo to keep, so save it first")
        what = None if browsing and self._is_browsing else f"opening of {origin.name}"
        with self._replacing(what) as simulation:
            simulation.take_over(started)
        if what is None and self.history.changes:
            self.history.changes[-1].what = f"opening of {origin.name}"
        self.origin, self.selection, self.has_unsaved_edits = origin, None, False
        self._is_browsing = browsing

    def undo(self, *, redo: bool = False) -> str:
        """Returns the name of what was undone, or done again."""
        if not (stack := self.history.undone if redo else self.history.changes):
            raise CellwrightError(f"there is nothing to {'redo' if redo else 'undo'}")
        change = stack[-1]
        present = self._present(change.what)
        self.simulation.restore(change.before)
        self.history.swap(present, redo=redo)
        self.origin, self.selection, self.pace.unfinished = change.origin, change.selection, 0
        self._needs_keyframe, self._edited_at_origin = True, False
        self.has_unsaved_edits, self._is_browsing = change.has_unsaved_edits, False
        if not change.on_timeline:
            self.populations.clear()
        self.pace.restart()
        self._note_present()
        return change.what

    def start(self) -> Content:
        """What a restart would return to."""
        self._adopt_edits_as_origin()
        return under_rule(self.origin.content, Rule._of(self.simulation.rule))

    @contextmanager
    def _replacing(self, what: str | None) -> Iterator[Simulation]:
        had_edits = self.has_unsaved_edits
        with self.editing(what) as simulation:
            yield simulation
            self.populations.clear()
        self.has_unsaved_edits = had_edits
        self.history.forget_timeline()
        self._edited_at_origin, self.pace.unfinished = False, 0

    def _advance(self, generations: int, seconds: float) -> int:
        self._adopt_edits_as_origin()
        interval = max(KEYFRAME_SECONDS, self._seconds_to_copy / KEYFRAME_SHARE)
        if self._needs_keyframe or self._seconds_stepped > interval:
            self._take_keyframe()
        began, first = self.clock(), self.simulation.generation
        self.stepper(generations, seconds)
        self._seconds_stepped += self.clock() - began
        return self.simulation.generation - first

    def _adopt_edits_as_origin(self) -> None:
        if self._edited_at_origin:
            self.origin = replace(self.origin, content=self.simulation.snapshot())
            self._edited_at_origin = False

    def _take_keyframe(self) -> None:
        began, snapshot = self.clock(), None
        with suppress(OutOfRoom):  # the world may as well run without a past
            snapshot = self._copy()
        if snapshot is None:
            self.history.forget_timeline()
        else:
            self.history.add_keyframe(snapshot)
        self._needs_keyframe = False
        self._seconds_stepped, self._seconds_to_copy = 0.0, self.clock() - began

    def _copy(self) -> Content | None:
        fits = self.history.has_room_for(self.simulation.view())
        return self.simulation.snapshot() if fits else None

    def _present(self, what: str) -> Change | None:
        if (now := self._copy()) is None:
            return None
        origin = replace(self.origin, content=now) if self._edited_at_origin else self.origin
        return Change(what, now, origin, self.selection, self.has_unsaved_edits)

    def _record(self, change: Change | None) -> None:
        self.history.add_change(change)
        self._is_browsing = False

    def _note_present(self) -> None:
        simulation = self.simulation
        while self.populations and self.populations[-1][0] >= simulation.generation:
            self.populations.pop()
        self.populations.append((simulation.generation, simulation.cells.population()))
        self._revision = simulation.revision
