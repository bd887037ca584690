"""HashLife itself, as machine code.

Equal squares are one node, so a node's *result*, its middle half some generations on, is worked out
once. It comes from the results of nine overlapping squares of half the size, and then of four
squares made from those.

A node of level k can go up to 2^(k-2) generations. A jump of any length N needs only three kinds
of result at each level: none, the full 2^(k-2), and the rest, N modulo that.

The recursion is a loop over frames, one for each level, so that it can pause: for a garbage
collection, for progress, or for Ctrl-C. Nearly all its time would go on waiting for memory. So a
frame holds a batch of nodes, which go through each stage together, and their waits overlap.
"""

from collections.abc import Sequence

from llvmlite import ir

from cellwright.base.memory import CACHE_LINE
from cellwright.cells.quadtree.leaves import LeafFormat
from cellwright.compiler.native.code import WORD, Code, Value
from cellwright.engines.unbounded.hashlife.layout import (
    CHILDREN_BYTES,
    FOUR,
    FRAME_FIELDS,
    FULL,
    FULL_RESULT,
    LEAST_NUMBER,
    MOST_NEW_NODES,
    NINE,
    NONE,
    REST,
    REST_RESULT,
    REST_TAG,
    UNKNOWN,
    UNOPENED,
    WORDS_A_NODE,
)
from cellwright.engines.unbounded.hashlife.records import (
    CHILDREN,
    frame_at,
    jump_at,
    leaf_row,
    node_row,
    pool_at,
    word_at,
)

# The north, west, middle, east and south squares, from a node's sixteen grandchildren.
FIVE_SQUARES = [(1, 4, 3, 6), (2, 3, 8, 9), (3, 6, 9, 12), (6, 7, 12, 13), (9, 12, 11, 14)]
MIDDLE = 2
# The four squares, from the results of the children, 0 to 3, and of those five, 4 to 8.
FOUR_SQUARES = [(0, 4, 5, 6), (4, 1, 6, 7), (5, 6, 2, 8), (6, 7, 8, 3)]


class _Level:
    """A frame, with the addresses of its batch and its parts."""

    def __init__(self, address: Value, width: Value) -> None:
        self.frame, self.batch = frame_at(address), address + 4 * FRAME_FIELDS
        self.parts = self.batch + 4 * width


class Recursion:
    """Writes `resume(nodes, leaves, jump, turns)`. It returns whether the jump is finished.

    Otherwise it has taken that many nodes through a stage, or one of the pools is short of room.
    """

    def __init__(self, module: ir.Module, format: LeafFormat, add_nodes: Code, add_leaves: Code):
        self._code = Code(module, "resume", 4)
        self._format, self._add_nodes, self._add_leaves = format, add_nodes, add_leaves
        self._node_pool, self._leaf_pool, jump, self._turns = self._code.parameters
        self._nodes, self._jump = pool_at(self._node_pool).rows.get(), jump_at(jump)

    def emit(self) -> None:
        code, jump, turns = self._code, self._jump, self._code.variable(self._turns)
        width = jump.width.get()
        stride = 4 * (FRAME_FIELDS + WORDS_A_NODE * width)
        with code.forever() as leave_if:
            leave_if((level := jump.level.get()).equals(jump.top.get()) | (turns.get() < 1))
            for address, each in ((self._node_pool, MOST_NEW_NODES), (self._leaf_pool, 1)):
                pool = pool_at(address)
                spare = pool.capacity.get() - pool.fresh.get() + pool.free_count.get()
                leave_if(spare < each * width)
            address = jump.frames.get() + level * stride
            below, own, above = (
                _Level(it, width) for it in (address - stride, address, address + stride)
            )
            turns.set(turns.get() - own.frame.size.get())
            finished = self._turn(level, below, own, width)
            with code.when(finished):
                self._hand_up(own, above)
                jump.level.set(level + 1)
        code.finish(level.equals(jump.top.get()).widened())

    def _turn(self, level: Value, below: _Level, own: _Level, width: Value) -> Value:
        """Take a batch one stage on, or go down a level. Returns whether its results are ready."""
        code, frame, size = self._code, own.frame, own.frame.size.get()
        stage, lowest, timeless = frame.stage.get(), level.equals(0), frame.kind.get().equals(NONE)
        with code.when(lowest):
            self._step_leaves(own)
        with code.when(~lowest & stage.equals(UNOPENED)):
            self._lay_out_nine(own, timeless)
        finished = code.variable(lowest | timeless)
        with code.when(~finished.get()):
            settled = self._ask(own, below, width).equals(0)
            self._jump.level.set(settled.choose(level, level - 1))
            with code.when(settled & stage.equals(NINE)):
                self._lay_out_four(own)
            with code.when(settled & stage.equals(FOUR)):
                code.call(
                    self._add_nodes, self._node_pool, own.parts, size, self._jump.results.get()
                )
                finished.set(settled)
        return finished.get()

    def _children(self, own: _Level, index: Value) -> list[Value]:
        row = node_row(self._nodes, word_at(own.batch, index).get())
        return [row.entry(child, WORD) for child in range(4)]

    def _lay_out_nine(self, own: _Level, timeless: Value) -> None:
        """All the children come first. If no time is to pass, a middle square is the result."""
        code, size, squares = self._code, own.frame.size.get(), self._jump.squares.get()
        with code.loop(0, size) as index:
            for child in self._children(own, index):
                node_row(self._nodes, child).prefetch()
        each = timeless.choose(1, len(FIVE_SQUARES))
        with code.loop(0, size) as index:
            row = node_row(self._nodes, word_at(own.batch, index).get())
            nw, ne, sw, se = (
                node_row(self._nodes, row.entry(child, WORD)).load(CHILDREN) for child in range(4)
            )
            (own.parts + index * CHILDREN_BYTES).store(row.load(CHILDREN))
            target = squares + index * each * CHILDREN_BYTES
            sixteen = nw.joined(ne), sw.joined(se)
            _store(target, sixteen, FIVE_SQUARES)
            with code.when(timeless):
                _store(target, sixteen, [FIVE_SQUARES[MIDDLE]])
        numbers = timeless.choose(self._jump.results.get(), own.parts + size * CHILDREN_BYTES)
        code.call(self._add_nodes, self._node_pool, squares, each * size, numbers)
        _start_stage(own, NINE, 9 * size)

    def _lay_out_four(self, own: _Level) -> None:
        code, size, squares = self._code, own.frame.size.get(), self._jump.squares.get()
        with code.loop(0, size) as index:
            corners = (own.parts + index * CHILDREN_BYTES).load(CHILDREN)
            five = own.parts + size * CHILDREN_BYTES + index * (4 * len(FIVE_SQUARES))
            nine = corners.joined(five.load(CHILDREN)), five.entry(4, WORD).spread(8)
            _store(squares + index * (4 * CHILDREN_BYTES), nine, FOUR_SQUARES)
        code.call(self._add_nodes, self._node_pool, squares, 4 * size, own.parts)
        _start_stage(own, FOUR, 4 * size)

    def _ask(self, own: _Level, below: _Level, width: Value) -> Value:
        """Replace parts by their results, and make a batch of those without. Returns its size."""
        code, frame, tag = self._code, own.frame, below.frame.tag.get()
        last_kind = tag.equals(0).choose(NONE, REST)
        kind = frame.stage.get().equals(NINE).choose(frame.first_kind.get(), last_kind)
        kind = frame.kind.get().equals(FULL).choose(FULL, kind)
        is_full, is_rest, kept = kind.equals(FULL), kind.equals(REST), kind.differs(NONE)
        field = is_full.choose(4 * FULL_RESULT, 4 * REST_RESULT)
        stop, at, size = frame.parts.get(), code.variable(frame.asked.get()), code.variable(0)
        with code.forever() as leave_if:
            leave_if((at.get() >= stop) | (size.get() >= width))
            part = word_at(own.parts, at.get())
            row = node_row(self._nodes, square := part.get())
            valid = is_full | is_rest & word_at(row, REST_TAG).get().equals(tag) | square.equals(0)
            part.set(result := valid.choose((row + field).load(WORD), UNKNOWN, WORD))
            with code.when(result < LEAST_NUMBER):
                # A mark may be left from an abandoned jump, so the batch has to confirm it.
                place, count = (result - UNKNOWN).widened(), size.get()
                word_at(below.batch, count).set(square)
                place = place.at_most(count)
                place = word_at(below.batch, place).get().equals(square).choose(place, count)
                size.set(count + place.equals(count).widened())
                part.set(place + UNKNOWN)
                with code.when(kept):
                    word_at(row + field, 0).set(place + UNKNOWN)
                with code.when(is_rest):
                    word_at(row, REST_TAG).set(tag)
            at.set(at.get() + 1)
        frame.settled.set(frame.asked.get())
        frame.asked.set(at.get())
        below.frame.kind.set(kind)
        below.frame.size.set(size.get())
        _start_stage(below, UNOPENED, 0)
        return size.get()

    def _step_leaves(self, own: _Level) -> None:
        code, jump, size, bytes = self._code, self._jump, own.frame.size.get(), self._format.bytes
        leaves, squares = pool_at(self._leaf_pool).rows.get(), jump.squares.get()
        kind, step, table = own.frame.kind.get(), jump.leaf_step.get(), jump.rule_table.get()
        generations = kind.equals(FULL).choose(self._format.side // 2, jump.leaf_rest.get())
        generations = kind.equals(NONE).choose(0, generations)
        with code.loop(0, size) as index:
            for child in self._children(own, index):
                for offset in range(0, min(bytes, 2 * CACHE_LINE), CACHE_LINE):
                    (leaf_row(leaves, child, bytes) + offset).prefetch()
        with code.loop(0, size) as index:
            four = (leaf_row(leaves, child, bytes) for child in self._children(own, index))
            code.call(step, *four, squares + index * bytes, generations, table)
        code.call(self._add_leaves, self._leaf_pool, squares, size, jump.results.get())

    def _hand_up(self, own: _Level, above: _Level) -> None:
        """Keep a batch's results in its nodes, and put them where the frame above is waiting."""
        code, results, kind = self._code, self._jump.results.get(), own.frame.kind.get()
        field = kind.equals(FULL).choose(FULL_RESULT, REST_RESULT)
        with code.loop(0, kind.equals(NONE).choose(0, own.frame.size.get())) as index:
            row = node_row(self._nodes, word_at(own.batch, index).get())
            word_at(row, field).set(results.entry(index, WORD))
        with code.loop(above.frame.settled.get(), above.frame.asked.get()) as index:
            part = (address := above.parts + 4 * index).load(WORD)
            source = (part < LEAST_NUMBER).choose(results + 4 * (part - UNKNOWN).widened(), address)
            address.store(source.load(WORD))


def _store(target: Value, sources: tuple[Value, Value], squares: Sequence[Sequence[int]]) -> None:
    target.store(sources[0].shuffled([lane for it in squares for lane in it], sources[1]))


def _start_stage(own: _Level, stage: int, parts: Value | int) -> None:
    own.frame.stage.set(stage)
    own.frame.parts.set(parts)
    own.frame.asked.set(0)
