"""What a search was asked to do, checked before anything runs or is written."""

import hashlib
import math
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cellwright.base import memory
from cellwright.base.box import Point, size_text
from cellwright.base.errors import CellwrightError, whole_number
from cellwright.cells.soup import SEEDS
from cellwright.rules import neighborhoods
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.neighborhoods import Neighborhood
from cellwright.rules.notations import counts
from cellwright.scene import values
from cellwright.searching import listing
from cellwright.searching.letter_space import LetterSpace
from cellwright.searching.searchable import Searchable, neighborhood_of
from cellwright.searching.space import Limits, Space
from cellwright.searching.trials import Bench

NEIGHBORHOODS = {
    2: {
        "moore": neighborhoods.MOORE,
        "von-neumann": neighborhoods.VON_NEUMANN,
        "hexagonal": neighborhoods.HEXAGONAL,
        "isotropic": neighborhoods.MOORE,
    },
    3: {"moore": neighborhoods.MOORE_3D, "von-neumann": neighborhoods.FACES_3D},
}
LETTERS = {"m": "moore", "n": "von-neumann", "v": "von-neumann", "h": "hexagonal"}
USUAL_NEIGHBORHOODS = {2: ("moore",), 3: ("moore", "von-neumann")}
USUAL_STATES = {2: range(2, 7), 3: range(2, 11)}
USUAL_SHAPES = {2: (128, 128), 3: (64, 64, 64)}
USUAL_COUNT = 1000
GENERATIONS_PER_SIDE = 8
LEAST_SIDE = 8
MOST_RULES = MOST_GENERATIONS = 10**7
BYTES_PER_CELL = 12  # the starts, the engine and the looks, in one worker
BYTES_PER_RULE = 8000  # on the leader, which holds the table
SPAN = re.compile(r"([0-9]{1,6})(?:-([0-9]{1,6}))?")


@dataclass(frozen=True)
class Settings:
    listed: tuple[Searchable, ...]
    count: int  # drawn from the space, besides those listed
    space: Space
    shape: Point
    generations: int
    seed: int | None

    def bench(self, seed: int) -> Bench:
        return Bench(self.shape, self.generations, seed)

    def chosen_seed(self) -> int:
        return secrets.randbelow(SEEDS) if self.seed is None else self.seed

    def rules(self, seed: int) -> list[Searchable]:
        return [*self.listed, *self.space.sample(self.count, seed, self.listed)]

    def record(self, seed: int) -> dict[str, str]:
        """All that decides the results, as a folder stores it. These texts must never change."""
        space, rules = self.space, "\n".join(map(listing.labelled, self.listed))
        letters = ",".join(it.letter or "M" for it in space.neighborhoods)
        return {
            "size": size_text(self.shape),
            "generations": str(self.generations),
            "seed": str(seed),
            "count": str(self.count),
            "rules": hashlib.sha256(rules.encode()).hexdigest()[:16] if rules else "none",
            "around": listing.labelled(space.around) if space.around else "none",
            "neighborhood": "isotropic" if isinstance(space, LetterSpace) else letters,
            "states": _text(space.states),
            "with-birth": _text(space.birth.required),
            "without-birth": _text(space.birth.barred - {0}),
            "with-survival": _text(space.survival.required),
            "without-survival": _text(space.survival.barred),
        }

    def require_memory(self, workers: int) -> None:
        size = workers * BYTES_PER_CELL * math.prod(self.shape)
        size += BYTES_PER_RULE * (self.count + len(self.listed))
        memory.require(size, "this search", "lower the size, the count or the threads")


def checked(
    *,
    dimensions: Any,
    count: Any,
    rules: Any,
    around: Any,
    shape: Any,
    generations: Any,
    seed: Any,
    **narrowing: Any,
) -> Settings:
    """Each value may be its command-line text, or the natural Python value."""
    listed = () if rules is None else listing.listed(rules)
    centre = None if around is None else listing.searchable(around)
    options = values.checked({"size": shape, "generations": generations, "seed": seed})
    ndim = _dimensions(dimensions, options.get("size"), listed, centre)
    shape = options.get("size", USUAL_SHAPES[ndim])
    if min(shape) < LEAST_SIDE:
        raise CellwrightError(f"a search needs sides of at least {LEAST_SIDE} cells")
    generations = options.get("generations", GENERATIONS_PER_SIDE * max(shape))
    if not 1 <= generations <= MOST_GENERATIONS:
        raise CellwrightError(f"a search runs for 1 to {MOST_GENERATIONS:,} generations")

    space = _space(ndim, centre, **narrowing)
    # The rule in the middle is tried too, to compare its mutants with.
    only_listed = bool(listed) and centre is None
    listed = tuple(dict.fromkeys((centre, *listed))) if centre else listed
    if count is None:
        room = space.size - sum(map(space.holds, listed))
        count = 0 if only_listed else min(USUAL_COUNT, room)
    count = whole_number(count, "the count", least=0 if listed else 1)
    if count > MOST_RULES:
        raise CellwrightError(f"the count is at most {MOST_RULES:,}")
    for name in (name for name, value in narrowing.items() if value is not None and not count):
        raise CellwrightError(f"{values.flag(name)} narrows the rules that are drawn; give a count")
    return Settings(listed, count, space, shape, generations, options.get("seed"))


def _dimensions(
    given: Any, shape: Point | None, listed: tuple[Searchable, ...], centre: Searchable | None
) -> int:
    claims = []
    if given is not None:
        if (number := whole_number(given, "the dimensions")) not in (2, 3):
            raise CellwrightError(f"the dimensions are 2 or 3, not {number}")
        claims.append(("the search", number))
    if shape is not None:
        claims.append((f"the size {size_text(shape)}", len(shape)))
    claims += [(str(rule), rule.ndim) for rule in (centre, *listed[:1]) if rule is not None]
    first, ndim = claims[0] if claims else ("", 2)
    for other, its_ndim in claims:
        if its_ndim != ndim:
            raise CellwrightError(f"{other} is {its_ndim}D, but {first} is {ndim}D")
    return ndim


def _space(
    ndim: int, centre: Searchable | None, *, states: Any, neighborhood: Any, **limits: Any
) -> Space:
    options = _neighborhoods(ndim, neighborhood, centre)
    numbers = {name: _numbers(name, value) for name, value in limits.items()}
    for wanted in numbers.values():
        counts.checked_count(max(wanted, default=0), options[0])
    if 0 in numbers["with_birth"]:
        raise CellwrightError("a search draws no rule that gives birth on 0 neighbours; list them")
    birth = Limits(numbers["with_birth"], numbers["without_birth"] | {0})
    survival = Limits(numbers["with_survival"], numbers["without_survival"])
    for name, pair in (("birth", birth), ("survival", survival)):
        if both := pair.required & pair.barred:
            raise CellwrightError(f"{name} on {_text(both)} is both required and barred")
    highest = max(birth.required | survival.required, default=0)
    if states is None:
        states = {*USUAL_STATES[ndim], centre.states if centre else 2}
    if not (allowed := tuple(map(counts.checked_states, sorted(_numbers("states", states))))):
        raise CellwrightError("states is empty; give numbers such as 2 or 2-5")
    fitting = tuple(it for it in options if highest <= len(it.offsets))
    by_letters = isinstance(centre, Lookup) or _name(neighborhood) == "isotropic"
    if by_letters and centre is None:
        raise CellwrightError("isotropic rules are drawn only as mutants; give a rule for --around")
    return (LetterSpace if by_letters else Space)(fitting, allowed, birth, survival, centre)


def _neighborhoods(ndim: int, value: Any, centre: Searchable | None) -> list[Neighborhood]:
    """The largest is first."""
    known = NEIGHBORHOODS[ndim]
    if value is None:
        usual = [known[it] for it in USUAL_NEIGHBORHOODS[ndim]]
        return [neighborhood_of(centre)] if centre else usual
    name = _name(value)
    if (found := known.get(LETTERS.get(name, name))) is None:
        raise CellwrightError(f"a {ndim}D neighbourhood is {' or '.join(known)}, not {value!r}")
    if centre is not None and neighborhood_of(centre) != found:
        raise CellwrightError(f"mutants keep the neighbourhood of {centre}, which is not {name}")
    return [found]


def _name(value: Any) -> str:
    return str(value).strip().lower().replace("_", "-").replace(" ", "-")


def _numbers(name: str, value: Any) -> frozenset[int]:
    """From `4`, `[4, 6, 7]` or `"4,6-7"`."""
    what = values.flag(name)
    if value is None:
        return frozenset()
    if not isinstance(value, str):
        parts = value if isinstance(value, Iterable) else [value]
        return frozenset(whole_number(part, what, least=0) for part in parts)
    numbers: set[int] = set()
    for part in value.split(","):
        span = SPAN.fullmatch(part.strip())
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise CellwrightError(f"{what} takes numbers and ranges, as in 2,4-6, not {value!r}")
        numbers.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return frozenset(numbers)


def _text(numbers: Iterable[int]) -> str:
    return ",".join(map(str, sorted(numbers))) or "none"
