"""The `cellwright` command: a module per subcommand, and here, how every one of them ends."""

import atexit
import gc
import re
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress

import click

from cellwright.base import interrupts, ranks
from cellwright.base.errors import CellwrightError
from cellwright.cli import printing
from cellwright.cli.census import census
from cellwright.cli.doctor import doctor
from cellwright.cli.export import export
from cellwright.cli.identify import identify
from cellwright.cli.messages import (
    BAD_INPUT,
    CLOSED_PIPE,
    INTERRUPTED,
    complain,
    explain,
    never_failing,
    notices_as_lines,
    tell,
)
from cellwright.cli.presets import presets
from cellwright.cli.run import run
from cellwright.cli.search import search
from cellwright.cli.view import view

USES_RANKS = re.compile(r"^(search|census)\b|--engine[ =]mpi\b", re.IGNORECASE)
EXAMPLES = """\b
Examples:
  cellwright view pyroclastic
  cellwright presets
  cellwright run r-pentomino -g 1103
  cellwright run gosper-gun -g 120 -o gun.gif
  cellwright run --size 4096x4096 -g 1000 -o soup.png
  cellwright run --rule 4/4/5/M --density 0.1 -g 100 -o cube.npy
  cellwright export coral -o coral.html
  cellwright identify r-pentomino --census
  cellwright census --soups 1e5 -o life
  cellwright search --dimensions 3 --count 1000 -o finds
  cellwright run --help
  cellwright doctor
"""


@click.group(
    commands=[run, view, export, identify, census, search, presets, doctor],
    epilog=EXAMPLES,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="cellwright", message="%(prog)s %(version)s")
@click.pass_context
def commands(context: click.Context) -> None:
    """Exact, fast cellular automata in 2D and 3D, on the CPU and the GPU."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    if arguments is None:
        # Python's last collection takes a tenth of a small run, for memory that goes anyway.
        atexit.register(gc.freeze)
    words = list(sys.argv[1:] if arguments is None else arguments)
    # Other commands under a launcher are independent tasks, as in a Slurm job array.
    several = ranks.launched() and bool(USES_RANKS.search(" ".join(words)))
    if ranks.launched() and not several and arguments is None:
        ranks.work_alone()
    if several and not ranks.is_leader():
        with suppress(CellwrightError):  # there is no MPI, and the leader says so
            ranks.follow()
        return 0
    with never_failing(), interrupts.stopping_once():
        status = _status_of(words, several)
    if status == INTERRUPTED and arguments is None:
        for number in interrupts.STOPPING:  # a late repeat would change the status
            signal.signal(number, signal.SIG_IGN)
    return status


def _status_of(words: list[str], several: bool) -> int:
    try:
        with (
            notices_as_lines(),
            ranks.leading() if several else nullcontext(),
            commands.make_context("cellwright", words) as context,
        ):
            commands.invoke(context)
    except click.exceptions.Exit as end:
        return end.exit_code
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "cellwright"
        complain(error.format_message())
        tell(f'See "{command} --help".')
        return BAD_INPUT
    except (CellwrightError, OSError, MemoryError) as error:
        if isinstance(error, BrokenPipeError) or printing.reader_left():
            return CLOSED_PIPE
        explain(error)
        return BAD_INPUT
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    return 0
