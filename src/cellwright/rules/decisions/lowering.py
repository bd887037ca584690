"""Turn a decision diagram into a formula, so that a whole vector of cells walks down it together.

Each cell holds the number of the node that it has reached. A *stage* asks one question of all the
cells, and those whose node wanted it move on, by a lookup. Questions that differ only in a state or
a probability are asked together, with that looked up too. So a cyclic rule counts neighbours once,
not once for each state.
"""

from collections.abc import Callable, Hashable, Sequence

from cellwright.rules.decisions.diagram import Node, Question
from cellwright.rules.formula import Formula, constant

# Given questions that are asked together, and a way to give each cell a byte for its own, it
# returns every cell's answer.
PerCell = Callable[[Sequence[int]], Formula]
Asker = Callable[[list[Question], PerCell], Formula]

SHUFFLE_ENTRIES = 16  # what one instruction looks up


def _group(question: Question) -> Hashable:
    if question.kind == "chance":
        return question.kind, question.about[0]
    return question.kind if question.kind == "count" and len(question.about) == 1 else question


def lowered(nodes: Sequence[Node], root: int, states: int, ask: Asker) -> Formula:
    heights = [0] * states
    for node in nodes:
        heights.append(1 + max(heights[child] for child in node.children))
    # `where` maps a byte for each node that has been reached to each cell's own.
    reached: list[int] = [root]
    where: PerCell = lambda values: constant(values[0])  # noqa: E731
    while heights[highest := max(reached, key=heights.__getitem__)]:
        group = _group(nodes[highest - states].question)
        asking = {it: nodes[it - states] for it in reached if it >= states}
        asking = {it: node for it, node in asking.items() if _group(node.question) == group}
        reached, where = _stage(reached, where, asking, ask, states)
    return where(reached)


def _stage(
    reached: list[int], where: PerCell, asking: dict[int, Node], ask: Asker, states: int
) -> tuple[list[int], PerCell]:
    def own(values: Sequence[int]) -> Formula:
        by_node = dict(zip(asking, values, strict=True))
        return where([by_node.get(it, values[0]) for it in reached])

    answer = ask([node.question for node in asking.values()], own)
    width = len(next(iter(asking.values())).children)
    rows = [asking[it].children if it in asking else (it,) * width for it in reached]
    columns = list(zip(*rows, strict=True))
    distinct = list(dict.fromkeys(columns))
    answer = answer.narrowed() if width <= 256 else answer
    following = list(dict.fromkeys(child for row in rows for child in row))
    if len(distinct) == 2 and max(following) < states:
        turn = columns.index(distinct[1])
        if distinct[0] not in columns[turn:]:  # a last question of "how many" needs no long lookup
            few, many = ([following.index(it) for it in column] for column in distinct)
            return following, lambda values: answer.below(turn).choose(
                where([values[at] for at in few]), where([values[at] for at in many])
            )
    # Answers that lead everywhere alike are one, if that shortens the lookup by more than it costs.
    if _shuffles(len(rows) * len(distinct)) + _shuffles(width) < _shuffles(len(rows) * width):
        answer, columns = answer.entry_in(map(distinct.index, columns)), distinct
    table = [child for row in zip(*columns, strict=True) for child in row]
    if len(table) <= 256:
        index = where([len(columns) * number for number in range(len(rows))]) + answer.narrowed()
    else:
        index = where(range(len(rows))).widened() * len(columns) + answer.widened()

    def through(values: Sequence[int]) -> Formula:
        by_node = dict(zip(following, values, strict=True))
        return index.entry_in(by_node[it] for it in table)

    return following, through


def _shuffles(entries: int) -> int:
    return -(-entries // SHUFFLE_ENTRIES)
