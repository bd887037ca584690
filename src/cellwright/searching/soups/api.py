"""`cellwright.soup_census`. What does the work is imported when it is called."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cellwright.rules import Rule

if TYPE_CHECKING:
    from cellwright.searching.soups.haul import Haul
    from cellwright.searching.workers import Submit

USUAL_SOUPS = 10_000


def soup_census(
    rule: Rule | str = "B3/S23",
    soups: int | str | None = None,
    *,
    symmetry: str = "C1",
    seed: str | int | None = None,
    shape: Sequence[int] | str | None = None,
    density: float | None = None,
    folder: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> "Haul":
    """Run many random soups until they settle, and count what they leave by apgcode.

    The soups are Catagolue's: the same `seed` and `symmetry` give the same ones as apgsearch. They
    are 16 cells a side, in 3D too, and half alive, unless `shape` and `density` say otherwise.
    There are 10,000 by default. An omitted seed is the folder's, or else random. It raises
    CellwrightError if most of the first soups never settle.

    With a `folder`, it writes `census.csv` and `index.html` there. The same call resumes it if it
    is stopped, and one with more soups carries on. After Ctrl-C, the KeyboardInterrupt's `haul` is
    the census so far.

    The work is shared between `threads` processes, by default one a core. Under `mpiexec`, every
    rank must make the call, and all get the result. Neither changes it.
    """
    from cellwright.searching import leading
    from cellwright.searching.soups import running, settings

    def lead(other_ranks: "Submit | None") -> "Haul":
        checked = settings.checked(rule, soups, symmetry, seed, shape, density, folder, threads)
        return running.run(checked, other_ranks, progress)

    return leading.led("census", lead)
