"""A scene as one web page, which runs it on the visitor's GPU, or else in WebAssembly.

`fitting` bounds a world, `kernels` and `scenes` describe it as data in an `Archive`, and `page`
joins that to the modules in `scripts/`, which interpret it.
"""

import os

from cellwright.base.escaping import escaped
from cellwright.export.web import page, poster, scenes
from cellwright.export.web.archive import Archive
from cellwright.export.web.fitting import fitted
from cellwright.outputs import saving
from cellwright.scene import Scene, presets

OPENING_PRESET = "pyroclastic"
# The rule, size and boundary of each blank world in which a playground opens a visitor's pattern.
# Life's stand for every rule that a page can edit, at any size.
HOSTS = (
    ("Life", "8x8", "dead"),
    ("Life", "8x8", "wrap"),
    ("LifeHistory", "1024x1024", "dead"),
    ("WireWorld", "1024x1024", "dead"),
)


def export(
    scene: Scene, path: str | os.PathLike[str], *, paused: bool = False, playground: bool = False
) -> str:
    """Write the page, and return a report. A playground offers the presets after the scene."""
    saving.check_writable(path)
    listed = presets() if playground else {}
    if playground and scene == Scene():
        scene = listed[OPENING_PRESET]
    first = fitted(scene)
    # The scene takes the place of a preset of its name, since an address tells them by that.
    worlds = [first if name == scene.name else fitted(it) for name, it in listed.items()]
    if scene.name not in listed:
        worlds.insert(0, first)

    hosts = [
        fitted(Scene.of(rule=rule, size=size, boundary=boundary, seed=0))
        for rule, size, boundary in (HOSTS if playground else ())
    ]

    archive = Archive()
    described = scenes.describe(worlds, worlds.index(first), hosts, archive) | {"paused": paused}
    text = page.text(first, archive.packed(described), poster.picture(first), playground).encode()
    with saving.atomic_file(path) as file:
        file.write(text)

    content = first.content
    lines = [f"Wrote {escaped(os.fspath(path))} ({-(-len(text) // 1000):,} KB)."]
    if first.was_unbounded:
        grid = first.as_saved.grid
        lines.append(f"A page needs a bounded world, so it starts on {grid}; --size changes it.")
    if scene.is_soup and scene.seed is None:
        lines.append(f"The soup's seed is {content.notes.seed}.")
    elif first.rule.has_chance and scene.seed is None:
        lines.append(f"The seed for chance is {content.notes.chance_seed}.")
    return "\n".join(lines)
