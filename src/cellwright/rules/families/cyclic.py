"""Cyclic rules: a cell moves on to the next state when enough of its neighbours are in that."""

import colorsys
from dataclasses import dataclass

from cellwright.rules.families.formulated import Formulated
from cellwright.rules.formula import Formula, cell
from cellwright.rules.transition import Color


@dataclass(frozen=True)
class Cyclic(Formulated):
    """The last state is followed by 0."""

    family = "cyclic rules"

    range: int
    threshold: int
    states: int
    diamond: bool = False  # or a square
    excitable: bool = False  # Greenberg and Hastings' model: only state 0 waits for its neighbours

    def formula(self) -> Formula:
        state, rows = cell(), range(-self.range, self.range + 1)
        following = state.equals(self.states - 1).choose(0, state + 1)
        count = following.matches([self.range - abs(y) * self.diamond for y in rows])
        waits = count.below(self.threshold)
        return (waits & state.equals(0) if self.excitable else waits).choose(state, following)

    @property
    def reach(self) -> int:
        return self.range

    @property
    def fills_the_void(self) -> bool:
        return self.threshold == 0

    @property
    def colors(self) -> tuple[Color | None, ...]:
        """Round the colour wheel, and darker towards state 0, which is the background."""
        shares = (state / self.states for state in range(1, self.states))
        tints = (colorsys.hls_to_rgb(0.7 - it, 0.7 - 0.9 * abs(it - 0.5), 0.7) for it in shares)
        return None, *((int(255 * r), int(255 * g), int(255 * b)) for r, g, b in tints)

    def __str__(self) -> str:
        shape = "NN" if self.diamond else "NM"
        return f"R{self.range}/T{self.threshold}/C{self.states}/{shape}" + "/GH" * self.excitable
