"""A scene's first generation, on a bounded grid that every browser can hold."""

import warnings
from dataclasses import dataclass, replace
from fractions import Fraction

from cellwright import compiler
from cellwright.base.box import size_text
from cellwright.base.errors import CellwrightError, OutOfRoom
from cellwright.base.grid import Grid
from cellwright.cells import lines
from cellwright.cells.content import Content
from cellwright.cells.placement import place
from cellwright.compiler.circuits.decay import plane_count
from cellwright.engines.gpu import spread_passes
from cellwright.engines.gpu.plan import plan
from cellwright.render.keyframes import value_at
from cellwright.render.look import Look
from cellwright.rules.transition import Transition
from cellwright.scene import Scene

BINDING_BYTES = 2**27  # WebGPU's default limit
LONGEST_SIDE = 2**20  # the views' 32-bit floats still tell cells apart
LARGEST_GROWN_SIDE = 4096  # of a grid that stands for an infinite one: see scripts/room.js
# The room that an unbounded axis gets on both sides of the pattern together, at least.
ROOM = {1: 960, 2: 448, 3: 64}
DIAGRAM_ROWS = 512  # at most
SIDE_MULTIPLE = {1: 128, 2: 128, 3: 32}


@dataclass(frozen=True, eq=False)
class Fitted:
    """A scene, and its first generation on the bounded grid that the page will run."""

    scene: Scene
    content: Content
    as_saved: Content  # the same, but that a 1D world has no rows for its past
    open_axes: tuple[bool, ...]  # of `content`: those that were unbounded

    @property
    def was_unbounded(self) -> bool:
        return any(self.open_axes)

    @property
    def rule(self) -> Transition:
        return self.content.rule_or_default()

    @property
    def title(self) -> str:
        return self.content.notes.name or self.scene.name


def fitted(scene: Scene) -> Fitted:
    scene = replace(scene, look=_for_a_page(scene.look))
    with warnings.catch_warnings():
        # The page's world is bounded, and shows the true states.
        warnings.filterwarnings("ignore", ".*an infinite world shows")
        content = scene.content().with_chance_seed()
    with scene.named_in_errors():
        compiler.require_kernel(content.rule_or_default(), "a web page")
        scene.look.view_of(content.grid.ndim)
        bounded = content if content.grid.bounded else _bounded(content)
        shown = _scrolling(bounded) if bounded.grid.ndim == 1 else bounded
        _check_size(shown.rule_or_default(), shown.grid)
    open_axes = (False, *(not side for side in content.grid.shape))[-shown.grid.ndim :]
    return Fitted(scene, shown, bounded, open_axes)


def _for_a_page(look: Look) -> Look:
    """A page has no ages, no moving camera, and none of a film's finish."""
    camera = value_at(look.camera, Fraction(0))
    color_by = None if look.color_by == "age" else look.color_by
    return Look(look.view, look.resolution, look.scale, look.palette, camera, look.cut, color_by)


def _bounded(content: Content) -> Content:
    grid, rule = content.grid, content.rule_or_default()
    multiple, room = SIDE_MULTIPLE[grid.ndim], max(ROOM[grid.ndim], 2 * rule.reach)
    sides = zip(grid.shape, content.frame.shape, strict=True)
    shape = [side or -(-(extent + room) // multiple) * multiple for side, extent in sides]
    # On a torus, what a pattern throws off comes back and wrecks it. But only there does the
    # background of a B0 rule behave as it does on the infinite grid.
    wraps = grid.boundary == "wrap" or rule.background_period
    return place(content, None, shape, "wrap" if wraps else "dead", row_on_top=rule.adds_rows)


def _scrolling(line: Content) -> Content:
    """A 1D world as the last row of a 2D one, whose other rows keep its space-time diagram."""
    rows = min(DIAGRAM_ROWS, line.grid.shape[0])
    rule, grid = lines.lifted_rule(line.rule_or_default(), True), lines.lifted_grid(line.grid, rows)
    return replace(line, cells=lines.Row(line.cells).moved((rows - 1, 0)), grid=grid, rule=rule)


def fits(rule: Transition, grid: Grid) -> bool:
    """Whether the world is one chunk, within the limit."""
    if max(grid.shape) > LONGEST_SIDE:
        return False
    if not compiler.has_circuit(rule):
        try:
            spread_passes.check(rule, grid, BINDING_BYTES)
        except OutOfRoom:
            return False
    one_line = Grid((1, *grid.shape[1:]), "dead")
    line_bytes = plan(one_line, plane_count(rule.states), BINDING_BYTES, False, False).line_bytes
    return line_bytes * (grid.shape[0] + 2 * (not grid.plain)) <= BINDING_BYTES


def _check_size(rule: Transition, grid: Grid) -> None:
    if fits(rule, grid):
        return

    def scaled(longest: int) -> Grid:
        shape = (max(1, side * longest // max(grid.shape)) for side in grid.shape)
        return replace(grid, shape=tuple(shape))

    low, high = 1, min(max(grid.shape), LONGEST_SIDE + 1)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(rule, scaled(middle)) else (low, middle)
    raise CellwrightError(
        f"{grid} is too large for a browser under {rule}; {size_text(scaled(low).shape)} would fit"
    )
