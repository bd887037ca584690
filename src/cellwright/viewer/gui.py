"""An imgui context: events in, layout passes, and drawing. wgpu supplies the backend.

wgpu's own `ImguiRenderer` lays out once a frame, so it learns a frame late that a text box has the
keyboard. On a slow adapter, a whole word could be typed in that time.
"""

import time
from collections.abc import Callable
from typing import Any

from imgui_bundle import imgui
from wgpu.utils.imgui import ImguiRenderer, ImguiWgpuBackend

from cellwright.base import device
from cellwright.viewer.clipboard import Clipboard
from cellwright.viewer.controls import Event


class Gui:
    def __init__(self, target_format: str, clipboard: Clipboard) -> None:
        self._context = imgui.create_context()
        self.activate()
        with device.compiling():
            self._backend = ImguiWgpuBackend(device.shared_device(), target_format)
        self.io = imgui.get_io()
        self.io.config_input_trickle_event_queue = False
        self.io.config_input_text_cursor_blink = False  # or an idle text box would need frames
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda _: clipboard.value
        platform.platform_set_clipboard_text_fn = lambda _, text: setattr(clipboard, "value", text)
        self._last_layout = time.perf_counter()
        self._picture: tuple[Any, imgui.ImTextureRef] | None = None

    def activate(self) -> None:
        """A notebook may show several worlds, each with its own context."""
        imgui.set_current_context(self._context)

    def close(self) -> None:
        self.activate()
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = platform.platform_set_clipboard_text_fn = None
        imgui.destroy_context(self._context)

    @property
    def has_popup(self) -> bool:
        return imgui.is_popup_open("", imgui.PopupFlags_.any_popup)

    def feed(self, event: Event) -> None:
        kind, io = event["event_type"], self.io
        if "x" in event:
            io.add_mouse_pos_event(event["x"], event["y"])
        if kind == "pointer_leave" and not any(io.mouse_down):
            io.add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)
        elif kind in ("pointer_down", "pointer_up") and 1 <= event["button"] <= 3:
            io.add_mouse_button_event(event["button"] - 1, kind == "pointer_down")
        elif kind == "wheel":
            io.add_mouse_wheel_event(0, -event["dy"] / 100)
        elif kind == "char":
            io.add_input_characters_utf8(event.get("data") or "")
        elif kind in ("key_down", "key_up"):
            for name, modifier in ImguiRenderer.KEY_MAP_MOD.items():
                io.add_key_event(modifier, name in event.get("modifiers", ()))
            name = event["key"]
            letter = name.lower() if len(name) == 1 and name.isalpha() else "none"
            if key := ImguiRenderer.KEY_MAP.get(name, getattr(imgui.Key, letter, None)):
                io.add_key_event(key, kind == "key_down")

    def lay_out(self, build: Callable[[], None], size: tuple[float, float], ratio: float) -> None:
        now = time.perf_counter()
        # A slow frame between a key's press and its release is not a held key.
        self.io.delta_time, self._last_layout = min(0.1, max(1e-5, now - self._last_layout)), now
        self.io.display_size = imgui.ImVec2(*size)
        self.io.display_framebuffer_scale = imgui.ImVec2(ratio, ratio)
        imgui.new_frame()
        try:
            build()
        finally:
            imgui.render()

    def show_picture(self, texture_view: Any, size: tuple[float, float]) -> None:
        """Put a texture behind everything, from the top left corner."""
        if self._picture is None or self._picture[0] is not texture_view:
            if self._picture is not None:
                self._backend.unregister_texture(self._picture[1])
            self._picture = texture_view, self._backend.register_texture(texture_view)
        imgui.get_background_draw_list().add_image(self._picture[1], (0, 0), size)

    def draw(self, target_view: Any) -> None:
        """Draw the last layout."""
        gpu = device.shared_device()
        encoder = gpu.create_command_encoder()
        target = {"view": target_view, "load_op": "clear", "store_op": "store"}
        drawing = encoder.begin_render_pass(
            color_attachments=[target | {"clear_value": (0, 0, 0, 1)}]
        )
        self._backend.render(imgui.get_draw_data(), drawing)
        drawing.end()
        gpu.queue.submit([encoder.finish()])
