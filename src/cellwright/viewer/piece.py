"""Cells in the user's hand, being pasted or moved: how they shift, turn and age."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cellwright.analysis.cycles import CycleSearch
from cellwright.base.box import Box, Point, add, negate, subtract
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells import phases
from cellwright.cells.base import Cells, require_array
from cellwright.cells.content import Content, Notes
from cellwright.cells.dense import Dense
from cellwright.cells.symmetry import permuted, reoriented
from cellwright.engines.simulation import Simulation
from cellwright.rules.tilings import BLOCKS, CHECKS, HEXAGONS, TRIANGLES, Tiling
from cellwright.rules.transition import Transition
from cellwright.viewer.errands import Check

Turn = Literal["turn", "mirror", "flip"]  # clockwise; left for right; top for bottom

# For each, the axes of the plane that are reversed, and the order that the axes then take.
SQUARE_TURNS = {"turn": ((0,), (1, 0)), "mirror": ((1,), (0, 1)), "flip": ((0,), (0, 1))}
HALF_TURN = (0, 1), (0, 1)
# These act on a row (y, x). On the screen, each row lies half a cell to the left of the last.
HEXAGON_TURNS = {"turn": ((0, -1), (1, 1)), "mirror": ((1, 1), (0, -1)), "flip": ((-1, -1), (0, 1))}
LONGEST_REWOUND_PERIOD = 1000


@dataclass(frozen=True, eq=False)
class Piece:
    """The cells are at the world's coordinates, and lie within `frame`."""

    cells: Cells
    frame: Box
    # A cell that must begin a block, be a triangle that points down, or have an even parity.
    anchor: Point
    age: int = 0  # the generations that it has been advanced by
    earlier: "Piece | None" = None  # itself before the last of those, wherever it then lay

    def moved(self, offset: Point) -> "Piece":
        cells, anchor = self.cells.moved(offset), add(self.anchor, offset)
        return replace(self, cells=cells, frame=self.frame.moved(offset), anchor=anchor)

    def at(self, corner: Point) -> "Piece":
        return self.moved(subtract(corner, self.frame.start))

    def snapped(self, rule: Transition, generation: int) -> "Piece":
        """Moved by a cell if it would otherwise be cut into other blocks, or be upside down."""
        return self.moved(subtract(anchor_near(rule, generation, self.anchor), self.anchor))

    def turned(self, how: Turn, tiling: Tiling, plane: Sequence[int]) -> "Piece":
        """About its middle, in the plane of two axes. Triangles take half a turn."""
        if tiling == HEXAGONS:
            turned = self._sheared(np.array(HEXAGON_TURNS[how]))
        else:
            flips, swap = HALF_TURN if (how, tiling) == ("turn", TRIANGLES) else SQUARE_TURNS[how]
            order = list(range(self.frame.ndim))
            order[plane[0]], order[plane[1]] = (plane[it] for it in swap)
            turned = self.reoriented([plane[it] for it in flips], order, tiling)
        # Halves are rounded towards zero, so that turning all the way round leaves it in place.
        growth = subtract(turned.frame.shape, self.frame.shape)
        shift = [-it // 2 if it < 0 else -(it // 2) for it in growth]
        return turned.at(add(self.frame.start, shift))

    def reoriented(self, flips: Collection[int], order: Sequence[int], tiling: Tiling) -> "Piece":
        """As `symmetry.reoriented`: the first corner stays put."""
        frame, anchor = self.frame, list(subtract(self.anchor, self.frame.start))
        for axis in flips:
            # A block that began at the anchor now ends there, and a triangle is turned over.
            is_beside = tiling == BLOCKS or (tiling, axis) == (TRIANGLES, 0)
            anchor[axis] = frame.shape[axis] - 1 - anchor[axis] + is_beside
        return Piece(
            reoriented(self.cells, frame, flips, order),
            Box(frame.start, permuted(frame.shape, order)),
            add(frame.start, permuted(anchor, order)),
            self.age,
        )

    def _sheared(self, matrix: np.ndarray) -> "Piece":
        bounds = self.cells.bounds()
        assert bounds is not None
        require_array(Box.at_origin((sum(bounds.shape),) * 2))
        states = self.cells.read(bounds)
        places = np.argwhere(states) @ matrix
        places -= places.min(axis=0)
        turned = np.zeros(places.max(axis=0) + 1, np.uint8)
        turned[tuple(places.T)] = states[states != 0]
        return Piece(Dense(turned), Box.at_origin(turned.shape), (0, 0), self.age)

    def alone(self, world: Content) -> Content:
        """On the infinite grid, under the world's rule and at its generation."""
        rule = world.rule_or_default()
        if rule.fills_the_void and world.grid.bounded:
            raise CellwrightError(f"{rule} gives birth on 0 neighbours, so no part can run alone")
        cells = self.snapped(rule, world.generation).cells
        grid, notes = Grid.infinite(world.grid.ndim), Notes(chance_seed=world.notes.chance_seed)
        return Content(cells, grid, rule, world.generation, notes)

    def advanced(self, run: Simulation, check: Check) -> "Piece":
        """A stride later. `run` starts from `alone`."""
        first = run.generation
        run.advance(stride(run.rule), check)
        return self._becoming(run.snapshot(), first, self.age + stride(run.rule), self)

    def rewound(self, run: Simulation, check: Check) -> "Piece":
        """A stride earlier: as it was, or else as its own cycle says that it must have been."""
        if self.earlier is not None:
            return self.earlier.moved(subtract(self.anchor, self.earlier.anchor))
        search, back = CycleSearch(run, LONGEST_REWOUND_PERIOD, check), stride(run.rule)
        if (cycle := search.run()) is None or cycle.settles_at:
            raise CellwrightError("only spaceships and oscillators go back beyond where they began")
        past = search.history.snapshot(cycle.period - back)  # a period is whole strides
        past = replace(past, cells=past.cells.moved(negate(cycle.displacement)))
        return self._becoming(past, search.history.first, self.age - back, None)

    def _becoming(self, new: Content, first: int, age: int, earlier: "Piece | None") -> "Piece":
        """`new` comes from a run that began, snapped, in generation `first`."""
        if (bounds := new.cells.bounds()) is None:
            raise CellwrightError("the piece would die out")
        anchor = anchor_near(new.rule_or_default(), first, self.anchor)
        found = Piece(new.cells, bounds, anchor, age, earlier)
        return found.moved(subtract(self.anchor, anchor))


def anchor_near(rule: Transition | None, generation: int, cell: Point) -> Point:
    """The nearest cell, at or before this one, that would do as a piece's anchor."""
    if rule is None or rule.tiling not in (TRIANGLES, CHECKS):
        return phases.first_cell(rule, generation, cell)
    return *cell[:-1], cell[-1] - (sum(cell) + generation * (rule.tiling == CHECKS)) % 2


def least_move(tiling: Tiling, axis: int, ndim: int) -> int:
    """Along an axis. From one row of triangles to the next, snapping makes up the difference."""
    return tiling.period if tiling.each_axis or axis == ndim - 1 else 1


def stride(rule: Transition) -> int:
    """A rule whose odd and even steps differ keeps a piece in step with the world only by twos."""
    return max(rule.phases, rule.background_period)
