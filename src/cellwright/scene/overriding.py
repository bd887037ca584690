"""Lay options over a scene's. Those of the scene's that then make no sense are dropped."""

from cellwright.base.grid import Grid
from cellwright.cells.placement import grid_for
from cellwright.render.look import VIEWS
from cellwright.rules import split_suffix
from cellwright.rules.suffix import suffix_text
from cellwright.scene.values import SHAPE_OPTIONS, SOUP_OPTIONS, Options, dimensions, known_rule


def overridden(scene: Options, flags: Options) -> Options:
    kept, (name, grid) = dict(scene), _name_and_grid(scene)
    if grid is not None and flags.keys() & {"rule", "size", "boundary"}:
        if not (grid.plain and grid.bounded):
            flags = _with_grid(name, grid, flags)
        # With the rule's grid as a size and a boundary, each of the three can be replaced alone.
        kept = _as_options(grid) | kept | {"rule": name}
    for name in _superseded(kept, flags):
        kept.pop(name, None)
    merged = kept | flags
    grid = _name_and_grid(merged)[1]
    size = merged.get("size") or (grid and grid.shape)
    if size and "soup_size" not in flags and len(kept.get("soup_size", ())) == len(size):
        pairs = zip(kept["soup_size"], size, strict=True)
        merged["soup_size"] = tuple(min(extent, side or extent) for extent, side in pairs)
    return merged


def _name_and_grid(options: Options) -> tuple[str, Grid | None]:
    if (rule := known_rule(text := options.get("rule", "Life"))) is None:
        return split_suffix(text)
    return text if rule._grid is None else text.rpartition(":")[0], rule._grid


def _as_options(grid: Grid) -> Options:
    return {"size": grid.shape, "boundary": grid.boundary} if grid.plain and grid.bounded else {}


def _with_grid(name: str, grid: Grid, flags: Options) -> Options:
    """Flags that keep a grid which only a suffix can name, unless they replace it."""
    rule = flags.get("rule", name)
    if _name_and_grid(flags)[1] is not None or dimensions(rule) != 2:
        return flags
    grid = grid_for(grid, flags.get("size"), flags.get("boundary"))
    if grid.boundary == "infinite":
        return flags | {"boundary": "infinite"}
    return flags | (_as_options(grid) or {"rule": rule + suffix_text(grid)})


def _superseded(scene: Options, flags: Options) -> set[str]:
    names: set[str] = set()
    if flags.keys() & {"source", "cells"}:
        names |= {"source", "cells", *SOUP_OPTIONS, *SHAPE_OPTIONS}
    elif scene.keys() & {"source", "cells"}:  # a soup's size still counts on the infinite grid
        if flags.get("boundary") == "infinite":
            names.add("size")
        if "size" in flags and scene.get("boundary") == "infinite":
            names.add("boundary")

    before: str = scene.get("rule", "Life")
    rule: str = flags.get("rule", before)
    if _name_and_grid(flags)[1] is not None:
        names |= {"size", "boundary"}
    if _without_grid(rule) != _without_grid(before):
        names |= {"description", "credit"}
    ndim, ndim_before = dimensions(rule), dimensions(before)
    if "extrude" in flags and "extrude" not in scene and ndim_before == 2:
        names, ndim = names | {"rule", "size", "boundary", "description", "credit"}, 3
    names |= {name for name in ("size", "soup_size") if _unsuited(scene, flags, name, ndim)}

    view = scene.get("view", VIEWS[ndim_before][0])
    if (ndim != ndim_before and view not in VIEWS[ndim]) or flags.get("view", view) != view:
        names |= {
            "view",
            "camera",
            "scale",
            "cut",
            "orbit",
            "look_at",
            "samples",
            "glow",
            "aperture",
            "floor",
            "trails",
        }
    if flags.keys() & {"every", "frames"}:  # two ways to say how long a movie is
        names |= {"every", "frames"}
    if flags.keys() & {"camera", "scale"}:  # two ways to say how close the camera is
        names |= {"camera", "scale"} if view == "flat" else {"scale"}
    return names


def _without_grid(text: str) -> str:
    rule = known_rule(text)
    return text.partition(":")[0] if rule is None else str(rule._transition)


def _unsuited(scene: Options, flags: Options, name: str, ndim: int) -> bool:
    return "rule" in flags and name in scene and len(scene[name]) != ndim
