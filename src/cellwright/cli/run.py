"""`cellwright run`."""

from contextlib import nullcontext

import click

from cellwright.base.errors import CellwrightError
from cellwright.cli import options
from cellwright.cli.checkpoint import DEFAULT_INTERVAL, Checkpoint
from cellwright.cli.job import Job
from cellwright.cli.messages import tell
from cellwright.cli.outputs import Outputs
from cellwright.cli.until_stable import JobUntilStable
from cellwright.scene import Scene

EXAMPLES = """\b
Examples:
  cellwright run r-pentomino -g 1103 -o end.rle -o population.csv
  cellwright run gosper-gun -g 300 -o gun.png --scale 8
  cellwright run gosper-gun --loop -o gun.gif
  cellwright run pyroclastic -g 120 --every 0.5 --orbit 90 -o fire.webp
  cellwright run coral -g 60 --frames 240 --tween --color-by age -o coral.webp
  cellwright run coral -g 60 --printable -o coral.stl
  cellwright run acorn -g 5000 --every 100 -o "acorn-####.png"
  cellwright run --rule 345/2/4 --size 1920x1080 --seed 7 -g 1e4 -o star-wars.npz
  cellwright run star-wars.npz -g "2**10" --json
  cellwright run --rule 4-7/6-8/10/M --size 16x16x16 --boundary infinite -g 50
  cellwright run --size 64x64 --until-stable -o ash.rle
  echo 5o! | cellwright run - -g 4 -o -
"""


@click.command(epilog=EXAMPLES, short_help="Advance a world; write cells, pictures or movies.")
@options.generations("the scene's, else 0", "The generations to add")
@click.option(
    "--until-stable",
    is_flag=True,
    help="Stop when the world dies or repeats, or else at -g, which is then 10,000 by default.",
)
@click.option(
    "-o",
    "--output",
    "output_names",
    multiple=True,
    metavar="FILE",
    help="Cells: .rle, .mc, .cells, .lif, .rle3, .npy, .npz, .vox, or - for RLE. A picture: .png, "
    ".jpg. A movie: .gif, .webp, .mp4, .webm. A mesh: .stl, .obj, .glb. Populations: .csv. #### in "
    "a name writes a file a frame. May be repeated.",
)
@options.start
@options.engine
@click.option(
    "--checkpoint",
    metavar="FILE.npz",
    help="Save the run here now and then. If the file exists, carry on from it.",
)
@click.option(
    "--checkpoint-every",
    metavar="WHEN",
    help=f"Generations, or a time such as 30s or 2h. Default: {DEFAULT_INTERVAL}.",
)
@options.picture
@options.staging
@options.movie
@options.mesh
@options.json_report
def run(
    source: str | None,
    output_names: tuple[str, ...],
    until_stable: bool,
    checkpoint: str | None,
    checkpoint_every: str | None,
    as_json: bool,
    **flags: str | None,
) -> None:
    """Advance a pattern or a random soup, and write cells, pictures or movies.

    SOURCE is a pattern, an array, a picture, a .toml scene, a preset, an apgcode, or - for standard
    input. Without one, the start is a soup. Ctrl-C saves the generation reached, and says how to
    resume.
    """
    outputs = Outputs(output_names, as_json=as_json)
    outputs.refuse_unused(name for name, value in flags.items() if value is not None)
    scene, limit_given = Scene.of(source, **flags), flags["generations"] is not None
    if checkpoint is None and checkpoint_every is not None:
        raise CellwrightError("--checkpoint-every needs a --checkpoint file")
    if checkpoint is not None and until_stable:
        raise CellwrightError("--until-stable remembers more than a --checkpoint can hold")
    if until_stable and scene.loop and outputs.sequences:
        raise CellwrightError("--loop finds where to stop by itself; leave out --until-stable")
    saver = None if checkpoint is None else Checkpoint(checkpoint, checkpoint_every)
    with saver.claimed() if saver else nullcontext():
        if until_stable:
            job: Job = JobUntilStable(scene, outputs, limit_given)
        else:
            job = Job(scene, outputs, saver)
        job.run()
    if not as_json:
        tell(*job.summary())
