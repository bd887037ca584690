"""A scene file's text to options, and back."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cellwright.base import forks
from cellwright.base.errors import CellwrightError, near_names, suggesting
from cellwright.formats.base import at_line
from cellwright.render.keyframes import is_keyframe
from cellwright.scene import rule_keys, values
from cellwright.scene.values import Options

# A file that names no version is in version 1. A change that older releases would misread must
# raise this, and write it.
VERSION = 1
KEYS = [name.replace("_", "-") for name in (*values.READERS, *rule_keys.KEYS)]
# What other programs call our keys. Spelling alone would not lead from one to the other.
OTHER_WORDS = {
    "birth": "spawn",
    "born": "spawn",
    "state": "decay",
    "states": "decay",
    "colors": "palette",
    "colours": "palette",
    "pattern": "source",
    "start": "source",
    "rle": "cells",
    "soup": "soup-size",
    "width": "size",
    "height": "size",
    "author": "credit",
}
BEFORE_VALUE = re.compile(r"^[ \t\xa0]*[\w-]+[ \t\xa0]*=[ \t\xa0]*", re.MULTILINE)
POSITION = re.compile(r"(.*) \(at line ([0-9]+), column [0-9]+\)")


def options_in(text: str) -> Options:
    """Checked options, and the keys of a rule as they were written."""
    # Text copied from a web page has no-break spaces, which TOML allows in quotes only.
    text = BEFORE_VALUE.sub(lambda found: found[0].replace("\xa0", " "), text)
    options: Options = {}
    table = _table(text)
    # First, since a later version's other keys would be refused for the wrong reason.
    for key in [key for key in table if key.lower() == "version"]:
        with _at_key(text, key):
            _check_version(table.pop(key))
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        with _at_key(text, key):
            if name in options:
                raise CellwrightError(f"{key.lower()} is given twice")
            options[name] = _value(key, name, value)
    if not options:
        raise CellwrightError('it sets nothing; a scene has lines such as rule = "B3/S23"')
    for key, rivals in (("source", ["cells"]), ("rule", rule_keys.KEYS)):
        for rival in rivals:
            if key in options and rival in options:
                with _at_key(text, rival):
                    raise CellwrightError(f"{key} and {rival} are both given; leave out one")
    return options


def text_of(options: Options) -> str:
    import tomli_w

    table = {name.replace("_", "-"): values.written(name, value) for name, value in options.items()}
    return tomli_w.dumps(table, multiline_strings=True)


def _table(text: str) -> dict[str, Any]:
    with forks.delayed:
        import tomllib

    if "\0" in text:
        raise CellwrightError("it is not TOML; a text file must be UTF-8, not UTF-16")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if not (found := POSITION.fullmatch(str(error))):
            raise CellwrightError(f"it is not TOML: {error}") from None
        line = text.split("\n")[int(found[2]) - 1].strip()
        advice = 'a line is like size = "96x96", with any text in straight quotes'
        if "overwrite" in found[1]:
            advice = "the key is given twice"
        elif "\\" in line:
            advice = "write a path with / in place of \\"
        raise at_line(int(found[2]), f"{line[:60]!r} is not TOML; {advice}") from None


def _check_version(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise CellwrightError(f"version is that of the scene format, {VERSION}, not {version!r}")
    if version > VERSION:
        raise CellwrightError(
            f"it is in version {version} of the scene format, and this cellwright reads up to "
            f"version {VERSION}; upgrade cellwright"
        )


def _value(key: str, name: str, value: Any) -> Any:
    if isinstance(value, dict):
        raise CellwrightError(f"a scene has no sections, such as [{key}]; put its keys at the top")
    if (spelt := name.replace("_", "-")) not in KEYS:
        hint = suggesting([OTHER_WORDS[name]]) if name in OTHER_WORDS else ""
        raise CellwrightError(f"{key} is not a key of a scene{hint or near_names(spelt, KEYS)}")
    parts = value if isinstance(value, list) else [value]
    # Python would count it as a number.
    if name not in values.SWITCHES and any(isinstance(part, bool) for part in parts):
        raise CellwrightError(f"{key} cannot be true or false")
    if name in rule_keys.KEYS:
        return value
    if name in ("size", "soup_size") and isinstance(value, list):
        value = "x".join(map(str, value))  # a file's lists are in x, y, z order
    if name == "look_at" and isinstance(value, list) and not any(map(is_keyframe, value)):
        value = value[::-1]
    return values.READERS[name](value)


@contextmanager
def _at_key(text: str, key: str) -> Iterator[None]:
    try:
        yield
    except CellwrightError as error:
        start = rf"""^[ \t\["']*{re.escape(key)}["' \t]*[=.\]]"""
        if not (found := re.search(start, text, re.MULTILINE)):
            raise
        raise at_line(text.count("\n", 0, found.start()) + 1, error) from None
