"""Each option's value, from its command-line text or the natural Python value, and back."""

import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import fields
from fractions import Fraction
from functools import partial
from typing import Any

from cellwright import engines
from cellwright.base.box import Point, size_text
from cellwright.base.errors import CellwrightError, near_names, whole_number, whole_numbers
from cellwright.base.grid import BOUNDARIES
from cellwright.cells import voxelizing
from cellwright.formats.base import MOST_DIGITS
from cellwright.outputs.movies import Pacing
from cellwright.outputs.movies.recording import MOST_FRAMES
from cellwright.render import look
from cellwright.render.keyframes import Keyframes
from cellwright.rules import Rule
from cellwright.rules.parsing import is_notation

Options = dict[str, Any]

PICTURE_OPTIONS = tuple(look.READERS)
MOVIE_OPTIONS = tuple(field.name for field in fields(Pacing))
SWITCHES = ("floor", "transparent", "tween", "loop", "printable")  # true or false
SOUP_OPTIONS = ("soup_size", "density", "seed")
SHAPE_OPTIONS = ("voxels", "extrude", "fill")  # they make a start from a source
# A GIF cannot hold a frame for much longer than the first allows.
LEAST_FPS, MOST_FPS = Fraction(1, 100), 1000

POWER = re.compile(r"([0-9]+)(?:\*\*|\^)([0-9]+)")
DECIMAL = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE]([+-]?[0-9]+))?|[0-9]+/0*[1-9][0-9]*")
BYTES = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,15})?) *(?:([KMGT])I?)?B?")
BYTE_UNITS = {"T": 2**40, "G": 2**30, "M": 2**20, "K": 2**10}
SIZE = re.compile(r"[0-9]{1,30}(?:x[0-9]{1,30}){0,2}")


def checked(options: Mapping[str, Any]) -> Options:
    """Each value in its one form, and none that is `None`."""
    for name in options.keys() - READERS.keys():
        raise CellwrightError(f"{name} is not an option{near_names(name, READERS)}")
    return {name: READERS[name](value) for name, value in options.items() if value is not None}


def written(name: str, value: Any) -> str | int | float | list[str]:
    """A checked value as a scene file holds it."""
    if isinstance(value, Keyframes):
        keyframes = zip(value.times, value.values, strict=True)
        return [f"{written('', 100 * time)}%:{written(name, it)}" for time, it in keyframes]
    if name in ("size", "soup_size"):
        return size_text(value)
    if name == "memory":
        unit = next((unit for unit, size in BYTE_UNITS.items() if value % size == 0), "")
        return f"{value // BYTE_UNITS.get(unit, 1)}{unit}"
    if name == "look_at":
        value = value[::-1]
    if isinstance(value, tuple):
        return ("x" if name == "resolution" else ",").join(str(written("", part)) for part in value)
    if isinstance(value, str | bool):
        return value
    if value == int(value):
        return int(value) if abs(value) < 2**63 else str(int(value))  # TOML's integers end there
    if isinstance(value, Fraction) and (value > 2**53 or Fraction(str(float(value))) != value):
        return str(value)
    return float(value)


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def as_words(name: str, value: Any) -> list[str]:
    """A checked value as a command line gives it."""
    if isinstance(value, bool):
        return [flag(name if value else f"no_{name}")]
    texts = text if isinstance(text := written(name, value), list) else [str(text)]
    return [word for text in texts for word in (flag(name), text)]


def _exact(value: Any, expected: str) -> Fraction:
    """`1000`, `0.1`, `1/3`, `1e9`, `2**60` or `2^60`, with no rounding."""
    text = str(value).replace("_", "").replace(" ", "")
    too_large = CellwrightError(f"a count has at most {MOST_DIGITS} digits")
    if len(text) > MOST_DIGITS:
        raise too_large
    # Exponents are judged before they are used, since 9**999999999 takes hours.
    if power := POWER.fullmatch(text):
        base, exponent = map(int, power.groups())
        if base > 1 and exponent > MOST_DIGITS / math.log10(base):
            raise too_large
        number = Fraction(base**exponent)
    elif decimal := DECIMAL.fullmatch(text):
        if abs(int(decimal[1] or 0)) > MOST_DIGITS:
            raise too_large
        number = Fraction(text)
        # Python's 1/3 is a float that lies just short of a third.
        if isinstance(value, float) and float(simple := number.limit_denominator()) == value:
            number = simple
    else:
        raise CellwrightError(f"{expected}, not {value!r}")
    if max(number.numerator, number.denominator) >= 10**MOST_DIGITS:
        raise too_large
    return number


def _generations(value: Any) -> int:
    expected = "the generations are a whole number from 0 up, such as 1000, 1e9 or 2**60"
    if (count := _exact(value, expected)).denominator != 1:
        raise CellwrightError(f"{expected}, not {value!r}")
    return int(count)


def _every(value: Any) -> Fraction:
    expected = "every is the generations a frame, above 0, such as 10, 0.25 or 1/3"
    if not (every := _exact(value, expected)):
        raise CellwrightError(f"{expected}, not {value!r}")
    return every


def _fps(value: Any) -> Fraction:
    expected = f"fps is the frames a second, from {float(LEAST_FPS)} to {MOST_FPS}"
    if not LEAST_FPS <= (fps := _exact(value, expected)) <= MOST_FPS:
        raise CellwrightError(f"{expected}, not {value!r}")
    return fps.limit_denominator(10_000)  # a video's clock is a ratio of small numbers


def _size(what: str, value: Any) -> Point:
    """Text is `W`, `WxH` or `WxHxD`. A sequence is in NumPy's axis order, as the result is."""
    if not isinstance(value, str | int | float):
        return whole_numbers(value, what, least=1)
    plain = str(value).lower().replace("×", "x").replace(" ", "")
    if not SIZE.fullmatch(plain):
        raise CellwrightError(f"{what} is W, WxH or WxHxD, such as 640x480, not {value!r}")
    shape = tuple(int(side) for side in reversed(plain.split("x")))
    if 0 in shape:
        advice = "; for no edges, use the boundary infinite" if what == "the size" else ""
        raise CellwrightError(f"every side of {what} is at least 1{advice}")
    return shape


def _memory(value: Any) -> int:
    found = BYTES.fullmatch(str(value).strip().upper())
    # A bare 500 was surely not meant as bytes.
    if not found or (size := int(Fraction(found[1]) * BYTE_UNITS.get(found[2], 1))) < 2**20:
        raise CellwrightError(f"the memory is a size from 1M up, such as 500M or 2G, not {value!r}")
    return size


def _real(expected: str, least: float, most: float, value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not least <= number <= most:
        raise CellwrightError(f"{expected}, not {value!r}")
    return number


def _whole(what: str, least: int, value: Any) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9]{1,100}\s*", value):
        value = int(value)
    if (number := whole_number(value, what, least)) >= 2**32:
        raise CellwrightError(f"{what} must be below 2^32 ({2**32}), not {number}")
    return number


def _choice(what: str, names: tuple[str, ...], value: Any) -> str:
    if (name := str(value).strip().lower()) not in names:
        raise CellwrightError(f"{what} is one of {', '.join(names)}, not {value!r}")
    return name


def _text(what: str, value: Any) -> str:
    if not isinstance(value, str):
        raise CellwrightError(f"{what} is text in quotes, not {value!r}")
    return value


class RuleName(str):
    """The name of a rule that no text spells, with that rule."""

    rule: Rule


def _rule(value: Any) -> str:
    """A notation's canonical spelling. A name may be a table's, so it waits for the folders."""
    if isinstance(value, RuleName):
        return value
    if isinstance(value, Rule) and value._transition.needs_file:
        named = RuleName(value)
        named.rule = value
        return named
    if isinstance(value, str) and value.strip():
        name = value.partition(":")[0].strip()
        if re.search(r"(?i)\.(rule|table|tree)", value) or not ("/" in name or is_notation(name)):
            return value.strip()
        if not is_notation(name):  # a later notation, which a file may still take
            Rule(value)
            return value.strip()
    return str(Rule(value))


def known_rule(text: str) -> Rule | None:
    """A checked rule, unless only a .rule file can say what it is. Such a rule is 2D."""
    if isinstance(text, RuleName):
        return text.rule
    try:
        return Rule(text)
    except CellwrightError:
        return None


def dimensions(rule: str | None) -> int:
    known = known_rule(rule or "Life")
    return 2 if known is None else known.ndim


def _folder(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise CellwrightError(f"rule-dir is a folder's path, not {value!r}")
    return os.fsdecode(value)


# In the order that a saved scene has them.
READERS: dict[str, Callable[[Any], Any]] = {
    "description": partial(_text, "the description"),
    "credit": partial(_text, "the credit"),
    "source": partial(_text, "the source"),
    "voxels": partial(look.count, "the cells along a mesh", 1, voxelizing.LONGEST_SIDE),
    "extrude": partial(_whole, "the depth to extrude", 1),
    "fill": partial(_real, "the fill is a soup's density, from 0 to 1", 0, 1),
    "rule": _rule,
    "rule_dir": _folder,
    "size": partial(_size, "the size"),
    "boundary": partial(_choice, "the boundary", BOUNDARIES),
    "soup_size": partial(_size, "the soup's size"),
    "density": partial(_real, "the density must be a number from 0 to 1", 0, 1),
    "seed": partial(_whole, "the seed", 0),
    "generations": _generations,
    "engine": partial(_choice, "the engine", tuple(engines.NAMES)),
    "threads": partial(_whole, "the number of threads", 1),
    "memory": _memory,
    **look.READERS,
    "fps": _fps,
    "every": _every,
    "orbit": partial(_real, "the orbit is a number of degrees", -1e9, 1e9),
    "frames": partial(look.count, "the frames", 1, MOST_FRAMES),
    "tween": partial(look.switch, "tween"),
    "loop": partial(look.switch, "loop"),
    "skip_frames": partial(look.count, "the frames to skip", 0, MOST_FRAMES),
    "cells": partial(_text, "cells"),
}
