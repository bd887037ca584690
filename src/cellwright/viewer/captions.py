"""Words over the picture: a card of text, and a strip that says what is in hand."""

import functools
from collections.abc import Iterator

from imgui_bundle import imgui

from cellwright.base.box import Box, Point
from cellwright.viewer import building, theme, widgets
from cellwright.viewer.app import Viewer, printable
from cellwright.viewer.pace import figure_text

MARGIN = 12
CARD_WIDTH, CARD_HEIGHT_SHARE = 640, 0.55
BUTTON_WIDTH = 58
LONGEST_CARD = 2**15  # characters. Its Copy button takes them all
PIECE_KEYS = {"J K": "rewind, advance", "T X Y": "turn, mirror, flip"}
KEY_GAP, HINT_GAP = 5, 14
FLAGS = imgui.WindowFlags_.no_title_bar | imgui.WindowFlags_.no_move | imgui.WindowFlags_.no_resize


def place_text(cell: Point) -> str:
    places = zip("xyz", reversed(cell), strict=False)
    return ", ".join(f"{axis} {figure_text(at)}" for axis, at in places)


def status(viewer: Viewer) -> Iterator[tuple[str, dict[str, str]]]:
    """Facts, each with the keys that go with them."""
    editor = viewer.editor
    if (doing := viewer.errands.doing) is not None:
        yield f"{printable(doing[0].upper() + doing[1:])}…", {"Escape": "cancels"}
    if editor.floating is not None:
        facts = _box_text(editor.snapped(editor.floating).frame, editor.age)
        keys = {"Arrows": "nudge", **PIECE_KEYS, "L": "mode", "Enter": "place"}
        yield f"Paste ({editor.mode})  ·  {facts}", keys
    elif editor.selection is not None:
        keys = {"Arrows": "move"} if building.has_piece(viewer) else {}
        facts = _box_text(editor.selection, editor.age)
        yield f"Selection  ·  {facts}", {**keys, **PIECE_KEYS, "I": "identify"}


def _box_text(box: Box, age: int) -> str:
    size = " × ".join(map(figure_text, reversed(box.shape)))
    aged = f"  ·  {age:+,} generation{'s' * (abs(age) != 1)}" if age else ""
    return f"{size}  ·  {place_text(box.start)}{aged}"


class Captions:
    def __init__(self, viewer: Viewer, fonts: theme.Fonts) -> None:
        self._viewer, self._fonts = viewer, fonts
        self._card_place: tuple[imgui.ImVec2, imgui.ImVec2] | None = None  # its corner and size

    def covers(self, x: float, y: float) -> bool:
        """Whether the pointer is the card's there."""
        if self._card_place is None:
            return False
        corner, size = self._card_place
        return 0 <= x - corner.x < size.x and 0 <= y - corner.y < size.y

    def build(self, width: float, height: float) -> None:
        self._card(width, height)
        viewer, bottom = self._viewer, height - MARGIN
        lines = [(facts, keys, theme.TEXT) for facts, keys in status(viewer)]
        if viewer.notice is not None and not viewer.shows_panel:
            color = theme.ERROR if viewer.notice.is_error else theme.ACCENT
            lines.insert(0, (viewer.notice.text, {}, color))
        for facts, keys, color in reversed(lines):
            bottom = self._chip(facts, keys, color, max(1, width - 4 * MARGIN), bottom) - MARGIN / 2

    def _chip(
        self, facts: str, keys: dict[str, str], color: imgui.ImVec4, room: float, bottom: float
    ) -> float:
        """It takes no input, so cells under it can be drawn on. Returns its top."""
        with widgets.font(theme.TEXT_SIZE, self._fonts.bold):
            heading = imgui.calc_text_size(facts, wrap_width=room)
        hints, width, height = _flowed(keys, room)
        left, top = 2 * MARGIN, bottom - heading.y - height - 16
        corners = (MARGIN, top), (left + max(heading.x, width) + MARGIN, bottom)
        canvas, packed = imgui.get_background_draw_list(), imgui.get_color_u32
        canvas.add_rect_filled(*corners, packed(theme.BACKGROUND), theme.CARD_ROUNDING)
        canvas.add_rect(*corners, packed(theme.HOVERED), theme.CARD_ROUNDING)
        bold, plain = (self._fonts.bold, theme.TEXT_SIZE), (self._fonts.plain, theme.SMALL_SIZE)
        canvas.add_text(*bold, (left, top + 8), packed(color), facts, wrap_width=room)
        for x, y, words, ink in hints:
            canvas.add_text(*plain, (left + x, top + 12 + heading.y + y), packed(ink), words)
        return top

    def _card(self, width: float, height: float) -> None:
        viewer, self._card_place = self._viewer, None
        if (card := viewer.cards.shown) is None:
            return
        title, text = printable(card.title[:200]), _shown_text(card.text)
        style = imgui.get_style()
        padding = 2 * style.window_padding.x + style.scrollbar_size
        room = max(1, min(CARD_WIDTH, width - 2 * MARGIN) - padding)
        buttons = 2 * (BUTTON_WIDTH + style.item_spacing.x)
        with widgets.font(theme.TEXT_SIZE, self._fonts.bold):
            heading = imgui.calc_text_size(title, wrap_width=max(1, room - buttons))
        with widgets.font(theme.CARD_SIZE, self._fonts.fixed):
            body = imgui.calc_text_size(text, wrap_width=room)
        inner = min(room, max(heading.x + buttons + MARGIN, body.x + 1))
        tall = min(body.y, CARD_HEIGHT_SHARE * height)
        outer = inner + padding, heading.y + tall + 2 * style.window_padding.y + 18
        imgui.set_next_window_pos((width - MARGIN - outer[0], MARGIN))
        imgui.set_next_window_size(outer)
        imgui.push_style_color(imgui.Col_.border, theme.HOVERED)
        imgui.push_style_var(imgui.StyleVar_.window_rounding, theme.CARD_ROUNDING)
        imgui.push_style_var(imgui.StyleVar_.window_border_size, 1)
        imgui.begin("card", flags=FLAGS | imgui.WindowFlags_.no_scrollbar)
        imgui.pop_style_var(2)
        imgui.pop_style_color()
        self._card_place = imgui.get_window_pos(), imgui.get_window_size()
        self._heading(title, card.text, outer[0] - style.window_padding.x - buttons)
        imgui.set_cursor_pos_y(outer[1] - style.window_padding.y - tall)
        imgui.begin_child(f"text of {hash(title)}", (0, tall))
        with widgets.font(theme.CARD_SIZE, self._fonts.fixed):
            widgets.text(text, width=inner)
        imgui.end_child()
        imgui.end()

    def _heading(self, title: str, text: str, buttons_left: float) -> None:
        viewer = self._viewer
        imgui.align_text_to_frame_padding()
        with widgets.font(theme.TEXT_SIZE, self._fonts.bold):
            widgets.text(title, theme.ACCENT, width=buttons_left)
        imgui.same_line(buttons_left + imgui.get_style().item_spacing.x)
        if widgets.button("Copy##card", BUTTON_WIDTH):
            viewer.clipboard.value = text
            viewer.tell("copied the text")
        imgui.same_line()
        if widgets.button("Close", BUTTON_WIDTH):
            viewer.cards.close()


def _flowed(
    keys: dict[str, str], room: float
) -> tuple[list[tuple[float, float, str, imgui.ImVec4]], float, float]:
    """Where each key and each meaning goes, in lines that fit; then their width and height."""
    placed, x, y, width, line = [], 0.0, 0.0, 0.0, theme.SMALL_SIZE + 4
    with widgets.font(theme.SMALL_SIZE):
        for key, meaning in keys.items():
            lead, rest = imgui.calc_text_size(key).x + KEY_GAP, imgui.calc_text_size(meaning).x
            if x and x + lead + rest > room:
                x, y = 0, y + line
            placed += [(x, y, key, theme.ACCENT), (x + lead, y, meaning, theme.QUIET)]
            width, x = max(width, x + lead + rest), x + lead + rest + HINT_GAP
    return placed, width, y + line * bool(keys)


@functools.lru_cache(maxsize=1)
def _shown_text(text: str) -> str:
    lines = text[:LONGEST_CARD].expandtabs().splitlines()
    return "\n".join(map(printable, lines)) + "\n… and more, which Copy gives" * (
        len(text) > LONGEST_CARD
    )
