"""Hidden files and folders for unfinished outputs, and clearing those of killed writers.

A writer holds `.cellwright-TARGET-MACHINE-RANDOM.lock` for as long as it needs the `.tmp` of the
same name, so a free lock shows that the writer is dead.
"""

import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cellwright.outputs.saving import locks

NAME = re.compile(r"(\.cellwright-[\w-]+)\.(?:tmp|lock)")
# Listing a large folder for every file saved into it would take quadratic time. So each save, and
# each second, pays for so many entries, and a folder is listed again when the last is paid for.
ENTRIES_PER_SAVE, ENTRIES_PER_SECOND = 100, 100_000
DAY_SECONDS = 24 * 3600
LOCK_ATTEMPTS = 5

_next_listing: dict[Path, float] = {}


@contextmanager
def beside(target: Path) -> Iterator[Path]:
    """A free name in the folder of `target`. Whatever has that name at the end is deleted."""
    with ExitStack() as stack:
        for _ in range(LOCK_ATTEMPTS):
            stem = f"{_prefix(target)}{_machine()}-{secrets.token_hex(8)}"
            with suppress(BlockingIOError):  # another process took the new lock for a leftover
                stack.enter_context(locks.held(target.with_name(f"{stem}.lock")))
                break
        temporary = target.with_name(f"{stem}.tmp")
        stack.callback(_delete, temporary)
        yield temporary


def remove_leftovers(target: Path, *, sole_writer: bool = False) -> None:
    """Delete what killed writers left in the folder of `target`.

    The `sole_writer` of `target` needs no lock to know that an earlier one is dead.
    """
    folder, now = target.parent, time.monotonic()
    if (due := _next_listing.pop(folder, now) - ENTRIES_PER_SAVE / ENTRIES_PER_SECOND) > now:
        _next_listing[folder] = due
        return
    try:
        names = os.listdir(folder)  # noqa: PTH208 - a Path for each entry is many times slower
    except OSError:
        return
    for stem in {found[1] for found in map(NAME.fullmatch, names) if found}:
        with suppress(OSError), locks.held(folder / f"{stem}.lock") as locked:
            temporary, same_target = folder / f"{stem}.tmp", stem.startswith(_prefix(target))
            # Another machine's locks may not show here, and version 0.1.0 took none.
            known_dead = locked and (same_target or f"-{_machine()}-" in stem)
            if known_dead or (same_target and sole_writer) or _is_old(temporary):
                _delete(temporary)
    if len(names) > ENTRIES_PER_SAVE:
        _next_listing[folder] = time.monotonic() + len(names) / ENTRIES_PER_SECOND


def _is_old(temporary: Path) -> bool:
    return time.time() - temporary.lstat().st_mtime > DAY_SECONDS


def _machine() -> str:
    return _digest(platform.node())


def _prefix(target: Path) -> str:
    return f".cellwright-{_digest(target.name)}-"


def _digest(name: str) -> str:
    return f"{zlib.crc32(os.fsencode(name)):08x}"


def _delete(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
