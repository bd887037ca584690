"""What a SOURCE names: standard input, a pattern or array file, a scene, a preset or an apgcode."""

import difflib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cellwright import formats
from cellwright.base.errors import CellwrightError, in_context, suggesting
from cellwright.cells import hashsoups
from cellwright.formats import apgcode, zips
from cellwright.formats.source import Source
from cellwright.outputs import saving
from cellwright.render.look import VIEWS
from cellwright.rules import rule_folders
from cellwright.scene import rule_keys, toml
from cellwright.scene.overriding import overridden
from cellwright.scene.values import Options, dimensions

STANDARD_INPUT = "-"
EXTENSION = ".toml"
PRESETS = Path(__file__).parent / "preset_files"
# A scene's source may be another scene. A chain this long is a circle.
LONGEST_CHAIN = 8


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob(f"*{EXTENSION}"))


def options_of(source: str, folder: Path | None = None, depth: int = 0) -> Options:
    """`folder` is that of the scene file which names the source."""
    if folder is None and source == STANDARD_INPUT:
        return {"source": source}
    path = source if folder is None else os.fspath(folder / source)
    if "\n" in source or "\0" in source:
        return {"source": path}  # the reader explains
    if hashsoups.SOURCE.fullmatch(source) and not os.path.lexists(path):
        return {"cells": source}
    missing = not source or _is_missing(path)
    if (missing or os.path.isdir(path)) and source in preset_names():  # noqa: PTH112 - never raises
        return _read_scene(PRESETS / f"{source}{EXTENSION}", depth)
    if apgcode.resembles(source) and not os.path.lexists(path):  # it may be too long for a name
        if apgcode.needs_rule(source):
            return {"cells": source}  # it is read once the rule is known
        with named_in_errors(source if len(source) <= 60 else f"{source[:40]}..."):
            return {"cells": saving.rle_text(apgcode.content_of(source))}
    if (named := apgcode.with_rule(source)) and not os.path.lexists(path.removesuffix(named[1])):
        return {"cells": named[0], "rule": named[1]}
    if missing:
        hint = suggesting(_near_names(Path(path)))
        kind = "file" if Path(path).suffix else "file or preset"
        raise CellwrightError(f"{path if source else repr(source)}: no such {kind}{hint}")
    if path.lower().endswith(EXTENSION):
        return _read_scene(Path(path), depth)
    return {"source": os.path.abspath(path) if path == STANDARD_INPUT else path}  # noqa: PTH100


@contextmanager
def named_in_errors(label: str | None) -> Iterator[None]:
    """Say which file a refusal is about, since a script may be running hundreds."""
    try:
        yield
    except CellwrightError as error:
        label = "standard input" if label == STANDARD_INPUT else label
        if not label or f"{label}: " in str(error):
            raise
        raise in_context(label, error) from None


def _read_scene(path: Path, depth: int) -> Options:
    with named_in_errors(str(path)):
        if depth > LONGEST_CHAIN:
            raise CellwrightError("its source leads back to itself")
        try:
            with path.open("rb") as file:
                options = toml.options_in(Source(file).text)
        except OSError as error:
            raise CellwrightError(f"cannot read it: {error.strerror}") from None
        if "rule_dir" in options:
            folder = os.path.expanduser(options["rule_dir"])  # noqa: PTH111 - never raises
            options["rule_dir"] = os.fspath(path.parent / folder)
        source = options.pop("source", None)
        inherited = {} if source is None else options_of(source, path.parent, depth + 1)
        if keys := {key: options.pop(key) for key in rule_keys.KEYS if key in options}:
            options["rule"] = rule_keys.rule_of(keys, _dimensions(inherited | options))
        return overridden(inherited, options)


def _dimensions(options: Options) -> int:
    """Counts alone do not tell a 2D rule from a 3D one. The rest of the scene usually does."""
    if shape := options.get("size") or options.get("soup_size"):
        return len(shape)
    if options.keys() & {"extrude", "voxels"}:
        return 3
    if "rule" in options:
        return dimensions(options["rule"])
    if "source" in options:
        folders = rule_folders(options.get("rule_dir"))
        return formats.read(options["source"], None, folders).grid.ndim
    if apgcode.resembles(options.get("cells", "")):
        return apgcode.dimensions(options["cells"])
    if hashsoups.SOURCE.fullmatch(options.get("cells", "")):
        return hashsoups.content_of(options["cells"]).grid.ndim
    return 2 if "cells" in options or options.get("view") in VIEWS[2] else 3


def _is_missing(path: str) -> bool:
    try:
        zips.split(path)[0].stat()
    except OSError as error:  # The reader explains the other causes.
        return isinstance(error, FileNotFoundError)
    return False


def _near_names(path: Path) -> list[str]:
    try:
        names = {entry.name.lower(): str(entry) for entry in sorted(path.parent.iterdir())}
    except OSError:
        names = {}
    presets = [name for name in preset_names() if name not in names]
    names |= {name: name for name in presets}
    # Extensions are left out of the comparison: they would make all short names look alike.
    wanted = path.name.lower().partition(".")[0]
    stems = {name: name.partition(".")[0] for name in names}
    near = difflib.get_close_matches(wanted, set(stems.values()) - {""}, cutoff=0.65)
    near += [name for name in presets if wanted in name.split("-") and name not in near]
    return [names[name] for stem in near for name in stems if stems[name] == stem][:3]
