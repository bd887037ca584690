"""Animated WebP. Pillow compresses each frame; its own animations hold all frames in memory."""

import io
import struct

from cellwright.base.box import Box
from cellwright.base.errors import CellwrightError
from cellwright.outputs.movies.encoder import Encoder, changes
from cellwright.outputs.movies.timeline import Clock
from cellwright.render import stills
from cellwright.render.stills import Pixels

RIFF_HEADER_BYTES = 12
MOST_BYTES = 2**32 - 2
EXTENDED_HEADER_BYTES = 18
IS_ANIMATED, HAS_ALPHA = 0x02, 0x10
BLACK, CLEAR, LOOP_FOR_EVER = b"\0\0\0\xff", b"\0\0\0\0", b"\0\0"
REPLACE_AND_KEEP = b"\x02"  # no blending with the frame before, and no clearing afterwards


class WebP(Encoder):
    longest_side = stills.EXTENSIONS[".webp"]

    def begin(self) -> None:
        self._clock = Clock(self.timeline, ticks_a_second=1000, least=11)
        self._shown: Pixels | None = None
        width, height = self.size
        self.file.write(b"RIFF\0\0\0\0WEBP")
        flags = struct.pack("<I", IS_ANIMATED | HAS_ALPHA * self.alpha)
        self._chunk(b"VP8X", flags + _numbers(width - 1, height - 1))
        self._chunk(b"ANIM", (CLEAR if self.alpha else BLACK) + LOOP_FOR_EVER)

    def add(self, pixels: Pixels) -> None:
        if not (milliseconds := self._clock.next_duration()):
            return
        changed, _ = changes(self._shown, pixels)
        box = Box.between([low // 2 * 2 for low in changed.start], changed.stop)  # stored halved
        still = io.BytesIO()
        part = pixels[box.within(Box.at_origin(pixels.shape[:2]))]
        # A lone lossy pixel would show as a speck.
        stills.write(part, still, ".webp", crisp=self.crisp or box.volume == 1)
        (top, left), (height, width) = box.start, box.shape
        place = _numbers(left // 2, top // 2, width - 1, height - 1, milliseconds)
        chunks = still.getvalue()[RIFF_HEADER_BYTES:]
        if chunks.startswith(b"VP8X"):  # a lossy still has this to announce its alpha
            chunks = chunks[EXTENDED_HEADER_BYTES:]
        self._chunk(b"ANMF", place + REPLACE_AND_KEEP + chunks)
        if self.file.tell() > MOST_BYTES:
            raise CellwrightError("a .webp holds at most 4 GiB; use .mp4 or .webm")
        self._shown = pixels

    def finish(self) -> None:
        length = self.file.tell()
        self.file.seek(4)
        self.file.write(struct.pack("<I", length - 8))

    def _chunk(self, name: bytes, content: bytes) -> None:
        self.file.write(name + struct.pack("<I", len(content)) + content)


def _numbers(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
