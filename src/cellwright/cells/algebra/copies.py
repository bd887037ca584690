"""Find the copies of one pattern in another, and replace them."""

import functools
import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Box, Point, add, negate, size_text, subtract
from cellwright.base.errors import CellwrightError
from cellwright.cells import phases
from cellwright.cells.algebra import edges, sets
from cellwright.cells.algebra.forms import Computed, stored
from cellwright.cells.algebra.matching import Template, marks_of, stamped
from cellwright.cells.algebra.operations import check_dimensions, check_states, derived, seeds_of
from cellwright.cells.algebra.orientations import Orientation, orientations_of
from cellwright.cells.base import Cells
from cellwright.cells.content import Content
from cellwright.cells.patch import Patch, compact
from cellwright.cells.runs import counting_up, offset_by
from cellwright.cells.streaming import stream_runs
from cellwright.rules.tilings import BLOCKS, SQUARES, TRIANGLES, Tiling

MOST_COPIES = 2**20
MOST_WINDOW_CELLS = 2**24
BYTES_PER_WINDOW_CELL = 64  # its coordinates, in the order of comparing and in each orientation


class Pose(NamedTuple):
    """The wanted cells, in one orientation."""

    template: Template
    turn: Orientation | None  # None leaves them as they are
    corner: Point  # where it takes their box to


def copies_in(content: Content, wanted: Content, halo: int, turning: bool) -> list[Content]:
    """In the reading order of their boxes' first corners."""
    found: list[Patch] = []
    for pose, marks in _search(content, wanted, halo, turning):
        corners = _listed(marks, MOST_COPIES - len(found))
        found += [Patch(pose.template.states, corner) for corner in corners]
    found.sort(key=lambda copy: copy.box.start)
    if not any(laps := edges.laps_of(content.grid)):
        notes = seeds_of(content.notes)
        return [content.holding(copy, notes) for copy in found]
    return [
        derived(content, edges.fitted(it, content.grid, "a copy")) for it in _each_once(found, laps)
    ]


def replaced(content: Content, wanted: Content, new: Content, halo: int, turning: bool) -> Content:
    """Every copy is taken out before any replacement is put in, so their order cannot matter."""
    for other in (wanted, new):
        check_dimensions(content, other)
    check_states(content, new)
    grid, stamp = content.grid, _patch(new, "the replacement")
    offset = subtract(_first_corner(wanted), _first_corner(new))
    tiling = _tiling(content, wanted, new)
    if stamp.box.volume and not tiling.allows(subtract(add(_start(new), offset), _start(wanted))):
        raise CellwrightError(
            f"corner on corner, the replacement would be out of step with the {tiling.name}; "
            "give it a blank first row or column"
        )
    stamp = stamp.moved(subtract(offset, _origin(wanted)))
    removed: Cells = Patch.empty(grid.ndim)
    added = removed
    for pose, marks in _search(content, wanted, halo, turning):
        if (marks := stored(marks)).bounds() is not None:
            turned = _turned(stamp, pose.turn, pose.corner)
            edges.check_size(turned.box.shape, grid, "the replacement")
            old = Patch(pose.template.states, (0,) * grid.ndim)
            removed = stored(sets.highest(removed, stamped(marks, old)))
            added = stored(sets.highest(added, stamped(marks, turned)))
    removed, added = (edges.wrapped(it, grid) for it in (removed, added))
    rest = sets.difference(compact(content.cells), removed)
    return derived(content, sets.union(rest, edges.fitted(added, grid, "the replacements")))


def _search(
    content: Content, wanted: Content, halo: int, turning: bool
) -> Iterator[tuple[Pose, Cells]]:
    """Each orientation, with a mark on the first corner of each of its copies."""
    check_dimensions(content, wanted)
    grid, cells, laps = content.grid, compact(content.cells), edges.laps_of(content.grid)
    poses = [it for it in _poses(content, wanted, halo, turning) if _has_room(it.template, laps)]
    if not poses or not cells.box.volume:
        return
    templates, region = [it.template for it in poses], None
    if any(laps):
        reach = functools.reduce(Box.union, (it.window for it in templates)).stop
        cells = edges.unrolled(cells, grid, (halo,) * grid.ndim, reach)
        region = grid.frame(cells.box)
    yield from zip(poses, marks_of(cells, templates, region), strict=True)


def _has_room(template: Template, laps: Point) -> bool:
    """Going round a torus, a larger copy would lie in its own box or halo."""
    sides = zip(laps, template.states.shape, strict=True)
    return not any(0 < lap < side + template.halo for lap, side in sides)


def _poses(content: Content, wanted: Content, halo: int, turning: bool) -> list[Pose]:
    """Of orientations that look alike, only the first."""
    patch = _patch(wanted, "the pattern to find", halo)
    if not patch.box.volume:
        raise CellwrightError("the pattern to find has no cells")
    patch, ndim = patch.moved(negate(_origin(wanted))), content.grid.ndim
    tiling, shape = _tiling(content, wanted), content.rule.tiling if content.rule else SQUARES
    poses, start = dict[Hashable, Pose](), _start(content)
    for turn in [None, *orientations_of(shape, ndim)[1:]] if turning else [None]:
        turned = _turned(patch, turn, (0,) * ndim)
        home = add(start, turned.box.start)
        phase = tuple(it % tiling.period for it in (home if tiling.each_axis else [sum(home)]))
        pose = Pose(Template(turned.states, halo, tiling, home), turn, turned.box.start)
        poses.setdefault((turned.box.shape, turned.states.tobytes(), phase), pose)
    return list(poses.values())


def _patch(content: Content, what: str, halo: int = 0) -> Patch:
    cells = compact(content.cells)
    if (box := cells.bounds()) is None:
        return Patch.empty(content.grid.ndim)
    _check_window(
        tuple(side + 2 * halo for side in box.shape), what + ", with its halo," * bool(halo)
    )
    return Patch(cells.read(box), box.start)


def _check_window(shape: Point, what: str) -> None:
    if (volume := math.prod(shape)) > MOST_WINDOW_CELLS:
        raise CellwrightError(
            f"{what} is {size_text(shape)} cells, which is more than {MOST_WINDOW_CELLS:,}"
        )
    memory.require(BYTES_PER_WINDOW_CELL * volume, what)


def _turned(patch: Patch, turn: Orientation | None, origin: Point) -> Patch:
    """Turned about the origin, and then counted from another."""
    if turn is None or not patch.box.volume:
        return Patch(patch.states, subtract(patch.box.start, origin))
    places = turn(np.argwhere(patch.states) + patch.box.start)
    corner = places.min(axis=0)
    _check_window(shape := tuple((places.max(axis=0) - corner + 1).tolist()), "the turned pattern")
    states = np.zeros(shape, np.uint8)
    states[tuple((places - corner).T)] = patch.states[patch.states != 0]
    return Patch(states, subtract(corner.tolist(), origin))


def _tiling(content: Content, *others: Content) -> Tiling:
    """What the cells must keep in step with. Only a pattern that has blocks is bound to them."""
    first, *rest = (it.rule.tiling if it.rule else SQUARES for it in (content, *others))
    return first if first == TRIANGLES or {first, *rest} == {BLOCKS} else SQUARES


def _start(content: Content) -> Point:
    """A cell that begins a block or points down."""
    return phases.first_cell(content.rule, content.generation, (0,) * content.grid.ndim)


def _origin(content: Content) -> Point:
    """Another such, beside the cells, which may themselves be too far out for 64 bits."""
    corner = (compact(content.cells).bounds() or content.cells.box).start
    return add(_start(content), [at & -2 for at in corner])


def _first_corner(content: Content) -> Point:
    """The position; but along a bounded axis that is always 0, so there it is the first cell's."""
    cells = content.cells
    axes = zip(
        content.grid.shape, (cells.bounds() or cells.box).start, cells.box.start, strict=True
    )
    return tuple(first if side else position for side, first, position in axes)


def _listed(marks: Cells, most: int) -> list[Point]:
    """Refuses as soon as there are too many. Counting a large array first would take long."""
    if marks.box.volume == 0:
        return []
    count, corners = 0 if isinstance(marks, Computed) else marks.population(), list[Point]()
    for runs in stream_runs(marks, marks.box) if count <= most else ():
        if (count := len(corners) + int(runs.lengths.sum())) > most:
            break
        *rows, columns = runs.corners
        repeats = runs.lengths.astype(np.int64)
        places = [*(at.repeat(repeats) for at in rows), counting_up(columns, repeats)]
        axes = (offset_by(*it).tolist() for it in zip(places, marks.box.start, strict=True))
        corners += zip(*axes, strict=True)
    if count > most:
        raise CellwrightError(
            f"there are more than {MOST_COPIES:,} copies, too many to list; crop the pattern "
            "first, or count them by what replace takes away"
        )
    return corners


def _each_once(copies: list[Patch], laps: Point) -> Iterator[Patch]:
    """A copy that reaches halfway round a torus may be met again, starting at another cell."""
    seen = set()
    for copy in copies:
        if any(0 < lap <= 2 * side - 2 for lap, side in zip(laps, copy.box.shape, strict=True)):
            axes = zip(np.nonzero(copy.states), copy.box.start, laps, strict=True)
            places = (offset_by(at, by) % lap if lap else offset_by(at, by) for at, by, lap in axes)
            if (cells := frozenset(zip(*(it.tolist() for it in places), strict=True))) in seen:
                continue
            seen.add(cells)
        yield copy
