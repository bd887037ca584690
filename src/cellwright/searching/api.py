"""`cellwright.search`. What does the work is imported when it is called."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cellwright.base.errors import CellwrightError, whole_number
from cellwright.engines.base import Limits
from cellwright.rules import Rule

if TYPE_CHECKING:
    from cellwright.searching.findings import Finding

Numbers = int | str | Iterable[int] | None
USUAL_GALLERY = 20


def search(
    folder: str | os.PathLike[str] | None = None,
    *,
    dimensions: int | None = None,
    count: int | None = None,
    rules: str | os.PathLike[str] | Iterable[Rule | str] | None = None,
    around: Rule | str | None = None,
    states: Numbers = None,
    neighborhood: str | None = None,
    with_birth: Numbers = None,
    without_birth: Numbers = None,
    with_survival: Numbers = None,
    without_survival: Numbers = None,
    shape: Sequence[int] | str | None = None,
    generations: int | str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    gallery: int = USUAL_GALLERY,
    progress: bool = True,
) -> "list[Finding]":
    """Try many rules from seeded soups, and return a finding for each, the best first.

    A finding has a `rule`, a `kind`, a `score`, the measures behind that, any `ships`, and a
    `start` for `World`. With a `folder`, the search writes `results.csv` and `index.html` there,
    with the best `gallery` rules animated, and the same call resumes it if it is stopped.

    It draws `count` rules, 1,000 by default, at random or as mutants `around` a rule. `states`,
    `neighborhood` and the counts that rules must be `with_` or `without_` narrow the draw; numbers
    are given as `4`, `[4, 6, 7]` or `"4,6-7"`. `rules`, a list or a file, are tried as well, and
    alone if there is no count.

    Listed rules and `around` may be isotropic. The mutants of such a rule differ from it by single
    letters, and so do a Life-like rule's with `neighborhood="isotropic"`.

    Each runs on a torus of `shape`, 128×128 or 64×64×64 by default, for at most `generations`,
    eight times the longest side by default. The dimensions are 2 unless something says 3. An
    omitted seed is the folder's, or else random, and is each `start.seed`.

    The work is shared between `threads` processes, by default one a core. Under `mpiexec`, every
    rank must make the call, and all get the findings. Neither changes a result.
    """
    from cellwright.searching import running, settings

    def prepare() -> running.Search:
        if folder is not None and not (isinstance(folder, str | os.PathLike) and os.fspath(folder)):
            raise CellwrightError(f"a search's folder is a path, not {folder!r}")
        checked = settings.checked(
            dimensions=dimensions,
            count=count,
            rules=rules,
            around=around,
            states=states,
            neighborhood=neighborhood,
            with_birth=with_birth,
            without_birth=without_birth,
            with_survival=with_survival,
            without_survival=without_survival,
            shape=shape,
            generations=generations,
            seed=seed,
        )
        return running.Search(
            checked,
            None if folder is None else Path(folder),
            Limits().threads if threads is None else whole_number(threads, "threads", least=1),
            whole_number(gallery, "the gallery", least=0),
            progress,
        )

    return running.run(prepare)
