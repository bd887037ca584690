"""The window on a desktop, through glfw."""

import os
import signal
import sys
import threading
import warnings
from typing import Any

from cellwright.base import device, interrupts
from cellwright.base.errors import CellwrightError
from cellwright.render.look import Look
from cellwright.viewer.app import MakeViewer, Viewer
from cellwright.viewer.controls import Event

PICTURE_SIZE = (960, 820)
SCREEN_SHARE = 0.92
ALTERNATIVES = (
    "Without a window, `cellwright view --terminal` draws in the terminal, and "
    "`cellwright run -g 100 -o picture.png -o movie.gif` writes pictures and movies."
)


class SystemClipboard:
    def __init__(self, glfw: Any) -> None:
        self._glfw = glfw

    @property
    def value(self) -> str:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # glfw warns if it holds no text
            found: bytes | None = self._glfw.get_clipboard_string(None)
        return (found or b"").decode(errors="replace")

    @value.setter
    def value(self, text: str) -> None:
        self._glfw.set_clipboard_string(None, text)


def show(make_viewer: MakeViewer, look: Look) -> None:
    """Open a window, and return when it is closed."""
    glfw = _started_glfw()
    if not device.adapters():
        raise _refusal(f"the window needs a graphics driver; {device.DRIVER_ADVICE}")
    from rendercanvas.glfw import RenderCanvas, loop

    from cellwright.viewer.window import FRAMES_A_SECOND, Window, canvas_size

    viewer = make_viewer(look)
    viewer.clipboard = SystemClipboard(glfw)
    size = _within_screen(glfw, canvas_size(look, PICTURE_SIZE))
    canvas = RenderCanvas(size=size, title="cellwright", max_fps=FRAMES_A_SECOND)
    try:
        _check_surface(canvas)
        canvas.add_event_handler(lambda it: _rename_key(glfw, it), "key_down", "key_up", order=-1)
        window = Window(viewer, canvas)
        # rendercanvas has no event for this.
        glfw.set_drop_callback(canvas._window, lambda _, names: window.drop(names))
        window.keep_awake(loop)
        _keep_title(viewer, canvas, loop, "")
    except BaseException:
        canvas.close()
        raise
    _run(viewer, loop)


def _run(viewer: Viewer, loop: Any) -> None:
    """On Ctrl-C or another such signal, the window would close at once, even in mid-frame."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = viewer.wants_to_close = True

    # The loop sets its own handler when it starts, and puts the old one back when it ends.
    on_main_thread = threading.current_thread() is threading.main_thread()
    for number in (signal.SIGINT, signal.SIGTERM):
        if on_main_thread and callable(signal.getsignal(number)):
            loop.call_soon(signal.signal, number, interrupt)
    # It leaves the other signals alone.
    with interrupts.on_termination(interrupt):
        loop.run()
    viewer.errands.close()
    if interrupted:
        raise KeyboardInterrupt


def _refusal(cause: str) -> CellwrightError:
    return CellwrightError(f"{cause}. {ALTERNATIVES}")


def _started_glfw() -> Any:
    named = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if sys.platform == "linux" and not named:
        raise _refusal("there is no display to open a window on")
    try:
        import glfw
    except ImportError as error:
        raise _refusal(f"the window's library did not load: {error}") from None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if not glfw.init():
            raise _refusal(f"no window can open on the display {named or ''}".strip())
    return glfw


def _check_surface(canvas: Any) -> None:
    """Configuring a surface that the driver cannot draw on would abort the process."""
    import wgpu

    canvas.get_wgpu_context()
    try:
        wgpu.gpu.request_adapter_sync(canvas=canvas)
    except RuntimeError:
        cause = f"no graphics driver can draw in a window on this display; {device.DRIVER_ADVICE}"
        raise _refusal(cause) from None


def _within_screen(glfw: Any, size: tuple[int, int]) -> tuple[float, float]:
    if not (monitor := glfw.get_primary_monitor()):
        return size
    *_, width, height = glfw.get_monitor_workarea(monitor)
    # macOS counts the screen in logical pixels already.
    scale = 1 if sys.platform == "darwin" else glfw.get_monitor_content_scale(monitor)[0]
    return min(size[0], int(width / scale)), min(size[1], int(SCREEN_SHARE * height / scale))


def _rename_key(glfw: Any, event: Event) -> None:
    """glfw names a key by its place on a US keyboard, which would move Ctrl+Z on others."""
    if len(key := event["key"]) != 1:
        return
    if key.upper() == chr(glfw.KEY_KP_ENTER).upper():
        event["key"] = "Enter"
    elif key.isascii() and key.isprintable() and key != " ":
        printed = glfw.get_key_name(ord(key.upper()), 0) or key
        event["key"] = printed if printed.isascii() else key


def _keep_title(viewer: Viewer, canvas: Any, loop: Any, shown: str) -> None:
    if canvas.get_closed():
        return
    if (title := viewer.title) != shown:
        canvas.set_title(title.replace("$", "$\u200b"))  # rendercanvas would expand "$fps"
    loop.call_later(0.1, _keep_title, viewer, canvas, loop, title)
