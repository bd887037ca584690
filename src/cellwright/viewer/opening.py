"""Opening a file or a preset, and going on to its neighbours in the folder."""

import re
from pathlib import Path

from cellwright.base.errors import CellwrightError
from cellwright.engines.simulation import Simulation
from cellwright.formats import zips
from cellwright.render.look import Look
from cellwright.rules import Rule
from cellwright.scene import Scene, presets, sources
from cellwright.viewer import files
from cellwright.viewer.app import Viewer
from cellwright.viewer.errands import Check
from cellwright.viewer.origin import Origin, preset_file

# Pictures open too, but a folder of patterns often has one of each pattern.
OTHER_BROWSED = (sources.EXTENSION, ".zip")


def open_named(viewer: Viewer, name: str) -> None:
    """A file, a preset or a folder's first pattern. A .rule file becomes the world's rule."""
    path = files.path_of(name)
    if path.suffix.lower() == ".rule":
        doing = f"reading {path.name}"
        viewer.errands.start("file", doing, lambda _: Rule(str(path)), viewer.set_rule)
        return
    if path.is_dir() and name.strip() not in sources.preset_names():
        path = _patterns_in(path)[0]
    source = str(path.absolute() if str(path) == sources.STANDARD_INPUT else path)
    _open(viewer, source, browsing=False)


def open_preset(viewer: Viewer, name: str) -> None:
    """Even if a file here has the same name."""
    _open(viewer, str(preset_file(name)), browsing=False)


def browse(viewer: Viewer, steps: int) -> None:
    """From a file to another in its folder, and from a preset to another."""
    if (present := viewer.browsed or viewer.session.origin.file) is None:
        raise CellwrightError("this world is not from a file, so it has no folder to go through")
    if present.parent == sources.PRESETS:
        paths = [preset_file(name) for name in presets()]
    else:  # the present one may have been deleted, or have an unusual extension
        paths = sorted({*_patterns_in(present.parent), present}, key=_natural_order)
    if not 0 <= (index := paths.index(present) + steps) < len(paths):
        end = "last" if steps > 0 else "first"
        raise CellwrightError(f"{present.name} is the {end} pattern in its folder")
    # Noted at once, so that the next press goes on past a slow file or a bad one.
    viewer.browsed = paths[index]
    _open(viewer, str(paths[index]), browsing=True, place=f"{index + 1} of {len(paths)}")


def _open(viewer: Viewer, source: str, *, browsing: bool, place: str = "") -> None:
    world, rule_dir = viewer.simulation, viewer.rule_dir

    def load(check: Check) -> tuple[Origin, Simulation, Look]:
        scene = Scene.of(source)
        scene = scene.overridden(rule_dir=scene.rule_dir or rule_dir)
        content = scene.content()
        scene.look.view_of(content.grid.ndim)
        check()
        started = Simulation(content, world.requested_engine, world.threads, world.memory)
        with scene.named_in_errors():
            started.engine()
        return Origin.of(content, scene.name, scene), started, scene.look

    def show(loaded: tuple[Origin, Simulation, Look]) -> None:
        origin, started, look = loaded
        session, had_edits = viewer.session, viewer.session.has_unsaved_edits
        session.open(origin, started, browsing=browsing)
        viewer.opened(look)
        if not browsing:
            session.set_running(not viewer.opens_paused)
        words = f"{Path(source).name}, {place}" if place else origin.description
        viewer.tell("; ".join(filter(None, (words, "undo returns to your edits" * had_edits))))

    viewer.errands.start("file", f"opening {Path(source).name}", load, show)


def _patterns_in(folder: Path) -> list[Path]:
    found = [
        path
        for path in folder.absolute().iterdir()
        if (zips.PATTERN.search(path.name) or path.suffix.lower() in OTHER_BROWSED)
        and not path.name.startswith(".")
    ]
    if not found:
        raise CellwrightError(f"{folder} holds no patterns")
    return sorted(found, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    """p8 comes before p15."""
    parts = re.split(r"([0-9]+)", path.name.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name
