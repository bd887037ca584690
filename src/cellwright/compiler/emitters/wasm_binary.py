"""Write a WebAssembly module, with Python's operators for its arithmetic.

Its functions take 32-bit numbers, return nothing, and share one imported memory, `page.memory`.
Every result goes to a local, which a browser's compiler turns into a register.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

# A number, or a vector of 16 bytes or of 4 numbers. All are unsigned, and wrap round.
Shape = Literal["i32", "i8x16", "i32x4"]
VECTOR_BYTES = 16

# Names and numbers are the specification's.
SCALAR = {
    "block": 0x02,
    "loop": 0x03,
    "if": 0x04,
    "end": 0x0B,
    "br": 0x0C,
    "br_if": 0x0D,
    "select": 0x1B,
    "local.get": 0x20,
    "local.set": 0x21,
    "i32.const": 0x41,
    "i32.load": 0x28,
    "i32.load8_u": 0x2D,
    "i32.store": 0x36,
    "i32.store8": 0x3A,
    "i32.store16": 0x3B,
    "i32.eq": 0x46,
    "i32.lt_u": 0x49,
    "i32.ge_s": 0x4E,
    "i32.add": 0x6A,
    "i32.sub": 0x6B,
    "i32.mul": 0x6C,
    "i32.shl": 0x74,
    "i32.shr_u": 0x76,
    "i32.and": 0x71,
    "i32.or": 0x72,
    "i32.xor": 0x73,
}
SIMD = {
    "v128.load": 0,
    "v128.load16_splat": 8,
    "v128.store": 11,
    "v128.const": 12,
    "v128.not": 77,
    "v128.and": 78,
    "v128.andnot": 79,
    "v128.or": 80,
    "v128.xor": 81,
    "v128.bitselect": 82,
    "v128.any_true": 83,
    "i8x16.swizzle": 14,
    "i8x16.bitmask": 100,
    "i8x16.splat": 15,
    "i8x16.eq": 35,
    "i8x16.lt_u": 38,
    "i8x16.shl": 107,
    "i8x16.shr_u": 109,
    "i8x16.add": 110,
    "i8x16.sub": 113,
    "i16x8.mul": 149,
    "i32x4.splat": 17,
    "i32x4.eq": 55,
    "i32x4.lt_u": 58,
    "i32x4.shl": 171,
    "i32x4.shr_u": 173,
    "i32x4.add": 174,
    "i32x4.sub": 177,
    "i32x4.mul": 181,
    "i32x4.extract_lane": 27,
    "i32x4.replace_lane": 28,
    "i8x16.narrow_i16x8_s": 101,
    "i8x16.narrow_i16x8_u": 102,
    "i16x8.narrow_i32x4_s": 133,
    "i16x8.extend_low_i8x16_s": 135,
    "i16x8.extend_high_i8x16_s": 136,
    "i16x8.extend_low_i8x16_u": 137,
    "i16x8.extend_high_i8x16_u": 138,
    "i32x4.extend_low_i16x8_s": 167,
    "i32x4.extend_high_i16x8_s": 168,
}
I32, V128, FUNCTION, NO_RESULT = b"\x7f", b"\x7b", b"\x60", b"\x40"
UNALIGNED = b"\0\0"  # a load's or a store's alignment and offset
TYPES, IMPORTS, FUNCTIONS, EXPORTS, BODIES = 1, 2, 3, 7, 10


def _signed(value: int) -> bytes:
    """In LEB128, as all numbers are."""
    low, rest = value & 127, value >> 7
    return bytes([low]) if rest == -(low >> 6) else bytes([low | 128]) + _signed(rest)


def _unsigned(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _unsigned(value >> 7)


def _opcode(name: str) -> bytes:
    return bytes([SCALAR[name]]) if name in SCALAR else b"\xfd" + _unsigned(SIMD[name])


def _sized(data: bytes) -> bytes:
    return _unsigned(len(data)) + data


def _listed(items: Sequence[bytes]) -> bytes:
    return _unsigned(len(items)) + b"".join(items)


@dataclass(frozen=True)
class Value:
    code: "Code"
    shape: Shape
    fetch: bytes  # the instruction that puts it on the stack

    def _with(self, operation: str, other: "Value | int") -> "Value":
        bitwise = self.shape != "i32" and operation in ("and", "or", "xor")
        name = f"{'v128' if bitwise else self.shape}.{operation}"
        shape: Shape = "i32" if operation in ("shl", "shr_u") else self.shape
        return self.code.result(self.shape, name, self, self.code.value(other, shape))

    def __add__(self, other: "Value | int") -> "Value":
        return self._with("add", other)

    def __sub__(self, other: "Value | int") -> "Value":
        return self._with("sub", other)

    def __mul__(self, other: "Value | int") -> "Value":
        return self._with("mul", other)

    def __and__(self, other: "Value | int") -> "Value":
        return self._with("and", other)

    def __or__(self, other: "Value | int") -> "Value":
        return self._with("or", other)

    def __xor__(self, other: "Value | int") -> "Value":
        return self._with("xor", other)

    def __lshift__(self, bits: int) -> "Value":
        return self._with("shl", bits)

    def __rshift__(self, bits: int) -> "Value":
        return self._with("shr_u", bits)

    def __invert__(self) -> "Value":
        return self.code.result(self.shape, "v128.not", self)

    def equals(self, other: "Value | int") -> "Value":
        """1 for a number that does, and all ones in each lane of a vector that does."""
        return self._with("eq", other)

    def below(self, other: "Value | int") -> "Value":
        return self._with("lt_u", other)

    def choose(self, yes: "Value | int", no: "Value | int") -> "Value":
        """A vector chooses bit by bit."""
        name = "select" if self.shape == "i32" else "v128.bitselect"
        options = (self.code.value(it, self.shape) for it in (yes, no))
        return self.code.result(self.shape, name, *options, self)

    def at_most(self, limit: "Value | int") -> "Value":
        return self.below(limit).choose(self, limit)

    def spread(self, shape: Shape) -> "Value":
        return self.code.result(shape, f"{shape}.splat", self)

    def load(self, shape: Shape = "i32", name: str = "load") -> "Value":
        """From this address."""
        kind = "i32" if shape == "i32" else "v128"
        return self.code.result(shape, f"{kind}.{name}", self, immediate=UNALIGNED)

    def store(self, value: "Value", name: str = "store") -> None:
        kind = "i32" if value.shape == "i32" else "v128"
        self.code.emit(f"{kind}.{name}", self, value, immediate=UNALIGNED)

    def set(self, value: "Value") -> None:
        """Of a variable. All that hold it see the change."""
        self.code.emit("local.set", value, immediate=self.fetch[1:])


class Code:
    """One function."""

    def __init__(self, parameters: int) -> None:
        self.parameters = [self._local(number, "i32") for number in range(parameters)]
        self._types = [I32] * parameters
        self._body = bytearray()
        self._taken: list[int] = []
        self._free: dict[bytes, list[int]] = {I32: [], V128: []}

    def _local(self, number: int, shape: Shape) -> Value:
        return Value(self, shape, _opcode("local.get") + _unsigned(number))

    def variable(self, shape: Shape) -> Value:
        """It must be set before it is read."""
        kind = I32 if shape == "i32" else V128
        if not self._free[kind]:
            self._free[kind].append(len(self._types))
            self._types.append(kind)
        self._taken.append(number := self._free[kind].pop())
        return self._local(number, shape)

    def copy(self, value: Value) -> Value:
        (variable := self.variable(value.shape)).set(value)
        return variable

    def value(self, value: Value | int, shape: Shape = "i32") -> Value:
        """An integer fills every lane."""
        if isinstance(value, Value):
            return value
        if shape == "i32":
            signed = (int(value) + 2**31) % 2**32 - 2**31
            return Value(self, shape, _opcode("i32.const") + _signed(signed))
        return self.vector([value] * (16 if shape == "i8x16" else 4))

    def vector(self, lanes: Sequence[int]) -> Value:
        size = VECTOR_BYTES // len(lanes)
        data = b"".join((int(it) % 256**size).to_bytes(size, "little") for it in lanes)
        return Value(self, "i8x16" if size == 1 else "i32x4", _opcode("v128.const") + data)

    def emit(self, name: str, *operands: Value, immediate: bytes = b"") -> None:
        self._body += b"".join(it.fetch for it in operands) + _opcode(name) + immediate

    def result(self, shape: Shape, name: str, *operands: Value, immediate: bytes = b"") -> Value:
        self.emit(name, *operands, immediate=immediate)
        found = self.variable(shape)
        self.emit("local.set", immediate=found.fetch[1:])
        return found

    @contextmanager
    def temporaries(self) -> Iterator[None]:
        """Values that are made inside must not be used after. Browsers allow 50,000 locals."""
        first = len(self._taken)
        yield
        while len(self._taken) > first:
            number = self._taken.pop()
            self._free[self._types[number]].append(number)

    @contextmanager
    def loop(self, start: Value | int, stop: Value | int, step: int = 1) -> Iterator[Value]:
        counter = self.copy(self.value(start))
        self.emit("block", immediate=NO_RESULT)
        self.emit("loop", immediate=NO_RESULT)
        self.emit("i32.ge_s", counter, self.value(stop))
        self.emit("br_if", immediate=b"\1")
        with self.temporaries():
            yield counter
            counter.set(counter + step)
        self.emit("br", immediate=b"\0")
        self.emit("end")
        self.emit("end")

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        self.emit("if", condition, immediate=NO_RESULT)
        yield
        self.emit("end")

    def signature(self) -> bytes:
        return FUNCTION + _listed([I32] * len(self.parameters)) + _listed([])

    def body(self) -> bytes:
        declared = [b"\1" + kind for kind in self._types[len(self.parameters) :]]
        return _sized(_listed(declared) + self._body + _opcode("end"))


def module(functions: Mapping[str, Code]) -> bytes:
    """Each is exported under its name."""
    numbers = [_unsigned(number) for number in range(len(functions))]
    any_memory, a_function = b"\2\0\0", b"\0"
    sections = {
        TYPES: [code.signature() for code in functions.values()],
        IMPORTS: [_sized(b"page") + _sized(b"memory") + any_memory],
        FUNCTIONS: numbers,
        EXPORTS: [
            _sized(name.encode()) + a_function + number
            for name, number in zip(functions, numbers, strict=True)
        ],
        BODIES: [code.body() for code in functions.values()],
    }
    parts = (bytes([number]) + _sized(_listed(items)) for number, items in sections.items())
    return b"\0asm\1\0\0\0" + b"".join(parts)
