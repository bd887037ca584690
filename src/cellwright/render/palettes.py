"""Colours: named palettes, and palettes given as hex."""

import colorsys
import functools
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base.errors import CellwrightError, near_names
from cellwright.render.shades import Shades
from cellwright.rules.transition import Transition

Colors = NDArray[np.uint8]  # a row of red, green and blue for each

HEX = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})")
GOLDEN_TURN = 0.381966  # hues this far apart stay well spread, however many there are
# Dying cells end nearly as dark as the background. Old or far ones stop at this share of the way.
VISIBLE_SHARE = 0.8
# A trail's share of its colour as it begins, and how sharply that falls.
TRAIL_STRENGTH, TRAIL_FALLOFF = 0.55, 1.4


@dataclass(frozen=True)
class Palette:
    """Each text is hex colours with spaces between them. Several make a gradient."""

    background: str
    alive: str
    dying: str  # from the first dying state to the last
    # If given, the states' colours are multiplied by this gradient, from the centre outwards.
    by_distance: str = ""
    chosen: bool = True  # a view's default is not, and gives way to a rule table's colours

    def suited_to(self, rule: Transition | None) -> "Palette":
        if isinstance(rule, Shades):
            return _shaded(self, rule)
        if self.chosen or rule is None or rule.decays or not (rule.colors or rule.needs_file):
            return self
        colors = [self.background, self.alive if rule.states == 2 else "ffffff"]
        colors += [_distinct_color(number) for number in range(rule.states - 2)]
        for state, color in enumerate(rule.colors[: rule.states]):
            if color is not None:
                colors[state] = bytes(color).hex()
        return Palette(colors[0], colors[1], " ".join(colors[2:]) or self.dying)

    @functools.lru_cache(maxsize=32)  # noqa: B019 - palettes are few and small
    def table(self, states: int) -> Colors:
        """The 256 states' colours, and then 256 by distance."""
        table = np.zeros((512, 3), np.uint8)
        table[:2] = gradient(f"{self.background} {self.alive}", 2)
        table[2:states] = gradient(self.dying, states - 2)
        table[256:] = gradient(self.by_distance or "ffffff", 256)
        return table


PALETTES = {
    "mono": Palette("000000", "ffffff", "aaaaaa 323232"),
    "classic": Palette("232a3b", "e8323c", "ffffff 000000"),
    "ember": Palette("0d0709", "ffe08c", "ffb02e f2581b a3173a 3d0f3f"),
    "ocean": Palette("04101f", "d9fff8", "4fe3d0 1b9ad6 2447a8 1b1a55"),
    "moss": Palette("10160f", "f4f1b5", "a5d152 3f9b4b 1d5c52 18303a"),
    "paper": Palette("f3eee3", "22304f", "d9482b e9a23b e4d5b0"),
    "sunset": Palette("171226", "ff9d4d", "f0507a 9a3fa8 40308a"),
    "states": Palette("101018", "ffffff", "ff4d4d ffb13d e8e84a 4ed46a 3bc4e8 4d6bff a64dff"),
    "distance": Palette(
        "0c0f1c", "ffffff", "e0e0e0 707070", "fff3b0 ffc23d ff6b3d e0357f 8a3fd1 2f7fe0 35d6d0"
    ),
    "ice": Palette(
        "050b1c", "ffffff", "b4d2f0 4a5cb0", "2a2fb8 2f6bf0 22a8f5 5fe0f0 c8fbff ffffff"
    ),
    "lava": Palette(
        "0e0612", "ffffff", "e6b4a0 6e3250", "fffbd0 ffd84a ffa01e ff5a1f e01e4a 9a1a78 5a2a9a"
    ),
    "aurora": Palette(
        "060d18", "ffffff", "b4c8dc 505078", "ff4fa3 b040e8 4a5cf5 12b0d8 1fe0a0 a8f060 fff7a8"
    ),
    # Orange against blues, which fall steadily in lightness: no two differ by hue alone.
    "colorblind": Palette("101010", "ffc20a", "8fd0ff 0c7bdc 123a73"),
}
DEFAULTS = {"flat": "mono", "cubes": "sunset", "sphere": "ember", "voxels": "classic"}


@functools.lru_cache(maxsize=8)
def _shaded(palette: Palette, shades: Shades) -> Palette:
    """A palette with a colour of its own for each shade."""
    states, first_trail, colors = shades.rule.states, shades.first_trail, np.zeros((256, 3))
    if shades.by_age:
        colors[1:first_trail] = gradient(f"{palette.alive} {palette.dying}", first_trail - 1)
        stops = _stops(colors[first_trail // 2 : first_trail])  # unlike the young cells beside it
    else:
        palette = palette.suited_to(shades.rule)
        colors[:states] = palette.table(states)[:states]
        # A trail takes the dying colours, unless the rule's own states have used them.
        stops = palette.dying if states == 2 else _stops(colors[states - 1 : states])
    left = np.linspace(1, 0, shades.trail_shades, endpoint=False)[:, None]
    strength, background = TRAIL_STRENGTH * left**TRAIL_FALLOFF, gradient(palette.background, 1)
    colors[first_trail:] = strength * gradient(stops, len(left)) + (1 - strength) * background
    return replace(palette, alive=_stops(colors[1:2]), dying=_stops(colors[2:]), chosen=True)


def _stops(colors: NDArray[Any]) -> str:
    return colors.round().astype(np.uint8).tobytes().hex(" ", 3)


def _distinct_color(number: int) -> str:
    saturation, value = ((0.8, 1.0), (0.5, 1.0), (0.85, 0.65))[number // 5 % 3]
    channels = colorsys.hsv_to_rgb((0.06 - number * GOLDEN_TURN) % 1, saturation, value)
    return bytes(round(255 * channel) for channel in channels).hex()


def gradient(stops: str, count: int) -> Colors:
    colors = np.frombuffer(bytes.fromhex(stops), np.uint8).reshape(-1, 3)
    places, known = np.linspace(0, 1, count), np.linspace(0, 1, len(colors))
    channels = [np.interp(places, known, channel) for channel in colors.T]
    return np.stack(channels, axis=1).round().astype(np.uint8)


def in_linear_light(colors: Colors) -> NDArray[np.float32]:
    """From sRGB's levels to shares of full brightness."""
    color = colors / np.float32(255)
    return np.where(color < 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)


def palette_text(value: Any) -> str:
    """A user's palette in one spelling: a name, or `#rrggbb` colours with commas between them."""
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    words = text.lower().replace(",", " ").split()
    if len(words) == 1 and words[0] in PALETTES:
        return words[0]
    if len(words) < 2:
        raise CellwrightError(
            f"the palette is one of {', '.join(PALETTES)}, or hex colours for the background, "
            f"alive and dying, not {value!r}{near_names(text, PALETTES)}"
        )
    return ",".join(map(_hex, words))


def _hex(word: str) -> str:
    if not (found := HEX.fullmatch(word)):
        raise CellwrightError(f"{word!r} is not a hex colour, such as #ff8800")
    return "#" + (found[1] if len(found[1]) == 6 else "".join(2 * digit for digit in found[1]))


def default_name(view: str, color_by: str | None) -> str:
    return "distance" if color_by in ("age", "distance") else DEFAULTS[view]


def palette_for(text: str | None, view: str, color_by: str | None = None) -> Palette:
    """`text` comes from `palette_text`. By age, the alive and dying colours are one gradient."""
    palette = _palette(text or default_name(view, color_by))
    if color_by in (None, "distance" if palette.by_distance else "state"):
        return palette if text or palette.by_distance else replace(palette, chosen=False)
    stops = palette.by_distance or f"{palette.alive} {palette.dying}"
    if text in PALETTES and not palette.by_distance:
        stops = _stops(gradient(stops, 41)[: round(41 * VISIBLE_SHARE)])
    if color_by == "distance":
        return replace(PALETTES["distance"], background=palette.background, by_distance=stops)
    first, rest = stops.split(maxsplit=1)
    return Palette(palette.background, first, rest)


def _palette(text: str) -> Palette:
    if text in PALETTES:
        return PALETTES[text]
    background, alive, *dying = text.replace("#", "").split(",")
    if not dying:  # fade towards the background, without reaching either end
        dying = [bytes(color).hex() for color in gradient(f"{alive} {background}", 7)[[2, 5]]]
    return Palette(background, alive, " ".join(dying))
