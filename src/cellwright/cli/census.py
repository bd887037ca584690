"""`cellwright census`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cellwright.analysis.census import Census
from cellwright.cli import findings, options, printing
from cellwright.cli.messages import counted, tell
from cellwright.rules import Rule
from cellwright.searching.soups import api

if TYPE_CHECKING:
    from cellwright.searching.soups.haul import Haul

EXAMPLES = """\b
Examples:
  cellwright census --soups 1e6 -o life
  cellwright census --rule B36/S23 --symmetry D2_+1 --seed k_test --json
  cellwright census --rule 4-5/5/2/M --soups 1e5 -o bays
  mpiexec -n 64 cellwright census --soups 1e9 -o many
  cellwright view hashsoup/C1/k_test21863
"""
# With a folder, the page and the table have the rest.
LINES_SHOWN = 20


@click.command(epilog=EXAMPLES, short_help="Count the objects that many soups leave.")
@click.option(
    "--rule",
    default="B3/S23",
    metavar="R",
    help="Two-state or Generations, in 2D or 3D, such as b36s23 or 4-5/5/2/M. Default: Life.",
)
@click.option("--rule-dir", metavar="DIR", help="Where .rule files are.")
@click.option("--soups", metavar="N", help=f"Such as 5000 or 1e6. Default: {api.USUAL_SOUPS:,}.")
@click.option(
    "--symmetry",
    default="C1",
    metavar="NAME",
    help="One of Catagolue's 16, such as C2_4, D2_+1 or D8_1. Default: C1, which is none.",
)
@click.option(
    "--seed", metavar="TEXT", help="As apgsearch's. Default: the folder's, or random and reported."
)
@click.option(
    "--soup-size", "shape", metavar="WxH[xD]", help="Before the symmetry. Default: 16 a side."
)
@click.option("--density", metavar="P", help="A soup's share of live cells. Default: 0.5.")
@click.option("--threads", type=int, metavar="N", help="Processes. Default: one a usable core.")
@click.option(
    "-o",
    "--output",
    "folder",
    metavar="DIR",
    help="A folder for census.csv and index.html. A stopped census resumes from it, and a larger "
    "--soups carries on.",
)
@options.json_report
def census(rule: str, rule_dir: str | None, as_json: bool, **flags: Any) -> None:
    """Run random soups until they settle, and count their objects by apgcode.

    The soups are Catagolue's, and nothing is uploaded. It uses every core, or under mpiexec every
    rank, with the same results. Ctrl-C gives the census so far.
    """
    printing.check()
    try:
        haul = api.soup_census(Rule(rule, rule_dir=rule_dir), **flags)
    except KeyboardInterrupt as stop:
        if (partial := getattr(stop, "haul", None)) is not None and partial.soups:
            _report(partial, flags["folder"], as_json)
        raise
    _report(haul, flags["folder"], as_json)


def _report(haul: "Haul", folder: str | None, as_json: bool) -> None:
    text = json.dumps(_facts(haul)) if as_json else _text(haul, folder is not None)
    printing.show(f"{text}\n")
    objects = f"{counted(sum(haul.values()), 'object')} of {counted(len(haul), 'kind')}"
    soups = f"{counted(haul.soups, f'{haul.symmetry} soup')} of {haul.rule} with seed {haul.seed}"
    tell(f"{soups} left {objects}.")
    if haul.unsettled:
        number, cause = next(iter(haul.unsettled_soups.items()))
        first = f"{haul._series.source(number)} ({cause})"
        tell(f"{counted(haul.unsettled, 'soup')} never settled; the first is {first}.")
    if folder is not None:
        tell(f"Open {Path(folder, 'index.html')}")


def _facts(haul: "Haul") -> dict[str, Any]:
    objects = findings.census_facts(haul) or []
    return {
        "rule": str(haul.rule),
        "symmetry": haul.symmetry,
        "seed": haul.seed,
        "soups": haul.soups,
        "unsettled": haul.unsettled,
        "census": [entry | {"samples": haul.samples[entry["apgcode"]]} for entry in objects],
    }


def _text(haul: "Haul", in_short: bool) -> str:
    if not in_short or len(haul) <= LINES_SHOWN:
        return str(haul)
    commonest = Census(dict(list(haul.items())[:LINES_SHOWN]), haul.rule._transition)
    return f"{commonest}\nand {counted(len(haul) - LINES_SHOWN, 'rarer kind')}"
