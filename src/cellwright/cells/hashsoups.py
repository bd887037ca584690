"""Catagolue's numbered soups, and their like in other sizes and in 3D.

A soup starts as a patch, from the text of the seed followed by its number in decimal, in UTF-8:

- Catagolue's patch is the text's SHA-256: 16 rows of 16 bits, the highest bit first.
- Any other patch is the text's SHAKE-128, in NumPy's order. At a density of 0.5, a cell is a bit of
  it. At any other, a cell is alive if its two bytes, the low one first, are below density × 65536.

The symmetry puts images of the patch above it and to its left, in each layer alike. Then the whole
is mirrored from left to right, as lifelib has it. Soups must never change: tests pin their digests.
"""

import hashlib
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cellwright.base.box import Point, size_text
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.base.pickles import Stored
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense

SIDE, DENSITY = 16, 0.5
LONGEST_SIDES = {2: 256, 3: 64}
# As in Catagolue's addresses. No shell or spreadsheet makes anything of these characters.
SOURCE = re.compile(r"hashsoup/([\w+]+)(?:-([0-9x]{1,20})-([0-9.e-]{1,30}))?/([\w+-]+)", re.ASCII)
SPELT_IN_HEX, HEX = re.compile(rb"[^\w-]"), re.compile(rb"\+([0-9A-Fa-f]{2})")


def _transposed(cells: States) -> States:
    return cells.swapaxes(-1, -2)


def _upper_half_mirrored(cells: States) -> States:
    return np.where(np.tri(cells.shape[-1], dtype=bool), _transposed(cells), cells)


def _lower_half_mirrored(cells: States) -> States:
    return _upper_half_mirrored(_transposed(cells))


def _same(cells: States) -> States:
    return cells


class Symmetry(NamedTuple):
    """The soup's quarters, each made from the patch and then flipped to face its own corner.

    An overlap is the rows, or columns, that the two halves share; None if there is only one half.
    """

    row_overlap: int | None = None
    column_overlap: int | None = None
    own: Callable[[States], States] = _same  # the patch's quarter, and the one opposite
    others: Callable[[States], States] | None = _same


SYMMETRIES = {
    "C1": Symmetry(),
    "C2_1": Symmetry(1, 1, others=None),
    "C2_2": Symmetry(1, 0, others=None),
    "C2_4": Symmetry(0, 0, others=None),
    "C4_1": Symmetry(1, 1, others=_transposed),
    "C4_4": Symmetry(0, 0, others=_transposed),
    "D2_+1": Symmetry(1),
    "D2_+2": Symmetry(0),
    "D2_x": Symmetry(own=_upper_half_mirrored),
    "D4_+1": Symmetry(1, 1),
    "D4_+2": Symmetry(1, 0),
    "D4_+4": Symmetry(0, 0),
    "D4_x1": Symmetry(1, 1, _upper_half_mirrored, _lower_half_mirrored),
    "D4_x4": Symmetry(0, 0, _upper_half_mirrored, _lower_half_mirrored),
    "D8_1": Symmetry(1, 1, _upper_half_mirrored, _upper_half_mirrored),
    "D8_4": Symmetry(0, 0, _upper_half_mirrored, _upper_half_mirrored),
}


@dataclass(frozen=True)
class HashSoups(Stored):
    """The endless series of soups that a seed gives."""

    seed: str
    symmetry: str
    patch: Point
    density: float

    @classmethod
    def checked(cls, seed: str, symmetry: object, patch: Point, density: float) -> "HashSoups":
        names = {name.lower(): name for name in SYMMETRIES}
        if (name := names.get(str(symmetry).strip().lower())) is None:
            raise CellwrightError(
                f"the symmetry is one of {', '.join(SYMMETRIES)}, not {symmetry!r}"
            )
        if max(patch) > (longest := LONGEST_SIDES[len(patch)]):
            raise CellwrightError(
                f"a census's {len(patch)}D soup is at most {longest} cells a side, not "
                f"{size_text(patch)}"
            )
        turns = {SYMMETRIES[name].own, SYMMETRIES[name].others} - {_same, None}
        if turns and patch[-1] != patch[-2]:
            raise CellwrightError(
                f"under {name}, a soup is as wide as it is high, not {size_text(patch)}"
            )
        return cls(seed, name, patch, density)

    @property
    def are_catagolues(self) -> bool:
        return (self.patch, self.density) == ((SIDE, SIDE), DENSITY)

    @property
    def shape(self) -> Point:
        overlaps = zip(self.patch[-2:], SYMMETRIES[self.symmetry][:2], strict=True)
        sides = (side if shared is None else 2 * side - shared for side, shared in overlaps)
        return (*self.patch[:-2], *sides)

    def cells(self, first: int, count: int) -> States:
        """`[count, *shape]`, of 0 and 1."""
        seed = self.seed.encode()
        return self.of_texts([b"%s%d" % (seed, number) for number in range(first, first + count)])

    def of_texts(self, texts: list[bytes]) -> States:
        patches, symmetry = self._patches(texts), SYMMETRIES[self.symmetry]
        height, width = self.patch[-2:]
        soups = np.zeros((len(texts), *self.shape), np.uint8)
        own = symmetry.own(patches)
        others = symmetry.others and symmetry.others(patches)
        for row_step in (1,) if symmetry.row_overlap is None else (1, -1):
            for column_step in (1,) if symmetry.column_overlap is None else (1, -1):
                if (quarter := own if row_step == column_step else others) is not None:
                    facing = soups[..., ::row_step, ::-column_step]
                    facing[..., -height:, -width:] |= quarter
        return soups

    def _patches(self, texts: list[bytes]) -> States:
        if not self.are_catagolues:
            return self._shaken(texts).reshape(-1, *self.patch)
        # lifelib takes a first @ as a request for more messages.
        data = b"".join([hashlib.sha256(text.removeprefix(b"@")).digest() for text in texts])
        patches = np.unpackbits(np.frombuffer(data, np.uint8)).reshape(-1, SIDE, SIDE)
        # One series of apgsearch's releases, whose seeds begin so, left this turn out.
        turned = self.symmetry == "C2_2" and not self.seed.removeprefix("@").startswith("l_")
        return _transposed(patches) if turned else patches

    def _shaken(self, texts: list[bytes]) -> States:
        cells = math.prod(self.patch)
        size = -(-cells // 8) if self.density == DENSITY else 2 * cells
        data = b"".join([hashlib.shake_128(text).digest(size) for text in texts])
        if self.density == DENSITY:
            return np.unpackbits(np.frombuffer(data, np.uint8).reshape(-1, size), 1, cells)
        return (np.frombuffer(data, "<u2") < math.ceil(self.density * 2**16)).view(np.uint8)

    def source(self, number: int | str) -> str:
        """The SOURCE that names a soup, such as `hashsoup/C1/k_test21863`."""
        size = "" if self.are_catagolues else f"-{size_text(self.patch)}-{self.density}"
        seed = SPELT_IN_HEX.sub(lambda found: b"+%02X" % ord(found[0]), self.seed.encode())
        return f"hashsoup/{self.symmetry}{size}/{seed.decode()}{number}"


def content_of(source: str) -> Content:
    """The soup of a text that `SOURCE` matches."""
    found = SOURCE.fullmatch(source)
    assert found is not None
    text = HEX.sub(lambda code: bytes.fromhex(code[1].decode()), found[4].encode())
    try:
        patch = tuple(map(int, (found[2] or f"{SIDE}x{SIDE}").split("x")))[::-1]
        density = float(found[3] or DENSITY)
    except ValueError:
        patch, density = (), DENSITY
    if len(patch) not in LONGEST_SIDES or 0 in patch or not 0 <= density <= 1:
        raise CellwrightError("a soup's size and density are written as in C1-16x16x16-0.5")
    soups = HashSoups.checked(text.decode(errors="replace"), found[1], patch, density)
    return Content(Dense(soups.of_texts([text])[0]), Grid.infinite(len(patch)))
