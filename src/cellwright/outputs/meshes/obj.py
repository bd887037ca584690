"""Wavefront's OBJ, in one file: each point has its sRGB colour after its place.

Lines are put together from tables of words, since formatting each number is much slower.
"""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from cellwright.outputs.meshes.surface import Surface
from cellwright.render.palettes import Colors

Words = NDArray[np.bytes_]

HEADER = b"# Made by cellwright. A cell is one unit, and y is up.\no cells\n"
THOUSAND = 1000
GROUP = 10_000  # a point's number is written as two groups of digits


def write(surface: Surface, colors: Colors, file: BinaryIO) -> None:
    file.write(HEADER)
    _write_points(surface, colors, file)
    file.write(b"s 1\n" if surface.smooth else b"s off\n")
    firsts = _words([" ", *(f" {it}" for it in range(1, surface.point_count // GROUP + 1))])
    lasts = _words(f"{it:0{digits}}" for digits in (1, 4) for it in range(GROUP))
    for quads in surface.quads():
        numbers = quads.T + 1
        high = numbers // GROUP
        low = numbers - (high - (high > 0)) * GROUP
        pairs = zip(firsts.take(high), lasts.take(low), strict=True)
        _write_lines(file, _words("f"), *(it for pair in pairs for it in pair), _words("\n"))


def _write_points(surface: Surface, colors: Colors, file: BinaryIO) -> None:
    farthest = int(np.abs([surface.low, surface.high]).max()) + 1
    wholes = _words(f" {sign}{it}" for it in range(farthest + 1) for sign in ("", "-"))
    fractions = _words(f".{it:03}" for it in range(THOUSAND))
    # Three decimals tell the 256 levels apart. A bare 1 is read by some as one of those levels.
    tints = _words(" {:.3f} {:.3f} {:.3f}\n".format(*color / 255) for color in colors)
    for places, numbers, _ in surface.points():
        columns = []
        for along in places.T:
            size = np.abs(along) + 0.5 / THOUSAND
            columns.append(wholes.take(2 * size.astype(np.intp) + (along < 0)))
            if surface.smooth:
                columns.append(fractions.take((size % 1 * THOUSAND).astype(np.intp), mode="clip"))
        _write_lines(file, _words("v"), *columns, tints.take(numbers))


def _words(texts: Iterable[str]) -> Words:
    return np.array(list(texts), np.bytes_)


def _write_lines(file: BinaryIO, *columns: Words) -> None:
    """A column of one word repeats it."""
    lines = np.empty(max(map(len, columns)), [("", column.dtype) for column in columns])
    for name, column in zip(lines.dtype.names or (), columns, strict=True):
        lines[name] = column
    file.write(lines.tobytes().translate(None, b"\0"))  # short words are padded with zeros
