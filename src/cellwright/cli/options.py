"""Options that mean the same in every command. Their text goes to `Scene.of` as it is."""

from collections.abc import Callable
from typing import Any

import click

from cellwright import engines
from cellwright.base.grid import BOUNDARIES
from cellwright.render.look import VIEW_NAMES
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


def generations(default: str, meaning: str) -> Decorator:
    return click.option(
        "-g",
        "--generations",
        metavar="N",
        help=f'{meaning}: 1000, 1e9, "2**60" or "2^60". Default: {default}.',
    )


start = together(
    click.argument("source", required=False),
    _option(
        "--rule",
        "R",
        "Such as B3/S23, 345/2/4, WireWorld or, in 3D, 4/4/5/M. Default: the source's, else Life.",
    ),
    _option("--rule-dir", "DIR", "Where .rule files are, if not beside the source."),
    _option(
        "--size",
        "WxH[xD]",
        "The grid, with the pattern at its centre. A soup's default: 256x256, or 96x96x96.",
    ),
    _option(
        "--boundary",
        "|".join(BOUNDARIES),
        "What lies beyond the edges. Default: the source's; wrap for a soup or a size.",
    ),
    _option("--soup-size", "WxH[xD]", "Confine a soup to a centred box. Default: the whole grid."),
    _option("--density", "P", "A soup's share of live cells. Default: 0.5."),
    _option("--seed", "N", "A soup's seed. Default: random, and reported."),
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
    _option(
        "--camera",
        "YAW,PITCH,DISTANCE",
        "In degrees and grid sides. Default: it frames the pattern, and follows it.",
    ),
    _option("--cut", "AXIS[=N]", "Cut a 3D world open, as in z for the middle, or z=48."),
    _option("--look-at", "X,Y[,Z]", "The point that the camera faces, in cells."),
    _option("--samples", "N", "Path-trace voxels with so many samples a pixel, such as 64."),
    _switch("--floor", "Put a ground under voxels, which takes their shadows."),
    _switch("--transparent", "Leave the background clear, in a .png, .webp or .webm."),
)

movie = together(
    _option("--fps", "N", "A movie's frames a second. Default: 30."),
    _option("--every", "G", "The generations a frame: 10, 0.25 or 1/3. Default: 1."),
    _option("--orbit", "DEGREES", "How far the camera goes round during a movie. Default: 0."),
)

json_report = click.option(
    "--json", "as_json", is_flag=True, help="Print the result as one object on standard output."
)
