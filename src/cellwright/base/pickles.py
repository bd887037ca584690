"""Pickles name one function, `cellwright._blank`, and each class by its bare name.

So a class may move to any module, and only a change of name or of fields needs a line here or a
`__setstate__`.
"""

import importlib
import sys
from types import ModuleType
from typing import Any

from cellwright.base.errors import CellwrightError

# The first release pickled classes under the names of these modules, which have since moved.
OLD_MODULES = (
    "box", "content", "errors", "grid",
    "rules.lookup", "rules.ranged", "rules.totalistic", "rules.tree",
)  # fmt: skip
OLD_NAMES = {"Tree": "Table", "OutOfRoom": "CellwrightError"}
# These define stored classes, and `import cellwright` does not load them.
LATE_MODULES = ("searching.findings", "searching.soups.haul")

_classes: dict[str, type] = {"CellwrightError": CellwrightError}


class Stored:
    """A base for all that may end up in a user's pickle."""

    __slots__ = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__module__.startswith("cellwright."):
            _classes[cls.__name__] = cls

    def __reduce__(self) -> tuple[Any, ...]:
        # A user's own subclass is pickled as the class that it extends.
        ours = next(it for it in type(self).__mro__ if _classes.get(it.__name__) is it)
        return _blank, (ours.__name__,), self.__getstate__()


def _class_named(name: str) -> type:
    if name not in _classes and not name.startswith("_"):
        for module in LATE_MODULES:
            importlib.import_module(f"cellwright.{module}")
    try:
        return _classes[OLD_NAMES.get(name, name)]
    except KeyError:
        raise AttributeError(f"this release of cellwright has no class {name}") from None


def _blank(name: str) -> object:
    """An instance for pickle to fill in."""
    return object.__new__(_class_named(name))


_blank.__module__ = "cellwright"
for _name in OLD_MODULES:
    _module = sys.modules[f"cellwright.{_name}"] = ModuleType(f"cellwright.{_name}")
    _module.__getattr__ = _class_named  # type: ignore[method-assign]
