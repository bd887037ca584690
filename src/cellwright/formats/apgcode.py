"""Catagolue's names for objects, such as `xq4_153`: a kind, a number, and the cells.

The cells are in extended Wechsler format. They are cut into strips of five rows, with `z` between
strips, and each column of a strip is a digit in base 32 whose lowest bit is the top cell.

A Generations object has several such planes of bits, with `_` between them, as in lifelib: the live
cells, the dying ones, and then in binary the stages that each of those has left, lowest bit first.

The form for 3D is our own. The cells begin with `3d-`, and a plane has `-` between its slices.
"""

import re
import string

import numpy as np
from numpy.typing import ArrayLike

from cellwright.base import memory
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.rules.transition import Transition

DIGITS = string.digits + string.ascii_lowercase
STRIP_ROWS = 5
LONGEST_BLANK = 39  # `yz`; a longer one takes several
SOLID = "3d-"

OBJECT = re.compile(r"x([spq])([0-9]*)_(.*)", re.DOTALL)
# Catagolue's codes for whole classes of patterns.
CLASS = re.compile(r"(yl[0-9]+_[0-9a-f_]+|ov_[spq][0-9]+|zz_[A-Z0-9_]+)")
_BLANK = re.compile(f"0{{2,{LONGEST_BLANK}}}")
_CHARACTERS = np.frombuffer(DIGITS.encode(), np.uint8)
_BITS = np.arange(STRIP_ROWS, dtype=np.uint8)[:, None]


def resembles(text: str) -> bool:
    """Whether the text is surely meant as an apgcode, and not as the name of a file."""
    return bool(OBJECT.fullmatch(text) or CLASS.fullmatch(text)) and not {".", "/"} & set(text)


def with_rule(text: str) -> tuple[str, str] | None:
    """The code and the rule of `xq4_153/b3s23`, which is how Catagolue's addresses end."""
    code, _, rule = text.partition("/")
    is_file = re.search(r"\.(?!rule$)[A-Za-z]\w*$", rule)
    return (code, rule) if resembles(code) and rule and not is_file else None


def needs_rule(code: str) -> bool:
    """Whether it is a 3D code or has dying cells, so that it cannot be a pattern of Life."""
    return code.startswith("x") and (dimensions(code) == 3 or code.count("_") > 1)


def dimensions(code: str) -> int:
    return 3 if code.partition("_")[2].startswith(SOLID) else 2


def wechsler(states: States) -> str:
    """What follows the underscore, for zeros and ones just as they lie."""
    return spellings(states[None], 2)[0]


def spellings(stack: States, state_count: int) -> list[str]:
    """What follows the first underscore, for each of a stack of 2D or 3D arrays."""
    planes: list[ArrayLike] = [stack]
    if state_count > 2:
        left = np.where(stack > 1, state_count - 1 - stack, 0)
        bits = range((state_count - 3).bit_length())
        planes = [stack == 1, stack > 1, *(left >> bit & 1 for bit in bits)]
    texts = _flat_spellings(np.stack(planes, axis=1).reshape(-1, *stack.shape[-2:]))
    if solid := stack.ndim == 4:
        texts = _joined(texts, stack.shape[1], "-")
    return [SOLID * solid + text for text in _joined(texts, len(planes), "_")]


def _flat_spellings(stack: States) -> list[str]:
    count, height, width = stack.shape
    strips = np.zeros((count, -(-height // STRIP_ROWS), STRIP_ROWS, width), np.uint8)
    strips.reshape(count, -1, width)[:, :height] = stack
    data = _CHARACTERS[(strips << _BITS).sum(axis=2, dtype=np.uint8)].tobytes().decode()
    rows = " ".join([data[at : at + width].rstrip("0") for at in range(0, len(data), width)])
    texts, each = _BLANK.sub(_shortened, rows).split(" "), strips.shape[1]
    # `yz` is always followed by a cell, so the `z`s at the end are those of empty strips.
    return ["z".join(texts[at : at + each]).rstrip("z") or "0" for at in range(0, len(texts), each)]


def _joined(texts: list[str], each: int, separator: str) -> list[str]:
    """Join so many at a time, and leave out the empty ones at the end."""
    joined = []
    for at in range(0, len(texts), each):
        parts = texts[at : at + each]
        while len(parts) > 1 and parts[-1] == "0":
            parts.pop()
        joined.append(separator.join(parts))
    return joined


def _shortened(zeros: re.Match[str]) -> str:
    count = len(zeros[0])
    return "wx"[count - 2] if count < 4 else f"y{DIGITS[count - 4]}"


def content_of(code: str, rule: Transition | None = None) -> Content:
    """The cells of an apgcode, which need not be canonical. Errors do not repeat the code.

    The states of dying cells count back from the last one, so they depend on the rule.
    """
    if not (found := OBJECT.fullmatch(code)):
        raise CellwrightError("only apgcodes that begin with xs, xp or xq hold cells")
    kind, number, body = found[1], found[2].lstrip("0"), found[3]
    if not found[2] or (kind != "s" and not number):
        meaning, example = ("population", "xs4_33") if kind == "s" else ("period", "xp2_7")
        raise CellwrightError(f"an apgcode has the {meaning} after x{kind}, as in {example}")
    ndim = dimensions(code)
    body = body.removeprefix(SOLID)
    if stranger := re.search("[^0-9a-z_-]" if ndim == 3 else "[^0-9a-z_]", body):
        raise CellwrightError(
            f"character {len(code) - len(body) + stranger.start() + 1} is {stranger[0]!r}, but an "
            "apgcode's cells are digits and lower-case letters"
        )
    if not all(planes := body.split("_")):
        example = "xs8_3d-33-33" if ndim == 3 else "xs4_33"
        raise CellwrightError(f"an apgcode has its cells after the underscore, as in {example}")
    bits = _bits([[_strips(text) for text in plane.split("-")] for plane in planes])
    states = _states(bits if ndim == 3 else bits[:, 0], rule)
    population = int(np.count_nonzero(states))
    if kind == "s" and str(population) != (number or "0"):
        raise CellwrightError(
            f"the apgcode begins xs{found[2]}, but its population is {population}"
        )
    return Content(Dense(states), Grid.infinite(ndim))


def _states(bits: States, rule: Transition | None) -> States:
    if len(bits) == 1:
        return np.asarray(bits[0])
    if rule is None or rule.states == 2 or not rule.decays:
        given = "none was given" if rule is None else f"{rule} is not one"
        raise CellwrightError(
            f"the apgcode has dying cells, so it needs its Generations rule; {given}"
        )
    alive, dying, digits = bits[0], bits[1], bits[2:]
    if (alive & dying).any() or (digits > dying).any():
        raise CellwrightError("the apgcode's planes disagree about which cells are dying")
    left = np.zeros_like(dying)
    for bit, digit in enumerate(digits[:8]):
        left |= digit << bit
    if digits[8:].any() or left.max(initial=0) > rule.states - 3:
        raise CellwrightError(f"the apgcode has more stages of dying than {rule} has")
    return np.asarray(np.where(dying, rule.states - 1 - left, alive), np.uint8)


def _strips(body: str) -> list[list[int]]:
    strips: list[list[int]] = [[]]
    for token in re.findall("y.?|.", body):
        if token == "y":
            raise CellwrightError("the apgcode ends in y, which needs a character after it")
        if token == "z":
            strips.append([])
        elif token[0] in "wxy":
            strips[-1] += [0] * ("wxy".index(token[0]) + 2 + int(token[1:] or "0", 36))
        else:
            strips[-1].append(int(token, 32))
    return strips


def _bits(planes: list[list[list[list[int]]]]) -> States:
    """From [plane][slice][strip][column] to an array [plane, z, y, x]."""
    slices = [strips for plane in planes for strips in plane]
    depth, rows = max(map(len, planes)), STRIP_ROWS * max(map(len, slices))
    width = max(len(strip) for strips in slices for strip in strips)
    memory.require(3 * len(planes) * depth * rows * width, "the apgcode's box")
    columns = np.zeros((len(planes), depth, rows // STRIP_ROWS, 1, width), np.uint8)
    for number, plane in enumerate(planes):
        for z, strips in enumerate(plane):
            for row, strip in zip(columns[number, z], strips, strict=False):
                row[0, : len(strip)] = strip
    bits = (columns >> _BITS & 1).reshape(len(planes), depth, rows, width)
    height = int(np.flatnonzero(bits.any(axis=(0, 1, 3))).max(initial=-1)) + 1
    return np.ascontiguousarray(bits[:, :, :height], np.uint8)
