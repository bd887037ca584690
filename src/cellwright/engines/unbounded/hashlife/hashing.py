"""Machine code that gives equal squares one number.

A pool's hash table has buckets of eight slots, and a full bucket spills into the next. A slot holds
an entry's number, under a tag: whatever bits of its hash fit above that. The table and the entries
are far larger than the cache. So squares come in lists, and all their buckets are sent for at once,
and then all the entries that the tags point to. The empty square is entry 0, and has no slot.
"""

import functools
import operator
import random

from llvmlite import ir

from cellwright.base.memory import CACHE_LINE
from cellwright.compiler.native.code import BIT, LONG, WORD, Code, Value
from cellwright.engines.unbounded.hashlife.layout import CHILDREN_BYTES, UNKNOWN
from cellwright.engines.unbounded.hashlife.records import CHILDREN, pool_at, word_at

SQUARES_AT_ONCE = 128
MULTIPLIERS = 0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9
BUCKET, CHUNK = ir.VectorType(WORD, 8), ir.VectorType(LONG, 4)


def _hash(key: Value, size: int) -> Value:
    """32 bits from the `size` bytes at an address."""
    code = key.code
    if size == CHILDREN_BYTES:
        total = key.load() * MULTIPLIERS[0] + (key + 8).load() * MULTIPLIERS[1]
    else:
        # The two halves of each word are multiplied, which every kind of vector can do.
        salts, products = random.Random(0), []
        for offset in range(0, size, 32):
            salt = ir.Constant(CHUNK, [salts.getrandbits(63) for _ in range(CHUNK.count)])
            words = (key + offset).load(CHUNK) ^ Value(code, salt)
            products.append((words & 2**32 - 1) * (words >> 32))
        sums = functools.reduce(operator.add, products)
        total = code.intrinsic("vector.reduce.add.*", LONG, sums)
    mixed: Value = (total ^ total >> 32) * MULTIPLIERS[2] >> 32
    return mixed


def _lanes(conditions: Value) -> Value:
    return conditions.viewed(ir.IntType(conditions.type.count))


def _first(lanes: Value) -> Value:
    return lanes.code.intrinsic("cttz.*", lanes.type, lanes, lanes.code.value(1, BIT)).widened()


class _Table:
    def __init__(self, address: Value, size: int, row_bytes: int) -> None:
        self.code, self.pool = address.code, pool_at(address)
        self.size, self.row_bytes = size, row_bytes
        self.rows, self.slots, self.mask = (
            it.get() for it in (self.pool.rows, self.pool.slots, self.pool.mask)
        )
        self.bucket_mask, self.tag_mask = self.mask & -BUCKET.count, ~self.mask
        self.square = ir.VectorType(LONG, size // 8)

    def bucket(self, hashed: Value) -> Value:
        return word_at(self.slots, hashed & self.bucket_mask).address

    def row(self, entry: Value) -> Value:
        row: Value = self.rows + entry * self.row_bytes
        return row

    def holds(self, entry: Value, wanted: Value) -> Value:
        return _lanes(self.row(entry).load(self.square).differs(wanted)).equals(0)

    def untagged(self, bucket: Value, tag: Value) -> Value:
        """The slots that have the tag become entries' numbers, and the others exceed `mask`."""
        slots: Value = bucket.load(BUCKET) ^ tag.narrowed(WORD).spread(BUCKET.count)
        return slots

    def guess(self, hashed: Value) -> Value:
        """The entry that most likely has a hash, or else 0. Nothing here is a branch."""
        slots = self.untagged(self.bucket(hashed), hashed & self.tag_mask)
        least = self.code.intrinsic("vector.reduce.umin.*", WORD, slots).widened()
        return (least > self.mask).choose(0, least)

    def find_or_add(self, hashed: Value, wanted: Value) -> Value:
        code, tag = self.code, hashed & self.tag_mask
        at, entry = code.variable(hashed), code.variable(0)
        limit = self.mask.narrowed(WORD).spread(BUCKET.count)
        with code.forever() as leave_if:
            bucket = self.bucket(at.get())
            empty = _lanes(bucket.load(BUCKET).equals(0))
            tagged = code.variable(~(_lanes(limit.below(self.untagged(bucket, tag))) | empty))
            with code.forever() as stop_if:
                stop_if((left := tagged.get()).equals(0))
                entry.set(word_at(bucket, _first(left)).get() ^ tag)
                leave_if(self.holds(entry.get(), wanted))
                tagged.set(left & left - 1)
            with code.when(empty.differs(0)):
                entry.set(self._new_entry(wanted))
                word_at(bucket, _first(empty)).set(tag | entry.get())
            leave_if(empty.differs(0))
            at.set(at.get() + BUCKET.count)
        return entry.get()

    def _new_entry(self, square: Value) -> Value:
        code, pool, free_count = self.code, self.pool, self.pool.free_count.get()
        entry = code.variable(fresh := pool.fresh.get())
        pool.fresh.set(fresh + free_count.equals(0).widened())
        with code.when(free_count.differs(0)):
            pool.free_count.set(free_count - 1)
            entry.set(word_at(pool.free.get(), free_count - 1).get())
        (row := self.row(entry.get())).store(square)
        if self.row_bytes > self.size:
            (row + self.size).store(Value(code, ir.Constant(CHILDREN, [UNKNOWN, UNKNOWN, 0, 0])))
        return entry.get()


def emit_add(module: ir.Module, name: str, size: int, row_bytes: int) -> Code:
    """(pool, squares, count, numbers): find or add each square of `size` bytes. There is room.

    Rows that are longer than their squares are nodes.
    """
    code = Code(module, name, 4)
    address, all_squares, total, all_numbers = code.parameters
    table, hashes = _Table(address, size, row_bytes), code.scratch(4 * SQUARES_AT_ONCE)
    with code.loop(0, total, SQUARES_AT_ONCE) as first:
        squares, numbers = all_squares + first * size, all_numbers + 4 * first
        count = (total - first).at_most(SQUARES_AT_ONCE)
        with code.loop(0, count) as index:
            word_at(hashes, index).set(hashed := _hash(squares + index * size, size))
            table.bucket(hashed).prefetch()
        with code.loop(0, count) as index:
            word_at(numbers, index).set(entry := table.guess(word_at(hashes, index).get()))
            for offset in range(0, size, CACHE_LINE):
                (table.row(entry) + offset).prefetch()
        with code.loop(0, count) as index:
            number, wanted = word_at(numbers, index), (squares + index * size).load(table.square)
            with code.when(~table.holds(number.get(), wanted)):
                number.set(0)
                with code.when(_lanes(wanted.differs(0)).differs(0)):
                    number.set(table.find_or_add(word_at(hashes, index).get(), wanted))
            if row_bytes == size:
                number.set(number.get() * -1)
    code.finish()
    return code


def emit_index(module: ir.Module, name: str, size: int, row_bytes: int) -> None:
    """(pool, entries, count): put entries, listed in 64 bits each, into a table that lacks them."""
    code = Code(module, name, 3)
    address, all_entries, total = code.parameters
    table, hashes = _Table(address, size, row_bytes), code.scratch(4 * SQUARES_AT_ONCE)
    with code.loop(0, total, SQUARES_AT_ONCE) as first:
        entries, count = all_entries + 8 * first, (total - first).at_most(SQUARES_AT_ONCE)
        with code.loop(0, count) as index:
            word_at(hashes, index).set(hashed := _hash(table.row(entries.entry(index)), size))
            table.bucket(hashed).prefetch()
        with code.loop(0, count) as index:
            at = code.variable(hashed := word_at(hashes, index).get())
            with code.forever() as leave_if:
                bucket = table.bucket(at.get())
                leave_if((empty := _lanes(bucket.load(BUCKET).equals(0))).differs(0))
                at.set(at.get() + BUCKET.count)
            word_at(bucket, _first(empty)).set(hashed & table.tag_mask | entries.entry(index))
    code.finish()
