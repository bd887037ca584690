"""The panel's colours, spacing and type."""

import functools
from dataclasses import dataclass
from importlib import resources

from imgui_bundle import imgui

from cellwright.render.palettes import Palette
from cellwright.rules.transition import Transition

PANEL_WIDTH, LABEL_WIDTH = 320, 72
TEXT_SIZE, SMALL_SIZE, LARGE_SIZE = 16.0, 14.0, 25.0
CARD_SIZE, CARD_ROUNDING = 15.0, 7.0


def _color(digits: str, alpha: float = 1.0) -> imgui.ImVec4:
    red, green, blue = (part / 255 for part in bytes.fromhex(digits))
    return imgui.ImVec4(red, green, blue, alpha)


BACKGROUND, WELL = _color("161922"), _color("0e1017")
CONTROL, HOVERED, PRESSED = _color("262b3a"), _color("333a4e"), _color("414a63")
TEXT, QUIET = _color("e3e7f0"), _color("8b94aa")
ACCENT, ACCENT_HOVERED, ON_ACCENT = _color("ffb347"), _color("ffc674"), _color("1c1405")
WASH, SELECTION = _color("ffb347", 0.2), _color("5cc8ff")
ERROR = _color("ff8a85")
BOLD_LINE = _color("8b94aa", 0.3)
NOTHING = _color("000000", 0)

COLORS = (
    (BACKGROUND, "window_bg scrollbar_bg"),
    (WELL, "frame_bg popup_bg"),
    (CONTROL, "button frame_bg_hovered frame_bg_active separator border header scrollbar_grab"),
    (HOVERED, "button_hovered header_hovered scrollbar_grab_hovered"),
    (PRESSED, "button_active header_active scrollbar_grab_active"),
    (TEXT, "text"),
    (QUIET, "text_disabled"),
    (ACCENT, "check_mark slider_grab input_text_cursor"),
    (ACCENT_HOVERED, "slider_grab_active"),
    (WASH, "text_selected_bg"),
    (NOTHING, "nav_cursor"),
)


@dataclass(frozen=True)
class Fonts:
    plain: imgui.ImFont
    bold: imgui.ImFont
    fixed: imgui.ImFont  # for tables and drawings made of letters


@functools.lru_cache(maxsize=1)
def state_colors(palette: Palette, rule: Transition) -> list[imgui.ImVec4]:
    """As the picture shows them."""
    table = palette.suited_to(rule).table(rule.states)
    return [_color(bytes(color).hex()) for color in table[: rule.states]]


def apply() -> Fonts:
    """Style the current imgui context."""
    style = imgui.get_style()
    for color, names in COLORS:
        for name in names.split():
            style.set_color_(getattr(imgui.Col_, name), color)
    style.window_padding, style.frame_padding = imgui.ImVec2(14, 12), imgui.ImVec2(8, 4)
    style.item_spacing = imgui.ImVec2(5, 5)
    style.window_border_size, style.scrollbar_size, style.grab_min_size = 0, 10, 8
    style.frame_rounding = style.popup_rounding = style.child_rounding = 5
    style.grab_rounding = 3
    style.font_size_base = TEXT_SIZE
    folder = resources.files("imgui_bundle") / "assets" / "fonts"
    faces = "Roboto/Roboto-Regular", "Roboto/Roboto-Bold", "Inconsolata-Medium"
    files = (str(folder / f"{name}.ttf") for name in faces)
    return Fonts(*(imgui.get_io().fonts.add_font_from_file_ttf(it, TEXT_SIZE) for it in files))
