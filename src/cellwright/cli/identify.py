"""`cellwright identify`."""

import json

import click

from cellwright.analysis import census
from cellwright.analysis.cycles import DEFAULT_GENERATIONS
from cellwright.analysis.description import describe
from cellwright.analysis.history import sibling
from cellwright.analysis.identity import details_of, identity_of_run
from cellwright.cli import findings, options, printing
from cellwright.cli.messages import tell
from cellwright.engines.simulation import Simulation
from cellwright.outputs.progress import ProgressBar
from cellwright.scene import Scene

EXAMPLES = """\b
Examples:
  cellwright identify glider
  cellwright identify xp15_4r4z4r4 --json
  cellwright identify gosper-gun
  cellwright identify r-pentomino --census
  cellwright identify --size 64x64 --seed 1 -g 1e5
  echo 3o! | cellwright identify - --rule B36/S23
"""


@click.command(epilog=EXAMPLES, short_help="Find a pattern's period, speed and apgcode.")
@options.generations(f"{DEFAULT_GENERATIONS:,}", "When to give up")
@click.option(
    "--census",
    "counting",
    is_flag=True,
    help="Also count the objects that are left, by apgcode, and say when they settled.",
)
@options.start
@options.engine
@options.json_report
def identify(source: str | None, counting: bool, as_json: bool, **flags: str | None) -> None:
    """Say whether a whole pattern dies, or becomes a still life, an oscillator or a spaceship.

    It gives the heat, volatility, mod and range of rules, and recognises guns, puffers and rakes.

    SOURCE is a pattern, an array, a picture, a .toml scene, a preset, an apgcode, or - for standard
    input. Without one, the start is a soup.
    """
    printing.check()
    # A scene's own generations are the length of its movie.
    if flags["generations"] is None:
        flags["generations"] = str(DEFAULT_GENERATIONS)
    scene = Scene.of(source, **flags)
    start, limit = scene.content(), scene.generations
    simulation = Simulation(start, scene.engine, scene.threads, scene.memory)
    counted: census.Remains | census.Unsettled | None = None
    with scene.named_in_errors():
        if counting:  # first, since it may refuse the rule or the grid
            try:
                with ProgressBar(limit) as bar:
                    counted = census.take_census(sibling(simulation, start), limit, bar.advance)
            except census.Unsettled as reason:
                counted = reason
        with ProgressBar(limit) as bar:
            identity = identity_of_run(simulation, limit, bar.advance)
        with ProgressBar(limit) as bar:
            details_of(identity.live or identity).growth(bar.advance)
        facts = findings.facts(identity, start)
        if counting:
            facts["lifespan"] = counted.lifespan if isinstance(counted, census.Remains) else None
            facts["census"] = findings.census_facts(counted)
    text = json.dumps(facts) if as_json else describe(identity, start, limit, counted)
    printing.show(f"{text}\n")
    if as_json and isinstance(counted, census.Unsettled):
        tell(f"no census: {counted}")
    if as_json and (reason_left_out := details_of(identity).figures().left_out):
        tell(f"the figures are left out, since {reason_left_out}")
