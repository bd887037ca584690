"""Building with the piece in hand: pasting, nudging, turning, advancing and placing it."""

import functools
import math
from collections.abc import Callable
from typing import Concatenate, ParamSpec

import numpy as np

from cellwright.base.box import Box, Point
from cellwright.base.errors import CellwrightError
from cellwright.render.shot import Cut
from cellwright.viewer import clipboard, drawing
from cellwright.viewer.app import Viewer
from cellwright.viewer.errands import run_aside
from cellwright.viewer.outlines import pixel_of
from cellwright.viewer.piece import Piece, Turn, least_move

Rest = ParamSpec("Rest")

LONG_NUDGE = 8
# The picture pans to keep the middle of a nudged piece this share of a side from its edges.
EDGE_SHARE = 0.08
TURN_NAMES = {"turn": "turn", "mirror": "mirroring", "flip": "flip"}


def _in_order(
    action: Callable[Concatenate[Viewer, Rest], None],
) -> Callable[Concatenate[Viewer, Rest], None]:
    """It waits for the piece, if that is still being advanced, and outdates the last notice."""

    def waiting(viewer: Viewer, /, *arguments: Rest.args, **options: Rest.kwargs) -> None:
        viewer.notice = None
        viewer.errands.after("piece", functools.partial(action, viewer, *arguments, **options))

    return waiting


def has_piece(viewer: Viewer) -> bool:
    """Whether the arrows are for a piece, and not for the camera."""
    editor = viewer.editor
    return editor.floating is not None or (editor.tool == "select" and editor.selection is not None)


@_in_order
def paste(viewer: Viewer) -> None:
    editor = viewer.editor
    editor.floating, remark = clipboard.piece_of(viewer.clipboard.value, viewer.simulation.rule)
    editor.follows_pointer, editor.floating_cut = True, Cut(0, 0)
    viewer.need_a_plane()
    middle = [math.floor(it) for it in viewer.viewpoint.shot.camera.centre]
    middle = middle[-viewer.simulation.grid.ndim :]
    if (cut := viewer.viewpoint.cut) is not None:
        middle[cut.axis] = cut.index
    follow(viewer, tuple(middle))
    viewer.tell(remark)


def follow(viewer: Viewer, cell: Point | None) -> None:
    """Keep what is being pasted on the pointer's cell, and in 3D on the cut."""
    editor, cut = viewer.editor, viewer.viewpoint.cut
    if (piece := editor.floating) is None or "piece" in viewer.errands:
        return
    if cut is not None and cut != (old := editor.floating_cut):
        order, depth = _plane(3, old.axis), piece.frame.start[old.axis] - old.index
        order.insert(cut.axis, old.axis)
        if cut.axis != old.axis:
            piece = piece.reoriented((), order, viewer.tiling)
        corner = list(piece.frame.start)
        corner[cut.axis] = cut.index + depth
        piece, editor.floating_cut = piece.at(tuple(corner)), cut
    if cell is not None and editor.follows_pointer:
        start = drawing.centred(piece.frame.shape, cell).start
        piece = piece if start == piece.frame.start else piece.at(start)
    editor.floating = piece


@_in_order
def nudge(viewer: Viewer, right: int, down: int, *, far: bool = False, again: bool = False) -> None:
    """By a cell, along the axis that runs most nearly that way on the screen."""
    ndim, (axis, sign) = viewer.simulation.grid.ndim, _screen_axes(viewer)[bool(right)]
    if ndim == 1:
        axis, down = 0, 0
        if not right:
            return
    cells = LONG_NUDGE if far else least_move(viewer.tiling, axis, ndim)
    offset = [sign * (right + down) * cells * (it == axis) for it in range(ndim)]
    shift(viewer, tuple(offset), again=again)
    _keep_in_sight(viewer, viewer.viewpoint.in_picture(viewer.editor.piece().frame))


def shift(viewer: Viewer, offset: Point, *, again: bool) -> None:
    editor = viewer.editor
    editor.follows_pointer = False
    editor.replace_piece(editor.piece().moved(offset), "move", again=again)


@_in_order
def turn(viewer: Viewer, how: Turn) -> None:
    """As it looks on the screen, from whichever side the plane is seen."""
    piece, ((down, down_sign), (right, right_sign)) = viewer.editor.piece(), _screen_axes(viewer)
    if piece.frame.ndim == 1:  # whichever way it is asked for, a line can only be reversed
        viewer.editor.replace_piece(piece.reoriented((0,), (0,), viewer.tiling), TURN_NAMES[how])
        return
    plane = (right, down) if how == "turn" and down_sign != right_sign else (down, right)
    viewer.editor.replace_piece(piece.turned(how, viewer.tiling, plane), TURN_NAMES[how])


@_in_order
def advance(viewer: Viewer, *, back: bool = False) -> None:
    """The piece runs as if it were alone, and the rest of the world stands still."""
    editor, simulation = viewer.editor, viewer.simulation
    piece, is_floating = editor.piece(), editor.floating is not None
    if not is_floating:
        viewer.session.set_running(False)
    editor.follows_pointer = False
    run = run_aside(simulation, piece.alone(simulation.view()))
    began = simulation.revision, editor.selection

    def take(changed: Piece) -> None:
        is_same = editor.floating is None and began == (simulation.revision, editor.selection)
        if not (editor.floating is piece if is_floating else is_same):
            raise CellwrightError("the piece changed in the meantime, so it was not advanced")
        editor.replace_piece(changed, "rewinding" if back else "advance")

    work = functools.partial(piece.rewound if back else piece.advanced, run)
    viewer.errands.start("piece", f"{'rewinding' if back else 'advancing'} the piece", work, take)


@_in_order
def next_mode(viewer: Viewer) -> None:
    editor, modes = viewer.editor, drawing.MODES
    editor.mode = modes[(modes.index(editor.mode) + 1) % len(modes)]
    if editor.floating is None:
        viewer.tell(f"patterns will be pasted in {editor.mode} mode")


@_in_order
def place(viewer: Viewer) -> None:
    if viewer.editor.floating is not None:
        viewer.editor.drop()


def _plane(ndim: int, across: int | None) -> list[int]:
    return [axis for axis in range(ndim) if axis != across]


def _screen_axes(viewer: Viewer) -> tuple[tuple[int, int], tuple[int, int]]:
    """The grid's axes that run down and to the right, each with -1 if it does so backwards."""
    shot = viewer.viewpoint.shot
    if shot.view in ("flat", "sphere"):
        return (0, 1), (1, 1)
    right, down, forward = shot.camera.axes()
    if shot.view == "cubes":  # seen from above, what is nearer is lower
        right, down = (np.array([-it[2], it[0]]) for it in (right, down - forward))
        plane = _plane(2, None)
    else:
        right, down, forward = right[::-1], down[::-1], forward[::-1]
        plane = _plane(3, int(abs(forward).argmax()) if shot.cut is None else shot.cut.axis)
    tall, wide = sorted(plane, key=lambda axis: abs(right[axis]) - abs(down[axis]))
    return (tall, 1 if down[tall] >= 0 else -1), (wide, 1 if right[wide] >= 0 else -1)


def _keep_in_sight(viewer: Viewer, frame: Box) -> None:
    shot = viewer.viewpoint.shot
    if shot.view != "flat":
        return
    ends = zip(*(pixel_of(shot, it) or (0, 0) for it in (frame.start, frame.stop)), strict=True)
    # The near end is enough: a large piece may be lined up by any part of it.
    right, down = (
        max(0, EDGE_SHARE * side - max(pair)) + min(0, (1 - EDGE_SHARE) * side - min(pair))
        for pair, side in zip(ends, shot.size, strict=True)
    )
    if right or down:
        viewer.viewpoint.pan(right, down)
