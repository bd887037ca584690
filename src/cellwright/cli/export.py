"""`cellwright export`."""

import click

from cellwright.base.errors import CellwrightError
from cellwright.cli import options
from cellwright.cli.messages import tell
from cellwright.scene import Scene

EXAMPLES = """\b
Examples:
  cellwright export pyroclastic -o page.html
  cellwright export gosper-gun --view cubes --paused -o gun.html
  cellwright export --playground -o index.html
  cellwright export vga -o board.uf2
"""
PAGE, BOARD = (".html", ".htm"), (".uf2",)


@click.command(epilog=EXAMPLES, short_help="Write a web page or a board's firmware.")
@options.start
@options.picture
@click.option("-o", "--output", metavar="FILE", required=True, help="A .html or a .uf2 file.")
@click.option("--paused", is_flag=True, help="The page starts paused.")
@click.option("--playground", is_flag=True, help="The page holds every preset too.")
@click.option("--pace", metavar="N", type=int, help="The board's frames a generation.")
@click.option("--reseed", is_flag=True, help="The board starts a new soup when one has settled.")
def export(
    source: str | None,
    output: str,
    paused: bool,
    playground: bool,
    pace: int | None,
    reseed: bool,
    **flags: str | None,
) -> None:
    """Write a copy of a world that runs by itself.

    A .html file is one web page that runs in any recent browser. A .uf2 file is firmware for a
    Raspberry Pi Pico with a VGA screen. SOURCE is as for run; without one, the start is a soup.
    """
    if output.lower().endswith(PAGE):
        from cellwright.export import web

        _refuse(BOARD, pace=pace is not None, reseed=reseed)
        scene = Scene.of(source, **flags)
        report = web.export(scene, output, paused=paused, playground=playground)
    elif output.lower().endswith(BOARD):
        from cellwright.export import pico

        _refuse(PAGE, paused=paused, playground=playground)
        report = pico.export(Scene.of(source, **flags), output, pace=pace, reseed=reseed)
    else:
        raise CellwrightError(f"cannot write {output}: the name must end in .html or .uf2")
    tell(*report.split("\n"))


def _refuse(extensions: tuple[str, ...], **given: bool) -> None:
    for name in filter(given.get, given):
        raise CellwrightError(f"--{name} is for a {extensions[0]} file")
