"""The picture options, as a user gives them in Python, on the command line or in a scene."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from cellwright.base.errors import CellwrightError, near_names, whole_number
from cellwright.render.keyframes import Moving, Value, fixed_or_moving
from cellwright.render.palettes import palette_text

VIEWS = {2: ("flat", "cubes", "sphere"), 3: ("voxels",)}  # the first is the default
VIEWS[1] = VIEWS[2]  # of the space-time diagram
VIEW_NAMES = (*VIEWS[2], *VIEWS[3])
MOST_PIXELS_A_SIDE = 8192  # what every GPU and browser can draw
COLORINGS = ("state", "age", "distance")
MOST_SAMPLES = 2**16
BRIGHTEST_GLOW, WIDEST_APERTURE = 100, 1
LONGEST_TRAIL = 255
MESH_OPTIONS = ("printable", "smooth")
MOST_PASSES = 200
COORDINATE = re.compile(
    r"\s*[+-]?([0-9]{1,100}\.?[0-9]{0,100}|\.[0-9]{1,100})([eE][+-]?[0-9]{1,2})?\s*"
)
CUT = re.compile(r"([xyz])(?:=(-?[0-9]{1,100}))?")


@dataclass(frozen=True)
class Look:
    """`None` is an option that was left out."""

    view: str | None = None
    resolution: tuple[int, int] | None = None  # width and height
    scale: int | None = None  # pixels a cell
    palette: str | None = None  # a name, or hex colours with commas between them
    camera: Value | Moving | None = None  # yaw, pitch and distance
    cut: str | None = None  # "z", through the middle, or "z=48"
    color_by: str | None = None  # what the palette's gradient follows
    trails: int | None = None  # the generations for which a dead cell shows
    look_at: Value | Moving | None = None  # in cells, in NumPy's order
    samples: int | None = None  # path-traced, for each pixel
    floor: bool | None = None
    transparent: bool | None = None
    glow: float | None = None
    aperture: float | None = None
    printable: bool | None = None  # this and the next shape a mesh, and no picture
    smooth: int | None = None  # passes

    @classmethod
    def checked(cls, **options: Any) -> "Look":
        """Each value may be its command-line text, or the natural Python value."""
        names = [field.name for field in fields(cls) if field.name not in MESH_OPTIONS]
        for name in options.keys() - names:
            raise CellwrightError(f"{name} is not a picture option{near_names(name, names)}")
        given = {name: value for name, value in options.items() if value is not None}
        return cls(**{name: READERS[name](value) for name, value in given.items()})

    @property
    def needs_past(self) -> bool:
        return self.color_by == "age" or bool(self.trails)

    @property
    def moves(self) -> bool:
        """Whether the camera or its target has a path."""
        return callable(self.camera) or callable(self.look_at)

    def view_of(self, ndim: int) -> str:
        """The view for a world of these dimensions. Raises if the options do not suit it."""
        view = self.view or VIEWS[ndim][0]
        if view not in VIEWS[ndim]:
            raise CellwrightError(
                f"the {view} view cannot show a {ndim}D world; use {' or '.join(VIEWS[ndim])}"
            )
        if self.cut is not None and view != "voxels":
            raise CellwrightError(f"a cut is for the voxels view, not for {view}")
        if self.samples and view != "voxels":
            raise CellwrightError(f"samples are for the voxels view, not for {view}")
        if (self.glow or self.aperture) and self.samples is None:  # 0 asks for a preview
            what = "a glow" if self.glow else "an aperture"
            raise CellwrightError(f"{what} is for path-traced voxels; give samples too, such as 64")
        if self.floor and view != "voxels":
            raise CellwrightError(f"a floor is for the voxels view, not for {view}")
        if self.look_at is not None and view == "sphere":
            raise CellwrightError("the camera always faces the sphere's middle; leave out look-at")
        if self.trails and view != "flat":
            raise CellwrightError(f"trails are for the flat view, not for {view}")
        return view


def _view(value: Any) -> str:
    if (name := str(value).strip().lower()) not in VIEW_NAMES:
        raise CellwrightError(f"the view is one of {', '.join(VIEW_NAMES)}, not {value!r}")
    return name


def _numbers(value: Any, separator: str, length: int, expected: str) -> list[float]:
    parts: Sequence[Any] = re.split(separator, value) if isinstance(value, str) else value
    try:
        numbers = [float(part) for part in parts]
    except (TypeError, ValueError, OverflowError):
        numbers = []
    if len(numbers) != length or not all(map(math.isfinite, numbers)):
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
        [value] = _numbers(value, ",", 1, "the scale is a number of pixels")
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


def _color_by(value: Any) -> str:
    if (name := str(value).strip().lower()) not in COLORINGS:
        raise CellwrightError(f"cells are coloured by state, age or distance, not {value!r}")
    return name


def _look_at(value: Any) -> tuple[Fraction, ...]:
    """Text is `X,Y` or `X,Y,Z`. A sequence is in NumPy's axis order, as the result is."""
    try:
        parts = value.split(",")[::-1] if isinstance(value, str) else list(value)
    except TypeError:
        parts = []
    if len(parts) not in VIEWS or not all(
        isinstance(part, Fraction) or COORDINATE.fullmatch(str(part)) for part in parts
    ):
        raise CellwrightError(
            f"the point to look at is X,Y or X,Y,Z, such as 48,48,48, not {value!r}"
        )
    return tuple(Fraction(str(part)) for part in parts)


def count(what: str, least: int, most: int, value: Any) -> int:
    if isinstance(value, str):
        [value] = _numbers(value, ",", 1, f"{what} must be a whole number")
    if (number := whole_number(value, what, least)) > most:
        raise CellwrightError(f"{what} must be at most {most:,}, not {number:,}")
    return number


def _amount(what: str, most: float, value: Any) -> float:
    try:
        amount = float(value)
    except (TypeError, ValueError, OverflowError):
        amount = math.nan
    if not 0 <= amount <= most:
        raise CellwrightError(f"{what} is a number from 0 to {most}, not {value!r}")
    return amount


def switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise CellwrightError(f"{name} is true or false, with no quotes, not {value!r}")
    return bool(value)


READERS: dict[str, Callable[[Any], Any]] = {
    "view": _view,
    "resolution": _resolution,
    "scale": _scale,
    "palette": palette_text,
    "camera": partial(fixed_or_moving, _camera, zooms=True),
    "cut": _cut,
    "color_by": _color_by,
    "trails": partial(count, "the generations of a trail", 0, LONGEST_TRAIL),
    "look_at": partial(fixed_or_moving, _look_at),
    "samples": partial(count, "the samples", 0, MOST_SAMPLES),
    "floor": partial(switch, "floor"),
    "transparent": partial(switch, "transparent"),
    "glow": partial(_amount, "the glow", BRIGHTEST_GLOW),
    "aperture": partial(_amount, "the aperture", WIDEST_APERTURE),
    "printable": partial(switch, "printable"),
    "smooth": partial(count, "the passes of smoothing", 0, MOST_PASSES),
}
