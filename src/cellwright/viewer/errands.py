"""Work that may take long runs in a thread of its own, so that the window goes on answering."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from cellwright.cells.content import Content
from cellwright.engines.simulation import Simulation

Result = TypeVar("Result")
Kind = Literal["piece", "file", "identity"]
# The work calls this now and then, with anything. It raises if the result is no longer wanted.
Check = Callable[..., None]

# Most errands are over sooner than this, and then seem to happen at once.
PATIENCE_SECONDS = 0.1
CLOSING_SECONDS = 5


class _Unwanted(Exception):
    pass


@dataclass(eq=False)
class _Errand:
    doing: str
    then: Callable[[Any], None]
    result: Future[Any] = field(default_factory=Future)
    backlog: deque[Callable[[], None]] = field(default_factory=deque)
    is_wanted: bool = True

    def check(self, *_: object) -> None:
        if not self.is_wanted:
            raise _Unwanted

    def run(self, work: Callable[[Check], object]) -> None:
        try:
            self.result.set_result(work(self.check))
        except Exception as error:
            self.result.set_exception(error)


class Errands:
    """One of each kind at a time. The work must touch nothing that the window uses."""

    def __init__(self) -> None:
        self.patience: float | None = PATIENCE_SECONDS
        self._under_way: dict[Kind, _Errand] = {}
        self._unfinished: set[Future[Any]] = set()  # the cancelled ones too

    def __contains__(self, kind: Kind) -> bool:
        return kind in self._under_way

    @property
    def doing(self) -> str | None:
        """What the latest errand is about."""
        return next((it.doing for it in reversed(self._under_way.values())), None)

    @property
    def have_news(self) -> bool:
        return any(it.result.done() for it in self._under_way.values())

    def start(
        self,
        kind: Kind,
        doing: str,
        work: Callable[[Check], Result],
        then: Callable[[Result], None],
    ) -> None:
        """Replaces any of the same kind. `then` is called in this thread, now or by `collect`."""
        self.cancel(kind)
        errand = self._under_way[kind] = _Errand(doing, then)
        self._unfinished = {errand.result, *(it for it in self._unfinished if not it.done())}
        threading.Thread(target=errand.run, args=[work], daemon=True).start()
        if wait([errand.result], self.patience).done:
            self._finish(kind)

    def after(self, kind: Kind, action: Callable[[], None]) -> None:
        """Act now, or once that errand has succeeded. Keys typed ahead keep their order."""
        if kind in self._under_way:
            self._under_way[kind].backlog.append(action)
        else:
            action()

    def collect(self) -> None:
        """Deal with the errands that are over. A failed one raises its error here."""
        for kind, errand in list(self._under_way.items()):
            if errand.result.done() and errand.is_wanted:
                self._finish(kind)

    def cancel(self, kind: Kind | None = None) -> bool:
        """That kind, or the latest errand. Returns whether there was one."""
        kind = kind or next(reversed(self._under_way), None)
        if kind not in self._under_way:
            return False
        self._under_way.pop(kind).is_wanted = False
        return True

    def cancel_all(self) -> None:
        for kind in list(self._under_way):
            self.cancel(kind)

    def close(self) -> None:
        """A process should not end while a thread is in the middle of compiling."""
        self.cancel_all()
        wait(self._unfinished, CLOSING_SECONDS)

    def _finish(self, kind: Kind) -> None:
        errand = self._under_way.pop(kind)
        self._unfinished.discard(errand.result)  # it may hold a whole world
        errand.then(errand.result.result())
        for action in errand.backlog:
            self.after(kind, action)


def run_aside(simulation: Simulation, start: Content) -> Simulation:
    """A run for an errand. The world's own engine may not suit another grid or size."""
    engine = "reference" if simulation.requested_engine == "reference" else "auto"
    return Simulation(start, engine, simulation.threads, simulation.memory)
