"""The three forms in which cells are worked on, and the stores that results are kept in."""

from collections.abc import Callable, Sequence
from enum import Enum

from cellwright.base.box import Box, Point, negate
from cellwright.cells.base import Cells, States
from cellwright.cells.packed import Packed
from cellwright.cells.patch import MOST_PATCH_CELLS, Patch, compact
from cellwright.cells.quadtree.leaves import PlaneLeaves
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.runs import Runs
from cellwright.cells.tiled.store import Tiled

# Sorting a point costs about as much as passing over this many cells of an array.
CELLS_PER_POINT = 64
# An array is not counted, which would take as long as the work. One cell in so many is assumed.
ASSUMED_SHARE = 16
# Beyond this many points, a 2D pattern repays making a tree, in which equal squares cost once.
MOST_FLAT_POINTS = 2**16


class Form(Enum):
    ARRAY = "costs by the box"
    TREE = "costs by the distinct nodes"
    POINTS = "costs by the non-zero cells"


def form_for(stores: Sequence[Cells], box: Box, growth: int = 1) -> Form:
    """For work that spans a box, and may turn each cell into `growth` of them."""
    if box.volume <= MOST_PATCH_CELLS:
        return Form.ARRAY
    if any(isinstance(it, Quadtree) for it in stores):
        return Form.TREE
    points = growth * sum(map(_likely_points, stores))
    if box.volume <= CELLS_PER_POINT * points:
        return Form.ARRAY
    return Form.TREE if box.ndim == 2 and points > MOST_FLAT_POINTS else Form.POINTS


def _likely_points(cells: Cells) -> int:
    if isinstance(cells, Runs | Tiled | Patch):
        return cells.population()
    return cells.box.volume // ASSUMED_SHARE


def leaves_for(top_state: int) -> PlaneLeaves:
    return PlaneLeaves(1 + max(0, top_state - 1).bit_length())


class Computed(Cells):
    """A large array that is worked out a piece at a time, as it is read. It is never kept."""

    def __init__(self, box: Box, compute: Callable[[Box], States], highest: int) -> None:
        self.box, self._compute, self._highest = box, compute, highest

    def read_inside(self, box: Box) -> States:
        return self._compute(box)

    def top_state(self) -> int:
        """Or more than that."""
        return self._highest

    def moved(self, offset: Point) -> "Computed":
        back = negate(offset)
        return Computed(
            self.box.moved(offset), lambda box: self._compute(box.moved(back)), self._highest
        )


def computed(box: Box, compute: Callable[[Box], States], sources: Sequence[Cells]) -> Cells:
    """The cells of a box, whose states are no higher than those of some sources, or than 1."""
    if not box.volume:
        return Patch.empty(box.ndim)
    if box.volume <= MOST_PATCH_CELLS:
        return Patch.trimmed(compute(box), box.start)
    return Computed(box, compute, max([1, *(it.top_state() for it in sources)]))


def stored(cells: Cells) -> Cells:
    """The cells in a store that can be kept, and read more than once."""
    if isinstance(cells, Computed):
        return Packed.copy_of(cells, cells.box, cells.top_state() + 1)
    return compact(cells)


def tight(cells: Cells) -> Cells:
    """Stored, and without a blank margin."""
    if (bounds := (cells := stored(cells)).bounds()) is None:
        return Patch.empty(cells.box.ndim)
    return cells if bounds == cells.box else stored(computed(bounds, cells.read, [cells]))
