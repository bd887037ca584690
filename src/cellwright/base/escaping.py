"""Text from files and their names, made safe to show on a terminal or to paste into a shell."""

import os
import re
import shlex
from collections.abc import Iterable

# Control codes, line separators, marks that reorder text, and a name's undecodable bytes.
CONTROLS = r"\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
CONTROL = re.compile(f"[{CONTROLS}]")
SPECIAL_TO_PRINTF = re.compile(rf"^-|[{CONTROLS}%\\'!]")
PLAIN_TO_WINDOWS = re.compile(r"[\w.:/\\+-]+")


def escaped(line: str) -> str:
    """With each control character as Python would write it."""
    return CONTROL.sub(lambda found: ascii(found[0])[1:-1], line)


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(_for_windows if os.name == "nt" else _for_posix, words))


def _for_posix(word: str) -> str:
    if not CONTROL.search(word):
        return shlex.quote(word)
    # Every shell has printf, while dash lacks $'...'.
    spelt = SPECIAL_TO_PRINTF.sub(
        lambda found: "".join(f"\\{byte:03o}" for byte in os.fsencode(found[0])), word
    )
    return f"\"$(printf '{spelt}')\""


def _for_windows(word: str) -> str:
    """No name has a quote in it there. cmd.exe expands %NAME% even between quotes."""
    if PLAIN_TO_WINDOWS.fullmatch(word):
        return word
    parts = word.split("%") if word.count("%") > 1 else [word]
    # Backslashes before a quote would escape it.
    return "^%".join('"' + re.sub(r"(\\+)$", r"\1\1", part) + '"' for part in parts)
