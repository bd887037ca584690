"""Watch and edit a world as it runs: in a window, a notebook or a terminal.

`app.Viewer` and what it imports know nothing of screens. `window` puts one on a canvas, beside a
panel; `desktop` and `notebook` supply the canvas; `terminal` has a screen of its own.
"""

import functools
import io
from typing import Any

from cellwright.base.errors import CellwrightError
from cellwright.base.forks import Turns
from cellwright.engines.simulation import Simulation
from cellwright.render import stills
from cellwright.render.look import Look
from cellwright.scene import Scene

THUMBNAIL_SIZE = (480, 360)


def show(
    simulation: Simulation,
    look: Look,
    *,
    scene: Scene | None = None,
    paused: bool = False,
    terminal: bool = False,
    turns: Turns | None = None,
) -> Any:
    """In a notebook, returns a live widget. Elsewhere, returns when the user closes the view.

    A widget outlives this call, so it takes `turns` with the world's other users.
    """
    from cellwright.viewer import desktop, notebook
    from cellwright.viewer.app import Viewer

    look.view_of(simulation.grid.ndim)
    name = (scene and scene.name) or simulation.notes.name or "world"
    make_viewer = functools.partial(Viewer, simulation, name=name, scene=scene, paused=paused)
    if terminal:
        from cellwright.viewer.terminal import show as show_in_terminal

        return show_in_terminal(make_viewer, look, simulation.grid.ndim)
    if notebook.is_running():
        return notebook.show(make_viewer, look, simulation, turns)
    return desktop.show(make_viewer, look)


def thumbnail(simulation: Simulation) -> bytes | None:
    """A small PNG of the world, or `None` if it cannot be drawn here."""
    file = io.BytesIO()
    try:
        pixels = stills.draw(simulation.view(), Look(resolution=_thumbnail_size(simulation)))
    except CellwrightError:
        return None
    stills.image_of(pixels).save(file, "PNG")
    return file.getvalue()


def _thumbnail_size(simulation: Simulation) -> tuple[int, int]:
    """A 2D grid keeps its shape, at a whole number of pixels a cell where that is possible."""
    grid, longest = simulation.grid, max(THUMBNAIL_SIZE) + 32
    if grid.ndim != 2 or not grid.bounded:
        return THUMBNAIL_SIZE
    (height, width), side = grid.shape, max(grid.shape)
    pixels = longest if side > longest else side * min(16, longest // side)
    return max(1, width * pixels // side), max(1, height * pixels // side)
