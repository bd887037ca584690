"""Path-trace a picture a little at a time, so that no driver takes it for a hang."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import wgpu

from cellwright.render import views
from cellwright.render.frame import packed
from cellwright.render.passes import Passes
from cellwright.render.studio import Studio
from cellwright.render.views import FRAME, MARCHING, STUDIO, Compute, DrawShader, Extent, Texture

GROUP_WIDTH, GROUP_HEIGHT = 4, 8  # in pixels
TOTALS_BYTES = 80  # for each pixel
BAND_BYTES = 2**26  # a picture's totals are cut into buffers of this size
SOUNDINGS_A_SIDE, SOUNDING_GROUP = 32, 8
# Windows resets a GPU that is busy for 2 s. The first dispatch is tiny, and later ones grow.
DISPATCH_SECONDS = 0.04
FIRST_PATHS, MOST_PATHS, GROWTH = 2**12, 2**24, 4
MOST_DISPATCHES = 64  # that are sent together
HALO_PIXELS = 120  # along the picture's shorter side

SHARP, SOFT, PAINT, GUIDE = (
    Texture(name, Extent("size"), usage="STORAGE_BINDING")
    for name in ("sharp", "soft", "paint", "guide")
)
SMOOTHED = Texture("smoothed", Extent("size"))
GLARE, HALO = (
    Texture(name, Extent("size", shortest_side=HALO_PIXELS)) for name in ("glare", "halo")
)
# These get their workgroups, and the band's totals, as they are dispatched.
SOUND = Compute(
    "focus",
    "sound",
    FRAME | STUDIO | {1: "samples", 3: views.BRICKS, 4: views.BLOCKS, 11: "soundings"},
    Extent("size"),
)
TRACE = Compute("paths", "trace", MARCHING | STUDIO | {11: "strip"}, Extent("size"))
AVERAGE = Compute(
    "totals",
    "average",
    FRAME | {11: "strip", 13: SHARP, 14: SOFT, 15: PAINT, 16: GUIDE},
    Extent("size"),
)


def _developing(target: Texture | None, fragment: str, bindings: views.Bindings) -> views.Render:
    return views.Render(
        target, (views.Draw(DrawShader("develop", fragment, "textured_screen"), bindings),)
    )


DEVELOPING = (
    _developing(SMOOTHED, "smooth_1", FRAME | {3: SOFT, 4: GUIDE}),
    _developing(views.SCENE, "smooth_2", FRAME | {3: SMOOTHED, 4: GUIDE}),
    _developing(SMOOTHED, "smooth_4", FRAME | {3: views.SCENE, 4: GUIDE}),
    _developing(views.SCENE, "smooth_8", FRAME | {3: SMOOTHED, 4: GUIDE}),
    _developing(SMOOTHED, "combine", {3: views.SCENE, 5: SHARP, 6: PAINT}),
    _developing(GLARE, "glare", FRAME | {3: SMOOTHED, 7: "sampler"}),
    _developing(HALO, "spread", FRAME | {3: GLARE, 7: "sampler"}),
    _developing(None, "develop", FRAME | STUDIO | {3: SMOOTHED, 6: PAINT, 7: "sampler", 11: HALO}),
)


class Tracing:
    """One picture in the making. It is spoilt if its renderer draws another meanwhile."""

    def __init__(self, passes: Passes, studio: Studio) -> None:
        self._passes, self._objects = passes, passes.objects
        self.paths_done, self.paths_wanted = 0, studio.paths  # for each pixel
        width, height = passes.frame.size
        self._columns, self._rows = -(-width // GROUP_WIDTH), -(-height // GROUP_HEIGHT)
        self._row_pixels = width * GROUP_HEIGHT
        self._band_rows = BAND_BYTES // (TOTALS_BYTES * self._row_pixels)
        self._stride = _scattering_stride(self._rows)
        passes.run(views.PACKING)
        if studio.aperture:
            self._objects.fill("studio", packed(self._focused(studio)), "UNIFORM")
        with passes.submitting() as encoder:
            for band in self._bands(range(self._rows)):
                size = len(band) * self._row_pixels * TOTALS_BYTES
                encoder.clear_buffer(self._objects.buffer(self._totals(band), size))
        self._work = self._dispatches()

    @property
    def is_done(self) -> bool:
        return self.paths_done == self.paths_wanted

    def advance(self, seconds: float = math.inf) -> None:
        """Trace for about so long, or until the picture is done."""
        deadline = time.perf_counter() + seconds
        for _ in self._work:
            if time.perf_counter() >= deadline:
                break

    def show(self, target: wgpu.GPUTextureView, format: str) -> None:
        """Draw the paths so far, of which each pixel must have one."""
        for band in self._bands(range(self._rows)):
            self._dispatch(AVERAGE, band)
        self._passes.run(DEVELOPING, target, format)

    def _dispatches(self) -> Iterator[None]:
        """Several paths for the whole picture if that is quick, or else one for a strip of it."""
        budget, row = float(FIRST_PATHS), 0
        while not self.is_done:
            affordable = max(1, int(budget) // self._row_pixels)
            rows = range(row, min(self._rows, row + affordable))
            left = min(MOST_DISPATCHES, self.paths_wanted - self.paths_done)
            times = min(left, affordable // self._rows) if len(rows) == self._rows else 1
            began = time.perf_counter()
            for strip in self._bands(rows):
                self._dispatch(TRACE, strip, times)
            self._objects.device.queue.on_submitted_work_done_sync()
            rate = times * len(rows) * self._row_pixels / (time.perf_counter() - began)
            budget = min(MOST_PATHS, GROWTH * budget, rate * DISPATCH_SECONDS)
            if not (row := rows.stop % self._rows):
                self.paths_done += times
            yield

    def _bands(self, rows: range) -> Iterator[range]:
        """The rows' part in each buffer of totals."""
        for start in range(rows.start - rows.start % self._band_rows, rows.stop, self._band_rows):
            yield range(max(start, rows.start), min(start + self._band_rows, rows.stop))

    def _totals(self, rows: range) -> str:
        return f"totals {rows.start // self._band_rows}"

    def _dispatch(self, it: Compute, rows: range, times: int = 1) -> None:
        strip = rows.start, rows.start - rows.start % self._band_rows, self._stride, self._rows
        self._objects.fill("strip", np.array(strip, np.uint32), "UNIFORM")
        it = replace(it, bindings=it.bindings | {12: self._totals(rows)})
        with self._passes.submitting() as encoder:
            self._passes.compute(encoder, it, (self._columns, len(rows)), times)

    def _focused(self, studio: Studio) -> Studio:
        """On the cells near the middle of the picture, if there are any."""
        size = 8 * SOUNDINGS_A_SIDE**2
        buffer = self._objects.buffer("soundings", size, "STORAGE|COPY_SRC")
        with self._passes.submitting() as encoder:
            self._passes.compute(encoder, SOUND, [SOUNDINGS_A_SIDE // SOUNDING_GROUP] * 2)
        soundings = np.frombuffer(self._objects.device.queue.read_buffer(buffer), np.float32)
        say, nearness = soundings.reshape(-1, 2).sum(axis=0, dtype=float)
        return studio._replace(focus=say / nearness) if nearness else studio


def _scattering_stride(rows: int) -> int:
    """Its multiples visit every row once, and any run of them is spread over the picture."""
    stride = round(rows * (math.sqrt(5) - 1) / 2)
    while math.gcd(stride, rows) != 1:
        stride += 1
    return stride
