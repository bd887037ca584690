"""Recognise guns, puffers and rakes, and prove that they go on for ever.

1. The population suggests a period, once it grows steadily (`rhythms`).
2. The *engine* is the largest part of the pattern that, run alone for a period, gives itself again,
   displaced, and something more: the *output*. The part includes the trail so far, so the output
   is the trail's far end. The rest of the pattern is *debris*.
3. The output and the debris must be objects that each repeat alone. That foretells the future.
4. The pattern is run until every kind of encounter among them has happened (`encounters`), and must
   do as foretold.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from cellwright.analysis import points, stencil
from cellwright.analysis.cycles import DEFAULT_GENERATIONS, Progress
from cellwright.analysis.encounters import horizon
from cellwright.analysis.places import unpacked
from cellwright.analysis.points import Points
from cellwright.analysis.primes import primes_of
from cellwright.analysis.rhythms import Rhythm, rhythms_of
from cellwright.analysis.separation import Objects
from cellwright.analysis.stencil import Numbers
from cellwright.analysis.timetable import Timetable, codes_of
from cellwright.analysis.trials import Exhausted, TooLong, Trials
from cellwright.base.box import Point
from cellwright.base.pickles import Stored
from cellwright.cells.content import Content

LONGEST_PERIOD = 2**14
FIRST_CHECKPOINT = 128
# An engine that turns or mirrors itself has a longer period than its population has.
MULTIPLES = (1, 2, 12)
# So many of the rarest groups vote for displacements, unless they turn up in too many places.
VOTERS, MOST_MATCHES, DISPLACEMENTS_TRIED = 24, 8, 3


@dataclass(frozen=True)
class Growth(Stored):
    """A gun stays in place. A rake moves and leaves only spaceships, and a puffer leaves more.

    Its engine recurs after `period` generations, moved by `displacement`, in NumPy's axis order.
    `output` has the apgcode of each object that a period adds, the commonest first.
    """

    kind: Literal["gun", "puffer", "rake"]
    period: int
    displacement: tuple[int, ...]
    output: tuple[str, ...]


class _Grouped(NamedTuple):
    """Cells, and for each the label of a group that should not be split."""

    points: Points
    labels: Numbers


class _Proof(NamedTuple):
    engine: _Grouped
    period: int
    shift: Numbers
    output: Objects


def growth_of(start: Content, limit: int, progress: Progress | None = None) -> Growth | None:
    """None unless the pattern has shown steady growth by the limit."""
    rule = start.rule_or_default()
    if start.grid.boundary != "infinite" or stencil.refusal(rule):
        return None
    trials = Trials(start, limit / DEFAULT_GENERATIONS)
    try:
        for present, rhythms in _suspects(trials, start, limit, progress):
            if proof := _search(trials, present, rhythms, limit):
                counts = codes_of(proof.output, rule)
                output = sorted(counts.elements(), key=lambda code: (-counts[code], code))
                ships_only = len(proof.output.ships) == len(output)
                return Growth(
                    "gun" if not proof.shift.any() else "rake" if ships_only else "puffer",
                    proof.period,
                    tuple(proof.shift.tolist()),
                    tuple(output),
                )
    except Exhausted:
        pass
    return None


def _suspects(
    trials: Trials, start: Content, limit: int, progress: Progress | None
) -> Iterator[tuple[Content, list[Rhythm]]]:
    """Generations at which the population is growing steadily, and how."""
    simulation, done, counts = trials.simulation(start), 0, np.zeros(0, np.int64)
    window = 3 * LONGEST_PERIOD
    while done < limit:
        stretch = min(limit - done, max(FIRST_CHECKPOINT, done))
        if stretch > window:
            trials.skip(simulation, stretch - window)
        counts = np.append(counts, trials.count(simulation, min(stretch, window)))[-window:]
        done += stretch
        if progress is not None:
            progress(stretch)
        if rhythms := rhythms_of(counts):
            yield simulation.snapshot(), rhythms


def _search(trials: Trials, present: Content, rhythms: list[Rhythm], limit: int) -> _Proof | None:
    if not points.packable(present, points.corner_of(present)):
        raise Exhausted
    whole = _Grouped(*trials.grouped(present))
    flash = max(1, present.rule_or_default().background_period)
    beats = {math.lcm(it.period * times, flash): it.beat for it in rhythms for times in MULTIPLES}
    for period, beat in sorted(beats.items()):
        if period > min(limit, LONGEST_PERIOD) or not len(whole.points):
            break
        later = trials.later(whole.points, period)
        for shift in _displacements(whole, later, period * trials.rule.reach):
            try:
                proof = _proved(trials, whole, later, period, shift, beat)
            except TooLong:
                return None
            if proof:
                return _shortest(trials, proof, flash, beat)
    return None


def _shortest(trials: Trials, proof: _Proof, flash: int, beat: int) -> _Proof:
    """An oscillator among the debris or the output lengthens the population's period."""
    for prime in primes_of(math.gcd(proof.period // flash, *proof.shift.tolist())):
        while math.gcd(proof.period // flash, *proof.shift.tolist()) % prime == 0:
            period, shift = proof.period // prime, proof.shift // prime
            later = trials.later(proof.engine.points, period)
            if not (shorter := _proved(trials, proof.engine, later, period, shift, beat)):
                break
            proof = shorter
    return proof


def _displacements(whole: _Grouped, later: Points, furthest: int) -> Iterator[Numbers]:
    """None at all, and then the likeliest. An engine's parts are rare, and turn up again."""
    now, order = whole.points, whole.labels.argsort(kind="stable")
    yield np.zeros(now.ndim, np.int64)
    shapes: dict[bytes, list[Numbers]] = {}
    for rows in np.split(order, np.flatnonzero(np.diff(whole.labels[order])) + 1):
        shapes.setdefault((now.places[rows] - now.places[rows[0]]).tobytes(), []).append(rows)
    moved = ~later.has(now.places, now.states)
    ranked = sorted(shapes.values(), key=lambda alike: (len(alike), -len(alike[0])))
    voters = [rows for alike in ranked for rows in alike if moved[rows].any()][:VOTERS]
    votes: Counter[Point] = Counter()
    for rows in voters:
        shifts = later.places - now.places[rows[0]]
        for row in rows[:64]:
            shifts = shifts[later.has(now.places[row] + shifts, now.states[row])]
        steps = unpacked(shifts, now.ndim)
        steps = steps[abs(steps).max(axis=1) <= furthest]
        if len(steps) <= MOST_MATCHES:
            votes.update(dict.fromkeys(map(tuple, steps.tolist()), len(rows)))
    yield from (np.array(shift) for shift, _ in votes.most_common(DISPLACEMENTS_TRIED))


def _proved(
    trials: Trials, whole: _Grouped, later: Points, period: int, shift: Numbers, beat: int
) -> _Proof | None:
    """`later` is the whole, a period on."""
    kept = np.ones(len(whole.points), bool)
    while True:
        again = (engine := whole.points[kept]).moved(shift)
        if len(later) <= len(engine):
            return None
        if (recurs := later.has(again.places, again.states)).all():
            break
        kept &= ~np.isin(whole.labels, whole.labels[kept][~recurs])
        if not kept.any():
            return None
        later = trials.later(whole.points[kept], period)
    added = later[~again.has(later.places, later.states)]
    if not (output := trials.objects(added, period, beat)):
        return None
    debris = None
    if not kept.all() and not (debris := trials.objects(whole.points[~kept], 0, beat)):
        return None
    proof = _Proof(_Grouped(engine, whole.labels[kept]), period, shift, output)
    return proof if _goes_as_foretold(trials, whole.points, proof, added, debris) else None


def _goes_as_foretold(
    trials: Trials, whole: Points, proof: _Proof, added: Points, left: Objects | None
) -> bool:
    """Every population must be right, and then every cell."""
    engine, period, shift, now = proof.engine.points, proof.period, proof.shift, trials.generation
    output = Timetable(proof.output, trials.rule)
    debris = Timetable(left, trials.rule) if left else None
    if not output.shows(added, now + period):
        return False
    course, populations = trials.follow(engine, period, shift)
    reach = trials.rule.reach
    needed = horizon(course, output.courses(now), debris.courses(now) if debris else None, reach)
    laps = needed // period + 1
    trials.provide(laps * period, len(whole) + laps * len(added))
    added_by = output.populations(now + period, laps * period).reshape(laps, period).cumsum(axis=0)
    expected = np.append(np.zeros(period, np.int64), added_by) + np.tile(populations, laps + 1)
    if debris:
        expected += debris.populations(now, len(expected))
    if (end := trials.later_if(whole, expected[1 : laps * period + 1])) is None:
        return False
    last = now + laps * period
    parts = [(engine.cells + laps * shift, engine.states), *([debris.at(last)] if debris else [])]
    for lap in range(laps):
        cells, states = output.at(last - lap * period)
        parts.append((cells + lap * shift, states))
    return end.same_as(Points.of(*map(np.concatenate, zip(*parts, strict=True))))
