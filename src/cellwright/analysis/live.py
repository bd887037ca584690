"""The live cells of a History, Super or Investigator pattern, without its marks."""

import hashlib
from collections.abc import Hashable
from dataclasses import replace

from cellwright.analysis.cycles import Cycle
from cellwright.cells.content import Content
from cellwright.cells.converting import carried
from cellwright.engines.simulation import Simulation
from cellwright.rules.conversion import marked_form
from cellwright.rules.families.marked import WALL


def unmarked(content: Content) -> Content:
    """The live cells under the base rule. Any other content is returned as it is."""
    if (marked := marked_form(content.rule)) is None:
        return content
    return replace(carried(content, marked.base), rule=marked.base)


def hindrance(content: Content) -> str:
    """Why the live cells do not follow the base rule; or nothing. No run makes such a state."""
    if (marked := marked_form(content.rule)) is None:
        return ""
    top = content.cells.top_state()
    if marked.odd_states_live:
        walls = top >= WALL and content.cells.state_counts(marked.states)[WALL - 1]
        cause = f"walls (state {WALL})" if walls else ""
    else:
        cause = f"special cells (such as state {top})" if top > 1 else ""
    return cause and f"the pattern's {cause} keep its live cells from following {marked.base}"


def cycle_within(whole: Cycle, simulation: Simulation) -> Cycle:
    """The live cells' cycle, from that of every state, which stays in place.

    It advances `simulation`, which is at the generation that `whole` counts from.
    """
    seen = []
    for _ in range(whole.settles_at + whole.period):
        seen.append(_digest(simulation.view()))
        simulation.advance(1)
    lap = seen[whole.settles_at :]
    divisors = (it for it in range(1, whole.period + 1) if whole.period % it == 0)
    period = next(it for it in divisors if lap[it:] == lap[:-it])
    start = whole.settles_at
    while start and seen[start - 1] == seen[start - 1 + period]:
        start -= 1
    dead = period == 1 and lap[0] is None
    return replace(whole, settles_at=start, period=period, dead=dead)


def _digest(content: Content) -> Hashable:
    cells = unmarked(content).cells
    if (bounds := cells.bounds()) is None:
        return None
    digest = hashlib.blake2b(digest_size=16)
    for piece in bounds.pieces():
        digest.update(cells.read(piece).data)
    return bounds, digest.digest()
