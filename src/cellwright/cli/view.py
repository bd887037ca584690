"""`cellwright view`."""

import click

from cellwright.cli import options
from cellwright.engines.simulation import Simulation
from cellwright.scene import Scene

EXAMPLES = """\b
Examples:
  cellwright view
  cellwright view gosper-gun --paused
  cellwright view pyroclastic --palette ember
  cellwright view --rule 345/2/4 --size 1024x512 --view sphere
  cellwright view --size 64x64 --density 0
  cellwright view acorn --terminal
"""


@click.command(epilog=EXAMPLES, short_help="Watch and edit a world as it runs.")
@options.start
@options.engine
@options.picture
@options.staging
@click.option("--paused", is_flag=True, help="Start paused, and open other files paused too.")
@click.option("--terminal", is_flag=True, help="Draw in the terminal, as over SSH.")
def view(source: str | None, paused: bool, terminal: bool, **flags: str | None) -> None:
    """Open a window in which a world runs, and can be drawn on.

    SOURCE is a pattern, an array, a picture, a .toml scene, a preset, an apgcode, or - for standard
    input. Without one, the start is a soup. Space pauses, N steps, B steps back and R restarts; the
    panel lists the other keys.
    """
    from cellwright import viewer

    scene = Scene.of(source, **flags)
    simulation = Simulation(scene.content(), scene.engine, scene.threads, scene.memory)
    viewer.show(simulation, scene.look, scene=scene, paused=paused, terminal=terminal)
