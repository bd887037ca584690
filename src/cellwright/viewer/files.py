"""Save what a viewer shows: the world, the picture, or the scene. The extension says which."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Literal

from cellwright import formats
from cellwright.base.errors import CellwrightError
from cellwright.cells.mixed_soup import recipe_of
from cellwright.outputs import saving
from cellwright.render import pictures, stills
from cellwright.scene import Scene
from cellwright.viewer.session import Session
from cellwright.viewer.viewpoint import Viewpoint

Kind = Literal["world", "picture", "scene"]
KINDS: tuple[Kind, ...] = ("world", "picture", "scene")


def extensions(kind: Kind) -> tuple[str, ...]:
    if kind == "world":
        return (*(it for entry in formats.FORMATS for it in entry.extensions), *saving.MODELS)
    return (".png",) if kind == "picture" else (".toml",)


def kind_of(name: str) -> Kind | None:
    return next((kind for kind in KINDS if name.lower().endswith(extensions(kind))), None)


def name_for(name: str, kind: Kind, ndim: int) -> str:
    """The name as it is if its extension is of this kind, and else with the usual one."""
    if (named := kind_of(name)) == kind:
        return name
    if named is not None:
        name = name[: -max(len(it) for it in extensions(named) if name.lower().endswith(it))]
    return name + (extensions(kind)[0] if kind != "world" else ".rle" if ndim < 3 else ".npz")


def path_of(name: str) -> Path:
    if not name.strip():
        raise CellwrightError("type a file's name first")
    return Path(os.path.expanduser(name.strip()))  # noqa: PTH111 - Path's raises on a strange user


def in_the_way(path: Path) -> Path | None:
    """A file that saving could replace."""
    written = [path]
    if kind_of(path.name) == "scene":
        written.append(path.with_name(f"{path.stem}-start.npz"))
    return next((it for it in written if os.path.lexists(it)), None)


def check(path: Path) -> None:
    if kind_of(path.name) is None:
        known = sorted(it for kind in KINDS for it in extensions(kind))
        raise CellwrightError(f"the name must end in one of {', '.join(known)}")
    saving.check_writable(path)


def save(path: Path, session: Session, viewpoint: Viewpoint) -> None:
    content, kind = session.simulation.view(), kind_of(path.name)
    if kind == "world":
        saving.save(content, path)
    elif kind == "scene":
        _save_scene(path, session, viewpoint)
    else:
        pixels = pictures.picture(viewpoint.content(), replace(viewpoint.shot, shows_edges=False))
        with saving.atomic_file(path) as file:
            stills.image_of(pixels).save(file, "PNG")


def _save_scene(path: Path, session: Session, viewpoint: Viewpoint) -> None:
    start, scene = session.start(), Scene(look=viewpoint.look())
    soup, grid = recipe_of(start.cells), start.grid
    if soup and grid.bounded and grid.plain and not start.rule_or_default().needs_file:
        recipe = replace(
            scene,
            rule=str(start.rule),
            size=grid.shape,
            boundary=grid.boundary,
            soup_size=None if soup.box == grid.box else soup.box.shape,
            density=soup.density,
            seed=soup.seed,
        )
        if (made := recipe.content()).cells == start.cells and made.rule == start.rule:
            recipe.save(path)
            return
    scene.save(path, start)
