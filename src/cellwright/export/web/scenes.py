"""Worlds, views and palettes as data. scripts/types.js describes what is made here."""

import dataclasses
import functools
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from cellwright import compiler
from cellwright.base.box import subtract
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.mixed_soup import recipe_of, soup_states
from cellwright.cells.phases import first_cell
from cellwright.compiler.circuits.adjustable import Adjustable
from cellwright.export.web import constants, kernels
from cellwright.export.web.archive import Archive, Json
from cellwright.export.web.fitting import Fitted, fits
from cellwright.formats import golly, rle_header
from cellwright.formats.phases import spelt_rule
from cellwright.render import director, frame, look, views
from cellwright.render.keyframes import value_at
from cellwright.render.palettes import PALETTES, Palette, palette_for
from cellwright.rules import neighborhoods
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import Neighborhood
from cellwright.rules.suffix import suffix_text
from cellwright.scene.scene import SOUP_DENSITY

# A page has an adjustable kernel for each of these, and takes the smallest that will do.
KERNEL_STATES = (2, 3, 5, 17, 256)
NEIGHBORHOODS = {
    2: (neighborhoods.MOORE, neighborhoods.VON_NEUMANN, neighborhoods.HEXAGONAL),
    3: (neighborhoods.MOORE_3D, neighborhoods.FACES_3D),
}


def describe(worlds: Sequence[Fitted], first: int, archive: Archive) -> Json:
    families: dict[tuple[Grid, tuple[Neighborhood, ...]], int] = {}

    def family_number(world: Fitted) -> int | None:
        rule, grid = world.rule, world.content.grid
        # A background is compiled into the commands, so its rule cannot change.
        if not isinstance(rule, Totalistic) or grid.boundary == "background":
            return None
        if grid.plain:  # the page sets the size itself, so all such worlds share their kernels
            grid = Grid((1,) * grid.ndim, grid.boundary)
        offered = tuple(dict.fromkeys((*NEIGHBORHOODS[grid.ndim], rule.neighborhood)))
        return families.setdefault((grid, offered), len(families))

    scenes = [_scene(it, archive) | {"family": family_number(it)} for it in worlds]
    names = dict.fromkeys(name for it in worlds for name in look.VIEWS[it.content.grid.ndim])
    return {
        "scenes": scenes,
        "first": first,
        "families": [
            [_adjustable(it, grid, archive) for it in offered] for grid, offered in families
        ],
        "views": {name: _view(name, archive) for name in names},
        "palettes": _plain(PALETTES),
        "frameFields": list(map(_camel_case, frame.Frame._fields)),
        "constants": constants.shared(),
    }


def _adjustable(neighborhood: Neighborhood, grid: Grid, archive: Archive) -> Json:
    rules = [Adjustable(neighborhood, frozenset(), frozenset(), most) for most in KERNEL_STATES]
    return {
        "letter": neighborhood.letter,
        "neighbors": len(neighborhood.offsets),
        "tiling": rules[0].tiling.name,
        "kernels": [kernels.kernel(it, grid, archive) for it in rules if fits(it, grid)],
    }


def _scene(world: Fitted, archive: Archive) -> Json:
    scene, content, rule, grid = world.scene, world.content, world.rule, world.content.grid
    notes, cells = content.notes, content.cells
    soup = recipe_of(cells)
    return {
        "name": scene.name,
        "title": world.title,
        "notes": notes_of(world),
        "size": grid.shape[::-1],
        "boundary": grid.boundary,
        "resizable": grid.plain and compiler.has_circuit(rule),
        "followed": world.was_unbounded,
        "generation": str(content.generation),
        "chanceSeed": str(notes.chance_seed) if rule.has_chance else None,
        "rule": {
            "text": str(rule),
            "states": rule.states,
            "tiling": rule.tiling.name,
            "decays": rule.decays,
            "backgroundPeriod": rule.background_period,
        },
        "kernel": kernels.kernel(rule, grid, archive),
        "cells": None if soup else archive.data(kernels.packed_cells(cells, rule, grid)),
        "soup": {
            "seed": soup and soup.seed,
            "density": SOUP_DENSITY if scene.density is None else scene.density,
            "extent": (scene.soup_size or ((1, 0) if rule.adds_rows else (0,) * grid.ndim))[::-1],
            "onTop": rule.adds_rows,
            "states": soup_states(rule),
        },
        "view": scene.look.view_of(grid.ndim),
        "palettes": {name: _plain(palette_of(world, name)) for name in look.VIEWS[grid.ndim]},
        "camera": _camera(world),
        "scale": scene.look.scale,
        "cut": scene.look.cut,
        "rle": {
            "notes": list(rle_header.note_lines(notes)),
            "suffix": suffix_text(grid),
            "appendix": golly.rule_section(rule),
            "canHold": _rle_can_hold(world),
            "phases": [_rle_phase(content, generation) for generation in (0, 1)],
        },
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


def _rle_phase(content: Content, generation: int) -> Json:
    """A file begins with its rule's first step, and with a cell that begins a block."""
    rule = content.rule_or_default()
    spelt = spelt_rule(dataclasses.replace(content, generation=generation))
    margins = [
        [subtract((y, x), first_cell(rule, generation, (y, x)))[::-1] for x in (0, 1)]
        for y in (0, 1)
    ]
    return {"rule": None if spelt == rule else str(spelt), "margins": margins}


def _rle_can_hold(world: Fitted) -> bool:
    try:
        golly.check_grid(world.content)
    except CellwrightError:
        return False
    return world.content.grid.ndim == 2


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
