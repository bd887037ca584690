"""A census's folder, and the file in it from which a killed census resumes.

This is a stored format. Version 1 is a JSON object with `format`, `version`, `settings`, as
`record_of` gives them, and `totals`, with the fields of `Totals`. It is replaced as a whole.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from cellwright.base.errors import CellwrightError
from cellwright.outputs import saving
from cellwright.outputs.saving import locks
from cellwright.outputs.saving.atomic import FileHeld
from cellwright.searching import folders
from cellwright.searching.soups.commands import RULE_FILE
from cellwright.searching.soups.settings import Settings, record_of
from cellwright.searching.soups.totals import Totals

FORMAT, FORMAT_VERSION = "cellwright soup census", 1
STATE, LOCK, TABLE = "census.json", "census.in-use", "census.csv"
SAVE_SECONDS = 1.0
MOST_SHARE_OF_TIME = 0.02  # for saving, which is slow with very many kinds or on a network


class Ledger:
    """The totals so far, and the settings with the folder's seed. With no folder, none is kept."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.totals = settings, Totals()
        self._path = settings.folder and settings.folder / STATE
        self._due = 0.0
        if self._path is not None and os.path.lexists(self._path):
            self._resume(self._path)

    def save_if_due(self) -> None:
        if time.monotonic() >= self._due:
            with suppress(FileHeld):  # a virus scanner will have let go by the next time
                self.save()

    def save(self) -> None:
        if self._path is None or not self.totals.soups:
            return
        began = time.monotonic()
        state = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "settings": record_of(self.settings.rule, self.settings.soups),
            "totals": vars(self.totals),
        }
        with saving.atomic_file(self._path) as file:
            file.write(json.dumps(state, separators=(",", ":"), sort_keys=True).encode())
        now = time.monotonic()
        self._due = now + max(SAVE_SECONDS, (now - began) / MOST_SHARE_OF_TIME)

    def _resume(self, path: Path) -> None:
        settings, folder = self.settings, path.parent
        stored, self.totals = _read(path)
        if not settings.seed_given:
            self.settings = replace(settings, soups=replace(settings.soups, seed=stored["seed"]))
        for name, value in record_of(settings.rule, self.settings.soups).items():
            if stored.get(name) != value:
                raise CellwrightError(
                    f"{folder} holds a census with other settings (--{name} {stored.get(name)}, "
                    f"not {value}); repeat those to resume it, or choose another folder"
                )
        if settings.count is not None and settings.count < self.totals.soups:
            raise CellwrightError(
                f"{folder} holds a census of {self.totals.soups:,} soups already, more than "
                f"{settings.count:,}; ask for at least that many, or choose another folder"
            )


@contextmanager
def opened(settings: Settings) -> Iterator[Ledger]:
    """With the folder locked. A new folder goes again if nothing was put in it."""
    with ExitStack() as stack:
        if (folder := settings.folder) is not None:
            if not os.path.lexists(folder):
                stack.callback(_remove_if_empty, folder)
            if not os.path.lexists(folder / STATE):
                folders.make(folder, "census", (TABLE, folders.PAGE, RULE_FILE))
            with saving.naming(folder / LOCK, (OSError,)):
                try:
                    stack.enter_context(locks.held(folder / LOCK))
                except BlockingIOError:
                    raise CellwrightError(f"another census is running in {folder}") from None
            for name in (STATE, TABLE, folders.PAGE):  # a spreadsheet may have the table open
                saving.check_writable(folder / name)
        yield Ledger(settings)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError, ValueError):
        folder.rmdir()


def _read(path: Path) -> tuple[dict[str, str], Totals]:
    try:
        state = json.loads(path.read_bytes())
        if not isinstance(state, dict) or state.get("format") != FORMAT:
            raise CellwrightError(f"cannot use {path}: it is not the state of a census")
        if state["version"] > FORMAT_VERSION:
            raise CellwrightError(
                f"{path.parent} holds a census in format {state['version']}, and this release "
                f"reads up to {FORMAT_VERSION}; upgrade cellwright"
            )
        totals = Totals(**state["totals"])
        if isinstance(state["settings"]["seed"], str) and _is_sound(totals, state["totals"]):
            return state["settings"], totals
    except OSError as error:
        raise CellwrightError(f"cannot read {path}: {error.strerror}") from None
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        pass
    raise CellwrightError(f"cannot use {path}: it is damaged")


def _is_sound(totals: Totals, fields: dict[str, Any]) -> bool:
    lists = [*totals.samples.values(), *totals.unsettled_samples.values(), *totals.lifespans]
    numbers = [totals.soups, *totals.counts.values(), *totals.unsettled_counts.values()]
    numbers += [number for entries in lists for number in entries]
    return (
        fields.keys() == vars(totals).keys()
        and totals.counts.keys() == totals.samples.keys()
        and totals.unsettled_counts.keys() == totals.unsettled_samples.keys()
        and all(lists)
        and all(len(entry) == 2 for entry in totals.lifespans)
        and all(type(number) is int and number >= 0 for number in numbers)
    )
