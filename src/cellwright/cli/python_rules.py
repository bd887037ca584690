"""`--rule model.py:forest_fire`, the one place where a rule's text runs code."""

import re
import runpy
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path

from cellwright.base.errors import CellwrightError, errors_of
from cellwright.rules import Rule
from cellwright.rules.parsing import with_suffix

FILE_NAME_AND_SUFFIX = re.compile(r"(.+\.py):(\w+)(:[^:/\\]*)?", re.IGNORECASE)


def resolved(text: str | None) -> Rule | str | None:
    """The rule that a Python file defines, if the text names one. Other text stays as it is."""
    if not (text and (found := FILE_NAME_AND_SUFFIX.fullmatch(text.strip()))):
        return text
    path, name, suffix = found.groups("")
    with errors_of(path):
        defined = _run(Path(path).expanduser())
        if isinstance(rule := defined.get(name), Rule):
            return Rule._of(*with_suffix(rule._transition, suffix)) if suffix else rule
        if name in defined:
            raise CellwrightError(f"{name} is not a rule; a function needs @cellwright.rule")
        rules = ", ".join(key for key, it in defined.items() if isinstance(it, Rule))
        raise CellwrightError(f"it defines no {name}" + f"; its rules are {rules}" * bool(rules))


def _run(path: Path) -> dict[str, object]:
    if not path.is_file():
        raise CellwrightError("no such file")
    sys.path.insert(0, str(path.parent))  # as Python does for a script
    try:
        with redirect_stdout(sys.stderr):  # standard output is for results
            return runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f"line {it.lineno}: " for it in frames if it.filename == str(path)]
        kind = "" if isinstance(error, CellwrightError) else f"{type(error).__name__}: "
        raise CellwrightError(f"{lines[-1] if lines else ''}{kind}{error}") from None
