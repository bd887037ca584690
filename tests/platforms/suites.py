"""The parts of the ordinary suite that the other Pythons run. They are chosen here and only here.

A file is named without its folder, so it may lie anywhere under tests/.
"""

import re
from collections.abc import Iterable

from programs import ROOT, Python

FORMATS = [
    "test_rle.py",
    "test_macrocell.py",
    "test_text_formats.py",
    "test_npy.py",
    "test_npz.py",
    "test_vox.py",
    "test_picture_sources.py",
    "test_fixtures.py",
    "test_family_fixtures.py",
]
WINDOWS = {
    "engines": ["agreement.py", "test_cpu.py"],
    "formats": FORMATS,
    "saving": ["test_saving.py", "test_windows.py"],
    "command-line": ["test_cli.py"],
}
# Expressions for pytest's -k.
NOT_ON_WINDOWS = [
    "doctor",  # it tries the engines in new processes, which would choose Wine's Direct3D
    "(newer_archive and checkpoints)",  # it expects / in a path that is printed
    "(bad_input_changes_nothing and .-directory)",  # Windows says "Permission denied"
]
ARM = ["agreement.py"]
OLDEST = {
    "formats": FORMATS,
    "commands-pictures-and-pages": ["test_cli.py", "test_stills.py", "test_web_export.py"],
}


def path_of(name: str) -> str:
    found = [path.relative_to(ROOT).as_posix() for path in (ROOT / "tests").rglob(name)]
    assert len(found) == 1, f"suites.py names {name}, which must match one file, not {found}"
    return found[0]


def assert_pass(python: Python, names: Iterable[str], *options: str) -> None:
    """pytest's own status is 0 even when every test was skipped."""
    quiet = ["-q", "--tb=short", "-p", "no:cacheprovider"]
    output = python("-m", "pytest", *quiet, *options, *map(path_of, names))
    print(output)
    counts = {outcome: int(count) for count, outcome in re.findall(r"(\d+) (\w+)", output)}
    assert counts.get("passed", 0) > counts.get("skipped", 0)
