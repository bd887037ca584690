"""Options that mean the same in every command. Their text goes to `Scene.of` as it is."""

from collections.abc import Callable
from typing import Any

import click

from cellwright import engines
from cellwright.base.grid import BOUNDARIES
from cellwright.cli import python_rules
from cellwright.render.keyframes import is_keyframe
from cellwright.render.look import COLORINGS, VIEW_NAMES
from cellwright.render.palettes import PALETTES

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def together(*options: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _option(flag: str, metavar: str, meaning: str) -> Decorator:
    return click.option(flag, metavar=metavar, help=meaning)


def _switch(flag: str, meaning: str) -> Decorator:
    """`None` when left out, so that a scene's own value stands."""
    return click.option(f"{flag}/--no-{flag[2:]}", default=None, help=meaning)


def _keyframed(flag: str, metavar: str, meaning: str) -> Decorator:
    """Keyframes add up. Otherwise the last value wins, as for any option."""

    def gathered(_context: Any, _option: Any, texts: tuple[str, ...]) -> Any:
        return texts[-1] if texts and not is_keyframe(texts[-1]) else texts or None

    meaning += " For a movie's keyframes, repeat it, each time after a time such as 0%: or 100%:."
    return click.option(flag, metavar=metavar, multiple=True, callback=gathered, help=meaning)


def generations(default: str, meaning: str) -> Decorator:
    return click.option(
        "-g",
        "--generations",
        metavar="N",
        help=f'{meaning}: 1000, 1e9, "2**60" or "2^60". Default: {default}.',
    )


start = together(
    click.argument("source", required=False),
    click.option(
        "--rule",
        metavar="R",
        callback=lambda _context, _option, text: python_rules.resolved(text),
        help="Such as B3/S23, 345/2/4, WireWorld, model.py:name, E30 in 1D or 4/4/5/M in 3D. "
        "Default: the source's, else Life.",
    ),
    _option("--rule-dir", "DIR", "Where .rule files are, if not beside the source."),
    _option(
        "--size",
        "W[xH[xD]]",
        "The grid, with the pattern at its centre. A soup's default: 256x256, or 96x96x96.",
    ),
    _option(
        "--boundary",
        "|".join(BOUNDARIES),
        "What lies beyond the edges. Default: the source's; wrap for a soup or a size.",
    ),
    _option("--soup-size", "WxH[xD]", "Confine a soup to a centred box. Default: the whole grid."),
    _option("--density", "P", "A soup's share of live cells. Default: 0.5."),
    _option("--voxels", "SIDE", "The cells along the longest side of a mesh. Default: 64."),
    _option("--extrude", "DEPTH", "Make a 2D source solid, with so many layers."),
    _option("--fill", "P", "Put a soup of this density in the source's shape."),
    _option("--seed", "N", "The seed of a soup, and of chance. Default: random, and reported."),
)

engine = together(
    _option(
        "--engine",
        "|".join(engines.NAMES),
        "Every engine gives the same cells. Default: auto, the fastest.",
    ),
    _option("--threads", "N", "Default: every usable core."),
    _option(
        "--memory", "SIZE", "What HashLife may keep: 500M or 2G. Default: 40% of what is free."
    ),
)

picture = together(
    _option("--view", "|".join(VIEW_NAMES), "Default: flat in 2D, and voxels in 3D."),
    _option("--resolution", "WxH", "A picture's size in pixels."),
    _option("--scale", "PIXELS", "A cell's side in a picture. 1 alone gives the grid itself."),
    _option(
        "--palette",
        "P",
        f"{', '.join(PALETTES)}; or hex colours for the background, alive and dying cells: "
        "000,fff,f80,300.",
    ),
    _keyframed(
        "--camera",
        "YAW,PITCH,DISTANCE",
        "In degrees and grid sides. Default: it frames the pattern, and follows it.",
    ),
    _option("--cut", "AXIS[=N]", "Cut a 3D world open, as in z for the middle, or z=48."),
)

# What the one renderer can do, and a web page or a board cannot.
staging = together(
    _option("--color-by", "|".join(COLORINGS), "What the palette's gradient follows."),
    _option("--trails", "N", "In the flat view, dead cells fade over so many generations."),
    _keyframed("--look-at", "X,Y[,Z]", "The point that the camera faces, in cells."),
    _option("--samples", "N", "Path-trace voxels with so many samples a pixel, such as 64."),
    _option("--glow", "G", "With --samples, live cells shine and the day dims. Try 1 to 5."),
    _option("--aperture", "A", "With --samples, blur what is nearer or farther. Try 0.05."),
    _switch("--floor", "Put a ground under voxels, which takes their shadows."),
    _switch("--transparent", "Leave the background clear, in a .png, .webp or .webm."),
)

mesh = together(
    _switch("--printable", "Make a mesh one smooth, watertight body, from the largest piece."),
    _option("--smooth", "PASSES", "Round a mesh off. Default: 0; with --printable, 5."),
)

movie = together(
    _option("--fps", "N", "A movie's frames a second. Default: 30."),
    _option("--every", "G", "The generations a frame: 10, 0.25 or 1/3. Default: 1."),
    _option("--frames", "N", "A movie's length, in place of --every. With -g 0, a turntable."),
    _option("--orbit", "DEGREES", "How far the camera goes round during a movie. Default: 0."),
    _switch("--tween", "Cells grow and shrink in the frames between generations."),
    _switch(
        "--loop",
        "Film one period of an oscillator, a spaceship or a gun, cropped, to play with no jump.",
    ),
    _option("--skip-frames", "N", "Leave out a movie's first frames, to resume it."),
)

json_report = click.option(
    "--json", "as_json", is_flag=True, help="Print the result as one object on standard output."
)
