"""A picture as a start: a cell for each pixel, alive where it is light, on a grid that wraps."""

import importlib
import re
import struct
from typing import TYPE_CHECKING, cast

import numpy as np

from cellwright.base import memory
from cellwright.base.box import size_text
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.formats.base import Reader
from cellwright.formats.source import Source
from cellwright.rules.families.table import Color, Table
from cellwright.rules.transition import Transition

if TYPE_CHECKING:
    from PIL.Image import Image

# Each group is named as Pillow's reader is.
MAGIC = re.compile(
    rb"(?P<Png>\x89PNG)|(?P<Gif>GIF8[79]a)|(?P<Jpeg>\xff\xd8\xff)|(?P<WebP>RIFF....WEBP)"
    rb"|(?P<Bmp>BM....\0\0\0\0)|(?P<Ppm>P[1-6]\s)",
    re.DOTALL,
)
MOST_PIXELS = 2**28
BYTES_PER_PIXEL = 20  # over all the copies that are made
# What Pillow's readers raise for a damaged file.
ERRORS = (OSError, SyntaxError, ValueError, EOFError, IndexError, KeyError, TypeError, struct.error)
# The greys of the first and the last dying state in a plain flat picture.
DYING_GREYS = (0xAA, 0x32)


def recognises(source: Source) -> bool:
    return bool(MAGIC.match(source.head(12)))


def read(source: Source) -> Content:
    from PIL.Image import DecompressionBombError

    try:
        image = _opaque(_opened(source))
    except (*ERRORS, DecompressionBombError) as error:
        raise CellwrightError(f"the picture is damaged ({error})") from None
    states = None if source.rule is None else _by_color(image, source.rule)
    if states is None:
        greys = np.asarray(image.convert("L"))
        states = (greys >= 128).view(np.uint8)
        if not states.any() and greys.any():
            source.notices.append("no pixel is lighter than middle grey, so every cell is dead")
    return Content(Dense(states), Grid(states.shape, "wrap"))


def _opened(source: Source) -> "Image":
    from PIL import ImageOps

    found = MAGIC.match(source.head(12))
    assert found is not None
    # `Image.open` has a limit of its own, which is below the size of our own pictures.
    module = importlib.import_module(f"PIL.{found.lastgroup}ImagePlugin")
    image: Image = getattr(module, f"{found.lastgroup}ImageFile")(source.file)
    size, pixels = size_text(image.size[::-1]), image.width * image.height
    if pixels > MOST_PIXELS:
        raise CellwrightError(f"the picture is {size}, and the limit is {MOST_PIXELS:,} pixels")
    memory.require(BYTES_PER_PIXEL * pixels, f"a picture of {size} pixels")
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _opaque(image: "Image") -> "Image":
    """With 8 bits a channel, and over black."""
    from PIL import Image

    if image.mode.startswith("I"):  # converting would clip its 16 bits
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image if image.mode in ("L", "RGB") else image.convert("RGB")
    black = Image.new("RGBA", image.size, "black")
    return Image.alpha_composite(black, image.convert("RGBA")).convert("RGB")


def _by_color(image: "Image", rule: Transition) -> States | None:
    """The states, if every pixel has a colour that a plain flat picture gives to one."""
    greys = [0, 255, *np.linspace(*DYING_GREYS, rule.states - 2).round().astype(int).tolist()]
    palettes: list[list[Color | None]] = [[(grey,) * 3 for grey in greys]]
    if isinstance(rule, Table):
        palettes.insert(0, [(rule.colors or [None])[0] or (0, 0, 0), *rule.colors[1 : rule.states]])
    elif rule.colors:  # second, so that white on black is state 1 whatever else is white
        palettes.append([(0, 0, 0), *rule.colors[1:]])
    elif rule.states == 2:
        return None
    image = image.convert("RGB")
    if (counted := image.getcolors(256)) is None:
        return None
    used = [cast(Color, color) for _, color in counted]
    for palette in palettes:
        if all(color in palette for color in used):
            by_number = np.zeros(2**24, np.uint8)
            for color in used:
                by_number[int.from_bytes(bytes(color), "little")] = palette.index(color)
            numbers = np.asarray(image.convert("RGBX")).view("<u4")[..., 0] & 0xFFFFFF
            return np.asarray(by_number[numbers])
    return None


FORMAT = Reader("pictures", recognises, read)
