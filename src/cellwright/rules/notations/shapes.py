"""The neighbourhoods of Larger than Life, from the text after a rule's N."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cellwright.base.errors import CellwrightError
from cellwright.rules.tilings import HEXAGONS, SQUARES, TRIANGLES, Tiling

Weights = NDArray[np.int64]

# Whether the cell at (y, x) is within range r.
MASKS: dict[str, Callable[[Weights, Weights, int], NDArray[np.bool_]]] = {
    "M": lambda y, x, r: np.maximum(abs(y), abs(x)) <= r,
    "N": lambda y, x, r: abs(y) + abs(x) <= r,
    "C": lambda y, x, r: y * y + x * x <= r * r + r,
    "2": lambda y, x, r: y * y + x * x <= r * r,
    "+": lambda y, x, r: y * x == 0,
    "X": lambda y, x, r: abs(y) == abs(x),
    "*": lambda y, x, r: (y * x == 0) | (abs(y) == abs(x)),
    "#": lambda y, x, r: (abs(y) == 1) | (abs(x) == 1),
    "B": lambda y, x, r: (y + x) % 2 == 1,
    "D": lambda y, x, r: (y + x) % 2 == 0,
    "H": lambda y, x, r: abs(y - x) <= r,
    "A": lambda y, x, r: (y * x == 0) | (y == x),
    "3": lambda y, x, r: ((y * x == 0) & (y + x < 0)) | ((y == x) & (x > 0)),
    "L": lambda y, x, r: (abs(y) <= r) & (abs(x) + abs(y) <= 2 * r + (y < 0)),
}
# By the letter of a mask, or the one that ends a custom or weighted shape.
TILINGS = {"": SQUARES, "L": TRIANGLES, **dict.fromkeys("HA3", HEXAGONS)}
LONGEST_RANGE = 500
SHORTER_RANGES = {"L": 250, "G": 50}

CUSTOM = re.compile("@([0-9A-F]*)([HL]?)")
WEIGHTED = re.compile("W([0-9A-F]*)(?:,([0-9A-F]+))?([HL]?)")


@dataclass(frozen=True)
class Shape:
    weights: Weights  # a square, with the cell itself in the middle
    tiling: Tiling = SQUARES
    state_values: tuple[int, ...] = ()


def read(text: str, reach: int, counts_itself: bool) -> Shape:
    letter = text[:1]
    longest = SHORTER_RANGES.get(letter, LONGEST_RANGE)
    if not 1 <= reach <= longest:
        raise CellwrightError(f"the range of this neighbourhood is 1 to {longest}, not {reach}")
    if found := WEIGHTED.fullmatch(text):
        # The middle weight is spelt out, so M has no say.
        state_values = tuple(int(digit, 16) for digit in found[2] or "")
        return Shape(_weighted(found[1], reach), TILINGS[found[3]], state_values)
    middle = 2 * reach if letter == "L" else reach  # triangles are twice as dense along a row
    y = np.arange(-middle, middle + 1, dtype=np.int64)[:, None]
    if found := CUSTOM.fullmatch(text):
        shape = Shape(_custom(found[1], reach), TILINGS[found[2]])
    elif text == "G":
        shape = Shape((reach + 1 - abs(y)) * (reach + 1 - abs(y.T)))
    elif text in MASKS:
        weights = MASKS[text](y, y.T, reach).astype(np.int64)
        weights[middle, middle] = 0
        shape = Shape(weights, TILINGS.get(text, SQUARES))
    else:
        raise CellwrightError(
            f"N is followed by one of {' '.join(MASKS)} G, or by @ or W and hexadecimal digits"
        )
    shape.weights[middle, middle] += counts_itself
    return shape


def _custom(digits: str, reach: int) -> Weights:
    """A bit for each cell but the middle one."""
    side = 2 * reach + 1
    if len(digits) != (needed := side * side // 4):
        raise CellwrightError(f"N@ has {needed} digits at range {reach}, not {len(digits)}")
    bits = np.unpackbits(np.frombuffer(bytes.fromhex(digits), np.uint8))
    return np.insert(bits, len(bits) // 2, 0).astype(np.int64).reshape(side, side)


def _weighted(digits: str, reach: int) -> Weights:
    """One or two digits for each cell. The top bit is a minus sign."""
    side = 2 * reach + 1
    if len(digits) == side * side:
        digits, sign = "0" + "0".join(digits), 8
    elif len(digits) == 2 * side * side:
        sign = 128
    else:
        raise CellwrightError(
            f"NW has {side * side} or {2 * side * side} digits at range {reach}, not {len(digits)}"
        )
    codes = np.frombuffer(bytes.fromhex(digits), np.uint8).astype(np.int64).reshape(side, side)
    return np.where(codes < sign, codes, sign - codes)
