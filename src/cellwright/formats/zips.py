"""A zip archive of patterns and their rules, read in memory. `all.zip/gun.rle` names one inside."""

import io
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, ZipInfo

from cellwright.base import memory
from cellwright.base.errors import CellwrightError, errors_of
from cellwright.formats import npz
from cellwright.formats.npz_cells import ZIP_ERRORS
from cellwright.formats.source import MOST_BYTES, Source
from cellwright.rules.files import folders, rule_files
from cellwright.rules.transition import Transition

PATTERN = re.compile(r"\.(?:rle3?|mcl?|life?|l|cells|np[yz])(?:\.gz)?$", re.IGNORECASE)
SCRIPT = re.compile(r"\.(?:lua|py|pl)$", re.IGNORECASE)
COMPANION = re.compile(r"\.(?:rule|table|tree|colors|icons|html?|md)$|readme[^/]*$", re.IGNORECASE)
# What macOS adds to an archive, and other hidden files.
HIDDEN = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./])")
MOST_NAMED = 20


def split(path: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """The file to open and, if the path leads on into that file, the rest of it."""
    whole = Path(path)
    for parent in whole.parents:
        if os.path.isfile(parent) and zipfile.is_zipfile(parent):  # noqa: PTH113 - never raises
            return parent, whole.relative_to(parent).as_posix()
    return whole, None


def recognises(source: Source) -> bool:
    """Our own archives and NumPy's are left to the reader of .npz."""
    if not npz.recognises(source):
        return False
    try:
        names = ZipFile(source.file).namelist()
    except ZIP_ERRORS:
        # Without its directory, only the first member's name tells which kind it was.
        return not re.search(rb"\.npy|cellwright\.json|table\.rule", source.head(64))
    finally:
        source.file.seek(0)
    arrays = [name for name in names if name.endswith(".npy")]
    return npz.DESCRIPTION not in names and not (arrays and arrays == names)


@contextmanager
def pattern_in(source: Source, wanted: str | None) -> Iterator[tuple[str, Source]]:
    """The name and the data of the archive's one pattern, or of the one that is wanted."""
    with _damage_explained():
        archive = ZipFile(source.file)
    with archive:
        # Old Windows programs wrote backslashes.
        files = {it.filename.replace("\\", "/"): it for it in archive.infolist()}
        files = {name: it for name, it in files.items() if name[-1:] not in ("", "/")}
        files = {name: it for name, it in files.items() if not HIDDEN.search(name)}
        name = _chosen(list(files), wanted)
        shown = _printable(name)
        with nullcontext() if wanted else errors_of(shown):  # the caller's path has a wanted name
            data = io.BytesIO(_unpacked(archive, files[name], MOST_BYTES))
            inner = Source(data, source.rule, source.folders, source.voxels)
            inner.packed_rule = lambda rule: _table(archive, files, rule, name)
            if recognises(inner):
                raise CellwrightError("it is a zip archive too; unzip the outer one")
            if wanted is None and (scripts := list(filter(SCRIPT.search, files))):
                inner.notices.append(f"the archive's script {_printable(scripts[0])} is not run")
            yield shown, inner


def _chosen(names: list[str], wanted: str | None) -> str:
    patterns = list(filter(PATTERN.search, names))
    patterns = patterns or [it for it in names if not (SCRIPT.search(it) or COMPANION.search(it))]
    if wanted is not None:
        ending = f"/{wanted.lower()}"
        alike = [name for name in names if f"/{name.lower()}".endswith(ending)]
        if not alike:
            raise CellwrightError(f"the zip archive has no such file{_among(patterns or names)}")
        patterns = [wanted] if wanted in alike else alike
    if len(patterns) == 1:
        return patterns[0]
    if patterns:
        raise CellwrightError(
            f"the zip archive holds {len(patterns):,} patterns, so add / and the name of one to "
            f"its path{_among(patterns)}"
        )
    scripts = ", and cellwright runs no scripts" * any(map(SCRIPT.search, names))
    raise CellwrightError(f"the zip archive holds no pattern{scripts}{_among(names)}")


def _among(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    listed = ", ".join(map(_printable, sorted(names)[:MOST_NAMED]))
    return f"; it has {listed}{more}" if names else ""


def _printable(name: str) -> str:
    return name if name.isprintable() and len(name) <= 200 else repr(name[:200])


def _table(
    archive: ZipFile, files: dict[str, ZipInfo], rule: str, pattern: str
) -> Transition | None:
    """The archive's rule of that name. One beside the pattern comes first."""
    stem, beside = re.sub(r"[/\\]", "_", rule).lower(), PurePosixPath(pattern).parent
    alike = {name: path for name in files if (path := PurePosixPath(name)).stem.lower() == stem}
    for extension in (folders.EXTENSION, *folders.OLDER):
        for name, path in sorted(alike.items(), key=lambda item: item[1].parent != beside):
            if path.suffix.lower() != extension:
                continue
            with errors_of(_printable(name)):
                data = _unpacked(archive, files[name], rule_files.MOST_CHARACTERS)
                table = folders.decoded(data, path).table
            if table is not None:
                return replace(table, name=path.stem) if rule_files.NAME.fullmatch(stem) else table
    return None


def _unpacked(archive: ZipFile, member: ZipInfo, most_bytes: int) -> bytes:
    if member.flag_bits & 1:
        raise CellwrightError("it has a password; unzip it first")
    # The other methods cannot be stopped at a size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise CellwrightError("it is compressed in an unusual way; unzip it first")
    if member.file_size > most_bytes:
        raise CellwrightError(
            f"unzipped, it is larger than the limit of {memory.size_text(most_bytes)}"
        )
    memory.require(2 * member.file_size, "the unzipped data")
    with _damage_explained(), archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # reaching the end checks the checksum


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except ZIP_ERRORS as error:
        raise CellwrightError(f"the zip archive is damaged or cut short ({error})") from None
