"""A file on its way to a reader: opened, unzipped and, if it is text, decoded."""

import gzip
import io
import re
import zlib
from collections.abc import Callable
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
# A forum's label, which is copied with the box below it.
FORUM_LABEL = re.compile(r"(\s*+)code:[ \t\xa0]*+select all", re.IGNORECASE)
# Ctrl-Z ends a DOS file, unless it is within a comment.
END_OF_FILE = re.compile(r"(?m)^(?![ \t]*+[#!])[^\x1a\n]*+\x1a|(?<![\x1a\0])\x1a[\x1a\0]*+\s*+\Z")


class Source:
    """`rule` is the caller's replacement for the file's rule. `folders` may hold .rule files."""

    def __init__(
        self,
        file: BinaryIO,
        rule: Transition | None = None,
        folders: Folders = (),
        voxels: int | None = None,  # the cells along a mesh's longest side
    ) -> None:
        self.rule, self.folders, self.voxels = rule, folders, voxels
        self.notices: list[str] = []
        # Finds a rule by its name in the archive that the file came from.
        self.packed_rule: Callable[[str], Transition | None] = lambda name: None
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
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if label := FORUM_LABEL.match(text):
            text = label[1] + text[label.end() :]
        return self._before_end_of_file(text) if "\x1a" in text else text

    def _before_end_of_file(self, text: str) -> str:
        if not (found := END_OF_FILE.search(text)):
            return text
        end = text.index("\x1a", found.start())
        if re.search("(?i)@RULE", text[end:]):  # two files were joined, and the second is needed
            return text
        if text[end:].strip("\x1a\0 \t\n"):
            self.notice(text.count("\n", 0, end) + 1, "Ctrl-Z ends the file; the rest is ignored")
        return text[:end]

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
