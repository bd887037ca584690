"""Decide what the board will run, or refuse with what it could."""

from dataclasses import dataclass, replace

from cellwright import compiler
from cellwright.base.box import size_text
from cellwright.base.errors import CellwrightError, whole_number
from cellwright.cells.content import Content
from cellwright.cells.placement import place
from cellwright.cells.soup import Soup
from cellwright.export.pico.planes import SCREEN_HEIGHT, SCREEN_WIDTH, Planes
from cellwright.rules.transition import Transition
from cellwright.scene import Scene
from cellwright.scene.scene import SOUP_DENSITY

SLOWEST_PACE = 60 * 60 * 60  # a generation an hour
# An infinite source gets one of these, which fill the screen.
OFFERED_SHAPES = ((120, 160), (240, 320), (480, 640))


@dataclass(frozen=True)
class Plan:
    content: Content
    rule: Transition
    planes: Planes
    pace: int  # frames a generation
    reseed: bool
    soup: Soup  # fresh soups are like this one, with the seeds after its own
    was_infinite: bool
    has_palette: bool


def plan_for(scene: Scene, pace: int | None, reseed: bool) -> Plan:
    pace = 1 if pace is None else whole_number(pace, "the pace", least=1)
    if pace > SLOWEST_PACE:
        raise CellwrightError(
            f"the pace is at most {SLOWEST_PACE} frames a generation, an hour, not {pace}"
        )
    source = scene.content()
    with scene.named_in_errors():
        rule = source.rule_or_default()
        _check_kind(source, rule)
        content = source if source.grid.bounded else _bounded(source, rule)
        planes = _planes(content, rule)
    soup = content.cells
    if not isinstance(soup, Soup):
        density = SOUP_DENSITY if scene.density is None else scene.density
        soup = Soup(content.grid.box, density, content.notes.seed or 0)
    was_infinite, has_palette = not source.grid.bounded, scene.look.palette is not None
    return Plan(content, rule, planes, pace, reseed, soup, was_infinite, has_palette)


def _check_kind(content: Content, rule: Transition) -> None:
    if rule.ndim != 2 or compiler.refusal(rule, "pico"):
        raise CellwrightError(
            f"a Pico runs 2D Life-like, isotropic and Generations rules, and {rule} is not one"
        )
    if not content.grid.plain:
        raise CellwrightError(
            f"a Pico cannot run {content.grid}; give --boundary wrap or --boundary dead, and a "
            "rule without a suffix"
        )


def _bounded(content: Content, rule: Transition) -> Content:
    """On the first grid that is twice the pattern's size, or else the largest that RAM allows."""
    kept, extent = content.grid.shape, content.frame.shape
    shapes = [(kept[0] or height, kept[1] or width) for height, width in OFFERED_SHAPES]
    holding = [shape for shape in shapes if extent[0] <= shape[0] and extent[1] <= shape[1]]
    if not holding:
        raise CellwrightError(
            f"the pattern is {size_text(extent)} cells, and a Pico shows at most "
            f"{SCREEN_WIDTH}x{SCREEN_HEIGHT}"
        )
    fitting = [shape for shape in holding if Planes(*shape[::-1], rule.states).fits] or holding
    roomy = (
        shape
        for shape in fitting
        if all(kept[axis] or 2 * extent[axis] <= shape[axis] for axis in (0, 1))
    )
    on_top = rule.adds_rows and not content.has_position
    return place(content, shape=next(roomy, fitting[-1]), row_on_top=on_top)


def _planes(content: Content, rule: Transition) -> Planes:
    height, width = content.grid.shape
    plain = Planes(width, height, rule.states)
    if plain.fits:
        with_cyan = replace(plain, cyan=True)
        return with_cyan if plain.counters > 1 and with_cyan.fits else plain
    smaller = replace(plain, width=min(width, SCREEN_WIDTH), height=min(height, SCREEN_HEIGHT))
    while not smaller.fits:
        smaller = replace(smaller, height=smaller.height - 1)
    cause = (
        f"{width}x{height} cells of {rule.states} states do not fit in a Pico's RAM"
        if plain.scale
        else f"{width}x{height} cells do not fit on a {SCREEN_WIDTH}x{SCREEN_HEIGHT} screen"
    )
    raise CellwrightError(f"{cause}; --size {smaller.width}x{smaller.height} would fit")
