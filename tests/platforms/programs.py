"""Find and run the programs that the platform checks need."""

import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
PATIENCE = 900  # seconds

Python = Callable[..., str]  # runs an interpreter with the arguments, and gives what it wrote


def program(name: str) -> str:
    """A check that was skipped would look like one that passed, so a missing program fails."""
    search = os.pathsep.join([os.environ["PATH"], str(ROOT / ".tools/bin")])
    if found := shutil.which(name, path=search):
        return found
    pytest.fail(f"{name} is not on PATH; docs/platforms.md says what to install", pytrace=False)


@contextmanager
def started(
    *command: object, variables: Mapping[str, object] | None = None, folder: Path = ROOT
) -> Iterator[subprocess.Popen[str]]:
    """The process, whose output is one pipe. It and its children end with the block."""
    with subprocess.Popen(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | {name: str(value) for name, value in (variables or {}).items()},
        # Under Wine, Python cannot start unless all three streams are pipes.
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def run(*command: object, **options: Any) -> str:
    """What the command wrote. The test fails if the command does."""
    with started(*command, **options) as process:
        output, _ = process.communicate(timeout=PATIENCE)
    if process.returncode:
        words = " ".join(map(str, command))
        pytest.fail(f"{words}\nended with {process.returncode}:\n{output}", pytrace=False)
    return output
