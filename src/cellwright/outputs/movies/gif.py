"""Animated GIF. Pillow compresses each frame; its own animations hold all frames in memory."""

import struct

import numpy as np

from cellwright.base.box import Box
from cellwright.outputs.movies.encoder import Encoder, changes
from cellwright.outputs.movies.timeline import Clock
from cellwright.render import stills
from cellwright.render.stills import Pixels

LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
LEAVE_IN_PLACE = 1  # a frame's disposal method
TRAILER = b";"


class Gif(Encoder):
    longest_side = stills.EXTENSIONS[".gif"]
    seeks = False

    def begin(self) -> None:
        self._clock = Clock(self.timeline, ticks_a_second=100, least=2)
        self._shown: Pixels | None = None
        # There is no global palette: each frame brings its own.
        self.file.write(b"GIF89a" + struct.pack("<2H3x", *self.size) + LOOP_FOR_EVER)

    def add(self, pixels: Pixels) -> None:
        from PIL import GifImagePlugin

        if not (ticks := self._clock.next_duration()):
            return
        box, differs = changes(self._shown, pixels)
        image = stills.indexed(pixels[box.within(Box.at_origin(pixels.shape[:2]))])
        options = {"duration": 10 * ticks, "disposal": LEAVE_IN_PLACE, "include_color_table": True}
        if not self.crisp and not differs.all():
            # What stands still keeps its colours, or it would flicker as the palette changes.
            palette = image.getpalette() or []
            options["transparency"] = clear = len(palette) // 3
            image = stills.image_of(np.where(differs, np.asarray(image), np.uint8(clear)))
            image.putpalette([*palette, 0, 0, 0])
        top, left = box.start
        parts = GifImagePlugin.getdata(image, (left, top), **options)
        self.file.writelines(parts)
        parts.clear()  # a class holds this list, and lasts until the garbage collector runs
        self._shown = pixels

    def finish(self) -> None:
        self.file.write(TRAILER)
