"""What a batch asks of its engine."""

from abc import ABC, abstractmethod

from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.engines.batch.worlds import Numbers, Worlds


class BatchEngine(ABC):
    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def generation(self) -> int: ...

    @abstractmethod
    def suited_to(self, generations: int) -> "BatchEngine":
        """This engine, or another with the same worlds that is better for such a step."""

    @abstractmethod
    def advance(self, generations: int, counts: Numbers | None = None) -> None:
        """However this ends, every world is read at `generation` afterwards.

        `counts`, `[generation, world]`, receives the population after each generation.
        """

    @abstractmethod
    def populations(self) -> Numbers: ...

    @abstractmethod
    def read_into(self, states: States) -> None:
        """Fill `[world, ...]`, which is in C order."""

    @abstractmethod
    def content(self, index: int) -> Content: ...

    @abstractmethod
    def snapshot(self) -> Worlds: ...
