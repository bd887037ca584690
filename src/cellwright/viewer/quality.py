"""How finely to draw, so that a software adapter still answers the mouse."""

from dataclasses import replace

from cellwright.render.handling import LONGEST_POLISH, REST_SECONDS
from cellwright.render.shot import Shot

# A draft that takes longer than this has fewer pixels next time, down to a third along each side.
SLOW_SECONDS = 0.12
COARSEST = 3


class Quality:
    """A real GPU draws everything at its best. So does any adapter in the flat view."""

    def __init__(self, *, software: bool) -> None:
        self._software = software
        self._coarseness = 1
        self._seconds = 0.0  # the last draft's, as if it had had every pixel
        self._slow_drafts = 0

    def draft(self, shot: Shot) -> Shot:
        if not self._software or shot.view == "flat":
            return shot
        width, height = (max(1, side // self._coarseness) for side in shot.size)
        return replace(shot, size=(width, height), oversampling=1)

    def polished(self, shot: Shot) -> Shot:
        if not self._software or shot.view == "flat":
            return shot
        quick = self._seconds * shot.oversampling**2 < LONGEST_POLISH
        return shot if quick else replace(shot, oversampling=1)

    def note(self, draft: Shot, seconds: float) -> None:
        if draft.view == "flat":
            return
        coarseness = self._coarseness
        self._seconds = seconds * coarseness**2
        # One slow draft may have been compiling its shaders.
        self._slow_drafts = self._slow_drafts + 1 if seconds > SLOW_SECONDS else 0
        if self._slow_drafts > 1:
            self._coarseness, self._slow_drafts = min(COARSEST, coarseness + 1), 0
        elif coarseness > 1 and self._seconds / (coarseness - 1) ** 2 < 0.7 * SLOW_SECONDS:
            self._coarseness -= 1

    def is_time_to_polish(self, still_for: float) -> bool:
        return still_for > REST_SECONDS
