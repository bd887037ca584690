"""Cells to and from the clipboard's text."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from cellwright import formats
from cellwright.base.box import Box
from cellwright.base.errors import CellwrightError, errors_of, number_text
from cellwright.base.grid import Grid
from cellwright.cells import lines, phases
from cellwright.cells.algebra.forms import tight
from cellwright.cells.content import Content
from cellwright.cells.converting import converted
from cellwright.cells.dense import Dense
from cellwright.engines.simulation import Simulation
from cellwright.outputs import saving
from cellwright.rules.conversion import conversion
from cellwright.rules.tilings import BLOCKS
from cellwright.rules.transition import Transition
from cellwright.viewer import drawing
from cellwright.viewer.piece import Piece, anchor_near

# More than this makes a clipboard's text so long that other programs stall on it.
MOST_COPIED_CELLS = 2**24


class Clipboard(Protocol):
    """A text area in a notebook has this shape too."""

    value: str


@dataclass
class OwnClipboard:
    """For a viewer that cannot reach the system's."""

    value: str = ""


def read(text: str) -> Content:
    with errors_of("the clipboard"):
        return formats.read_text(text)


def text_of(simulation: Simulation, selection: Box | None) -> str:
    """The selection, or else every cell, as RLE."""
    if simulation.grid.ndim == 3:
        raise CellwrightError("RLE cannot hold 3D cells; save the world as .npz instead")
    cells = drawing.part(simulation, selection)
    if not (population := cells.population()):
        raise CellwrightError("there are no cells to copy")
    if population > MOST_COPIED_CELLS:
        count = number_text(population, ",")
        raise CellwrightError(f"{count} cells are too many to copy; save them instead")
    phase = simulation.generation % simulation.rule.phases
    copy = Content(cells, Grid.infinite(cells.box.ndim), simulation.rule, phase)
    if phase and simulation.grid.bounded and simulation.rule.background_period == 2:
        # These are true states, which a file holds only in even generations.
        first = phases.first_cell(copy.rule, phase, (0, 0))
        copy = phases.with_block_at(replace(copy, generation=0), first)
    return saving.rle_text(copy)


def piece_of(text: str, rule: Transition) -> tuple[Piece, str]:
    """For a world under `rule`, with what the user should know. In 3D, a 2D pattern is a layer."""
    content = lines.lowered(read(text), rule) if rule.ndim == 1 else lines.lifted(read(text))
    cells = content.cells
    if (table := conversion(content.rule, rule)) is not None:
        cells = converted(cells, table)
    if (bounds := cells.bounds()) is None:
        raise CellwrightError("the clipboard's pattern has no cells")
    if bounds.ndim > rule.ndim:
        raise CellwrightError(f"the clipboard's pattern is 3D, but the world is {rule.ndim}D")
    if (top := cells.top_state()) >= rule.states:
        raise CellwrightError(f"the clipboard's pattern has state {top}, which {rule} lacks")
    if bounds.ndim < rule.ndim:
        cells = Dense(cells.read(bounds)[np.newaxis])
        bounds = cells.box
    home_rule = content.rule if rule.tiling == BLOCKS else rule
    anchor = anchor_near(home_rule, content.generation, (0,) * rule.ndim)
    suits = content.rule is None or phases.inherited(content.rule, rule) == rule
    return Piece(tight(cells), bounds, anchor), "" if suits else f"it was made for {content.rule}"
