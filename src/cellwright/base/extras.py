"""Libraries that come with one of the package's extras."""

import importlib
from typing import Any

from cellwright.base.errors import CellwrightError


def imported(module: str, extra: str, purpose: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise CellwrightError(
            f'{purpose} needs the {extra} extra: pip install "cellwright[{extra}]"'
        ) from None
