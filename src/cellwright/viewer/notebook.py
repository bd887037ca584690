"""The window as a widget in a notebook."""

import sys
from typing import Any

from cellwright.base import device
from cellwright.base.errors import CellwrightError
from cellwright.base.forks import Turns
from cellwright.render.look import Look
from cellwright.viewer.app import MakeViewer

PICTURE_SIZE = (600, 600)
FRAMES_A_SECOND = 30


def is_running() -> bool:
    """Whether this process is a notebook's kernel. IPython in a terminal has none."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def show(make_viewer: MakeViewer, look: Look, turns: Turns | None) -> Any:
    """A widget that runs for as long as it is in sight."""
    device.best_adapter()
    try:
        import ipywidgets  # type: ignore[import-untyped, import-not-found, unused-ignore]
        from rendercanvas.anywidget import RenderCanvas, loop
    except ImportError:
        raise CellwrightError(
            'a live widget needs: pip install "cellwright[notebook]"; world.render() does not'
        ) from None
    from cellwright.viewer.window import Window, canvas_size

    viewer = make_viewer(look)
    # A kernel cannot reach the browser's clipboard, but the browser can copy and paste here.
    viewer.clipboard = clipboard = ipywidgets.Textarea(
        description="Clipboard", placeholder="Copy puts RLE here, and Paste takes it from here."
    )
    size = canvas_size(look, PICTURE_SIZE)
    clipboard.layout.width = f"{size[0]}px"
    canvas = RenderCanvas(size=size, max_fps=FRAMES_A_SECOND)
    Window(viewer, canvas, turns).keep_awake(loop)
    return ipywidgets.VBox([canvas, clipboard])
