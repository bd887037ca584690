"""The part of the panel that edits the rule, as text or by ticking counts."""

from dataclasses import replace

from imgui_bundle import imgui

from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.notations.counts import MOST_STATES
from cellwright.viewer import theme, widgets
from cellwright.viewer.app import Viewer

COUNTS_A_ROW = 9


class RulePanel:
    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._shown = self._text = ""
        self._hovered = False

    def build(self, *, focus: bool) -> None:
        rule = self._viewer.simulation.rule
        # Text that was refused stays in the box, to be corrected, until a click elsewhere.
        elsewhere = imgui.is_mouse_clicked(imgui.MouseButton_.left) and not self._hovered
        if str(rule) != self._shown or elsewhere:
            self._shown = self._text = str(rule)
        imgui.set_next_item_width(-1)
        entered, self._text = widgets.text_box("rule", self._text, focus=focus)
        self._hovered = imgui.is_item_hovered()
        widgets.hint("Type a rule, such as B36/S23 or 345/2/4, and press Enter (/)")
        if entered:
            self._apply(self._text)
        if isinstance(rule, Totalistic):
            birth = _counts("Born", rule.birth, rule)
            survival = _counts("Survive", rule.survival, rule)
            ticked = replace(rule, birth=birth, survival=survival, states=_states(rule.states))
            if ticked != rule:
                self._apply(str(ticked))

    def _apply(self, text: str) -> None:
        with self._viewer.reporting():
            self._viewer.set_rule(text)
            self._shown = ""


def _counts(name: str, counts: frozenset[int], rule: Totalistic) -> frozenset[int]:
    widgets.label(name)
    imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(2, 2))
    imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(0, 5))
    imgui.begin_group()
    width = (imgui.get_content_region_avail().x + 2) // COUNTS_A_ROW - 2
    with widgets.font(theme.SMALL_SIZE):
        for count in range(len(rule.neighborhood.offsets) + 1):
            if count % COUNTS_A_ROW:
                imgui.same_line()
            if widgets.button(f"{count}##{name}", width, lit=count in counts):
                counts ^= {count}
    imgui.pop_style_var(2)
    imgui.end_group()
    return counts


def _states(states: int) -> int:
    widgets.label("States")
    if widgets.button("−##states", 30, enabled=states > 2):
        return states - 1
    imgui.same_line()
    if widgets.button("+##states", 30, enabled=states < MOST_STATES):
        return states + 1
    imgui.same_line(spacing=10)
    widgets.text("2: dead and alive" if states == 2 else f"{states}: {states - 2} of them dying")
    return states
