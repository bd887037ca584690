"""Compile and link the firmware with the `ziglang` package."""

import importlib.util
import os
import subprocess
import sys
import tempfile
from importlib import resources
from pathlib import Path

from cellwright.base.errors import CellwrightError
from cellwright.export.pico.elf import Executable, read_program

OPTIONS = (
    "-target",
    "thumb-freestanding-eabi",
    "-mcpu=cortex_m0plus",
    "-O2",
    "-ffreestanding",
    "-nostdlib",  # or the first build spends 20 s on a runtime library
    "-fomit-frame-pointer",
    "-fno-unroll-loops",  # with eight registers, unrolling only adds spills
    "-Wl,-T,link.ld",
)
# Compilers look at these for more headers and libraries, which would be the host's.
HOST_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "NIX_CFLAGS_COMPILE", "NIX_LDFLAGS")


def build(headers: dict[str, str]) -> Executable:
    """The files in `firmware/`, with these headers beside them."""
    if importlib.util.find_spec("ziglang") is None:
        raise CellwrightError('Pico firmware needs a compiler: pip install "cellwright[pico]"')
    firmware = (resources.files(__package__) / "firmware").iterdir()
    files = {file.name: file.read_text("utf-8") for file in firmware if file.is_file()} | headers
    try:
        with tempfile.TemporaryDirectory(prefix="cellwright-") as folder:
            for name, text in files.items():
                Path(folder, name).write_text(text, "utf-8")
            _compile(folder, sorted(name for name in files if name.endswith(".c")))
            return read_program(Path(folder, "firmware.elf").read_bytes())
    except OSError as error:
        raise CellwrightError(f"cannot build the firmware: {error}") from None


def _compile(folder: str, sources: list[str]) -> None:
    environment = {name: value for name, value in os.environ.items() if name not in HOST_VARIABLES}
    # Nothing is worth caching, and the user's home may be read-only.
    environment |= dict.fromkeys(("ZIG_LOCAL_CACHE_DIR", "ZIG_GLOBAL_CACHE_DIR"), folder)
    command = [sys.executable, "-m", "ziglang", "cc", *OPTIONS, *sources, "-o", "firmware.elf"]
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        error = CellwrightError("the compiler failed on the firmware:")
        error.add_note(done.stderr.strip())  # a message is one line
        raise error
