"""Pick a writer by a file's extension, and write so that a failure changes nothing."""

import gzip
import io
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, BinaryIO, cast

from cellwright import formats
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.formats import rle, vox
from cellwright.outputs import meshes
from cellwright.outputs.meshes import voxels
from cellwright.outputs.saving.atomic import PathName as PathName
from cellwright.outputs.saving.atomic import atomic_file as atomic_file
from cellwright.outputs.saving.atomic import check_writable as check_writable
from cellwright.outputs.saving.atomic import naming as naming
from cellwright.render import stills
from cellwright.render.ages import Ages, shown
from cellwright.render.look import MESH_OPTIONS, READERS, Look

# gzip's default of 9 is many times slower on runs, for a file that is hardly smaller.
GZIP_LEVEL = 4
CELL_FORMATS = {extension: entry for entry in formats.FORMATS for extension in entry.extensions}
MODELS = (vox.EXTENSION, *meshes.FORMATS)
COLORED_MODELS = (vox.EXTENSION, *(name for name, it in meshes.FORMATS.items() if it.colored))
EXTENSIONS = (*CELL_FORMATS, *MODELS, *stills.EXTENSIONS)
COLOR_OPTIONS = ("palette", "color_by")
PLAIN = Look()


def save(content: Content, path: PathName, look: Look = PLAIN, ages: Ages | None = None) -> None:
    """Write in the format that the extension names. Formats of cells have no use for `look`."""
    check(content, path, look)
    with atomic_file(path) as file:
        held = held_by(path, content, ages)
        write(held, file, path, look, lambda: stills.draw(content, look, ages))


def look_for(path: PathName, options: dict[str, Any]) -> Look:
    """A user's picture and mesh options. Those that the file would not show are refused."""
    given = {name: value for name, value in options.items() if value is not None}
    shaping = {name: READERS[name](given[name]) for name in MESH_OPTIONS if name in given}
    look = Look.checked(**{name: it for name, it in options.items() if name not in MESH_OPTIONS})
    with naming(path):
        extension = _extension(path)
        for name in given:
            if not shows(extension, name):
                kind = "meshes, such as a .stl" if name in shaping else "pictures, such as a .png"
                raise CellwrightError(f"{name} is for {kind}")
    return replace(look, **shaping)


def shows(name: str, option: str) -> bool:
    """Whether an option of a `Look` has an effect on a file of one generation."""
    if option in MESH_OPTIONS:
        return name.lower().endswith(tuple(meshes.FORMATS))
    return bool(picture_extension(name)) or (option in COLOR_OPTIONS and is_colored_model(name))


def is_colored_model(path: PathName) -> bool:
    return os.fspath(path).lower().endswith(COLORED_MODELS)


def held_by(path: PathName, content: Content, ages: Ages | None) -> Content:
    """What to write: a model shows any ages as its colours."""
    return shown(content, ages) if is_colored_model(path) else content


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
        elif extension in meshes.FORMATS:
            meshes.check(content, look)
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
            voxels.write(content, look, file)
        elif extension in meshes.FORMATS:
            meshes.write(content, look, extension, file)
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


def write_rle(content: Content, file: BinaryIO) -> None:
    rle.check(content)
    rle.write(content, file)


def rle_text(content: Content) -> str:
    file = io.BytesIO()
    write_rle(content, file)
    return file.getvalue().decode()
