"""A viewer on a canvas, with its panel. The canvas is a desktop's or a notebook's."""

import time
from typing import Any

from cellwright.base import device
from cellwright.base.forks import Turns
from cellwright.render.look import MOST_PIXELS_A_SIDE, Look
from cellwright.viewer import opening, theme
from cellwright.viewer.app import Viewer
from cellwright.viewer.captions import Captions
from cellwright.viewer.controls import Controls, Event
from cellwright.viewer.gui import Gui
from cellwright.viewer.overlay import Overlay
from cellwright.viewer.panel import Panel
from cellwright.viewer.stage import Stage

FRAMES_A_SECOND = 60
IDLE_SECONDS = 0.1
# A frame's generations get as long as its drawing took, within these limits.
LEAST_STEPPING_SECONDS, MOST_STEPPING_SECONDS = 0.012, 0.1
# Frames go on for this long after a move over the panel, so that a tooltip can appear.
TOOLTIP_SECONDS = 0.6
KEY_EVENTS = ("key_down", "key_up", "char")
POINTER_EVENTS = ("pointer_down", "pointer_up", "pointer_move", "pointer_leave", "wheel")


def canvas_size(look: Look, usual: tuple[int, int]) -> tuple[int, int]:
    width, height = look.resolution or usual
    return width + theme.PANEL_WIDTH, height


class Window:
    def __init__(self, viewer: Viewer, canvas: Any, turns: Turns | None = None) -> None:
        self.viewer, self.canvas, self._turns = viewer, canvas, turns or Turns()
        self._missed_frame = self._is_closed = False
        self._context = canvas.get_wgpu_context()
        # The picture and the panel both come as sRGB already.
        preferred = self._context.get_preferred_format(device.best_adapter().handle)
        target_format = preferred.removesuffix("-srgb")
        self._context.configure(device=device.shared_device(), format=target_format)
        self._stage = Stage(viewer.viewpoint)
        self._gui = Gui(target_format, viewer.clipboard)
        self.controls = Controls(viewer)
        fonts = theme.apply()
        self._panel, self._captions = Panel(viewer, self.controls, fonts), Captions(viewer, fonts)
        self._events: list[Event] = []
        self._panel_has_pointer = False  # a press began on it
        self._redraw_until = self._drawing_seconds = 0.0
        canvas.add_event_handler(self._receive, *KEY_EVENTS, *POINTER_EVENTS)
        canvas.add_event_handler(self._release, "close")
        canvas.request_draw(self.frame)

    def close(self) -> None:
        """Let go of the canvas, which another window may take up."""
        self.canvas.remove_event_handler(self._receive, *KEY_EVENTS, *POINTER_EVENTS)
        self.canvas.remove_event_handler(self._release, "close")
        if not self._is_closed:
            self._context.unconfigure()
            self._release()

    def _release(self, *_: object) -> None:
        self._is_closed = True
        self.viewer.editor.end_stroke()
        self._gui.close()

    def needs_frame(self) -> bool:
        return (
            self._missed_frame
            or self.viewer.needs_tick()
            or self.controls.is_gliding
            or self._stage.wants_polish(moving=self._is_moving)
            or time.perf_counter() < self._redraw_until
        )

    def keep_awake(self, loop: Any) -> None:
        """Ask for frames when there is something new to show, until the window closes."""
        if self.viewer.wants_to_close:
            self.canvas.close()
        if not self._is_closed:
            if self.needs_frame():
                self.canvas.request_draw()
            delay = 0.5 / FRAMES_A_SECOND if self.viewer.session.is_advancing else IDLE_SECONDS
            loop.call_later(delay, self.keep_awake, loop)

    def drop(self, names: list[str]) -> None:
        """Files have been dropped on the window. The first opens."""
        for name in names[:1]:
            self._receive({"event_type": "drop", "name": name})

    @property
    def _is_moving(self) -> bool:
        return self.viewer.is_stepping or self.controls.gesture is not None

    @property
    def _picture_size(self) -> tuple[float, float]:
        """In the canvas's logical pixels."""
        width, height = self.canvas.get_logical_size()
        return max(1, width - theme.PANEL_WIDTH * self.viewer.shows_panel), height

    def _receive(self, event: Event) -> None:
        self._events.append(event)
        self.canvas.request_draw()

    def frame(self) -> None:
        """Waiting out another thread's long step would freeze the notebook, so skip the frame."""
        self._missed_frame = not self._turns.lock.acquire(timeout=IDLE_SECONDS)
        if not self._missed_frame:
            try:
                self._frame_in_turn()
            finally:
                self._turns.lock.release()

    def _frame_in_turn(self) -> None:
        viewer, gui = self.viewer, self._gui
        gui.activate()
        self._fit()
        events, self._events = self._events, []
        for event in events:
            if event["event_type"] == "drop":
                with viewer.reporting():
                    opening.open_named(viewer, event["name"])
            elif event["event_type"] in KEY_EVENTS:
                self._on_key(event)
            else:
                self._on_pointer(event)
        if events:
            self._settle()  # a slider that is being dragged acts now
            self._fit()
        self.controls.tick()
        viewer.tick(min(MOST_STEPPING_SECONDS, max(LEAST_STEPPING_SECONDS, self._drawing_seconds)))
        began = time.perf_counter()
        with viewer.reporting():
            self._stage.update(viewer.viewpoint.shot, moving=self._is_moving)
        self._lay_out(with_picture=True)
        gui.draw(self._context.get_current_texture().create_view())
        self._drawing_seconds = time.perf_counter() - began
        if self._panel.is_unsettled or self.needs_frame():
            self.canvas.request_draw()

    def _fit(self) -> None:
        ratio = self.canvas.get_pixel_ratio()
        sides = (min(MOST_PIXELS_A_SIDE, max(1, round(it * ratio))) for it in self._picture_size)
        with self.viewer.reporting():
            self.viewer.viewpoint.resize((next(sides), next(sides)))

    def _on_key(self, event: Event) -> None:
        is_typing = self._gui.io.want_text_input
        if is_typing:
            self.controls.release_keys()
        else:
            self.controls.key_event(event)
        if is_typing or event["event_type"] == "key_up":
            self._gui.feed(event)
        if is_typing or self.viewer.wanted_field:
            self._settle()

    def _on_pointer(self, event: Event) -> None:
        kind, controls = event["event_type"], self.controls
        if kind == "pointer_leave":
            self._gui.feed(event)
            controls.release_keys()  # a browser never reports their release after losing the focus
            controls.pointer = controls.pointer if controls.gesture else None
            return
        ratio = self.canvas.get_pixel_ratio()
        pixel = event["x"] * ratio, event["y"] * ratio
        over_panel = event["x"] >= self._picture_size[0] or self._gui.has_popup
        over_panel |= self._captions.covers(event["x"], event["y"])
        for_panel = controls.gesture is None and (over_panel or self._panel_has_pointer)
        if kind in ("pointer_down", "pointer_up"):
            self._gui.feed(event | {"event_type": "pointer_move"})
            self._lay_out()  # imgui must have seen the pointer arrive before it is pressed
            self._gui.feed(event)
            self._settle()
            self._panel_has_pointer = for_panel and kind == "pointer_down"
        elif controls.gesture is None:
            self._gui.feed(event)
        if for_panel:
            controls.pointer, self._redraw_until = None, time.perf_counter() + TOOLTIP_SECONDS
        elif kind == "pointer_down":
            controls.button_down(pixel, event["button"], shifted="Shift" in event["modifiers"])
        elif kind == "pointer_up":
            controls.button_up(pixel, event["button"])
        elif kind == "wheel":
            controls.wheel(pixel, event["dy"])
        else:
            controls.move(pixel)

    def _settle(self) -> None:
        """Lay out until imgui knows who has the keyboard, which takes a text box three passes."""
        for _ in range(3):
            self._lay_out()

    def _lay_out(self, *, with_picture: bool = False) -> None:
        size, ratio = self.canvas.get_logical_size(), self.canvas.get_pixel_ratio()

        def build() -> None:
            if with_picture and self._stage.texture_view is not None:
                self._gui.show_picture(self._stage.texture_view, self._picture_size)
                Overlay(self.viewer.viewpoint, ratio).build(self.viewer, self.controls)
            self._captions.build(*self._picture_size)
            if self.viewer.shows_panel:
                self._panel.build(self._picture_size[0], size[1])

        self._gui.lay_out(build, size, ratio)
