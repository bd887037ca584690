"""The few controls that the panel is built from. Only `text` is ever given a user's words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from imgui_bundle import imgui

from cellwright.viewer import theme
from cellwright.viewer.pace import figure_text


def text(words: str, color: imgui.ImVec4 = theme.TEXT, *, width: float = 0) -> None:
    """It wraps so far from the window's left edge, or else at its right edge."""
    imgui.push_style_color(imgui.Col_.text, color)
    imgui.push_text_wrap_pos(width)
    imgui.text_unformatted(words)
    imgui.pop_text_wrap_pos()
    imgui.pop_style_color()


@contextmanager
def font(size: float, face: imgui.ImFont | None = None) -> Iterator[None]:
    imgui.push_font(face, size)
    try:
        yield
    finally:
        imgui.pop_font()


def caption(words: str) -> None:
    with font(theme.SMALL_SIZE):
        text(words, theme.QUIET)


def shortened(words: str, width: float) -> str:
    if imgui.calc_text_size(words).x <= width:
        return words
    while words and imgui.calc_text_size(f"{words}…").x > width:
        words = words[:-1]
    return f"{words}…"


def section(title: str, face: imgui.ImFont) -> bool:
    """A heading that folds. Returns whether it is open."""
    imgui.separator()
    imgui.push_style_color(imgui.Col_.text, theme.QUIET)
    kinds = imgui.TreeNodeFlags_
    flags = kinds.span_avail_width | kinds.no_tree_push_on_open | kinds.default_open
    with font(theme.SMALL_SIZE - 1, face):
        is_open = imgui.tree_node_ex(title.upper(), flags)
    imgui.pop_style_color()
    return is_open


def hint(words: str) -> None:
    """A tooltip for the last control."""
    if imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip) and imgui.begin_tooltip():
        imgui.push_text_wrap_pos(theme.PANEL_WIDTH)
        imgui.text_unformatted(words)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def columns(count: int) -> Iterator[float]:
    """Lay the next controls side by side, and yield the width of each."""
    gaps = imgui.get_style().item_spacing.x * (count - 1)
    width = (imgui.get_content_region_avail().x - gaps) / count
    for column in range(count):
        if column:
            imgui.same_line()
        yield width


def button(label: str, width: float, *, lit: bool = False, enabled: bool = True) -> bool:
    colors = {
        imgui.Col_.button: theme.ACCENT,
        imgui.Col_.button_hovered: theme.ACCENT_HOVERED,
        imgui.Col_.button_active: theme.ACCENT_HOVERED,
        imgui.Col_.text: theme.ON_ACCENT,
    }
    for role, color in colors.items() if lit else ():
        imgui.push_style_color(role, color)
    imgui.begin_disabled(not enabled)
    pressed = imgui.button(label, imgui.ImVec2(width, 0))
    imgui.end_disabled()
    imgui.pop_style_color(len(colors) if lit else 0)
    return pressed


def swatch(label: str, color: imgui.ImVec4, width: float, *, lit: bool) -> bool:
    """A button in a colour of its own, with a ring round it if it is lit."""
    is_light = 0.3 * color.x + 0.6 * color.y + 0.1 * color.z > 0.5
    for role in (imgui.Col_.button, imgui.Col_.button_hovered, imgui.Col_.button_active):
        imgui.push_style_color(role, color)
    imgui.push_style_color(imgui.Col_.text, theme.WELL if is_light else theme.TEXT)
    imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(0, 5))
    with font(theme.SMALL_SIZE - (len(label) > 2) * 2):
        pressed = button(f"{label}##state", width)
    imgui.pop_style_var()
    imgui.pop_style_color(4)
    corners, canvas = (
        (imgui.get_item_rect_min(), imgui.get_item_rect_max()),
        imgui.get_window_draw_list(),
    )
    rings = ((theme.WELL, 5), (theme.ACCENT, 2)) if lit else ((theme.HOVERED, 1),)
    for ring, thickness in rings:
        canvas.add_rect(*corners, imgui.get_color_u32(ring), 5, thickness=thickness)
    return pressed


def choice(names: Sequence[str], chosen: str | None) -> str | None:
    """A row of buttons, one of them lit. Returns the one that was pressed."""
    pairs = zip(columns(len(names)), names, strict=True)
    pressed = [
        name for width, name in pairs if button(name.capitalize(), width, lit=name == chosen)
    ]
    return pressed[0] if pressed else None


def lead(words: str, color: imgui.ImVec4) -> None:
    """The first of two columns."""
    left = imgui.get_cursor_pos_x()
    text(words, color)
    imgui.same_line()
    imgui.set_cursor_pos_x(left + theme.LABEL_WIDTH)


def label(words: str) -> None:
    """Name the next control, which takes the rest of the line."""
    imgui.align_text_to_frame_padding()
    lead(words, theme.QUIET)
    imgui.set_next_item_width(-1)


def slider(name: str, value: int, least: int, most: int, shown: str) -> int:
    """The value is written beside the track, where the grab cannot hide it."""
    label(name)
    imgui.set_next_item_width(-64)
    flags = imgui.SliderFlags_.no_input
    _, value = imgui.slider_int(f"##{name}", value, least, most, "", flags)
    imgui.same_line()
    imgui.text_unformatted(shown)
    return value


def text_box(name: str, value: str, *, focus: bool) -> tuple[bool, str]:
    """Returns whether Enter was pressed in it, and its text."""
    if focus:
        imgui.set_keyboard_focus_here()
    _, value = imgui.input_text(f"##{name}", value, imgui.InputTextFlags_.auto_select_all)
    return imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter), value


def plot(values: Sequence[int], height: float) -> None:
    """A filled line, scaled from the least value to the greatest."""
    corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    imgui.dummy(imgui.ImVec2(width, height))
    left, top, right, bottom = corner.x, corner.y, corner.x + width, corner.y + height
    canvas, packed = imgui.get_window_draw_list(), imgui.get_color_u32
    canvas.add_rect_filled((left, top), (right, bottom), packed(theme.WELL), 5)
    least, most = min(values), max(values)
    if len(values) > 1:
        step = (width - 8) / (len(values) - 1)
        shares = ((value - least) / (most - least) if most > least else 0.5 for value in values)
        points = [
            (left + 4 + index * step, bottom - 6 - share * (height - 12))
            for index, share in enumerate(shares)
        ]
        under = [(points[-1][0], bottom - 2), (points[0][0], bottom - 2)]
        canvas.add_concave_poly_filled([*points, *under], packed(theme.WASH))
        canvas.add_polyline(list(points), packed(theme.ACCENT), thickness=1.5, flags=0)
    hint(f"Population lately: from {figure_text(least)} to {figure_text(most)}")
