"""H.264 in MP4 and VP9 in WebM, through PyAV, in the 4:2:0 form that every player opens."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from cellwright.base.errors import CellwrightError
from cellwright.outputs.movies.encoder import Encoder
from cellwright.render.stills import Pixels

# FFmpeg's numbers for how colours are stored. Untagged, each player would guess.
BT709, SRGB_CURVE, LIMITED_RANGE = 1, 13, 1


class Video(Encoder):
    longest_side = 8192
    container: str
    codec: str
    options: tuple[tuple[str, str], ...]
    side_unit = 1  # each side is padded to a multiple of this

    def begin(self) -> None:
        try:
            import av
        except ImportError:
            raise CellwrightError(
                'MP4 and WebM need PyAV: pip install "cellwright[video]"; .gif and .webp do not'
            ) from None
        self._frames, self._format = 0, "yuva420p" if self.alpha else "yuv420p"
        with _as_our_errors():
            self._output = av.open(self.file, "w", format=self.container)
            stream = self._output.add_stream(self.codec, self.timeline.fps, dict(self.options))
            assert isinstance(stream, av.VideoStream)
            self._stream, codec = stream, stream.codec_context
            codec.width, codec.height = (side + -side % self.side_unit for side in self.size)
            codec.pix_fmt, codec.bit_rate, codec.thread_type = self._format, 0, "AUTO"
            codec.colorspace = codec.color_primaries = BT709
            codec.color_trc, codec.color_range = SRGB_CURVE, LIMITED_RANGE
            self._output.start_encoding()
        self._converter = av.video.reformatter.VideoReformatter()

    def add(self, pixels: Pixels) -> None:
        import av
        from av.video.reformatter import ColorRange, Colorspace, Interpolation

        padding = [(0, -side % self.side_unit) for side in pixels.shape[:2]]
        padded = np.pad(pixels, [*padding, (0, 0)], "edge")
        with _as_our_errors():
            frame = self._converter.reformat(
                av.VideoFrame.from_ndarray(padded, format="rgba" if self.alpha else "rgb24"),
                format=self._format,
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.AREA | Interpolation.ACCURATE_RND,
            )
            frame.pts, frame.time_base = self._frames, 1 / self.timeline.fps
            self._output.mux(self._stream.encode(frame))
        self._frames += 1

    def finish(self) -> None:
        with _as_our_errors():
            self._output.mux(self._stream.encode(None))
            self._output.close()

    def abandon(self) -> None:
        with suppress(CellwrightError, OSError), _as_our_errors():
            self._output.close()


class Mp4(Video):
    container, codec = "mp4", "libx264"
    options = (("crf", "17"), ("preset", "veryfast"))
    side_unit = 2  # H.264 has no odd sides in 4:2:0


class WebM(Video):
    container, codec = "webm", "libvpx-vp9"
    options = (("crf", "20"), ("deadline", "good"), ("cpu-used", "5"), ("row-mt", "1"))
    seeks = False


@contextmanager
def _as_our_errors() -> Iterator[None]:
    import av

    try:
        yield
    except av.FFmpegError as error:
        raise CellwrightError(f"the video encoder failed: {error.strerror}") from None
