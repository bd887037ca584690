"""Keep the work of a run that cannot finish."""

import contextlib
import itertools
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from cellwright.base.errors import CellwrightError
from cellwright.base.escaping import CONTROL

# Leaves room for the ending within the 255 bytes of a file name.
LONGEST_NAME = 50


def save_apart(save: Callable[[Path], None], folder: Path, name: str, extension: str) -> Path:
    """Call `save` with a path that nothing had: in `folder`, else in the temporary folder.

    The path is an empty file or, with no extension, an empty folder.
    """
    name = re.sub(r"-stopped(-[0-9]+)?$", "", CONTROL.sub("_", name))[:LONGEST_NAME].lstrip("-")
    try:
        return _save_in(folder, save, name, extension)
    except (OSError, CellwrightError):
        return _save_in(Path(tempfile.gettempdir()), save, name, extension)


def _save_in(folder: Path, save: Callable[[Path], None], name: str, extension: str) -> Path:
    for number in itertools.count(1):
        path = folder / f"{name}-stopped{f'-{number}' if number > 1 else ''}{extension}"
        try:  # claims the name, even against another run
            path.touch(exist_ok=False) if extension else path.mkdir()
        except FileExistsError:
            continue
        break
    try:
        save(path)
    except BaseException:
        with contextlib.suppress(OSError):  # a folder that has some of the work stays
            path.unlink() if extension else path.rmdir()
        raise
    return path
