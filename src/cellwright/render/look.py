"""The picture options, as a user gives them in Python, on the command line or in a scene."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from cellwright.base.errors import CellwrightError, near_names, whole_number
from cellwright.render.palettes import palette_text

VIEWS = {2: ("flat", "cubes", "sphere"), 3: ("voxels",)}  # the first is the default
VIEW_NAMES = (*VIEWS[2], *VIEWS[3])
MOST_PIXELS_A_SIDE = 8192  # what every GPU and browser can draw
CUT = re.compile(r"([xyz])(?:=(-?[0-9]{1,100}))?")


@dataclass(frozen=True)
class Look:
    """`None` is an option that was left out."""

    view: str | None = None
    resolution: tuple[int, int] | None = None  # width and height
    scale: int | None = None  # pixels a cell
    palette: str | None = None  # a name, or hex colours with commas between them
    camera: tuple[float, float, float] | None = None  # yaw, pitch and distance
    cut: str | None = None  # "z", through the middle, or "z=48"

    @classmethod
    def checked(cls, **options: Any) -> "Look":
        """Each value may be its command-line text, or the natural Python value."""
        names = [field.name for field in fields(cls)]
        for name in options.keys() - names:
            raise CellwrightError(f"{name} is not a picture option{near_names(name, names)}")
        given = {name: value for name, value in options.items() if value is not None}
        return cls(**{name: READERS[name](value) for name, value in given.items()})

    def view_of(self, ndim: int) -> str:
        """The view for a world of these dimensions. Raises if the options do not suit it."""
        view = self.view or VIEWS[ndim][0]
        if view not in VIEWS[ndim]:
            raise CellwrightError(
                f"the {view} view cannot show a {ndim}D world; use {' or '.join(VIEWS[ndim])}"
            )
        if self.cut is not None and view != "voxels":
            raise CellwrightError(f"a cut is for the voxels view, not for {view}")
        return view


def _view(value: Any) -> str:
    if (name := str(value).strip().lower()) not in VIEW_NAMES:
        raise CellwrightError(f"the view is one of {', '.join(VIEW_NAMES)}, not {value!r}")
    return name


def _numbers(value: Any, separator: str, count: int, expected: str) -> list[float]:
    parts: Sequence[Any] = re.split(separator, value) if isinstance(value, str) else value
    try:
        numbers = [float(part) for part in parts]
    except (TypeError, ValueError, OverflowError):
        numbers = []
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise CellwrightError(f"{expected}, not {value!r}")
    return numbers


def _resolution(value: Any) -> tuple[int, int]:
    sides = _numbers(value, "[xX×]", 2, "the resolution is WxH, such as 1280x720")
    width, height = (whole_number(side, "each side of the resolution", least=1) for side in sides)
    if max(width, height) > MOST_PIXELS_A_SIDE:
        raise CellwrightError(f"the resolution is at most {MOST_PIXELS_A_SIDE} pixels a side")
    return width, height


def _scale(value: Any) -> int:
    if isinstance(value, str):
        [value] = _numbers([value], "", 1, "the scale is a number of pixels")
    if (scale := whole_number(value, "the scale", least=1)) > MOST_PIXELS_A_SIDE:
        raise CellwrightError(f"the scale is at most {MOST_PIXELS_A_SIDE} pixels a cell")
    return scale


def _camera(value: Any) -> tuple[float, float, float]:
    expected = "the camera is YAW,PITCH,DISTANCE, such as 30,20,2.5"
    yaw, pitch, distance = _numbers(value, ",", 3, expected)
    if not -90 <= pitch <= 90:
        raise CellwrightError(f"the camera's pitch is from -90 to 90 degrees, not {pitch:g}")
    if not 1e-6 <= distance <= 1e6:
        raise CellwrightError(
            f"the camera's distance is a positive number of sides, not {distance:g}"
        )
    return yaw, pitch, distance


def _cut(value: Any) -> str:
    if not CUT.fullmatch(text := str(value).lower().replace(" ", "")):
        raise CellwrightError(
            f"a cut is an axis, or a place on one, as in z or z=48, not {value!r}"
        )
    return text


READERS: dict[str, Callable[[Any], Any]] = {
    "view": _view,
    "resolution": _resolution,
    "scale": _scale,
    "palette": palette_text,
    "camera": _camera,
    "cut": _cut,
}
