"""A rule table of few states as a formula, which is many times faster on a crowded world."""

import functools
from dataclasses import dataclass

from cellwright.rules.decisions.diagram import Builder, Question
from cellwright.rules.decisions.lowering import SHUFFLE_ENTRIES, lowered
from cellwright.rules.families.formulated import Formulated
from cellwright.rules.families.table import Table
from cellwright.rules.formula import Formula, cell
from cellwright.rules.transition import Transition

# Beyond these, walking the tree a cell at a time is as quick, given that it skips empty space.
MOST_NODES, MOST_SHUFFLES = 400, 100


@dataclass(frozen=True)
class SmallTable(Formulated):
    family = Table.family
    table: Table

    def formula(self) -> Formula:
        builder, nodes, offsets = (
            Builder(self.states),
            self.table.nodes.tolist(),
            self.table.offsets,
        )

        @functools.cache
        def number(node: int, depth: int) -> int:
            if depth == len(offsets):
                return node
            children = [number(child, depth + 1) for child in nodes[node]]
            return builder.node(Question("at", offsets[depth]), children)

        root = number(len(nodes) - 1, 0)
        return lowered(builder.nodes, root, self.states, lambda asked, _: cell(asked[0].about))

    @property
    def states(self) -> int:  # type: ignore[override]
        return self.table.states

    def __str__(self) -> str:
        return str(self.table)


@functools.lru_cache(maxsize=32)
def for_crowds(rule: Transition) -> Transition:
    """What a dense engine compiles a rule as."""
    form = rule.compiled_as
    if not isinstance(form, Table) or len(form.nodes) > MOST_NODES:
        return form
    lengths = [len(it.data) for it in SmallTable(form).steps if it.operation == "lookup"]
    short = max(lengths, default=0) <= 256 and sum(lengths) <= MOST_SHUFFLES * SHUFFLE_ENTRIES
    return SmallTable(form) if short else form
