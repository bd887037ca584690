"""The parts of the files that a page saves which its cells do not change."""

import io
import json
import zipfile
from dataclasses import replace

from cellwright.base.box import subtract
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.cells.lines import lifted
from cellwright.cells.phases import first_cell
from cellwright.export.web.archive import Json
from cellwright.formats import golly, npz, rle_header
from cellwright.formats.phases import spelt_rule
from cellwright.rules.suffix import suffix_text


def described(content: Content) -> Json:
    flat = lifted(content)
    can_hold = _rle_can_hold(flat)
    rle = {
        "notes": list(rle_header.note_lines(content.notes)),
        "suffix": suffix_text(content.grid),
        "appendix": golly.rule_section(flat.rule_or_default()) if can_hold else "",
        "canHold": can_hold,
        "phases": [_rle_phase(flat, generation) for generation in (0, 1)],
    }
    # A table may be long, and RLE has its own copy.
    return {"rle": rle, "npz": _npz(replace(content, rule=None) if can_hold else content)}


def _rle_phase(content: Content, generation: int) -> Json:
    """A file begins with its rule's first step, and with a cell that begins a block."""
    rule = content.rule_or_default()
    spelt = spelt_rule(replace(content, generation=generation))
    margins = [
        [subtract((y, x), first_cell(rule, generation, (y, x)))[::-1] for x in (0, 1)]
        for y in (0, 1)
    ]
    return {"rule": None if spelt == rule else str(spelt), "margins": margins}


def _rle_can_hold(content: Content) -> bool:
    try:
        golly.check_grid(content)
    except CellwrightError:
        return False
    return content.grid.ndim == 2 and not content.rule_or_default().has_chance  # it has no seed


def _npz(content: Content) -> Json:
    """From the file of a blank world."""
    blank = replace(content, cells=Dense.empty(content.grid.ndim), file_corner=None)
    npz.write(blank, file := io.BytesIO())
    with zipfile.ZipFile(file) as members:
        description = json.loads(members.read(npz.DESCRIPTION))
        has_table = npz.TABLE in members.namelist()
        table = members.read(npz.TABLE).decode() if has_table else None
    for key in ("generation", "chance_seed"):  # which JavaScript's numbers cannot hold
        description.pop(key, None)
    notes = {key: description.pop(key) for key in ("name", "author", "comments")}
    return {"description": description, "notes": notes, "table": table}
