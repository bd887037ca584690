"""One picture of a world, as pixels and as a PNG, WebP, GIF or JPEG file."""

from fractions import Fraction
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.cells.lines import drawn
from cellwright.render import pictures
from cellwright.render.ages import Ages, shown
from cellwright.render.director import Director
from cellwright.render.look import Look
from cellwright.render.shot import Shot

if TYPE_CHECKING:
    from PIL.Image import Image

Pixels = NDArray[np.uint8]  # [height, width, 3], or 4 with alpha

# Each format's longest side.
EXTENSIONS = {".png": 2**28, ".webp": 16383, ".gif": 65535, ".jpg": 65500, ".jpeg": 65500}
WITH_ALPHA = (".png", ".webp", ".webm")
QUALITY = 92
# One of a GIF's 256 colours is kept for what a movie's frame leaves as it was.
MOST_COLORS = 255


def check(content: Content, look: Look, extension: str = ".png") -> None:
    check_alpha(bool(look.transparent), extension)
    content = drawn(content)
    if look.resolution:  # framing can wait: it may search the whole grid
        check_size(look.resolution, extension, EXTENSIONS[extension])
        pictures.check_drawable(look.view_of(content.grid.ndim), look.resolution)
        pictures.check_traceable(look.samples, look.resolution)
        return
    shot = _shot(content, look)
    check_size(shot.size, extension, EXTENSIONS[extension])
    pictures.check(content, shot)


def check_size(size: tuple[int, int], extension: str, longest: int) -> None:
    if max(size) > longest:
        raise CellwrightError(
            f"a {extension} is at most {longest} pixels a side; leave out the scale, or give a "
            "resolution"
        )


def check_alpha(transparent: bool, extension: str) -> None:
    if transparent and extension not in WITH_ALPHA:
        raise CellwrightError(f"a {extension} cannot be transparent; use .png, .webp or .webm")


def draw(content: Content, look: Look, ages: Ages | None = None) -> Pixels:
    """Without `ages`, every cell is newborn."""
    content = drawn(content)
    content = shown(content, ages or Ages.wanted(look, content))
    return pictures.picture(content, _shot(content, look))


def _shot(content: Content, look: Look) -> Shot:
    """A camera that moves is where a movie's last frame has it."""
    return Director(look, content).shot(content, progress=Fraction(1))


def image_of(pixels: Pixels) -> "Image":
    from PIL import Image

    return Image.fromarray(pixels)


def write(pixels: Pixels, file: BinaryIO, extension: str, *, crisp: bool) -> None:
    """A `crisp` picture has hard edges and few colours, which lossy compression would smear."""
    image = image_of(pixels)
    if extension == ".png":
        image.save(file, "PNG")
    elif extension == ".gif":
        indexed(pixels).save(file, "GIF")
    elif extension == ".webp" and crisp:
        image.save(file, "WEBP", lossless=True, quality=25, method=1)  # both set the effort
    elif extension == ".webp":
        image.save(file, "WEBP", quality=QUALITY)
    else:
        image.save(file, "JPEG", quality=QUALITY, subsampling="4:4:4")


def indexed(pixels: Pixels) -> "Image":
    """A picture with a palette, and with exactly these colours if they are few enough."""
    from PIL import Image

    image = image_of(pixels)
    if (counted := image.getcolors(MOST_COLORS)) is None:
        return image.quantize(MOST_COLORS, Image.Quantize.MEDIANCUT)
    # Pillow's own matching against a palette ignores the low bits of a colour.
    colors = np.array(sorted(color for _, color in counted), np.uint8)
    exact = image_of(np.searchsorted(_as_numbers(colors), _as_numbers(pixels)).astype(np.uint8))
    exact.putpalette(colors.tobytes())
    return exact


def _as_numbers(colors: Pixels) -> NDArray[np.uint32]:
    red, green, blue = (colors[..., channel].astype(np.uint32) for channel in range(3))
    return np.asarray(red << 16 | green << 8 | blue, np.uint32)
