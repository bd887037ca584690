"""The folder that a search or a census writes, and the page in it."""

import os
from collections.abc import Iterable
from pathlib import Path

from cellwright.base.errors import CellwrightError
from cellwright.outputs import saving

PAGE = "index.html"


def make(folder: Path, work: str, outputs: Iterable[str]) -> None:
    """For new work, which must not replace files that it did not write."""
    for name in outputs:
        if os.path.lexists(folder / name):
            raise CellwrightError(
                f"{folder} holds no {work} to resume, and a new one would replace its {name}; "
                "choose another folder"
            )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise CellwrightError(f"cannot make the folder {folder}: it is a file") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise CellwrightError(f"cannot make the folder {folder}: {cause}") from None


def write_page(folder: Path, package: str, **values: object) -> None:
    """Fill in the template in the package's `page` folder. It may include files from this one's."""
    import jinja2

    loaders = [jinja2.PackageLoader(name, "page") for name in (package, __package__)]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    text = environment.get_template(PAGE).render(**values)
    with saving.atomic_file(folder / PAGE) as file:
        file.write(text.encode())
