"""Golly's grid suffixes: `:T100,50` is a torus, `:P100,50` a plane, `:K100*,50` a Klein bottle."""

import re
from dataclasses import replace

from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Boundary, Grid
from cellwright.rules import later_names
from cellwright.rules.families.ranged import Ranged
from cellwright.rules.families.triangular import Triangular
from cellwright.rules.transition import Transition

BOUNDARIES: dict[str, Boundary] = {
    "T": "wrap",
    "P": "dead",
    "K": "klein",
    "C": "cross-surface",
    "S": "sphere",
}
LETTERS = {boundary: letter for letter, boundary in BOUNDARIES.items()} | {"background": "P"}

SIDE = r"([0-9]{1,30})(\*?)([+-][0-9]{1,30})?"
SPELLING = re.compile(rf"([TPKCS]){SIDE}(?:[,X]{SIDE}|,)?")
MODEL = re.compile(r" *[A-Za-z]{2}")
PYTHON_NAME = re.compile(r"\.py(:[a-z_]{2}\w*)?$", re.IGNORECASE)
THREE_SIDES = re.compile(r".[0-9]+(?:[,X][0-9]+){2}")


def parted(text: str) -> tuple[str, str]:
    """The text before the suffix's colon, stripped, and the text after it."""
    if PYTHON_NAME.search(text):
        raise CellwrightError("a Python file is run only by the option --rule FILE.py:NAME")
    body, _, suffix = text.partition(":")
    if body.strip().lower() == "model" and MODEL.match(suffix):  # as in `model:ising`
        name, _, last = suffix.partition(":")
        return f"{body}:{name}".strip(), last
    if suffix[:1].isdigit():  # as in the name `9:43 at Knight`
        rest, _, last = suffix.partition(":")
        if later_names.matches(name := f"{body}:{rest}".strip()):
            return name, last
    return body.strip(), suffix


def split_suffix(text: str, transition: Transition | None = None) -> tuple[str, Grid | None]:
    """The text before any colon, and the grid named after it, fitted to the rule if given."""
    body, suffix = parted(text)
    # A space between digits stays, so that `:T10 20` is not read as one number.
    suffix = re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(suffix.upper().split()))
    if not suffix:
        return body, None
    grid = _grid(suffix)
    if transition is not None:
        grid = fitted(grid, transition)
    return body, grid if any(grid.shape) else Grid.infinite(2)


def fitted(grid: Grid, transition: Transition) -> Grid:
    """What the grid that a suffix names means under a rule."""
    if grid.ndim != 2 or grid.boundary == "infinite":
        return grid
    if isinstance(transition, Triangular):
        transition.check_grid(grid)
    elif isinstance(transition, Ranged):
        if not (grid.plain or grid.walled):
            raise CellwrightError(
                f"a Larger than Life rule runs on a torus or a plane, not on {grid}"
            )
        grid = replace(grid, shape=tuple(max(side, 2 * transition.reach) for side in grid.shape))
    if grid.walled:
        return replace(grid, boundary="background" if transition.background_period else "dead")
    return grid


def suffix_text(grid: Grid | None) -> str:
    """Empty for the grids that Golly has no suffix for: infinite, and 3D."""
    if grid is None or grid.ndim == 3 or not any(grid.shape):
        return ""
    sides = [str(side) for side in (1, *grid.shape)[-2:]]
    sides[grid.seam_axis] += "*" * (grid.boundary == "klein")
    sides[grid.seam_axis] += f"{grid.shift:+}" if grid.shift else ""
    height, width = sides
    return (
        f":S{width}" if grid.boundary == "sphere" else f":{LETTERS[grid.boundary]}{width},{height}"
    )


def _grid(suffix: str) -> Grid:
    if THREE_SIDES.fullmatch(suffix):
        raise CellwrightError("a grid suffix has at most two sides; give a 3D world a size instead")
    if not (found := SPELLING.fullmatch(suffix)):
        raise CellwrightError(
            "a grid suffix is :Twidth,height for a torus, or has P (dead edges), K (Klein bottle), "
            "C (cross-surface) or S (sphere) in place of the T"
        )
    letter, width, x_star, x_shift, height, y_star, y_shift = found.groups("")
    grid = Grid((int(height or width), int(width)), BOUNDARIES[letter])
    if letter not in "TP" and not grid.bounded:
        raise CellwrightError("only a torus or a plane can have an infinite side, written 0")
    if letter == "S" and grid.shape[0] != grid.shape[1]:
        raise CellwrightError("a sphere has equal sides, as in :S30")
    if (x_star or y_star) and letter != "K":
        raise CellwrightError("only a Klein bottle has a twisted side, marked *")
    if x_star and y_star:
        raise CellwrightError("a Klein bottle has one twisted side; :C twists both")
    grid = replace(grid, seam_axis=1) if x_star else grid
    return _shifted(grid, int(y_shift or 0), int(x_shift or 0))


def _shifted(grid: Grid, y_shift: int, x_shift: int) -> Grid:
    if not (shift := y_shift or x_shift):
        return grid
    if grid.boundary not in ("wrap", "klein") or not grid.bounded:
        raise CellwrightError("only a torus or a Klein bottle with no infinite side can be shifted")
    if y_shift and x_shift:
        raise CellwrightError("only one side can be shifted")
    axis = 1 if x_shift else 0
    side = grid.shape[axis]
    shift = abs(shift) % side * (1 if shift > 0 else -1)
    if grid.boundary == "wrap":
        return replace(grid, seam_axis=axis, shift=shift) if shift else grid
    if axis != grid.seam_axis:
        raise CellwrightError("a Klein bottle's shift goes on its twisted side, as in :K30*+1,20")
    return replace(grid, shift=int(shift != 0 and side % 2 == 0))
