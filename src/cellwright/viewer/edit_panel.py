"""The part of the panel that holds the tools, and the controls of the one in use."""

from imgui_bundle import imgui

from cellwright.rules.transition import Transition
from cellwright.viewer import theme, widgets
from cellwright.viewer.app import Viewer
from cellwright.viewer.commands import COMMANDS, perform
from cellwright.viewer.drawing import MODES
from cellwright.viewer.editor import TOOLS, WIDEST_BRUSH

SWATCHES_A_ROW = 9
MOST_SWATCHES = 4 * SWATCHES_A_ROW  # beyond this, a slider moves through the states


def command_button(viewer: Viewer, name: str, label: str, width: float, **state: bool) -> None:
    command = COMMANDS[name]
    if widgets.button(f"{label}###{name}", width, **state):
        perform(viewer, command)
    widgets.hint(f"{command.meaning[0].upper()}{command.meaning[1:]} ({command.keys[0]})")


def build(viewer: Viewer) -> None:
    editor, history = viewer.editor, viewer.session.history
    is_pasting = editor.floating is not None
    _row(viewer, {tool: {"lit": editor.tool == tool and not is_pasting} for tool in TOOLS})
    _row(
        viewer,
        {
            "undo": {"enabled": bool(history.changes)},
            "redo": {"enabled": bool(history.undone)},
            "copy": {},
            "paste": {"lit": is_pasting},
        },
    )
    if is_pasting or editor.selection is not None:
        _row(viewer, {name: {} for name in ("turn", "mirror", "flip", "identify")})
        last = ("cancel", "place") if is_pasting else ("cut", "clear")
        _row(viewer, {name: {} for name in ("rewind", "advance", *last)})
    if is_pasting:
        widgets.label("Mode")
        chosen = widgets.choice(MODES, editor.mode)
        editor.mode = next((mode for mode in MODES if mode == chosen), editor.mode)
    elif editor.tool in ("draw", "erase"):
        side = editor.brush
        editor.brush = widgets.slider("Brush", side, 1, WIDEST_BRUSH, f"{side} × {side}")
        if editor.tool == "draw" and viewer.simulation.rule.states > 2:
            _states(viewer)


def _row(viewer: Viewer, buttons: dict[str, dict[str, bool]]) -> None:
    for width, (name, state) in zip(widgets.columns(len(buttons)), buttons.items(), strict=True):
        command_button(viewer, name, name.capitalize(), width, **state)


def _states(viewer: Viewer) -> None:
    editor, rule = viewer.editor, viewer.simulation.rule
    colors, states = theme.state_colors(viewer.viewpoint.shot.palette, rule), range(1, rule.states)
    if len(states) > MOST_SWATCHES:
        editor.state = widgets.slider("State", editor.state, 1, states[-1], str(editor.state))
        first = min(max(0, editor.state - 1 - SWATCHES_A_ROW // 2), len(states) - SWATCHES_A_ROW)
        states = states[first : first + SWATCHES_A_ROW]
    widgets.label("State" if len(states) == rule.states - 1 else "")
    imgui.begin_group()
    width = (imgui.get_content_region_avail().x + 2) // SWATCHES_A_ROW - 2
    for number, state in enumerate(states):
        if number % SWATCHES_A_ROW:
            imgui.same_line(spacing=2)
        if widgets.swatch(str(state), colors[state], width, lit=state == editor.state):
            editor.state = state
        widgets.hint(f"State {state}{_meaning(rule, state)}{f' ({state})' * (state < 10)}")
    imgui.end_group()


def _meaning(rule: Transition, state: int) -> str:
    if rule.odd_states_live:
        return ", alive" if state % 2 else ", dead"
    return "" if not rule.decays else ", alive" if state == 1 else ", dying"
