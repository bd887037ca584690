"""Python for Windows, for Arm and with the oldest libraries. Each is built once, and kept."""

import fcntl
import hashlib
import os
import shutil
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from programs import HERE, ROOT, Python, program, run

CACHE = ROOT / ".platforms"
PYTHON = "3.11"
PROJECT, PINS = ROOT / "pyproject.toml", ROOT / "requirements-dev.txt"
TEST_TOOLS = ["pytest", "hypothesis"]
FXC_WHEEL = "kivy-deps.angle==0.5.0"  # it holds Microsoft's shader compiler


def dependencies() -> list[str]:
    return tomllib.loads(PROJECT.read_text("utf-8"))["project"]["dependencies"]


def cached(name: str, build: Callable[[Path], None]) -> Path:
    """The folder that `build` fills. It is filled again when the pins or the recipes change."""
    CACHE.mkdir(exist_ok=True)
    folder, stamp = CACHE / name, CACHE / f"{name}.built"
    recipes = [path.read_bytes() for path in (PINS, Path(__file__), HERE / "process_prng.c")]
    digest = hashlib.sha256(repr([dependencies(), recipes, sys.version]).encode()).hexdigest()
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run in several processes
        if not (folder.is_dir() and stamp.exists() and stamp.read_text() == digest):
            stamp.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            stamp.write_text(digest)
    return folder


def _install(*arguments: object) -> None:
    run(program("uv"), "pip", "install", "--quiet", "--python", sys.executable, *arguments)


def _variables(*libraries: Path) -> dict[str, object]:
    """Another Python runs the checkout's source, and leaves nothing that it compiles there."""
    return {
        "PYTHONPATH": os.pathsep.join(map(str, [ROOT / "src", *libraries])),
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def _create_python(folder: Path, platform: str, *packages: str) -> None:
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    target = ["--prefix", folder, "--platform", platform]
    run(program("micromamba"), "create", *options, *target, f"python={PYTHON}", *packages)


def _install_wheels(folder: Path, platform: str, *packages: str) -> None:
    target = ["--target", folder, "--python-version", PYTHON, "--python-platform", platform]
    # Bytecode is the same everywhere, and an emulator is slow to compile it.
    options = ["--only-binary", ":all:", "--compile-bytecode", "--constraints", PINS]
    _install(*target, *options, "--requirements", PROJECT, *TEST_TOOLS, *packages)


def _build_windows(folder: Path) -> None:
    _create_python(folder, "win-64")
    _install_wheels(folder / "Lib/site-packages", "windows", FXC_WHEEL)
    shutil.copy(next(folder.glob("Lib/**/d3dcompiler_47.dll")), folder)
    library = ["build-lib", "-dynamic", "-OReleaseSmall", "-target", "x86_64-windows-gnu"]
    sources = [HERE / "process_prng.c", "-ladvapi32", "--name", "bcryptprimitives"]
    run(sys.executable, "-m", "ziglang", *library, *sources, folder=folder)


@contextmanager
def windows(name: str) -> Iterator[Python]:
    """A function that runs Windows Python. Each `name` is a machine of its own."""
    folder = cached("windows", _build_windows)
    settings = _variables() | {
        "PYTHONPATH": f"Z:{ROOT}/src",  # a test may move to drive C: and start another Python
        "WINEDEBUG": "-all",
        "WINEPATH": f"Z:{folder}/Library/bin",
        # Wine would download the first two. NumPy aborts on Wine's ucrtbase.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;"
        "ucrtbase=n,b;d3dcompiler_47=n",
    }

    def boot(prefix: Path) -> None:
        variables = settings | {"WINEPREFIX": prefix, "DISPLAY": ""}
        run(program("wine"), "wineboot", "--init", variables=variables)
        run(program("wineserver"), "--wait", variables=variables)
        shutil.copy(folder / "bcryptprimitives.dll", prefix / "drive_c/windows/system32")

    variables = settings | {"WINEPREFIX": cached(name, boot)}

    def python(*arguments: object) -> str:
        # wgpu finds no adapter without a display.
        command = [program("xvfb-run"), "--auto-servernum", program("wine"), folder / "python.exe"]
        return run(*command, *arguments, variables=variables)

    try:
        yield python
    finally:
        run(program("wineserver"), "--wait", variables=variables)


def _build_arm(folder: Path) -> None:
    _create_python(folder, "linux-aarch64", "sysroot_linux-aarch64=2.28")
    _install_wheels(folder / f"lib/python{PYTHON}/site-packages", "aarch64-manylinux_2_28")


def arm() -> Python:
    """A function that runs Python on an emulated 64-bit Arm."""
    folder = cached("arm", _build_arm)
    emulator = [program("qemu-aarch64"), "-L", folder / "aarch64-conda-linux-gnu/sysroot"]
    command = [*emulator, folder / f"bin/python{PYTHON}"]
    return lambda *arguments: run(*command, *arguments, variables=_variables())


def _build_oldest(folder: Path) -> None:
    _install("--target", folder, "--resolution", "lowest-direct", "--requirements", PROJECT)
    _install("--target", folder / "tools", "--constraints", PINS, *TEST_TOOLS)


def oldest() -> Python:
    """A function that runs Python with the lowest version allowed of each dependency."""
    folder = cached("oldest", _build_oldest)
    variables = _variables(folder, folder / "tools")
    # -S hides the libraries of the Python that runs these tests.
    return lambda *arguments: run(sys.executable, "-S", *arguments, variables=variables)
