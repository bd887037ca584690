"""What each key does. The panel's buttons and its list of keys are made from the same table."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from cellwright.render.handling import KEY_ZOOM
from cellwright.viewer import building, opening
from cellwright.viewer.app import Field, Viewer


class Command(NamedTuple):
    keys: tuple[str, ...]  # the first is the one that is shown
    meaning: str
    action: Callable[[Viewer], object]
    repeats: bool = False  # while its key is held


def _pause(it: Viewer) -> None:
    it.session.set_running(not it.session.is_advancing)


def _spin(it: Viewer) -> None:
    it.viewpoint.spinning = not it.viewpoint.spinning


def _select_all(it: Viewer) -> None:
    it.editor.select(it.simulation.frame())


def _hide(it: Viewer) -> None:
    it.shows_panel = not it.shows_panel


def _shift_state(by: int) -> Callable[[Viewer], None]:
    def action(it: Viewer) -> None:
        it.choose_state(1 + (it.editor.state - 1 + by) % (it.simulation.rule.states - 1))

    return action


def _type_in(field: Field) -> Callable[[Viewer], None]:
    def action(it: Viewer) -> None:
        it.wanted_field, it.shows_panel = field, True

    return action


COMMANDS = {
    "pause": Command(("Space",), "run or pause", _pause),
    "step": Command(("N",), "step", lambda it: it.step(), True),
    "back": Command(("B",), "step back", lambda it: it.step(back=True), True),
    "restart": Command(("R",), "restart", Viewer.restart),
    "faster": Command(("+", "="), "faster", lambda it: it.session.pace.shift(1), True),
    "slower": Command(("-", "_"), "slower", lambda it: it.session.pace.shift(-1), True),
    "double": Command((">",), "double the step", lambda it: it.session.pace.shift_step(1), True),
    "halve": Command(("<",), "halve the step", lambda it: it.session.pace.shift_step(-1), True),
    "zoom in": Command(("]",), "zoom in", lambda it: it.viewpoint.zoom(KEY_ZOOM), True),
    "zoom out": Command(("[",), "zoom out", lambda it: it.viewpoint.zoom(1 / KEY_ZOOM), True),
    "frame": Command(
        ("F", "Home"), "frame the pattern, and follow it", lambda it: it.viewpoint.frame()
    ),
    "view": Command(("V",), "next view", lambda it: it.viewpoint.next_view()),
    "palette": Command(("P",), "next palette", lambda it: it.viewpoint.next_palette()),
    "coloring": Command(
        ("G",), "colour by state, age or distance", lambda it: it.viewpoint.next_coloring()
    ),
    "spin": Command(("O",), "orbit slowly", _spin),
    "cut plane": Command(
        ("C",), "cut across z, y, x or nothing", lambda it: it.viewpoint.next_cut()
    ),
    "cut up": Command((".", "PageUp"), "next layer", lambda it: it.viewpoint.move_cut(1), True),
    "cut down": Command(
        (",", "PageDown"), "previous layer", lambda it: it.viewpoint.move_cut(-1), True
    ),
    "move": Command(("M",), "drag to pan or orbit", lambda it: it.choose_tool("move")),
    "draw": Command(("D",), "draw", lambda it: it.choose_tool("draw")),
    "erase": Command(("E",), "erase", lambda it: it.choose_tool("erase")),
    "state up": Command(("'",), "draw the next state", _shift_state(1), True),
    "state down": Command((";",), "draw the previous state", _shift_state(-1), True),
    "select": Command(("A",), "select an area", lambda it: it.choose_tool("select")),
    "select all": Command(("Ctrl+A",), "select everything", _select_all),
    "clear": Command(
        ("Delete", "Backspace"), "clear the selection", lambda it: it.editor.clear_selection()
    ),
    "undo": Command(("Ctrl+Z", "U"), "undo", Viewer.undo, True),
    "redo": Command(("Ctrl+Y", "Ctrl+Shift+Z", "Z"), "redo", lambda it: it.undo(redo=True), True),
    "copy": Command(("Ctrl+C",), "copy as RLE", Viewer.copy),
    "cut": Command(("Ctrl+X",), "cut", Viewer.cut),
    "paste": Command(("Ctrl+V",), "paste RLE", building.paste),
    "turn": Command(
        ("T",), "turn what is pasted or selected", lambda it: building.turn(it, "turn")
    ),
    "mirror": Command(("X",), "mirror it, left for right", lambda it: building.turn(it, "mirror")),
    "flip": Command(("Y",), "flip it, top for bottom", lambda it: building.turn(it, "flip")),
    "advance": Command(("K",), "advance it by a generation", building.advance, True),
    "rewind": Command(("J",), "rewind it by one", lambda it: building.advance(it, back=True), True),
    "mode": Command(("L",), "paste with or, xor or copy", building.next_mode),
    "place": Command(("Enter",), "place what is being pasted", building.place),
    "identify": Command(
        ("I",),
        "identify it, or else the world",
        lambda it: it.errands.after("piece", it.cards.identify),
    ),
    "cancel": Command(("Escape",), "cancel", Viewer.cancel),
    "soup": Command(("S",), "new soup", Viewer.new_soup),
    "blank": Command(("Ctrl+N",), "blank world", Viewer.new_blank),
    "open clipboard": Command(("Ctrl+O",), "open the clipboard as a world", Viewer.open_clipboard),
    "next file": Command(("}",), "next pattern in the folder", lambda it: opening.browse(it, 1)),
    "previous file": Command(("{",), "previous pattern", lambda it: opening.browse(it, -1)),
    "notes": Command(("Ctrl+I", "#"), "the pattern's notes", lambda it: it.cards.toggle_notes()),
    "rule": Command(("/",), "type a rule", _type_in("rule")),
    "save": Command(("Ctrl+S", "W"), "type a name to save under", _type_in("file")),
    "panel": Command(("H",), "hide or show the panel", _hide),
    "quit": Command(("Ctrl+Q",), "close", Viewer.quit),
}
BY_KEY = {key: command for command in COMMANDS.values() for key in command.keys} | {
    str(state): Command((), "", partial(Viewer.choose_state, state=state)) for state in range(10)
}


def perform(viewer: Viewer, command: Command) -> None:
    with viewer.reporting():
        command.action(viewer)
