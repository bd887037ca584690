"""Movies and numbered files, written a frame at a time so that memory stays flat."""

from cellwright.outputs.movies.pacing import Pacing
from cellwright.outputs.movies.recording import Recording
from cellwright.outputs.movies.timeline import Timeline
from cellwright.outputs.movies.writers import EXTENSIONS, is_movie, is_numbered

__all__ = ["EXTENSIONS", "Pacing", "Recording", "Timeline", "is_movie", "is_numbered"]
