"""`census.csv`. No text in it starts as a formula or a date does, whatever the seed."""

import codecs
import csv
from pathlib import Path

from cellwright.outputs import saving
from cellwright.searching.soups.commands import Commands
from cellwright.searching.soups.haul import Haul

COLUMNS = ("apgcode", "name", "count", "samples", "command")


def write(haul: Haul, commands: Commands, path: Path) -> None:
    with saving.atomic_file(path) as file:
        table = csv.writer(codecs.getwriter("utf-8")(file, "backslashreplace"))
        table.writerow(COLUMNS)
        for code, count in haul.items():
            samples = haul.samples[code]
            listed = "; ".join(map(str, samples))
            table.writerow([code, haul.names.get(code), count, listed, commands.soup(samples[0])])
