"""Film a simulation: `World.film`, and the timeline that it shares with `cellwright run`."""

import functools
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from cellwright.base.errors import CellwrightError, near_names, path_text
from cellwright.engines.simulation import Simulation
from cellwright.filming import loops
from cellwright.outputs import movies, saving
from cellwright.outputs.movies import Pacing, Recording, Timeline
from cellwright.outputs.progress import ProgressBar
from cellwright.outputs.saving import rescue
from cellwright.render.look import MESH_OPTIONS, Look
from cellwright.render.replay import Replay
from cellwright.scene import values

# These have an effect on numbered files of any kind.
FRAME_CHOOSING = ("every", "frames", "loop", "skip_frames")


def timeline_for(simulation: Simulation, generations: int, look: Look, pacing: Pacing) -> Timeline:
    """For a loop, `generations` is only how far to look. The simulation is left as it is."""
    if pacing.loop:
        return pacing.looping(loops.find(simulation, generations, look), look)
    return pacing.timeline(generations, look, simulation.grid.ndim)


def film(
    simulation: Simulation, replay: Replay, paths: Any, generations: int, options: Mapping[str, Any]
) -> None:
    """No file is replaced until all of them are written."""
    names, (look, pacing) = _names(paths), _checked(options)
    _refuse_unused(names, [name for name, value in options.items() if value is not None])
    if generations:
        simulation.engine()  # what no engine can hold might take for ever to frame
    timeline = timeline_for(simulation, generations, look, pacing)
    ages = replay.ages(simulation, look)
    advance = simulation.advance if ages is None else functools.partial(ages.advance, simulation)

    def advance_to(generation: int, bar: ProgressBar) -> None:
        advance(generation - simulation.generation, lambda burst, _: bar.advance(burst))

    with ExitStack() as pending:
        recording = Recording(names, simulation.view(), look, ages, timeline, pending)
        try:
            recording.shoot(simulation, ages, advance_to)
        except KeyboardInterrupt as interruption:
            _keep_frames(recording, interruption)
            raise
        replay.keep(simulation, ages)
        for writer in recording.writers:
            writer.finish()
            writer.check()
        for writer in recording.writers:
            writer.publish()


def _names(paths: Any) -> list[str]:
    given = paths if isinstance(paths, list | tuple) and paths else [paths]
    names = list(dict.fromkeys(map(path_text, given)))
    for name in names:
        if not (movies.is_movie(name) or movies.is_numbered(name)):
            raise CellwrightError(
                f"cannot film {name}: the name must end in {', '.join(movies.EXTENSIONS)}, or "
                "hold #### for a file a frame"
            )
    return names


def _checked(options: Mapping[str, Any]) -> tuple[Look, Pacing]:
    known = (*values.PICTURE_OPTIONS, *values.MOVIE_OPTIONS)
    for name in options.keys() - known:
        raise CellwrightError(f"{name} is not a picture or movie option{near_names(name, known)}")
    found = values.checked(options)
    pacing = Pacing(**{name: found.pop(name, None) for name in values.MOVIE_OPTIONS})
    return Look(**found), pacing


def _refuse_unused(names: list[str], options: list[str]) -> None:
    drawn = any(movies.is_movie(name) or saving.picture_extension(name) for name in names)
    for option in options:
        if option in FRAME_CHOOSING or any(saving.shows(name, option) for name in names):
            continue
        if option in MESH_OPTIONS:
            raise CellwrightError(f"{option} is for meshes; add one, such as world-####.stl")
        if not drawn:
            raise CellwrightError(f"{option} is for pictures; add one, such as world.gif")


def _keep_frames(recording: Recording, interruption: KeyboardInterrupt) -> None:
    for writer in recording.writers:
        if writer.intact and recording.frames_done > recording.timeline.skipped:
            path = Path(writer.name)
            name = path.stem.replace("#", "").rstrip("-_") or "frames"
            with suppress(CellwrightError, OSError):
                kept = rescue.save_apart(writer.keep, path.parent, name, writer.extension)
                interruption.add_note(f"The frames so far are in {kept}.")
