"""A two-state rule with further states that mark cells: History, Super and Investigator."""

from dataclasses import dataclass
from typing import Literal

from cellwright.base.box import Point
from cellwright.rules.families import fates
from cellwright.rules.families.alternating import Alternating
from cellwright.rules.families.formulated import Formulated
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.totalistic import LIFE, Totalistic
from cellwright.rules.formula import GENERATION, Formula, cell, first_of, is_odd, union
from cellwright.rules.neighborhoods import HEXAGONAL, MOORE, VON_NEUMANN
from cellwright.rules.notations import maps
from cellwright.rules.tilings import Tiling
from cellwright.rules.transition import Color

Marking = Literal["History", "Super", "Investigator"]
Base = Totalistic | Lookup | Alternating

WALL = 6
# From state 1 up. The forums' viewers use these, so posts look as they are meant to.
COLORS = {
    "History": "00ff00 000080 d8ffd8 ff0000 ffff00 606060",
    "Super": """00ff00 0000a0 ffd8ff ff0000 ffff00 606060 ff69b4 800080 00bfff 004080 40e0d0 008040
        ffffff ff6347 fa8072 db7093 ffa500 f5deb3 00ffff c0c0c0 c0ff80 ffb6c1 00ff7f 010101
        ff007f""",
    "Investigator": """00ec5b 00c0fe fe0000 fefefe 4b4b4b ef29fe 400080 fee600 968000 82c800 007828
        fe8c00 8c4600 0000fe c0c0c0 808080 fe708c ae00a8 00987f 00493b""",
}
# Under History and Super, what a live state becomes when it dies. The rest become 0.
DEATHS = {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}
# Under Investigator: the states that kill, that give birth, and that forbid it without a live cell;
# those that count as alive, and do so only for birth or for survival; and those that blink.
KILLING, BEARING, DEMANDING = {2, 3, 6, 7, 14, 16}, {8, 9, 12, 13, 14}, {15, 16}
COUNTED, FOR_BIRTH, FOR_SURVIVAL = {1, 2, 4, 6, 8, 10, 12, 15, 16}, {17, 19}, {18, 20}
BLINKING = {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}


@dataclass(frozen=True)
class Marked(Formulated):
    """History is Super's first 7 states. Under both, the odd states are alive."""

    family = "History, Super and Investigator rules"

    base: Base
    marking: Marking

    def formula(self) -> Formula:
        return self._investigated() if self.marking == "Investigator" else self._marked()

    def _fate(self, alive: fates.Alive) -> Formula:
        if isinstance(base := self.base, Alternating):
            odd, (first, second) = is_odd(GENERATION), (base.first, base.second)
            assert isinstance(first, Totalistic | Lookup) and isinstance(
                second, Totalistic | Lookup
            )
            return ~odd & fates.fate(first, alive) | odd & fates.fate(second, alive)
        if base.fills_the_void:  # the cells are the difference from a background that is alive
            return ~fates.fate(base, lambda offset: ~alive(offset))
        return fates.fate(base, alive)

    @property
    def neighbors(self) -> tuple[Point, ...]:
        base = self.base.first if isinstance(self.base, Alternating) else self.base
        if isinstance(base, Totalistic):
            return base.neighborhood.offsets
        four_sided = str(base).startswith("MAP") and len(str(base)) == len("MAP") + 6
        return (HEXAGONAL if base.hexagonal else VON_NEUMANN if four_sided else MOORE).offsets

    def _beside(self, *groups: set[int]) -> list[Formula]:
        """For each of up to eight groups of states, whether any neighbour is in it."""
        bits = [
            sum(1 << n for n, it in enumerate(groups) if state in it)
            for state in range(self.states)
        ]
        seen = union(cell(offset).entry_in(bits) for offset in self.neighbors)
        return [seen.has(1 << n) for n in range(len(groups))]

    def _marked(self) -> Formula:
        state, states = cell(), range(self.states)
        alive, lives = state.has(1), self._fate(lambda offset: cell(offset).has(1))
        dead = state.entry_in(DEATHS.get(it, 0) for it in states)
        if self.marking == "History":
            walled = union(cell(offset).equals(WALL) for offset in self.neighbors)
            born = state.entry_in((1, 0, 1, 0, 3, 0, WALL))
            return alive.choose((lives & ~walled).choose(state, dead), lives.choose(born, state))
        walled, live, *near = self._beside({WALL}, {*states[1::2]}, {14}, {18}, {20}, {22})
        near_14, near_18, near_20, near_22 = near
        return first_of(
            (state.equals(WALL), WALL),
            (walled & state.among({7, 8, *states[13:]}, self.states), 0),
            (alive, (lives & ~walled).choose(state, dead)),
            (
                lives,
                first_of((state.equals(4), 3), (state.equals(8), 7), otherwise=self._inherited()),
            ),
            (state.equals(14), 0),
            (state.equals(16) & (live | near_14), 14),
            (state.equals(24) & (live | near_14 | near_18) | state.equals(20) & near_18, 18),
            (state.equals(18) & near_22, 22),
            (state.equals(22) & near_20, 20),
            otherwise=state,
        )

    def _inherited(self) -> Formula:
        """The state of a newborn cell under Super, from the set of its parents' states."""
        high = range(13, self.states, 2)
        plain, three, seven, nine, eleven, any_high = self._beside(
            {1, 5}, {3}, {7}, {9}, {11}, {*high}
        )
        # The high states among them are all one if no bit is set in some and clear in others.
        set_bits, clear_bits = (
            union(
                cell(at).entry_in(it ^ flip if it in high else 0 for it in range(self.states))
                for at in self.neighbors
            )
            for flip in (0, 31)
        )
        return first_of(
            (plain | nine & eleven | (nine | eleven) & (three | any_high), 1),
            (nine, 9),
            (eleven, 11),
            (any_high & ~seven & ~set_bits.has(clear_bits), set_bits),
            (~three & (seven | any_high), 13),
            otherwise=1,
        )

    def _investigated(self) -> Formula:
        state, states = cell(), range(self.states)
        alive = state.equals(1)
        counts = [(it in COUNTED | FOR_BIRTH) + 2 * (it in COUNTED | FOR_SURVIVAL) for it in states]
        purpose = alive.choose(2, 1)
        lives = self._fate(lambda at: cell(at).entry_in(counts).has(purpose) if any(at) else alive)
        killed, borne, demanded, live = self._beside(KILLING, BEARING, DEMANDING, {1})
        return first_of(
            (~state.below(2), state.entry_in(BLINKING.get(it, it) for it in states)),
            (alive, (lives & ~killed).choose(1, 0)),
            otherwise=(borne | lives & (live | ~demanded)).choose(1, 0),
        )

    @property
    def states(self) -> int:  # type: ignore[override]
        return 1 + len(COLORS[self.marking].split())

    @property
    def colors(self) -> tuple[Color | None, ...]:
        return None, *((r, g, b) for r, g, b in map(bytes.fromhex, COLORS[self.marking].split()))

    @property
    def odd_states_live(self) -> bool:
        return self.marking != "Investigator"

    @property
    def phases(self) -> int:
        return self.base.phases

    @property
    def tiling(self) -> Tiling:
        return self.base.tiling

    def __str__(self) -> str:
        base = "Life" if self.base == LIFE else str(self.base)
        if isinstance(self.base, Lookup) and self.base.hexagonal and base.startswith("MAP"):
            cells = sorted((*HEXAGONAL.offsets, (0, 0)))  # before a suffix, they are in this order
            base = maps.spelling(self.base, cells)
        return base + self.marking
