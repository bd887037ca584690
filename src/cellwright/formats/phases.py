"""LifeViewer's conventions: a file begins with a rule's first step, whatever its generation, and
its first cell begins a block, or is a triangle that points down, wherever it lies."""

from dataclasses import replace

from cellwright.base.box import Box, Point, subtract
from cellwright.cells import phases
from cellwright.cells.content import Content
from cellwright.formats.base import written_box
from cellwright.formats.golly import centred_corner
from cellwright.formats.source import Source
from cellwright.rules.families.margolus import Margolus
from cellwright.rules.families.triangular import Triangular
from cellwright.rules.transition import Transition


def as_read(content: Content, first: Point, source: Source) -> Content:
    """`first` is the file's first cell, blank or not, in Golly's coordinates."""
    if content.rule is None:
        return content
    if source.rule is None:  # a user's rule is the world's own, as it would be for a .npz
        content = replace(content, rule=spelt_rule(content))
    first = subtract(first, centred_corner(content.grid.shape))
    if isinstance(content.rule, Triangular) and sum(first) % 2:
        source.notices.append("the pattern is moved by a cell, so that its first cell points down")
        return phases.turned_over(content)
    return phases.with_block_at(content, first)


def spelt_rule(content: Content) -> Transition:
    """A world's rule as a file gives it, or the reverse."""
    rule = content.rule_or_default()
    return phases.a_step_later(rule) if content.generation % 2 else rule


def written_frame(content: Content) -> Box:
    """Under a block rule it may start just outside a bounded grid."""
    frame = written_box(content)
    if isinstance(content.rule, Margolus):
        # LifeViewer may move the pattern by a cell, and would cut a whole grid short.
        frame = content.cells.bounds() or Box(frame.start, (0, 0))
    return phases.padded(content, frame)
