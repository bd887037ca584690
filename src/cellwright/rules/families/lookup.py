"""Rules that list a cell's fate for each arrangement of the 3×3 cells round it."""

from dataclasses import dataclass

from cellwright.rules.transition import Transition

# What each cell adds to an arrangement's number when it is alive, from the top left.
WEIGHTS = ((256, 128, 64), (32, 16, 8), (4, 2, 1))
CENTRE, ARRANGEMENTS = 16, 512


@dataclass(frozen=True)
class Lookup(Transition):
    """Isotropic, `MAP` and Wolfram rules. Cells decay as under `Totalistic`."""

    name: str  # the canonical spelling
    fates: int  # bit n is set if arrangement n gives a live cell
    states: int = 2
    on_hexagons: bool = False

    @property
    def ndim(self) -> int:
        return 2

    @property
    def fills_the_void(self) -> bool:
        return bool(self.fates & 1)

    @property
    def survives_the_crowd(self) -> bool:
        return bool(self.fates >> ARRANGEMENTS - 1)

    @property
    def hexagonal(self) -> bool:
        return self.on_hexagons

    @property
    def adds_rows(self) -> bool:
        return self.name.startswith("W")

    def __str__(self) -> str:
        return self.name
