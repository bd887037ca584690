"""A file on its way to a reader: opened, unzipped and, if it is text, decoded."""

import gzip
import io
import zlib
from typing import BinaryIO

from cellwright.base import forks, memory
from cellwright.base.errors import CellwrightError
from cellwright.rules.files.folders import Folders
from cellwright.rules.transition import Transition

# The most text, piped input or unzipped data that is read.
MOST_BYTES = 2**30
BLOCK_BYTES = 2**18
# A reader may hold a text's bytes, its characters and a stripped copy or two.
COPIES_OF_TEXT = 5
GZIP_MAGIC = b"\x1f\x8b"


class Source:
    """`rule` is the caller's replacement for the file's rule. `folders` may hold .rule files."""

    def __init__(
        self, file: BinaryIO, rule: Transition | None = None, folders: Folders = ()
    ) -> None:
        self.rule, self.folders = rule, folders
        self.notices: list[str] = []
        self.file = file if file.seekable() and not file.tell() else _in_memory(file)
        if self.starts_with(GZIP_MAGIC):
            self.file = _unzipped(self.file)
        self.size = self.file.seek(0, io.SEEK_END)
        self.file.seek(0)

    def starts_with(self, magic: bytes) -> bool:
        return self.head(len(magic)) == magic

    def head(self, size: int) -> bytes:
        first = self.file.read(size)
        self.file.seek(0)
        return first

    @forks.cached_property
    def text(self) -> str:
        """The whole file, with every kind of line end as a newline."""
        _check_size(self.size, "the text")
        memory.require(COPIES_OF_TEXT * self.size, f"reading {memory.size_text(self.size)} of text")
        text = self.file.read(self.size).decode("utf-8-sig", errors="replace")
        self.file.seek(0)
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def notice(self, line: int, cause: str) -> None:
        """Tell the user of something doubtful, once the file has been read."""
        self.notices.append(f"line {line}: {cause}")


def _check_size(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise CellwrightError(f"{what} is larger than the limit of {memory.size_text(MOST_BYTES)}")


def _in_memory(stream: BinaryIO) -> BinaryIO:
    held = io.BytesIO()
    while block := stream.read(memory.ALWAYS_GRANTED):
        _check_size(held.tell() + len(block), "the input")
        memory.require(held.tell(), "reading more of the input")  # growing may copy the buffer
        held.write(block)
    held.seek(0)
    return held


def _unzipped(file: BinaryIO) -> BinaryIO:
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as stream:
            # The size in a gzip trailer cannot be trusted, so measure before allocating.
            size = 0
            while block := stream.read(BLOCK_BYTES):
                _check_size(size := size + len(block), "the unzipped data")
            memory.require(size, "the unzipped data")
            stream.seek(0)
            return io.BytesIO(stream.read(size))
    except EOFError:
        raise CellwrightError("the gzipped data is cut short") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise CellwrightError(f"the gzipped data is damaged ({error})") from None
