"""`index.html`, and beside it a scene and an animation for each of the best rules."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cellwright.base.box import size_text
from cellwright.outputs import saving
from cellwright.outputs.progress import ProgressBar
from cellwright.outputs.saving import temporaries
from cellwright.rules import later_names, names
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.notations import life_like, slashes_3d
from cellwright.searching import animations, folders, table
from cellwright.searching.findings import Finding, transition_of
from cellwright.searching.journal import GALLERY, TABLE
from cellwright.searching.scoring import CLASSES, WEIGHTS
from cellwright.searching.trials import Bench

# A browser sorts this many at once. The table has them all.
MOST_ROWS = 2000
PLOT_WIDTH, PLOT_HEIGHT = 126, 30
NEIGHBORHOOD_NAMES = {"": "Moore", "M": "Moore", "V": "von Neumann", "N": "von Neumann"}
NEIGHBORHOOD_NAMES |= {"H": "hexagonal", "C": "corners", "E": "edges"}


def write(
    findings: Sequence[Finding], bench: Bench, folder: Path, animated: int, show_progress: bool
) -> None:
    best = findings[:animated]
    temporaries.remove_leftovers(folder / _stem(1))  # there may be nothing more to write there
    if best:
        with saving.naming(folder / GALLERY):
            (folder / GALLERY).mkdir(exist_ok=True)
    with ProgressBar(len(best), "rules", title="animations", wanted=show_progress) as bar:
        for rank, finding in enumerate(best, 1):
            _illustrate(finding, rank, folder / _stem(rank))
            bar.advance()
    _write_page(findings, bench, folder, len(best))


def _stem(rank: int) -> str:
    return f"{GALLERY}/{rank:03}"


def _illustrate(finding: Finding, rank: int, stem: Path) -> None:
    start_path = stem.with_name(f"{stem.name}-start.npz")
    scene, start = film = animations.film_of(finding, rank, start_path)
    scene_path, picture_path = stem.with_suffix(".toml"), stem.with_suffix(".webp")
    # The scene is written last, so a picture beside the same scene is already the right one.
    if picture_path.is_file() and scene_path.is_file() and (scene.is_soup or start_path.is_file()):
        with saving.naming(scene_path):
            if scene_path.read_bytes() == scene.to_toml(stem.parent).encode():
                return
    animations.write(film, picture_path)
    if not scene.is_soup:
        saving.save(replace(start, rule=transition_of(finding)), start_path)
    scene.save(scene_path)


def _write_page(findings: Sequence[Finding], bench: Bench, folder: Path, animated: int) -> None:
    shown = findings[: max(MOST_ROWS, animated)]
    rows = [_row(rank, finding) for rank, finding in enumerate(shown, 1)]
    classes = Counter(finding.kind for finding in findings)
    folders.write_page(
        folder,
        __package__,
        rows=rows,
        animated=animated,
        total=len(findings),
        classes={name: classes[name] for name in reversed(CLASSES) if classes[name]},
        states=sorted({finding.rule.states for finding in shown}),
        neighborhoods=sorted({str(row["neighborhood"]) for row in rows}),
        weights=WEIGHTS._asdict(),
        bench=bench,
        size=size_text(bench.shape).replace("x", "×"),
        plot_box=f"0 -1 {PLOT_WIDTH} {PLOT_HEIGHT + 2}",
        table_name=TABLE,
        named=_named_rules(len(bench.shape)),
    )


def _named_rules(dimensions: int) -> list[tuple[str, str]]:
    spelling = (slashes_3d if dimensions == 3 else life_like).SPELLING
    pairs = (*names.NAMED.items(), *(later_names.listed().items() if dimensions == 2 else ()))
    return [(name, rule) for name, rule in pairs if spelling.fullmatch(rule.upper())]


def _command(finding: Finding) -> str:
    """It opens the best soup, and needs no file. Every shell takes these quotes."""
    soup, shape = finding._best.start, finding._shape
    confined = "" if soup.soup_size == shape else f" --soup-size {size_text(soup.soup_size)}"
    return (
        f'cellwright view --rule "{finding.rule}" --size {size_text(shape)}{confined}'
        f" --density {soup.density} --seed {soup.seed}"
    )


def _neighborhood_name(finding: Finding) -> str:
    if isinstance(rule := transition_of(finding), Totalistic):
        return NEIGHBORHOOD_NAMES[rule.neighborhood.letter]
    return "isotropic"


def _row(rank: int, finding: Finding) -> dict[str, object]:
    populations = finding._best.populations
    peak, steps = max(1, *populations), len(populations) - 1
    points = (
        f"{PLOT_WIDTH * at // steps},{PLOT_HEIGHT * (1 - count / peak):.1f}".removesuffix(".0")
        for at, count in enumerate(populations)
    )
    return table.row_of(rank, finding) | {
        "canonical": str(finding.rule),
        "neighborhood": _neighborhood_name(finding),
        "plot": f"0,{PLOT_HEIGHT} {' '.join(points)} {PLOT_WIDTH},{PLOT_HEIGHT}",
        "peak": finding._best.peak,
        "stem": _stem(rank),
        "command": _command(finding),
    }
