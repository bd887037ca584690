"""What a run came to, for a program and for a person."""

from typing import Any

from cellwright.base.box import Point, size_text
from cellwright.base.errors import printable
from cellwright.cli.messages import counted
from cellwright.engines.simulation import Simulation
from cellwright.rules.suffix import fitted, suffix_text


def facts(simulation: Simulation, seconds: float) -> dict[str, Any]:
    """The object that `run --json` prints."""
    grid, bounds = simulation.grid, simulation.cells.bounds()
    # The suffix may mean another grid: under B0, :P has the background beyond it.
    unnamed = fitted(grid, simulation.rule) != grid
    return {
        "rule": str(simulation.rule),
        "generation": simulation.generation,
        "population": printable(
            simulation.cells.population(), "the run is done, but its population"
        ),
        "origin": bounds and _x_first(bounds.start),
        "extent": bounds and _x_first(bounds.shape),
        "size": [side or None for side in _x_first(grid.shape)] if any(grid.shape) else None,
        "boundary": grid.boundary,
        "suffix": None if unnamed else suffix_text(grid) or None,
        "engine": simulation.engine_name,
        "seconds": round(seconds, 6),
        "seed": simulation.notes.seed,
        "chance_seed": simulation.notes.chance_seed,
    }


def summary(simulation: Simulation, seconds: float) -> list[str]:
    found = facts(simulation, seconds)
    result = f"generation {found['generation']:,}: {counted(found['population'], 'cell')}"
    if found["extent"]:
        origin = ",".join(map(str, found["origin"]))
        result += f", within {size_text(found['extent'][::-1])} at {origin}"
    seed = "" if found["seed"] is None else f", seed {found['seed']}"
    if found["chance_seed"] not in (None, found["seed"]):
        seed += f", chance seed {found['chance_seed']}"
    world = f"{found['rule']} on {simulation.grid}{seed}"
    return [result, f"{world}; {found['engine']} engine, {seconds:.2f} s"]


def _x_first(point: Point) -> list[int]:
    return list(reversed(point))
