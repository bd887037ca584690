"""Text that is shown over the picture: a pattern's notes, and what some cells turn out to be."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from cellwright.analysis.census import take_census
from cellwright.analysis.cycles import DEFAULT_GENERATIONS
from cellwright.analysis.description import describe
from cellwright.analysis.history import sibling
from cellwright.analysis.identity import Identity, details_of, identity_of_run
from cellwright.base.box import size_text
from cellwright.base.errors import CellwrightError
from cellwright.viewer.editor import Editor
from cellwright.viewer.errands import Check, Errands, run_aside
from cellwright.viewer.origin import Origin
from cellwright.viewer.session import Session


@dataclass(frozen=True)
class Card:
    title: str
    text: str  # in lines, which may be a table or a drawing


def notes_card(origin: Origin) -> Card:
    heading = filter(None, (origin.author and f"by {origin.author}", origin.description))
    paragraphs = filter(None, map("\n".join, (heading, origin.content.notes.comments)))
    return Card(origin.title, "\n\n".join(paragraphs) or "It has no comments.")


class Cards:
    def __init__(self, session: Session, editor: Editor, errands: Errands) -> None:
        self._session, self._editor, self._errands = session, editor, errands
        self.shows_notes = False  # they stay open from one file to the next
        self._identity: Card | None = None

    @property
    def shown(self) -> Card | None:
        return notes_card(self._session.origin) if self.shows_notes else self._identity

    def toggle_notes(self) -> None:
        self.forget_identity()
        self.shows_notes = not self.shows_notes

    def forget_identity(self) -> None:
        self._errands.cancel("identity")
        self._identity = None

    def close(self) -> None:
        self.forget_identity()
        self.shows_notes = False

    def identify(self) -> None:
        """The piece in hand, as if it were alone, or else the whole world."""
        editor, world = self._editor, self._session.simulation
        if editor.floating is None and editor.selection in (None, world.grid.box):
            start, title = world.snapshot(), "The whole world"
        else:
            piece = editor.piece()
            start, kind = piece.alone(world.view()), "piece" if editor.floating else "selection"
            title = f"The {size_text(piece.frame.shape).replace('x', ' × ')} {kind}, alone"
        run, limit = run_aside(world, start), DEFAULT_GENERATIONS

        def identify(check: Check) -> tuple[Identity, str]:
            identity = identity_of_run(run, limit, check)
            details_of(identity.live or identity).growth(check)
            return identity, describe(identity, start, limit, None)

        def count(identity: Identity, text: str, check: Check) -> str:
            with suppress(CellwrightError):  # it is an extra, which many worlds cannot have
                census = take_census(sibling(run, start), limit, check)
                if sum(census.values()) > 1:
                    return describe(identity, start, limit, census)
            return text

        def show(found: tuple[Identity, str]) -> None:
            self._show(title, found[1])
            live = found[0].live or found[0]
            if not (live.kind == "dies" or live.name or live.growth):
                work, then = partial(count, *found), partial(self._show, title)
                self._errands.start("identity", "counting its objects", work, then)

        self.close()
        self._errands.start("identity", "identifying", identify, show)

    def _show(self, title: str, text: str) -> None:
        self._identity, self.shows_notes = Card(title, text), False
