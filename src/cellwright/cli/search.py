"""`cellwright search`."""

from pathlib import Path
from typing import Any

import click

from cellwright.cli import options
from cellwright.cli.messages import counted, tell
from cellwright.searching import api

EXAMPLES = """\b
Examples:
  cellwright search --dimensions 3 --count 1000 -o finds
  cellwright search --states 2 --with-birth 3 --without-birth 1-2 -o lifelike
  cellwright search --around 4/4/5/M --count 200 -o near-445
  cellwright search --around B3/S2-i34q --states 2 -o near-tlife
  cellwright search --around B3/S23 --neighborhood isotropic -o near-life
  cellwright search --rules mine.txt --size 96x96x96 -g 1000 -o mine
  mpiexec -n 64 cellwright search --dimensions 3 --count 100000 -o many
  cellwright view finds/gallery/001.toml
"""
LINES_SHOWN = 5

counts = options.together(
    *(
        click.option(f"--{prefix}-{part}", metavar="COUNTS", help=f"{verb} these {part} counts.")
        for part in ("birth", "survival")
        for prefix, verb in (("with", "Require"), ("without", "Bar"))
    )
)


@click.command(epilog=EXAMPLES, short_help="Find interesting rules.")
@click.option(
    "-o",
    "--output",
    "folder",
    required=True,
    metavar="DIR",
    help="The folder for results.csv and index.html. A stopped search resumes from it.",
)
@click.option(
    "--dimensions", type=int, metavar="2|3", help="Default: those of the size or the rules, else 2."
)
@click.option(
    "--count", type=int, metavar="N", help="Rules to draw. Default: 1000; with --rules, 0."
)
@click.option("--rules", metavar="FILE", help="Try these: a rule a line, or a results.csv.")
@click.option("--around", metavar="R", help="Draw mutants of this rule, and try it too.")
@click.option("--states", metavar="COUNTS", help="As in 2 or 3,5-8. Default: 2-6, or 2-10 in 3D.")
@click.option(
    "--neighborhood",
    metavar="NAME",
    help="moore, von-neumann or, in 2D, hexagonal; or isotropic, for mutants that differ by "
    "Hensel's letters. Default: moore, and in 3D von-neumann too.",
)
@counts
@click.option("--size", "shape", metavar="WxH[xD]", help="The torus. Default: 128x128 or 64x64x64.")
@click.option(
    "-g",
    "--generations",
    metavar="N",
    help="The most for each soup. Default: 8 times the longest side.",
)
@click.option(
    "--seed", metavar="N", help="Of the rules and soups. Default: the folder's, or random."
)
@click.option("--threads", type=int, metavar="N", help="Processes. Default: one a usable core.")
@click.option(
    "--gallery",
    type=int,
    default=api.USUAL_GALLERY,
    metavar="N",
    help=f"Animate so many of the best rules. Default: {api.USUAL_GALLERY}.",
)
def search(folder: str, **flags: Any) -> None:
    """Try many rules from seeded soups, and rank them by growth, structure and more.

    It uses every core, or under mpiexec every rank, with the same results.
    """
    findings = api.search(folder, **flags)
    for finding in findings[:LINES_SHOWN]:
        tell(f"{finding.score:6.1f}  {finding.kind:<12}{finding.rule}")
    tried = f"{counted(len(findings), 'rule')} with seed {findings[0].start.seed}"
    tell(f"Tried {tried}. Open {Path(folder, 'index.html')}")
