"""Shift, turn, crop and combine contents. A result has the first one's setting."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cellwright.base.box import Box, Point, subtract
from cellwright.base.errors import CellwrightError
from cellwright.cells import phases, symmetry
from cellwright.cells.algebra import edges, sets
from cellwright.cells.algebra.forms import stored, tight
from cellwright.cells.base import Cells
from cellwright.cells.content import Content, Notes
from cellwright.cells.patch import Patch, compact, quickest
from cellwright.cells.quadtree.listing import flattened
from cellwright.cells.symmetry import permuted, reoriented_grid
from cellwright.rules.tilings import TRIANGLES

Operator = Callable[[Cells, Cells], Cells]
# These only take cells away, so what the second pattern has beyond a wall does not matter.
MASKS = (sets.intersection, sets.difference)


def shifted(content: Content, offset: Point) -> Content:
    """Margolus blocks go with the cells, and so does a blank margin."""
    grid, rule = content.grid, content.rule
    if len(offset) != grid.ndim:
        raise CellwrightError(f"the offset is {len(offset)}D, but the cells are {grid.ndim}D")
    if sum(offset) % 2 and rule is not None and rule.tiling == TRIANGLES:
        raise CellwrightError(
            f"a shift of {offset} would turn each triangle upside down; its sum must be even"
        )
    cells = quickest(content.cells).moved(offset)
    if any(grid.shape):
        cells = _kept(edges.fitted(compact(cells), grid, "the shifted pattern"), content)
    return phases.moved(content.holding(cells, content.notes), offset)


def reoriented(content: Content, flips: Sequence[int], order: Sequence[int]) -> Content:
    """`np.flip(array, flips).transpose(order)` at the same position. The grid turns too."""
    grid, start = reoriented_grid(content.grid, flips, order), content.frame.start
    cells = symmetry.reoriented(quickest(content.cells), content.frame, flips, order)
    if any(grid.shape):  # a tube's position is along its length
        cells = cells.moved(subtract(permuted(start, order), start))
        start = permuted(start, order)
    corner = content.file_corner and permuted(content.file_corner, order)
    turned = replace(content, cells=cells, grid=grid, file_corner=corner)
    return phases.reoriented(turned, content.frame, start, flips, order)


def cropped(content: Content, box: Box) -> Content:
    return derived(content, sets.cropped(compact(content.cells), box))


def combined(left: Content, right: Content, operator: Operator) -> Content:
    check_dimensions(left, right)
    cells, is_mask = compact(right.cells), operator in MASKS
    if not is_mask:
        check_states(left, right)
    cells = edges.fitted(cells, left.grid, "the second pattern", drop_overhang=is_mask)
    return derived(left, operator(compact(left.cells), cells))


def check_dimensions(content: Content, other: Content) -> None:
    if content.grid.ndim != other.grid.ndim:
        raise CellwrightError(
            f"one pattern is {content.grid.ndim}D, but the other is {other.grid.ndim}D"
        )


def check_states(content: Content, other: Content) -> None:
    """Raise unless the other's cells can go under the content's rule."""
    rule = content.rule
    if rule is not None and (other.rule is None or other.rule.states > rule.states):
        other.check_rule(rule)


def derived(content: Content, cells: Cells) -> Content:
    """Other cells in a content's setting."""
    return content.holding(_kept(cells, content), seeds_of(content.notes))


def seeds_of(notes: Notes) -> Notes:
    """A name and comments describe the cells that they came with, and no others."""
    if notes.name or notes.author or notes.comments:
        return Notes(seed=notes.seed, chance_seed=notes.chance_seed)
    return notes


def _kept(cells: Cells, content: Content) -> Cells:
    if type(cells) is Patch:
        return cells
    if any(content.grid.shape):  # only the infinite grid keeps trees
        cells = flattened(cells)
    return stored(cells) if content.grid.bounded and cells.box.volume else tight(cells)
