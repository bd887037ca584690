"""Census two of Bays' rules, draw the best finds, and write their tables in docs/census.md."""

from pathlib import Path

import numpy as np
from PIL import Image

import cellwright as cw

FOLDER = Path(__file__).parent
PAGE = FOLDER.with_suffix(".md")
HEADING = "### What it finds\n"
RULES = {"4555": "4-5/5/2/M", "5766": "5-7/6/2/M"}
SOUPS, SEED = 100_000, "k_test"
COLUMNS, SIDE, FRAME_MILLISECONDS = 5, 140, 250
PALETTES = {"xq": "ember", "xp": "moss", "xs": "ocean"}


def chosen(haul):
    """The spaceships, the longest period, and the commonest oscillators and still life."""
    ships, oscillators, still = ([it for it in haul if it.startswith(kind)] for kind in PALETTES)
    slowest = max(oscillators, key=lambda code: int(code[2:].partition("_")[0]))
    moving = list(dict.fromkeys([*ships, slowest, *oscillators]))
    return [*moving[: COLUMNS - 1], still[0]]


def draw(code, rule, path):
    pattern = cw.load(code)
    identity = cw.identify(cw.Pattern(pattern, rule))
    world = cw.World(pattern, rule, shape=(32, 32, 32))
    frames = world.record(identity.period - 1)
    cells = np.argwhere(frames.any(axis=0))
    box = tuple(map(slice, cells.min(axis=0), cells.max(axis=0) + 1))
    first, *rest = (
        cw.World(frame[box], rule)
        .render(resolution=(2 * SIDE, 2 * SIDE), palette=PALETTES[code[:2]], camera=(34, 24, 3))
        .resize((SIDE, SIDE), Image.Resampling.LANCZOS)
        for frame in frames
    )
    first.save(path, save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)
    if identity.speed:
        return f"{identity.name or 'spaceship'}, {identity.speed}"
    return f"period {identity.period}" if identity.period > 1 else "still life"


def section(name, rule):
    haul = cw.soup_census(rule, SOUPS, seed=SEED)
    codes = chosen(haul)
    paths = [FOLDER / f"{name}-{number}.webp" for number in range(1, len(codes) + 1)]
    rows = [
        [draw(code, rule, path) for code, path in zip(codes, paths, strict=True)],
        ["---"] * len(codes),
        [f"![{code}](census/{path.name})" for code, path in zip(codes, paths, strict=True)],
        [f"`{code}`" for code in codes],
        [f"{haul[code]:,}, first in soup {haul.samples[code][0]:,}" for code in codes],
    ]
    ships, oscillators, still = (sum(it.startswith(kind) for it in haul) for kind in PALETTES)
    return [
        f"**Life {name}** (`{rule}`) leaves {sum(haul.values()):,} objects: {ships} "
        f"kind{'s' * (ships > 1)} of spaceship, {oscillators} of oscillator",
        f"and {still} of still life. {haul.unsettled or 'No'} soups fail to settle.",
        "",
        *(f"| {' | '.join(row)} |" for row in rows),
        "",
    ]


if __name__ == "__main__":
    lines = [line for name, rule in RULES.items() for line in section(name, rule)]
    kept = PAGE.read_text("utf-8").partition(HEADING)[0]
    PAGE.write_text(kept + "\n".join([HEADING, *lines]), "utf-8")
