"""Notes in formats that have comments alone, where `Name:` and `Author:` label the other two."""

import re
from collections.abc import Iterable, Iterator

from cellwright.cells.content import Notes

LABEL = re.compile(r"\s*(name|author)\s*:(.*)", re.IGNORECASE)
# Golly takes what lies beyond 20,000 bytes of a comment line for cells.
LONGEST_COMMENT = 4000


def read(comments: Iterable[str]) -> Notes:
    """From comment lines without their marks."""
    labelled: dict[str, str] = {}
    others = []
    for comment in comments:
        if (found := LABEL.match(comment)) and found[1].lower() not in labelled:
            labelled[found[1].lower()] = found[2].strip()
        else:
            others.append(comment.removeprefix(" ").rstrip())
    return Notes(labelled.get("name", ""), labelled.get("author", ""), tuple(others))


def text(mark: str, notes: Notes) -> bytes:
    labelled = [(f"{mark}Name: ", notes.name), (f"{mark}Author: ", notes.author)]
    marked = [pair for pair in labelled if pair[1]] + [(mark, note) for note in notes.comments]
    return "".join(f"{line}\n" for line in lines(marked)).encode(errors="replace")


def lines(marked: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Each note after its mark, in as many lines as it takes."""
    for mark, note in marked:
        for line in note.splitlines() or [""]:
            for cut in range(0, len(line) or 1, LONGEST_COMMENT):
                yield f"{mark}{line[cut : cut + LONGEST_COMMENT]}".rstrip()
