"""A widget's life: it appears once, sleeps out of sight, and goes when its cell runs again.

Only a notebook's kernel imports this.
"""

import functools
from dataclasses import dataclass
from typing import Any

import ipywidgets
from IPython.display import display
from ipywidgets.widgets.widget import _instances as all_widgets
from rendercanvas.anywidget import RenderCanvas, loop

from cellwright.base.forks import Turns
from cellwright.engines.simulation import Simulation
from cellwright.render.look import Look
from cellwright.viewer.app import Viewer
from cellwright.viewer.session import Session
from cellwright.viewer.window import Window, canvas_size

PICTURE_SIZE = (600, 600)
FRAMES_A_SECOND = 30
BORDERS = 4  # in pixels, round the canvas
# After this long out of sight, a widget gives up its textures and its timer until it is seen again.
SLEEP_SECONDS = 5


class Canvas(RenderCanvas):  # type: ignore[misc]
    """One that outlives the page that shows it."""

    def _rfb_on_visibility_change(self, *_: object) -> None:
        # Frames on their way to a page that was reloaded are never confirmed, and two would stall
        # it for good. So the count of those in flight starts afresh.
        self._rfb_frame_index = self._frame_feedback.get("index", 0)
        super()._rfb_on_visibility_change()


class LiveWorld(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, viewer: Viewer, look: Look, turns: Turns | None) -> None:
        self._viewer: Viewer | None = viewer
        self._window: Window | None = None
        self._turns, self._was_displayed, self._sightings = turns, False, 0
        width, height = canvas_size(look, PICTURE_SIZE)
        canvas = self._canvas = Canvas(size=(width, height), max_fps=FRAMES_A_SECOND)
        canvas.set_css_width(f"min({width}px, 100% - {BORDERS}px)")
        canvas.get_wgpu_context()
        canvas.request_draw(self._wake)
        canvas.observe(self._note_sight, "_has_visible_views")
        # A kernel cannot reach the browser's clipboard, but the browser can copy and paste here.
        viewer.clipboard = self._clipboard = ipywidgets.Textarea(
            description="Clipboard",
            placeholder="Copy puts RLE here, and Paste takes it from here.",
            layout={"width": "auto", "max_width": f"{width}px"},
        )
        viewer.can_close = False
        super().__init__([canvas, self._clipboard])

    def close(self) -> None:
        """The notebook may keep a cell's result for good, so let go of all that is large."""
        if self._viewer is not None:
            self._sleep(self._sightings)
            self._viewer.errands.cancel_all()
            self._viewer = None
            canvas, clipboard = self._canvas, self._clipboard
            for part in (canvas, clipboard, canvas.layout, clipboard.layout, clipboard.style):
                part.close()
            self.layout.close()
        super().close()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        self._was_displayed = True
        return super()._repr_mimebundle_(**options)

    def _wake(self) -> None:
        if self._viewer is not None:
            self._window = Window(self._viewer, self._canvas, self._turns)
            self._window.frame()
            self._window.keep_awake(loop)

    def _note_sight(self, change: Any) -> None:
        self._sightings += 1
        if not change.new:
            loop.call_later(SLEEP_SECONDS, self._sleep, self._sightings)

    def _sleep(self, sightings: int) -> None:
        if self._window is not None and sightings == self._sightings:
            self._window.close()
            self._window = None
            self._canvas.request_draw(self._wake)


@dataclass
class _Entry:
    widget: LiveWorld
    cell: str | None  # the id of the one that made it, if the notebook gives ids
    is_due: bool  # to be displayed when that cell ends


class Widgets:
    """Those that a kernel has open."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._entries: list[_Entry] = []
        shell.events.register("pre_run_cell", self._close_outdated)
        shell.events.register("post_run_cell", self._display_the_rest)

    def session_of(self, simulation: Simulation) -> Session | None:
        """Widgets of one world share it, so that they run, pause and undo together."""
        viewers = (entry.widget._viewer for entry in self._entries)
        return next((it.session for it in viewers if it and it.simulation is simulation), None)

    def add(self, widget: LiveWorld) -> LiveWorld:
        request = self._shell.get_parent()
        is_in_a_cell = request.get("msg_type") == "execute_request"  # and not a button's handler
        self._entries.append(
            _Entry(widget, request.get("metadata", {}).get("cellId"), is_in_a_cell)
        )
        return widget

    def _close_outdated(self, cell: Any) -> None:
        """Their output has gone, with their cell's last run or with the cell itself."""
        gone = {cell.cell_id, *self._shell.get_parent().get("metadata", {}).get("deletedCells", ())}
        for entry in self._entries:
            if entry.cell is not None and entry.cell in gone:
                entry.widget.close()
        self._entries = [entry for entry in self._entries if entry.widget._viewer is not None]

    def _display_the_rest(self, _: object) -> None:
        """Those that were neither the cell's result, nor displayed, nor put in another widget."""
        for entry in self._entries:
            widget, is_due, entry.is_due = entry.widget, entry.is_due, False
            if is_due and widget._viewer is not None and not widget._was_displayed:
                boxes = (it for it in list(all_widgets.values()) if isinstance(it, ipywidgets.Box))
                if not any(widget in box.children for box in boxes):
                    display(widget)


widgets_of = functools.cache(Widgets)
