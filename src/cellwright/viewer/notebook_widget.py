"""A widget's life: it appears once, sleeps out of sight, and goes when its cell runs again.

Only a notebook's kernel imports this.
"""

import functools
from typing import Any

import ipywidgets
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell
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


class Widgets:
    """Those that a kernel has open."""

    def __init__(self) -> None:
        self._cells: dict[LiveWorld, str | None] = {}  # the id of each one's cell, if it is known
        self._fresh: list[LiveWorld] = []  # made since a cell last began
        events = InteractiveShell.instance().events
        events.register("pre_run_cell", self._before_cell)
        events.register("post_run_cell", self._after_cell)

    def session_of(self, simulation: Simulation) -> Session | None:
        """Widgets of one world share it, so that they run, pause and undo together."""
        viewers = (widget._viewer for widget in self._cells)
        return next((it.session for it in viewers if it and it.simulation is simulation), None)

    def add(self, widget: LiveWorld) -> LiveWorld:
        self._cells[widget] = None
        self._fresh.append(widget)
        return widget

    def _before_cell(self, cell: ExecutionInfo) -> None:
        """The output of its last run has gone."""
        for widget, home in self._cells.items():
            if home is not None and home == cell.cell_id:
                widget.close()
        self._cells = {it: home for it, home in self._cells.items() if it._viewer is not None}
        self._fresh.clear()  # a button's handler made those, and it decides where they go

    def _after_cell(self, result: ExecutionResult) -> None:
        """Display those that were neither its result, nor displayed, nor put in another widget."""
        fresh, self._fresh = self._fresh, []
        for widget in fresh:
            self._cells[widget] = result.info and result.info.cell_id
            boxes = (it for it in list(all_widgets.values()) if isinstance(it, ipywidgets.Box))
            is_placed = widget._was_displayed or any(widget in box.children for box in boxes)
            if widget._viewer is not None and not is_placed:
                display(widget)  # type: ignore[no-untyped-call]


kernels_widgets = functools.cache(Widgets)
