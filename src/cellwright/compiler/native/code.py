"""Write LLVM IR with Python's operators, and loops and branches as `with` blocks."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir

BIT, BYTE, WORD, LONG = (ir.IntType(bits) for bits in (1, 8, 32, 64))
POINTER = ir.PointerType()
Operand = Any  # a Value, or an integer or a list of lanes that takes the other operand's type


Operator = Callable[[Any, Operand], "Value"]


def _operator(instruction: str, comparison: str = "") -> Operator:
    def apply(left: "Value", right: Operand) -> "Value":
        operands = left.raw, left.code.value(right, left.type).raw
        emit = getattr(left.code.builder, instruction)
        return Value(left.code, emit(comparison, *operands) if comparison else emit(*operands))

    return apply


class Value:
    """An integer or a vector of them. Comparisons and division are signed; `>>` shifts zeros in."""

    def __init__(self, code: "Code", raw: ir.Value) -> None:
        self.code, self.raw, self.type = code, raw, raw.type

    __add__ = __radd__ = _operator("add")
    __mul__ = __rmul__ = _operator("mul")
    __sub__ = _operator("sub")
    __floordiv__ = _operator("sdiv")
    __mod__ = _operator("srem")
    __and__ = _operator("and_")
    __or__ = _operator("or_")
    __xor__ = _operator("xor")
    __lshift__ = _operator("shl")
    __rshift__ = _operator("lshr")
    __lt__ = _operator("icmp_signed", "<")
    __ge__ = _operator("icmp_signed", ">=")
    __gt__ = _operator("icmp_signed", ">")
    equals = _operator("icmp_signed", "==")
    differs = _operator("icmp_signed", "!=")
    below = _operator("icmp_unsigned", "<")

    def __invert__(self) -> "Value":
        return Value(self.code, self.code.builder.not_(self.raw))

    def opaque(self) -> "Value":
        """The same x86 vector, which LLVM may not merge into the instruction that uses it."""
        kind = ir.FunctionType(self.type, [self.type])
        return Value(self.code, self.code.builder.asm(kind, "", "=v,0", [self.raw], False))

    def viewed(self, kind: ir.Type) -> "Value":
        return Value(self.code, self.code.builder.bitcast(self.raw, kind))

    def widened(self, kind: ir.Type = LONG) -> "Value":
        return Value(self.code, self.code.builder.zext(self.raw, kind))

    def narrowed(self, kind: ir.Type) -> "Value":
        return Value(self.code, self.code.builder.trunc(self.raw, kind))

    def shuffled(self, order: Sequence[int], other: "Value | None" = None) -> "Value":
        """The lanes with these numbers. Those of `other` follow this vector's own."""
        mask = ir.Constant(ir.VectorType(WORD, len(order)), list(order))
        second = (other or self).raw
        return Value(self.code, self.code.builder.shuffle_vector(self.raw, second, mask))

    def picked(self, order: "Value") -> "Value":
        """As `shuffled`, for an order that is not known until the code runs."""
        builder, result = self.code.builder, self.raw
        for lane in map(WORD, range(self.type.count)):
            entry = builder.extract_element(self.raw, builder.extract_element(order.raw, lane))
            result = builder.insert_element(result, entry, lane)
        return Value(self.code, result)

    def joined(self, other: "Value") -> "Value":
        return self.shuffled(range(2 * self.type.count), other)

    def slid(self, lanes: int) -> "Value":
        """Each lane moved `lanes` up, with zeros coming in."""
        count = self.type.count
        return self.code.value(0, self.type).shuffled(range(count - lanes, 2 * count - lanes), self)

    def spread(self, count: int) -> "Value":
        """A vector of `count` copies."""
        return self.viewed(ir.VectorType(self.type, 1)).shuffled([0] * count)

    def choose(self, when_set: Operand, when_clear: Operand, kind: ir.Type = LONG) -> "Value":
        options = (self.code.value(option, kind).raw for option in (when_set, when_clear))
        return Value(self.code, self.code.builder.select(self.raw, *options))

    def at_most(self, limit: Operand) -> "Value":
        smaller: Value = self < limit
        return smaller.choose(self, limit, self.type)

    def at_least(self, limit: Operand) -> "Value":
        larger: Value = self > limit
        return larger.choose(self, limit, self.type)

    def pointer(self) -> ir.Value:
        return self.code.builder.inttoptr(self.raw, POINTER)

    def load(self, kind: ir.Type = LONG) -> "Value":
        return Value(self.code, self.code.builder.load(self.pointer(), typ=kind, align=1))

    def store(self, value: "Value") -> None:
        self.code.builder.store(value.raw, self.pointer(), align=1)

    def prefetch(self) -> None:
        """Start bringing this address into the cache. It need not be a valid one."""
        how = (self.code.value(number, WORD) for number in (0, 3, 1))  # to read, soon, as data
        self.code.intrinsic("prefetch.p0", ir.VoidType(), Value(self.code, self.pointer()), *how)

    def entry(self, index: Operand, kind: ir.IntType = LONG) -> "Value":
        """An entry of the array at this address."""
        address: Value = self + index * (kind.width // 8)
        return address.load(kind)

    def add_atomically(self, amount: Operand) -> "Value":
        """Add to the integer at this address, and return what it was."""
        raw = self.code.value(amount).raw
        return Value(self.code, self.code.builder.atomic_rmw("add", self.pointer(), raw, "acq_rel"))

    def store_atomically(self, value: Operand) -> None:
        self.code.builder.atomic_rmw("xchg", self.pointer(), self.code.value(value).raw, "acq_rel")

    def load_atomically(self) -> "Value":
        return Value(
            self.code, self.code.builder.load_atomic(self.pointer(), "acquire", 8, typ=LONG)
        )


class Variable:
    def __init__(self, first: Value) -> None:
        self._code = first.code
        with self._code.builder.goto_entry_block():
            self._slot = self._code.builder.alloca(first.type)
        self.set(first)

    def get(self) -> Value:
        return Value(self._code, self._code.builder.load(self._slot))

    def set(self, value: Value) -> None:
        self._code.builder.store(value.raw, self._slot)


class Code:
    """One function, from 64-bit integers to one. It ends with `finish`, as a `when` may."""

    def __init__(self, module: ir.Module, name: str, parameters: int) -> None:
        self.function = ir.Function(module, ir.FunctionType(LONG, [LONG] * parameters), name)
        self.function.attributes.add("nounwind")
        self.builder = ir.IRBuilder(self.function.append_basic_block())
        self.builder.branch(body := self._block())  # the entry block holds only variables
        self.builder.position_at_end(body)
        self.parameters = [Value(self, parameter) for parameter in self.function.args]

    def finish(self, result: Operand = 0) -> None:
        self.builder.ret(self.value(result).raw)

    def value(self, operand: Operand, kind: ir.Type = LONG) -> Value:
        if isinstance(operand, Value):
            return operand
        if isinstance(kind, ir.VectorType) and not isinstance(operand, list):
            operand = [operand] * kind.count
        return Value(self, ir.Constant(kind, operand))

    def variable(self, first: Operand, kind: ir.Type = LONG) -> Variable:
        return Variable(self.value(first, kind))

    def words(self, values: Sequence[int]) -> Value:
        """The address of a constant array of 32-bit numbers, with a vector's room after it."""
        module, padded = self.function.module, [*values, *[0] * 16]
        name = f"words{hashlib.sha256(str(padded).encode()).hexdigest()}"  # equal ones are shared
        if (array := module.globals.get(name)) is None:
            array = ir.GlobalVariable(module, ir.ArrayType(WORD, len(padded)), name)
            array.initializer, array.linkage = ir.Constant(array.value_type, padded), "private"
        return Value(self, self.builder.ptrtoint(array, LONG))

    def scratch(self, size: int) -> Value:
        """The address of so many bytes on the stack, which start a cache line."""
        with self.builder.goto_entry_block():
            slot = self.builder.alloca(ir.ArrayType(BYTE, size))
            slot.align = 64
            return Value(self, self.builder.ptrtoint(slot, LONG))

    def call(self, callee: "Code | Value", *arguments: Operand) -> Value:
        """Call another function of the module, or the one at an address."""
        if isinstance(callee, Value):
            kind = ir.FunctionType(LONG, [LONG] * len(arguments)).as_pointer()
            target = self.builder.inttoptr(callee.raw, kind)
        else:
            target = callee.function
        return Value(self, self.builder.call(target, [self.value(each).raw for each in arguments]))

    def intrinsic(self, name: str, result: ir.Type, *arguments: Value) -> Value:
        """Call `llvm.NAME`. A `*` in the name stands for the first argument's type."""
        kind = arguments[0].type
        suffix = f"v{kind.count}{kind.element}" if isinstance(kind, ir.VectorType) else str(kind)
        name, module = f"llvm.{name}".replace("*", suffix), self.function.module
        if name not in module.globals:
            ir.Function(module, ir.FunctionType(result, [each.type for each in arguments]), name)
        return Value(self, self.builder.call(module.globals[name], [a.raw for a in arguments]))

    @contextmanager
    def when(self, condition: Value, rarely: bool = False) -> Iterator[None]:
        """With `rarely`, LLVM saves registers for a call within the block, and not before it."""
        with self.builder.if_then(condition.raw, likely=False if rarely else None):
            yield

    @contextmanager
    def forever(self) -> Iterator[Callable[[Value], None]]:
        """A loop. It yields a function that leaves the loop if a condition holds."""
        top, end = self._block(), self._block()
        self.builder.branch(top)
        self.builder.position_at_end(top)

        def leave_if(condition: Value) -> None:
            self.builder.cbranch(condition.raw, end, rest := self._block())
            self.builder.position_at_end(rest)

        yield leave_if
        self.builder.branch(top)
        self.builder.position_at_end(end)

    @contextmanager
    def loop(self, start: Operand, stop: Operand, step: Operand = 1) -> Iterator[Value]:
        """As `for index in range(start, stop, step)`, upward."""
        counter = self.variable(start)
        with self.forever() as leave_if:
            leave_if((index := counter.get()) >= stop)
            yield index
            counter.set(index + step)

    @contextmanager
    def each_bit(self, bits: Value) -> Iterator[Value]:
        """A loop over the numbers of the bits that are set."""
        left = self.variable(bits)
        with self.forever() as leave_if:
            leave_if((rest := left.get()).equals(0))
            left.set(rest & rest - 1)
            yield self.intrinsic("cttz.*", LONG, rest, self.value(1, BIT))

    def _block(self) -> ir.Block:
        return self.function.append_basic_block()
