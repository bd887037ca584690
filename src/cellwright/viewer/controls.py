"""From keys and the pointer, over the picture, to what they mean."""

from typing import Any, Literal

from cellwright.base.box import Box, Point, subtract
from cellwright.base.errors import CellwrightError
from cellwright.render.handling import WHEEL_UNITS_TO_DOUBLE
from cellwright.render.shot import Pixel
from cellwright.viewer import building, drawing
from cellwright.viewer.app import Viewer
from cellwright.viewer.commands import BY_KEY, perform

Event = dict[str, Any]  # as rendercanvas has them
Gesture = Literal["pan", "orbit", "stroke", "select", "carry"]

LEFT, RIGHT, MIDDLE = 1, 2, 3
ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
# An arrow moves the picture by this share of its shorter side, and when held, by one a second.
NUDGE, GLIDE_DELAY = 0.08, 0.25
# A piece moves again when an arrow has been held for this long, and then so often.
REPEAT_DELAY, REPEAT_SECONDS = 0.4, 0.05
DEGREES_A_SIDE = 200
# Further out than this, a stroke of a few pixels would be millions of cells.
LEAST_DRAWING_SCALE = 1 / 32
# A ray that grazes a plane meets it at any distance. So far from the centre, it is ignored.
MOST_SPANS_AWAY = 8


class Controls:
    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self.pointer: Pixel | None = None
        self.gesture: Gesture | None = None
        self._button = 0
        self._anchor: Point | None = None  # a selection's first corner, or the pointer's last cell
        self._has_carried = False  # whether the piece has moved since the button went down
        # When each moves next, if a frame has seen it held, and whether with Shift.
        self._arrows: dict[str, tuple[float | None, bool]] = {}
        self._key_is_fresh = self._repeated = False

    @property
    def is_gliding(self) -> bool:
        return bool(self._arrows)

    def tick(self) -> None:
        self._repeated = False
        viewer, now = self._viewer, self._viewer.clock()
        self._follow()  # the camera or the cut may have moved
        for key, (since, shifted) in self._arrows.items():
            if since is None:
                self._arrows[key] = now + REPEAT_DELAY, shifted
            elif now > since and "piece" not in viewer.errands:
                self.nudge(key, shifted=shifted, share=min(0.25, now - since), again=True)
                self._arrows[key] = now + REPEAT_SECONDS * building.has_piece(viewer), shifted

    def key_event(self, event: Event) -> None:
        """Characters follow the keyboard's layout and repeat, so they are used where they exist."""
        kind, modifiers = event["event_type"], event.get("modifiers", ())
        if kind == "char":
            fresh, self._key_is_fresh = self._key_is_fresh, False
            self.press(event.get("data") or "", repeat=not fresh)
        elif kind == "key_up":
            self._arrows.pop(event["key"], None)
        elif (key := event["key"]) in ARROWS:
            self.nudge(key, shifted="Shift" in modifiers)
            # A slow frame must not make a tap move a piece twice.
            since = None if building.has_piece(self._viewer) else self._viewer.clock() + GLIDE_DELAY
            self._arrows[key] = since, "Shift" in modifiers
        elif len(key) > 1:
            self.press(key)
        elif {"Control", "Meta"} & set(modifiers) and "Alt" not in modifiers:  # that is AltGr
            shifted = f"Ctrl+Shift+{key.upper()}"
            self.press(
                shifted if "Shift" in modifiers and shifted in BY_KEY else f"Ctrl+{key.upper()}"
            )
        else:
            self._key_is_fresh = True

    def press(self, key: str, *, repeat: bool = False) -> None:
        command = BY_KEY.get("Space" if key == " " else key.upper() if len(key) == 1 else key)
        # One repeat a frame, or a held key would go on long after a slow world had let it go.
        if command is None or (repeat and (self._repeated or not command.repeats)):
            return
        if repeat and "piece" in self._viewer.errands:
            return
        self._repeated |= repeat
        perform(self._viewer, command)
        self._follow()

    def release_keys(self) -> None:
        self._arrows.clear()

    def nudge(
        self, arrow: str, *, shifted: bool = False, share: float = NUDGE, again: bool = False
    ) -> None:
        if building.has_piece(self._viewer):
            with self._viewer.reporting():
                building.nudge(self._viewer, *ARROWS[arrow], far=shifted, again=again)
            return
        pixels = share * min(self._viewer.viewpoint.size)
        right, down = (-pixels * way for way in ARROWS[arrow])
        self._drag(self._camera_gesture(second=shifted), right, down)

    def wheel(self, pixel: Pixel, amount: float) -> None:
        self._viewer.viewpoint.zoom(2 ** -max(-4, min(4, amount / WHEEL_UNITS_TO_DOUBLE)), pixel)

    def button_down(self, pixel: Pixel, button: int, *, shifted: bool = False) -> None:
        if self.gesture is not None:
            return
        self.pointer, self._button, editor = pixel, button, self._viewer.editor
        with self._viewer.reporting():
            if button == LEFT and not shifted and (editor.floating or editor.tool != "move"):
                self._use_tool()
            else:
                # With a tool in hand, the right button takes over from the left.
                first = button == (LEFT if editor.tool == "move" else RIGHT) and not shifted
                self.gesture = self._camera_gesture(second=not first)

    def move(self, pixel: Pixel) -> None:
        before, self.pointer = self.pointer or pixel, pixel
        with self._viewer.reporting():
            if self.gesture == "stroke":
                self._extend_stroke()
            elif self.gesture == "select":
                if self._anchor and (cell := self.cell()) and len(cell) == len(self._anchor):
                    self._viewer.editor.select(drawing.spanning(self._anchor, cell))
            elif self.gesture == "carry":
                self._carry()
            elif self.gesture is not None and pixel != before:
                self._drag(self.gesture, pixel[0] - before[0], pixel[1] - before[1])
        self._follow()

    def button_up(self, pixel: Pixel, button: int) -> None:
        if self.gesture is not None and button == self._button:
            if pixel != self.pointer:
                self.move(pixel)
            gesture, self.gesture, editor = self.gesture, None, self._viewer.editor
            editor.end_stroke()
            if gesture == "carry" and not self._has_carried:  # it was a click
                with self._viewer.reporting():
                    building.place(self._viewer) if editor.floating else editor.select(None)

    def cell(self) -> Point | None:
        """The cell under the pointer. It may be off the grid."""
        shot = self._viewer.viewpoint.shot
        cell = None if self.pointer is None else shot.cell_at(self.pointer)
        if cell is None:
            return None
        far = abs(shot.camera.relative(cell)).max() >= MOST_SPANS_AWAY * shot.camera.span
        if far and shot.view not in ("flat", "sphere"):
            return None
        return cell[-self._viewer.simulation.grid.ndim :]  # any row of a diagram means the present

    def target(self) -> Box | None:
        """The cells that the brush would change."""
        editor = self._viewer.editor
        if editor.tool not in ("draw", "erase") or editor.floating or not (cell := self.cell()):
            return None
        box = drawing.centred(editor.brush_shape(self.across), cell)
        return box if (box := drawing.on_grid(self._viewer.simulation, box)).volume else None

    @property
    def across(self) -> int | None:
        cut = self._viewer.viewpoint.cut
        return None if cut is None else cut.axis

    def _use_tool(self) -> None:
        editor, viewpoint = self._viewer.editor, self._viewer.viewpoint
        if viewpoint.view == "voxels" and viewpoint.cut is None:
            viewpoint.cut_facing_camera()
            self._viewer.tell("a 3D world is edited on the cut-away plane; here it is")
            return
        cell = self.cell()
        selection = editor.selection if editor.tool == "select" else None
        grips = selection and cell and selection.contains(drawing.spanning(cell, cell))
        if editor.floating and editor.follows_pointer:
            if cell is not None:
                building.follow(self._viewer, cell)
                building.place(self._viewer)
        elif editor.floating or grips:
            self.gesture, self._anchor, self._has_carried = "carry", cell, False
        elif editor.tool == "select":
            editor.select(None)
            self.gesture, self._anchor = "select", cell
        elif viewpoint.shot.scale < LEAST_DRAWING_SCALE:
            raise CellwrightError("zoom in to draw")
        else:
            editor.begin_stroke(cell)
            self.gesture, self._anchor = "stroke", None
            self._extend_stroke()

    def _follow(self) -> None:
        if self._viewer.editor.floating is not None:
            with self._viewer.reporting():
                building.follow(self._viewer, self.cell())

    def _carry(self) -> None:
        last, cell = self._anchor, self.cell()
        if not (last and cell and len(last) == len(cell) and cell != last):
            return
        again, self._has_carried = self._has_carried, True
        if "piece" not in self._viewer.errands:
            building.shift(self._viewer, subtract(cell, last), again=again)
            self._anchor = cell

    def _extend_stroke(self) -> None:
        editor, shot = self._viewer.editor, self._viewer.viewpoint.shot
        last, cell = self._anchor, self.cell()
        self._anchor = cell
        if cell is None or not editor.in_stroke or shot.scale < LEAST_DRAWING_SCALE:
            return
        # The two sides of the sphere's seam are a whole world apart.
        if last and shot.view == "sphere" and abs(cell[-1] - last[-1]) > shot.subject.shape[1] / 2:
            last = None
        editor.extend_stroke(last or cell, cell, self.across)

    def _camera_gesture(self, *, second: bool) -> Gesture:
        view = self._viewer.viewpoint.view
        return "pan" if view == "flat" or (second and view != "sphere") else "orbit"

    def _drag(self, gesture: Gesture, right: float, down: float) -> None:
        viewpoint = self._viewer.viewpoint
        if gesture == "pan":
            viewpoint.pan(right, down)
        else:
            degrees = DEGREES_A_SIDE / min(viewpoint.size)
            viewpoint.orbit(-right * degrees, down * degrees)
