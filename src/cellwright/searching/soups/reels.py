"""An object's generations as short texts, which the page's script draws.

A frame goes through the cells of the reel's box in NumPy's order. Each non-zero cell is a letter,
after the number of empty ones before it, if there are any. `a` is alive, and `b` to `z` are dying.
"""

import string
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.analysis.speed import speed_text
from cellwright.base.box import Point
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.cells.placement import place
from cellwright.engines.simulation import Simulation
from cellwright.formats import apgcode
from cellwright.rules import Rule
from cellwright.rules.transition import Transition
from cellwright.searching.soups.kinds import kind_of

# An object with more cells than this in a period is shown for only the start of it.
MOST_CELLS = 20_000
SHADES = string.ascii_lowercase


class Frame(NamedTuple):
    places: NDArray[np.int64]  # a row for each non-zero cell
    states: States


class Reel(NamedTuple):
    shape: Point
    shift: Point  # how far the object has moved when the frames repeat
    frames: str  # with spaces between them
    population: int  # the least
    speed: str


def of_soup(cells: States, rule: Transition) -> Reel | None:
    frame = _frame(cells, (0,) * cells.ndim)
    return _reel([frame], (0,) * cells.ndim, rule) if 0 < len(frame.states) <= MOST_CELLS else None


def of_object(code: str, rule: Transition) -> Reel | None:
    """None for a code that holds no cells."""
    if not code.startswith("x"):
        return None
    start, period = place(apgcode.content_of(code, rule), Rule._of(rule)), kind_of(code).period
    frames, shift = [_frame_of(start)], (0,) * rule.ndim
    if period > 1:
        simulation, cells = Simulation(start, "tiles", threads=1), 0
        while len(frames) < period and (cells := cells + len(frames[-1].states)) < MOST_CELLS:
            simulation.advance(1)
            frames.append(_frame_of(simulation.view()))
        simulation.advance(period + 1 - len(frames))
        shift = tuple((_frame_of(simulation.view()).places[0] - frames[0].places[0]).tolist())
    speed = speed_text(shift, period, rule.hexagonal) if any(shift) else ""
    shown_shift = tuple(step * len(frames) // period for step in shift)
    return _reel(frames, shown_shift, rule)._replace(speed=speed)


def _frame_of(content: Content) -> Frame:
    box = content.cells.bounds()
    assert box is not None
    return _frame(content.cells.read(box), box.start)


def _frame(cells: States, corner: Point) -> Frame:
    return Frame(np.argwhere(cells) + corner, cells[cells != 0])


def _reel(frames: list[Frame], shift: Point, rule: Transition) -> Reel:
    every = np.concatenate([frame.places for frame in frames])
    corner, shape = every.min(axis=0), tuple((np.ptp(every, axis=0) + 1).tolist())
    texts = []
    for places, states in frames:
        gaps = np.diff(np.ravel_multi_index(tuple((places - corner).T), shape), prepend=-1) - 1
        shades = -((1 - states.astype(int)) * (len(SHADES) - 1) // (rule.states - 1))
        pairs = zip(gaps.tolist(), shades.tolist(), strict=True)
        texts.append("".join(f"{gap or ''}{SHADES[shade]}" for gap, shade in pairs))
    return Reel(shape, shift, " ".join(texts), min(len(frame.states) for frame in frames), "")
