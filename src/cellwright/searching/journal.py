"""A search's folder, and the database in it from which a killed search resumes.

This is a stored format. Version 1 is an SQLite file with `user_version` 1 and two tables:
`settings` (name, value), as `Settings.record` gives them, and `rules` (number, rule, trials).
`trials` is NULL until the rule has been run, and then JSON. It holds measurements and no scores,
and the rules are stored, not drawn again, so a later release can finish and rank the same search.
"""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Any

from cellwright.base.errors import CellwrightError
from cellwright.searching import folders, listing
from cellwright.searching.searchable import Searchable
from cellwright.searching.settings import Settings
from cellwright.searching.ships import Ship
from cellwright.searching.starts import Start
from cellwright.searching.trials import Trial, Trials

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"CWsr", "big")
DATABASE, TABLE, PAGE, GALLERY = "search.db", "results.csv", folders.PAGE, "gallery"
COMMIT_SECONDS = 0.5
# Long enough for a search that was just killed to let go.
LOCK_SECONDS = 1.0


class Journal:
    """The rules of a search and the trials so far, committed as they come in."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._database, self._name = connection, name
        self._committed = time.monotonic()

    def begin(self, settings: Settings, seed: int, rules: list[Searchable] | None) -> int:
        """Start a search, or check that the stored one is the same. Returns its seed."""
        run = self._database.execute
        # The lock stays until the connection closes, or the process dies.
        run("PRAGMA locking_mode = EXCLUSIVE")
        run("BEGIN EXCLUSIVE")
        if run("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            return self._resume(settings)
        run(f"PRAGMA application_id = {APPLICATION_ID}")
        run(f"PRAGMA user_version = {FORMAT_VERSION}")
        run("CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)")
        run("CREATE TABLE rules (number INTEGER PRIMARY KEY, rule TEXT NOT NULL, trials TEXT)")
        texts = enumerate(map(listing.labelled, rules or settings.rules(seed)))
        self._database.executemany("INSERT INTO rules VALUES (?, ?, NULL)", texts)
        record = settings.record(seed).items()
        self._database.executemany("INSERT INTO settings VALUES (?, ?)", record)
        self.commit()
        return seed

    def _resume(self, settings: Settings) -> int:
        run = self._database.execute
        if run("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise sqlite3.DatabaseError("it is another program's database")
        if (version := run("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
            raise CellwrightError(
                f"{self._name} holds a search in format {version}, and this release reads up to "
                f"{FORMAT_VERSION}; upgrade cellwright"
            )
        stored = dict(run("SELECT name, value FROM settings"))
        with _as_damage():
            seed = int(stored["seed"]) if settings.seed is None else settings.seed
        for name, value in settings.record(seed).items():
            if stored.get(name) != value:
                change = f"--{name} {stored.get(name)}, not {value}"
                raise CellwrightError(
                    f"{self._name} holds a search with other settings "
                    f"({'another list of rules' if name == 'rules' else change}); "
                    "repeat those to resume it, or choose another folder"
                )
        return seed

    @property
    def total(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM rules").fetchone()[0])

    def untried(self) -> list[tuple[int, Searchable]]:
        query = "SELECT number, rule FROM rules WHERE trials IS NULL ORDER BY number"
        with _as_damage():
            return [(at, listing.searchable(text)) for at, text in self._database.execute(query)]

    def add(self, number: int, trials: Trials) -> None:
        text = json.dumps(list(map(_entry, trials)), separators=(",", ":"))
        self._database.execute("UPDATE rules SET trials = ? WHERE number = ?", (text, number))
        if time.monotonic() > self._committed + COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        self._database.commit()
        self._committed = time.monotonic()

    def results(self) -> Iterator[tuple[Searchable, Trials]]:
        for rule, text in self._database.execute("SELECT rule, trials FROM rules ORDER BY number"):
            with _as_damage():
                result = listing.searchable(rule), tuple(map(_trial, json.loads(text)))
            yield result


def _entry(trial: Trial) -> dict[str, Any]:
    return {**vars(trial), "start": vars(trial.start), "ships": list(map(astuple, trial.ships))}


def _trial(entry: dict[str, Any]) -> Trial:
    start = entry["start"]
    entry["start"] = Start(**{**start, "soup_size": tuple(start["soup_size"])})
    entry["populations"] = tuple(entry["populations"])
    entry["ships"] = tuple(
        Ship(period, tuple(moved), *rest) for period, moved, *rest in entry["ships"]
    )
    return Trial(**entry)


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (CellwrightError, KeyError, TypeError, ValueError):
        raise sqlite3.DatabaseError("it is damaged") from None


@contextmanager
def opened(folder: Path | None, settings: Settings) -> Iterator[tuple[Journal, int]]:
    """The journal and its seed, with the folder locked. With no folder, it is kept in memory."""
    path = ":memory:" if folder is None else folder.absolute() / DATABASE
    seed, rules = settings.chosen_seed(), None
    if folder is not None and not os.path.lexists(path):
        rules = settings.rules(seed)  # this may be refused, and must then leave nothing behind
        folders.make(folder, "search", (TABLE, PAGE, GALLERY))
    try:
        with closing(sqlite3.connect(path, timeout=LOCK_SECONDS)) as connection:
            journal = Journal(connection, str(folder))
            yield journal, journal.begin(settings, seed, rules)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise CellwrightError(f"another search is running in {folder}") from None
        raise CellwrightError(f"cannot use {Path(folder or '', DATABASE)}: {error}") from None
