"""Mark where an array occurs in any store, and stamp an array at every mark."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Box, Point, add, negate, subtract
from cellwright.cells.algebra.forms import Form, computed, form_for, leaves_for
from cellwright.cells.algebra.points import Points, require_points
from cellwright.cells.algebra.sets import cropped
from cellwright.cells.base import Cells, States
from cellwright.cells.patch import Patch
from cellwright.cells.quadtree.windows import Windows
from cellwright.cells.runs import Integers, ravel, unravel
from cellwright.rules.tilings import Tiling

# Whole arrays are compared until fewer than one place in so many may still match, or few at all.
SPARSE_SHARE, FEW_PLACES = 64, 64
COMPARED_AT_ONCE = 2**16
# A tree is cut into squares as wide as the window. Beyond this side, a list of cells is quicker,
# if it is no longer than this.
WIDEST_HANDY_WINDOW, MOST_LISTED_CELLS = 256, 2**22


class Template(NamedTuple):
    """What to look for. A mark goes on the first corner of each copy's box."""

    states: States  # with no blank margin
    halo: int
    tiling: Tiling
    home: Point  # a mark must be a shift from here that the tiling allows

    @property
    def window(self) -> Box:
        """All that must match, for a mark at the origin."""
        shape = tuple(side + 2 * self.halo for side in self.states.shape)
        return Box((-self.halo,) * self.states.ndim, shape)

    def fits(self, places: Sequence[Integers], origin: Point) -> NDArray[np.bool_]:
        """Whether copies at these places from an origin would lie on the tiling as they should."""
        axes = zip(places, subtract(origin, self.home), strict=True)
        odd = [(at + by % 2) % 2 != 0 for at, by in axes]
        found: NDArray[np.bool_] = (
            np.logical_or if self.tiling.each_axis else np.logical_xor
        ).reduce(odd)
        return ~found


def marks_of(cells: Cells, templates: Sequence[Template], region: Box | None) -> Iterator[Cells]:
    """For each template, a 1 at each copy, or at each whose mark is in a region."""
    window = functools.reduce(Box.union, (it.window for it in templates))
    form = _form_for(cells, window)
    if form is Form.ARRAY:
        yield from (_marks_in_array(cells, it, region) for it in templates)
        return
    if form is Form.TREE:
        windows = Windows(cells, window, leaves_for(cells.top_state()))
        found: Iterator[Cells] = (
            windows.mapped(functools.partial(_matches, it), it.window, leaves_for(1))
            for it in templates
        )
    else:
        # With this much room, no window that touches a cell runs off the end of a row.
        room = Box(negate(window.shape), add(window.shape, window.shape))
        points = Points.of(cells, _swept(cells.box, room))
        found = (_marks_among(points, it) for it in templates)
    yield from (it if region is None else cropped(it, region) for it in found)


def stamped(marks: Cells, stamp: Patch) -> Cells:
    """The stamp, moved by each mark's coordinates. Where copies meet, the higher state wins."""
    if not marks.box.volume or not stamp.box.volume:
        return Patch.empty(marks.box.ndim)
    box, window = _swept(marks.box, stamp.box), _turned_back(stamp.box)
    form = _form_for(marks, window, stamp.population())
    if form is Form.ARRAY:
        return computed(
            box, lambda it: _spread(stamp.states, marks.read(_swept(it, window))[None])[0], [stamp]
        )
    if form is Form.TREE:
        return Windows(marks, window, leaves_for(1)).mapped(
            lambda stack, _: _spread(stamp.states, stack), window, leaves_for(stamp.top_state())
        )
    require_points(marks.population() * stamp.population(), box)
    places = Points.of(marks, Box(marks.box.start, box.shape)).keys
    offsets, states = _live_cells(stamp.states, box.shape)
    keys = np.add.outer(offsets[order := np.argsort(~states)], places).ravel()
    keys, firsts = np.unique(keys, return_index=True)
    return Points(box, keys, states[order][firsts // max(1, len(places))]).runs()


def _form_for(cells: Cells, window: Box, growth: int = 1) -> Form:
    form = form_for([cells], cells.box, growth)
    is_wide = form is Form.TREE and max(window.shape) > WIDEST_HANDY_WINDOW
    return Form.POINTS if is_wide and growth * cells.population() <= MOST_LISTED_CELLS else form


def _swept(box: Box, window: Box) -> Box:
    """All that a window covers when it is moved by each point of a box."""
    shape = tuple(side - 1 for side in add(box.shape, window.shape))
    return Box(add(box.start, window.start), shape)


def _turned_back(box: Box) -> Box:
    """The negatives of its points."""
    return Box(tuple(1 - it for it in box.stop), box.shape)


def _live_cells(states: States, shape: Point) -> tuple[Integers, States]:
    """How far each lies from the first corner, in the reading order of a larger shape."""
    places = np.unravel_index(np.flatnonzero(states != 0), states.shape)
    return ravel(places, Box.at_origin(shape)), states[places]


def _marks_in_array(cells: Cells, template: Template, region: Box | None) -> Cells:
    last = subtract(cells.box.stop, template.states.shape)
    box = Box.between(cells.box.start, [at + 1 for at in last])

    def compute(part: Box) -> States:
        stack = cells.read(_swept(part, template.window))[None]
        return _matches(template, stack, part.start).reshape(part.shape)

    return computed(box.overlap(region or box), compute, [])


def _matches(template: Template, stack: States, corner: Point) -> States:
    """For each array of a stack, a 1 wherever the window lies within it and matches.

    The first mark of each is at `corner`, or an even distance from there.
    """
    window = Patch(template.states, (0,) * template.states.ndim).read(template.window)
    # Live cells are the rarer, so they are compared first.
    order = np.argsort(window == 0, axis=None, kind="stable")
    offsets = np.ravel_multi_index(np.unravel_index(order, window.shape), stack.shape[1:])
    wanted, cells, done = window.ravel()[order], stack.reshape(-1), 0
    inner = (slice(None), *(slice(it + 1) for it in subtract(stack.shape[1:], window.shape)))
    marks = np.zeros(stack.shape, np.bool_)
    marks[inner] = True
    possible = marks.reshape(-1)[: len(cells) - offsets.max()]
    few = max(FEW_PLACES, len(possible) // SPARSE_SHARE)
    while done < len(wanted) and np.count_nonzero(possible) > few:
        possible &= cells[offsets[done] :][: len(possible)] == wanted[done]
        done += 1
    places = np.flatnonzero(possible)
    possible[places] = False
    while done < len(wanted) and len(places):
        some = slice(done, done := done + 1 + COMPARED_AT_ONCE // len(places))
        places = places[(wanted[some] == cells[np.add.outer(offsets[some], places)].T).all(axis=1)]
    if template.tiling.period > 1:
        places = places[template.fits(np.unravel_index(places, stack.shape)[1:], corner)]
    possible[places] = True
    return np.ascontiguousarray(marks[inner]).view(np.uint8)


def _marks_among(points: Points, template: Template) -> Cells:
    """A copy has each of the template's live cells, and no more than those in its window."""
    shape, window = points.box.shape, template.window
    offsets, states = _live_cells(template.states, shape)
    places, done = points.keys[points.states == states[0]] - offsets[0], 1
    while done < len(states) and len(places):
        some = slice(done, done := done + 1 + COMPARED_AT_ONCE // len(places))
        places = places[(states[some] == points.at(np.add.outer(offsets[some], places)).T).all(1)]
    rows = np.indices((*window.shape[:-1], 1)).reshape(len(shape), -1) - template.halo
    starts, counts = ravel(list(rows), Box.at_origin(shape)), np.zeros(len(places), np.int64)
    at_once = 1 + COMPARED_AT_ONCE // max(1, len(places))
    for first in range(0, len(starts), at_once):
        lows = np.add.outer(starts[first : first + at_once], places)
        low, high = (np.searchsorted(points.keys, it) for it in (lows, lows + window.shape[-1]))
        counts += (high - low).sum(axis=0)
    places = places[counts == len(states)]
    if template.tiling.period > 1:
        places = places[template.fits(unravel(places, shape), points.box.start)]
    return Points(points.box, places, np.ones(len(places), np.uint8)).runs()


def _spread(stamp: States, stack: States) -> States:
    """Stamp at each mark of a stack, and keep the cells that no mark beyond it could reach."""
    painted = np.zeros((len(stack), *add(stack.shape[1:], stamp.shape)), np.uint8)
    places, _ = _live_cells(stack, painted.shape)
    offsets, states = _live_cells(stamp, painted.shape[1:])
    at_once = 1 + COMPARED_AT_ONCE // max(1, len(places))
    for state in np.unique(states):
        mine = offsets[states == state]
        for first in range(0, len(mine), at_once):
            painted.reshape(-1)[np.add.outer(mine[first : first + at_once], places)] = state
    inner = map(slice, (side - 1 for side in stamp.shape), stack.shape[1:])
    return np.ascontiguousarray(painted[:, *inner])
