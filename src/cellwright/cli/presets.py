"""`cellwright presets`."""

import click

from cellwright import scene
from cellwright.base.errors import CellwrightError, near_names

EXAMPLES = """\b
Examples:
  cellwright presets
  cellwright presets coral > mine.toml
  cellwright view coral
"""


@click.command(epilog=EXAMPLES, short_help="List the built-in scenes.")
@click.argument("name", required=False)
def presets(name: str | None) -> None:
    """List the built-in scenes, or print the one called NAME as a scene file.

    A preset's name is a SOURCE for any command.
    """
    found = scene.presets()
    if name is None:
        width = max(map(len, found)) + 2
        for title, preset in found.items():
            click.echo(f"{title:<{width}}{preset.description} ({preset.credit})")
    elif name in found:
        click.echo(found[name].to_toml(), nl=False)
    else:
        raise CellwrightError(f"{name}: no such preset{near_names(name, found)}")
