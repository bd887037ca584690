"""A class and a score from what was measured. Nothing here sees a rule."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cellwright.base.box import Point
from cellwright.searching.trials import SPARSE, Trial

# A rule's class is the last of these that any of its starts has.
CLASSES = ("dies", "freezes", "oscillates", "boils", "explodes", "complex")
# Fewer cells, or holes, than this share of the grid look clumped whatever they do.
ENOUGH_CELLS = 0.01
CLUMPED = 0.3
# A field of small oscillators changes about this share of its cells, at most.
NEARLY_STILL = 0.05
# Ships at the speed of light turn up under a great many rules.
LIGHT_SPEED_CREDIT = 0.3


class Measures(NamedTuple):
    """Each is from 0 to 1."""

    growth: float
    longevity: float
    structure: float
    activity: float
    motion: float

    @property
    def score(self) -> float:
        return round(sum(weight * value for weight, value in zip(WEIGHTS, self, strict=True)), 2)


WEIGHTS = Measures(growth=10, longevity=20, structure=30, activity=20, motion=20)


def measures_of(trial: Trial, shape: Point) -> Measures:
    first, last = trial.populations[0], trial.populations[-1]
    slowness = _slowness(trial, shape) if last else 0.0
    small = trial.start.soup_size != shape
    quadrupling = _clipped(math.log2(max(1, last) / max(1, first)) / 2)
    volume = math.prod(shape)
    contrast = _clipped(min(last, volume - last) / volume / ENOUGH_CELLS)
    return Measures(
        growth=slowness * quadrupling if small else 0.0,
        longevity=0.0 if small else slowness,
        # A small soup is a clump already, and gets no credit for staying one.
        structure=trial.structure * contrast * (quadrupling if small else 1),
        activity=4 * trial.activity * (1 - trial.activity) * _clipped(last / volume / ENOUGH_CELLS),
        motion=max((1.0 if it.speed < 1 else LIGHT_SPEED_CREDIT for it in trial.ships), default=0),
    )


def best_of(measures: Sequence[Measures]) -> Measures:
    """Each measure from the start that did best by it."""
    return Measures(*(round(float(max(values)), 3) for values in zip(*measures, strict=True)))


def class_of(trials: Sequence[Trial], shape: Point) -> str:
    return max((_class_of(trial, shape) for trial in trials), key=CLASSES.index)


def _class_of(trial: Trial, shape: Point) -> str:
    first, last, volume = trial.populations[0], trial.populations[-1], math.prod(shape)
    if not last:  # under B0, an empty grid is only one phase of a cycle
        return "oscillates" if trial.period > 1 else "dies"
    if trial.ships or _slowness(trial, shape) == 1:
        return "complex"
    spread = trial.start.soup_size != shape and last >= max(4 * first, SPARSE * volume)
    if spread and trial.settles_at <= max(shape):
        return "explodes"
    if trial.period:
        return "freezes" if trial.period == 1 else "oscillates"
    if measures_of(trial, shape).structure >= CLUMPED:
        return "complex"
    # Many small oscillators together may have a period too long to see.
    quiet = trial.activity < NEARLY_STILL or (last < SPARSE * volume and trial.peak > 2 * last)
    return "oscillates" if quiet else "boils"


def _slowness(trial: Trial, shape: Point) -> float:
    """0 if it settles within a quarter of a side's generations, and 1 if it takes four sides'."""
    return _clipped(math.log2(max(1, trial.settles_at) / (max(shape) / 4)) / 4)


def _clipped(value: float) -> float:
    return min(1.0, max(0.0, value))
