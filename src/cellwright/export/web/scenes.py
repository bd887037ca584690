"""Worlds, views and palettes as data. scripts/types.js describes what is made here."""

import dataclasses
import functools
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from cellwright import compiler
from cellwright.base.grid import Grid
from cellwright.cells.mixed_soup import recipe_of, soup_states
from cellwright.compiler.circuits.adjustable import Adjustable
from cellwright.compiler.circuits.isotropic import AdjustableIsotropic
from cellwright.export.web import constants, files, kernels
from cellwright.export.web.archive import Archive, Json
from cellwright.export.web.fitting import Fitted, fits
from cellwright.render import director, frame, look, views
from cellwright.render.keyframes import value_at
from cellwright.render.palettes import PALETTES, Palette, palette_for
from cellwright.rules import neighborhoods
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import Neighborhood
from cellwright.rules.notations import life_like
from cellwright.rules.transition import Transition
from cellwright.scene.scene import SOUP_DENSITY

# A page has an adjustable kernel for each of these, and takes the smallest that will do.
KERNEL_STATES = (2, 3, 5, 17, 256)
NEIGHBORHOODS = {
    2: (neighborhoods.MOORE, neighborhoods.VON_NEUMANN, neighborhoods.HEXAGONAL),
    3: (neighborhoods.MOORE_3D, neighborhoods.FACES_3D),
}


def describe(
    worlds: Sequence[Fitted], first: int, hosts: Sequence[Fitted], archive: Archive
) -> Json:
    """`hosts` are the blank worlds in which a visitor's patterns open."""
    families: dict[tuple[Grid, tuple[Neighborhood, ...]], int] = {}

    def family_number(world: Fitted) -> int | None:
        rule, grid = world.rule, world.content.grid
        neighborhood = _edited_neighborhood(rule)
        # A background is compiled into the commands, so its rule cannot change.
        if neighborhood is None or grid.boundary == "background":
            return None
        if grid.plain:  # the page sets the size itself, so all such worlds share their kernels
            grid = Grid((1,) * grid.ndim, grid.boundary)
        offered = tuple(dict.fromkeys((*NEIGHBORHOODS[grid.ndim], neighborhood)))
        return families.setdefault((grid, offered), len(families))

    scenes = [_scene(it, archive) | {"family": family_number(it)} for it in (*worlds, *hosts)]
    names = dict.fromkeys(name for it in worlds for name in look.VIEWS[it.content.grid.ndim])
    return {
        "scenes": scenes[: len(worlds)],
        "hosts": scenes[len(worlds) :],
        "first": first,
        "families": [
            [_adjustable(it, grid, archive) for it in offered] for grid, offered in families
        ],
        "views": {name: _view(name, archive) for name in names},
        "palettes": _plain(PALETTES),
        "frameFields": list(map(_camel_case, frame.Frame._fields)),
        "constants": constants.shared(),
    }


def _edited_neighborhood(rule: Transition) -> Neighborhood | None:
    """That of a rule which the page's editor can spell."""
    if isinstance(rule, Lookup) and life_like.SPELLING.fullmatch(str(rule).upper()):
        return neighborhoods.MOORE
    return rule.neighborhood if isinstance(rule, Totalistic) else None


def _adjustable(neighborhood: Neighborhood, grid: Grid, archive: Archive) -> Json:
    rules = [Adjustable(neighborhood, frozenset(), frozenset(), most) for most in KERNEL_STATES]
    lettered = KERNEL_STATES if neighborhood == neighborhoods.MOORE else ()

    def described(family: Iterable[Transition]) -> list[Json]:
        return [kernels.kernel(it, grid, archive) for it in family if fits(it, grid)]

    return {
        "letter": neighborhood.letter,
        "neighbors": len(neighborhood.offsets),
        "tiling": rules[0].tiling.name,
        "kernels": described(rules),
        "isotropicKernels": described(AdjustableIsotropic("", 0, most) for most in lettered),
    }


def _scene(world: Fitted, archive: Archive) -> Json:
    scene, content, rule, grid = world.scene, world.content, world.rule, world.content.grid
    notes, cells = content.notes, content.cells
    soup, is_line = recipe_of(world.as_saved.cells), world.as_saved.grid.ndim == 1
    on_top = rule.adds_rows or is_line
    extent = scene.soup_size or ((1, 0) if on_top else (0,) * grid.ndim)
    return {
        "name": scene.name,
        "title": world.title,
        "notes": notes_of(world),
        "size": grid.shape[::-1],
        "boundary": grid.boundary,
        "resizable": grid.plain and compiler.has_circuit(rule),
        "followed": world.was_unbounded,
        # A Wolfram rule's first row lies at the top edge, and never crosses it.
        "openAxes": (world.open_axes[0] and not rule.adds_rows, *world.open_axes[1:])[::-1],
        "isLine": is_line,
        "generation": str(content.generation),
        "chanceSeed": str(notes.chance_seed) if rule.has_chance else None,
        "rule": {
            "text": str(rule),
            "states": rule.states,
            "tiling": rule.tiling.name,
            "decays": rule.decays,
            "backgroundPeriod": rule.background_period,
        },
        "reach": rule.reach,
        "compiledRule": str(rule),
        "kernel": kernels.kernel(rule, grid, archive),
        "cells": None if soup else archive.data(kernels.packed_cells(cells, rule, grid)),
        "soup": {
            "seed": soup and soup.seed,
            "density": SOUP_DENSITY if scene.density is None else scene.density,
            "extent": (1, *extent)[-grid.ndim :][::-1],
            "onTop": on_top,
            "states": soup_states(world.as_saved.rule_or_default()),
        },
        "view": scene.look.view_of(grid.ndim),
        "palettes": {name: _plain(palette_of(world, name)) for name in look.VIEWS[grid.ndim]},
        "camera": _camera(world),
        "scale": scene.look.scale,
        "cut": scene.look.cut,
        **files.described(world.as_saved),
    }


def notes_of(world: Fitted) -> list[str]:
    scene, notes = world.scene, world.content.notes
    credit = scene.credit or notes.author
    lines = (scene.description, *notes.comments, credit and f"By {credit}")
    return [line for line in lines if line]


def _camera(world: Fitted) -> tuple[float, float, float] | None:
    """Its distance is in sides of the page's grid. On an infinite one, they were the pattern's."""
    camera, content = value_at(world.scene.look.camera, Fraction(0)), world.content
    if not (camera and world.was_unbounded and (bounds := content.cells.bounds())):
        return camera
    yaw, pitch, distance = camera
    return yaw, pitch, distance * max(bounds.shape) / max(content.grid.shape)


def palette_of(world: Fitted, view: str) -> Palette:
    look = world.scene.look
    return palette_for(look.palette, view, look.color_by).suited_to(world.rule)


def _view(name: str, archive: Archive) -> Json:
    shaders = []
    for it in views.VIEWS[name]:
        programs = [it] if isinstance(it, views.Compute) else [draw.program for draw in it.draws]
        shaders += [program.shader for program in programs]
    return {
        "passes": _plain(views.VIEWS[name]),
        "shaders": {shader: archive.text(views.shader_source(shader)) for shader in shaders},
        "angles": director.ANGLES[name],
        "margin": director.MARGIN[name],
    }


def _plain(value: Any) -> Any:
    """Dataclasses as dictionaries, with JavaScript's spelling of their fields."""
    if dataclasses.is_dataclass(value):
        return {_camel_case(name): _plain(it) for name, it in vars(value).items()}
    if isinstance(value, dict):
        return {key: _plain(it) for key, it in value.items()}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _camel_case(name: str) -> str:
    return functools.reduce(lambda text, word: text + word.capitalize(), name.split("_"))
