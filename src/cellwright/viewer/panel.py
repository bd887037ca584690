"""The panel beside the picture."""

from imgui_bundle import imgui

from cellwright.base.box import size_text
from cellwright.render.palettes import PALETTES
from cellwright.render.shot import Cut
from cellwright.scene import presets
from cellwright.viewer import captions, edit_panel, files, opening, theme, widgets
from cellwright.viewer.app import Field, Viewer, printable
from cellwright.viewer.commands import COMMANDS
from cellwright.viewer.controls import Controls
from cellwright.viewer.pace import SPEEDS, figure_text, rate_text, speed_text, step_text
from cellwright.viewer.rule_panel import RulePanel
from cellwright.viewer.viewpoint import AXES

FIXED = imgui.WindowFlags_.no_decoration | imgui.WindowFlags_.no_move
STEP_BUTTON_WIDTH = 38
TITLE_BUTTON_WIDTHS = 54, 66
MOUSE = (
    ("Drag", "pan, or orbit in 3D"),
    ("Right-drag", "pan in 3D; with a tool, as Drag"),
    ("Wheel", "zoom"),
    ("Arrows", "as Drag; with Shift, pan"),
    ("", "nudge a piece; with Shift, by 8"),
    ("0 to 9", "draw that state"),
)


class Panel:
    def __init__(self, viewer: Viewer, controls: Controls, fonts: theme.Fonts) -> None:
        self._viewer, self._controls = viewer, controls
        self._fonts = fonts
        self._rule = RulePanel(viewer)
        self._presets = presets()
        self._offered_name = self._file_name = ""
        self._footer_height = 0.0
        self.is_unsettled = False  # its layout is a frame behind its contents

    def build(self, left: float, height: float) -> None:
        imgui.set_next_window_pos((left, 0))
        imgui.set_next_window_size((theme.PANEL_WIDTH, height))
        imgui.begin("panel", flags=FIXED | imgui.WindowFlags_.no_scroll_with_mouse)
        self._title()
        self._figures()
        self._transport()
        # The sections scroll, so that the figures and the notice are always in sight.
        width = imgui.get_content_region_avail().x + imgui.get_style().scrollbar_size
        flags = imgui.WindowFlags_.always_vertical_scrollbar
        imgui.begin_child("sections", (width, -self._footer_height), window_flags=flags)
        self._sections()
        imgui.end_child()
        top = imgui.get_cursor_pos_y()
        self._footer()
        needed = imgui.get_cursor_pos_y() - top
        self.is_unsettled, self._footer_height = abs(needed - self._footer_height) > 1, needed
        imgui.end()

    def _sections(self) -> None:
        focus, self._viewer.wanted_field = self._viewer.wanted_field, None
        if self._section("view", focus):
            self._view()
        if self._section("edit", focus):
            edit_panel.build(self._viewer)
        if self._section("rule", focus):
            self._rule.build(focus=focus == "rule")
        if self._section("start", focus):
            self._start()
        if self._section("file", focus):
            self._file(focus=focus == "file")
        if self._section("keys", focus):
            _keys()

    def _section(self, name: str, focus: Field | None) -> bool:
        if name == focus:
            imgui.set_next_item_open(True)
        return widgets.section(name, self._fonts.bold)

    def _command(self, name: str, label: str, width: float, **state: bool) -> None:
        edit_panel.command_button(self._viewer, name, label, width, **state)

    def _title(self) -> None:
        viewer, left = self._viewer, theme.PANEL_WIDTH - 14 - sum(TITLE_BUTTON_WIDTHS) - 5
        title = printable(viewer.session.origin.title[:100])
        imgui.align_text_to_frame_padding()
        with widgets.font(theme.TEXT_SIZE, self._fonts.bold):
            widgets.text(widgets.shortened(title, left - 20))
        widgets.hint(title)
        imgui.same_line(left)
        self._command("notes", "Notes", TITLE_BUTTON_WIDTHS[0], lit=viewer.cards.shows_notes)
        imgui.same_line()
        self._command(
            "identify", "Identify", TITLE_BUTTON_WIDTHS[1], lit="identity" in viewer.errands
        )

    def _figures(self) -> None:
        simulation, session = self._viewer.simulation, self._viewer.session
        figures = {"Generation": simulation.generation, "Population": session.population}
        for column, (name, number) in enumerate(figures.items()):
            if column:
                imgui.same_line(theme.PANEL_WIDTH / 2 + 4)
            imgui.begin_group()
            widgets.caption(name)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 5)
            digits = figure_text(number)
            with widgets.font(theme.LARGE_SIZE * min(1, 12 / len(digits)), self._fonts.bold):
                imgui.text_unformatted(digits)
            imgui.end_group()
        widgets.plot([population for _, population in session.populations], 46)
        rate = session.pace.rate
        reached = f"{rate_text(rate)} generations/s" if session.running else "Paused"
        if session.is_advancing and session.pace.unfinished and not (session.running and rate):
            reached = "In the middle of a step"
        widgets.caption(f"{reached}  ·  {simulation.engine_name} engine")

    def _transport(self) -> None:
        session, widths = self._viewer.session, widgets.columns(4)
        self._command("restart", "Restart", next(widths))
        self._command("back", "Back", next(widths), enabled=session.can_step_back)
        self._command("pause", "Pause" if session.is_advancing else "Run", next(widths), lit=True)
        self._command("step", "Step", next(widths))
        speed = session.pace.speed
        notch, shown = SPEEDS.index(speed), speed_text(speed)
        if moved := widgets.slider("Speed", notch, 0, len(SPEEDS) - 1, shown) - notch:
            session.pace.shift(moved)
        widgets.label("Step")
        self._command("halve", "÷ 2", STEP_BUTTON_WIDTH, enabled=session.pace.step > 1)
        imgui.same_line()
        self._command("double", "× 2", STEP_BUTTON_WIDTH)
        imgui.same_line()
        step = session.pace.step
        imgui.text_unformatted(f"{step_text(step)} generation{'s' * (step > 1)}")

    def _view(self) -> None:
        viewpoint = self._viewer.viewpoint
        if len(viewpoint.views) > 1 and (view := widgets.choice(viewpoint.views, viewpoint.view)):
            with self._viewer.reporting():
                viewpoint.set_view(view)
        widths = widgets.columns(3)
        imgui.set_next_item_width(next(widths))
        name = viewpoint.palette_name
        flags = imgui.ComboFlags_.height_large
        if imgui.begin_combo("##palette", name if name in PALETTES else "custom", flags):
            for palette in PALETTES:
                if imgui.selectable(palette, palette == name)[0]:
                    viewpoint.palette = palette
            imgui.end_combo()
        widgets.hint("Palette (P)")
        self._command("frame", "Follow", next(widths), lit=viewpoint.follows)
        solid = viewpoint.view != "flat"
        self._command(
            "spin", "Orbit", next(widths), lit=solid and viewpoint.spinning, enabled=solid
        )
        if viewpoint.view == "voxels":
            self._cut()

    def _cut(self) -> None:
        viewpoint = self._viewer.viewpoint
        widgets.label("Cut")
        letter = "off" if viewpoint.cut is None else AXES[viewpoint.cut.axis]
        if chosen := widgets.choice(("off", *reversed(AXES)), letter):
            viewpoint.cut_across(None if chosen == "off" else AXES.index(chosen))
        if viewpoint.cut is not None:
            axis, index = viewpoint.cut
            layers = viewpoint.cut_range(axis)
            notch = min(len(layers) - 1, max(0, index - layers.start))
            moved = widgets.slider("Layer", notch, 0, len(layers) - 1, figure_text(index))
            if moved != notch:
                viewpoint.cut = Cut(axis, layers[moved])

    def _start(self) -> None:
        viewer, widths = self._viewer, widgets.columns(3)
        imgui.set_next_item_width(next(widths))
        if imgui.begin_combo("##presets", "Presets", imgui.ComboFlags_.height_largest):
            for name, scene in self._presets.items():
                if imgui.selectable(name, name == viewer.name)[0]:
                    with viewer.reporting():
                        opening.open_preset(viewer, name)
                widgets.hint(scene.description)
            imgui.end_combo()
        self._command("soup", "New soup", next(widths))
        self._command("blank", "Blank", next(widths))
        seed = viewer.session.origin.content.notes.seed
        percent = round(100 * viewer.density)
        if (moved := widgets.slider("Density", percent, 0, 100, f"{percent}%")) != percent:
            viewer.density = moved / 100
        grid = viewer.simulation.grid
        world = (
            f"{size_text(grid.shape)}, {grid.boundary} edges" if grid.bounded else "Infinite grid"
        )
        widgets.caption(world if seed is None else f"{world}  ·  seed {seed}")

    def _file(self, *, focus: bool) -> None:
        viewer = self._viewer
        if viewer.file_name != self._offered_name:
            self._offered_name = self._file_name = viewer.file_name
        imgui.set_next_item_width(-69)
        entered, self._file_name = widgets.text_box("file", self._file_name, focus=focus)
        widgets.hint("A file's name. Enter saves what its extension names (Ctrl+S)")
        imgui.same_line()
        if widgets.button("Open", -1):
            with viewer.reporting():
                opening.open_named(viewer, self._file_name)
        widgets.label("Save")
        for width, kind in zip(widgets.columns(len(files.KINDS)), files.KINDS, strict=True):
            if widgets.button(kind.capitalize(), width, enabled=bool(self._file_name.strip())):
                name, entered = self._file_name.strip(), True
                self._file_name = files.name_for(name, kind, viewer.simulation.grid.ndim)
        if entered:
            with viewer.reporting():
                viewer.save(self._file_name)
        widgets.label("Folder")
        widths, has_file = widgets.columns(2), viewer.session.origin.file is not None
        self._command("previous file", "Previous", next(widths), enabled=has_file)
        self._command("next file", "Next", next(widths), enabled=has_file)

    def _footer(self) -> None:
        viewer = self._viewer
        imgui.separator()
        if (question := viewer.question) is not None:
            widgets.text(question, theme.ACCENT)
            if answer := widgets.choice(("replace it", "keep it"), None):
                with viewer.reporting():
                    viewer.answer(replace=answer == "replace it")
        elif viewer.notice is not None:
            words = viewer.notice.text
            widgets.text(words, theme.ERROR if viewer.notice.is_error else theme.ACCENT)
        elif (cell := self._controls.cell()) is not None and viewer.editor.tool != "move":
            widgets.caption(captions.place_text(cell))
        else:
            widgets.caption("Space pause   N step   B back   R restart   V view")


def _keys() -> None:
    keys = ((command.keys[0], command.meaning) for command in COMMANDS.values())
    with widgets.font(theme.SMALL_SIZE):
        for key, meaning in (*MOUSE, *keys):
            widgets.lead(key, theme.ACCENT)
            widgets.text(meaning)
