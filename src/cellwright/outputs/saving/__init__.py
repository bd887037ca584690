"""Pick a writer by a file's extension, and write so that a failure changes nothing."""

import gzip
import io
import os
from collections.abc import Callable, Iterable
from typing import Any, BinaryIO, cast

import numpy as np
from numpy.typing import NDArray

from cellwright import formats
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.formats import rle, vox
from cellwright.outputs.saving.atomic import PathName as PathName
from cellwright.outputs.saving.atomic import atomic_file as atomic_file
from cellwright.outputs.saving.atomic import check_writable as check_writable
from cellwright.outputs.saving.atomic import naming as naming
from cellwright.render import stills
from cellwright.render.ages import Ages
from cellwright.render.look import Look
from cellwright.render.palettes import palette_for

# gzip's default of 9 is many times slower on runs, for a file that is hardly smaller.
GZIP_LEVEL = 4
CELL_FORMATS = {extension: entry for entry in formats.FORMATS for extension in entry.extensions}
EXTENSIONS = (*CELL_FORMATS, vox.EXTENSION, *stills.EXTENSIONS)
PLAIN = Look()


def save(content: Content, path: PathName, look: Look = PLAIN, ages: Ages | None = None) -> None:
    """Write in the format that the extension names. Formats of cells have no use for `look`."""
    check(content, path, look)
    with atomic_file(path) as file:
        write(content, file, path, look, lambda: stills.draw(content, look, ages))


def look_for(path: PathName, options: dict[str, Any]) -> Look:
    """A user's picture options. Those that the file would not show are refused."""
    look = Look.checked(**options)
    with naming(path):
        extension = _extension(path)
        for name, value in options.items():
            shown = extension in stills.EXTENSIONS or (extension, name) == (
                vox.EXTENSION,
                "palette",
            )
            if value is not None and not shown:
                raise CellwrightError(f"{name} is for pictures, such as a .png")
    return look


def check(content: Content, path: PathName, look: Look = PLAIN) -> int:
    """Raise if `save` is sure to fail, else give the fewest bytes that the file can take.

    This is quick, and leaves nothing behind.
    """
    size = 0
    with naming(path):
        if (extension := _extension(path)) in stills.EXTENSIONS:
            stills.check(content, look, extension)
        elif extension == vox.EXTENSION:
            vox.check(content)
        else:
            size = CELL_FORMATS[extension].check(content)
            size = 0 if extension.endswith(".gz") else size
    check_writable(path, size)
    return size


def write(
    content: Content,
    file: BinaryIO,
    path: PathName,
    look: Look = PLAIN,
    draw: Callable[[], stills.Pixels] | None = None,
) -> None:
    """Write what `save` would, to a file that is already open. `check` must have passed.

    `draw` gives the picture, if the caller shares one among several files.
    """
    with naming(path):
        if (extension := _extension(path)) in stills.EXTENSIONS:
            pixels = draw() if draw else stills.draw(content, look)
            stills.write(pixels, file, extension, crisp=look.view_of(content.grid.ndim) == "flat")
        elif extension == vox.EXTENSION:
            vox.write(content, file, _vox_colors(content, look))
        elif extension.endswith(".gz"):
            with gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) as zipped:
                CELL_FORMATS[extension].write(content, cast(BinaryIO, zipped))
        else:
            CELL_FORMATS[extension].write(content, file)


def picture_extension(name: str) -> str | None:
    return next(filter(name.lower().endswith, stills.EXTENSIONS), None)


def _extension(path: PathName) -> str:
    if extension := next(filter(os.fspath(path).lower().endswith, EXTENSIONS), None):
        return extension
    if os.fspath(path).lower().endswith((".mp4", ".webm")):
        raise CellwrightError(
            "this saves one generation; for a movie, use `World.film` or `cellwright run`"
        )
    raise CellwrightError(f"the name must end in {one_of(EXTENSIONS)}")


def one_of(extensions: Iterable[str]) -> str:
    plain = sorted(extension for extension in extensions if not extension.endswith(".gz"))
    return f"one of {', '.join(plain)}; a text format may add .gz"


def _vox_colors(content: Content, look: Look) -> NDArray[np.uint8]:
    """A palette by distance gets as many shells as a model's colours allow."""
    states, palette = content.states, palette_for(look.palette, "voxels")
    table = palette.table(states).astype(float)
    shells = vox.MOST_COLORS // (states - 1) if palette.by_distance else 1
    tints = table[256 + ((np.arange(shells) + 0.5) * 256 / shells).astype(int)]
    return np.asarray(table[1:states, None] * tints / 255).round().astype(np.uint8)


def write_rle(content: Content, file: BinaryIO) -> None:
    rle.check(content)
    rle.write(content, file)


def rle_text(content: Content) -> str:
    file = io.BytesIO()
    write_rle(content, file)
    return file.getvalue().decode()
