"""The window as a widget in a notebook."""

import sys
from typing import Any

from cellwright.base import device
from cellwright.base.errors import CellwrightError
from cellwright.base.forks import Turns
from cellwright.engines.simulation import Simulation
from cellwright.render.look import Look
from cellwright.viewer.app import MakeViewer


def is_running() -> bool:
    """Whether this process is a notebook's kernel. IPython in a terminal has none."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def show(make_viewer: MakeViewer, look: Look, simulation: Simulation, turns: Turns | None) -> Any:
    """A widget that runs for as long as it is in sight."""
    device.best_adapter()
    try:
        from cellwright.viewer import notebook_widget
    except ImportError:
        raise CellwrightError(
            'a live widget needs: pip install "cellwright[notebook]"; world.render() does not'
        ) from None
    widgets = notebook_widget.kernels_widgets()
    viewer = make_viewer(look, session=widgets.session_of(simulation))
    return widgets.add(notebook_widget.LiveWorld(viewer, look, turns))
