"""The manual's examples run, its links lead somewhere, and its limits are the code's."""

import io
import re
import shlex
import shutil
import sys
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from cellwright import viewer
from cellwright.cli import commands, main

ROOT = Path(__file__).parents[1]
GOLLY = Path("/usr/share/golly")
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
RUNNABLE = ["README.md", "docs/python.md", *(page for page in PAGES if page.endswith("-guide.md"))]
# The last of two flags counts, so these make a long job a short one.
SMALL_SEARCH = ["--count", "1", "--size", "8x8x8", "-g", "4", "--seed", "1", "--threads", "1"]
SMALL_PICTURE = ["-g", "1", "--resolution", "64x48"]
PICTURE = re.compile(r"\.(png|gif|webp|mp4)\b")


def tokens_of(path):
    return MarkdownIt("commonmark").enable("table").parse(path.read_text("utf-8"))


def blocks_of(page):
    return [token for token in tokens_of(ROOT / page) if token.type == "fence"]


def commands_in(block):
    """Each `cellwright` command of a shell block, as its standard input and its arguments."""
    lines = block.content.replace("\\\n", " ").splitlines() if block.info == "sh" else []
    for line in lines:
        if found := re.match(r"(?:\$ |echo (\S+) \| |mpiexec -n \d+ )?cellwright ([^>]*)", line):
            yield found[1] or "", shlex.split(found[2], comments=True)


def shortened(words, page):
    if words[0] == "search":
        wanted = "finds/gallery" in (ROOT / page).read_text("utf-8")
        return [*words, *SMALL_SEARCH, "--gallery", str(int(wanted))]
    return [*words, *SMALL_PICTURE] if words[0] == "run" and PICTURE.search(str(words)) else words


def anchors_of(path):
    tokens = tokens_of(path)
    titles = (tokens[at + 1].content for at, it in enumerate(tokens) if it.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links_of(path):
    inline = (child for token in tokens_of(path) for child in token.children or [])
    targets = (child.attrs.get("href") or child.attrs.get("src") for child in inline)
    return [unquote(target) for target in targets if target and "://" not in target]


@pytest.mark.parametrize("page", RUNNABLE)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    if GOLLY.is_dir():
        Path("golly").symlink_to(GOLLY)
    monkeypatch.setattr(viewer, "show", lambda *_, **__: None)  # the window has its own tests
    names, examples = {}, 0
    for block in blocks_of(page):
        if block.info == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, ROOT / page, "exec"), names)
            examples += 1
        for text, words in commands_in(block):
            if GOLLY.is_dir() or not any(word.startswith("golly/") for word in words):
                monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
                assert main(shortened(words, page)) == 0, words
                examples += 1
    assert examples >= 5


def test_the_commands_on_every_page_have_real_flags():
    lines = [words for page in PAGES for it in blocks_of(page) for _, words in commands_in(it)]
    assert len(lines) > 40
    for name, *arguments in lines:
        commands.commands[name].make_context(name, arguments)


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    broken, path = [], ROOT / page
    for link in links_of(path):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= set(links_of(ROOT / "README.md"))


def test_the_readme_starts_with_a_picture_and_two_commands():
    first_screen = "\n".join((ROOT / "README.md").read_text("utf-8").splitlines()[:24])
    for part in ("![", "cellular automata", "\nmake run", "\nmake test"):
        assert part in first_screen


@pytest.mark.parametrize(
    ("row", "constant", "figure"),
    [
        ("digits in a generation", "formats.base:MOST_DIGITS", "4,000"),
        ("a soup's seed", "cells.soup:SEEDS", "2^32"),
        ("| states |", "rules.notations.counts:MOST_STATES", "256"),
        ("rule text", "rules.parsing:LONGEST_TEXT", "4,000"),
        ("rule text", "rules.notations.larger_than_life:LONGEST_TEXT", "2,097,152"),
        ("'s range", "rules.notations.shapes:LONGEST_RANGE", "500"),
        ("a rule file", "rules.files.rule_files:MOST_CHARACTERS", "128 MiB"),
        ("a table's rows", "rules.files.table_section:MOST_ROWS", "2^18"),
        ("a tree's branches", "rules.files.levels:MOST_BRANCHES", "2^23"),
        ("steps to turn", "rules.files.diagrams:MOST_STEPS", "2^25"),
        ("a function's calls", "rules.functions:MOST_CALLS", "2^21"),
        ("a text file", "formats.source:MOST_BYTES", "1 GiB"),
        ("non-zero runs", "formats.rle_decoding:MOST_RUNS", "2^28"),
        ("live cells in RLE", "formats.rle_decoding:MOST_CELLS", "2^36"),
        ("pixels in a picture", "formats.picture:MOST_PIXELS", "2^28"),
        ("a macrocell's", "formats.macrocell_nodes:MOST_LEVEL", "13,300"),
        ("in Golly's formats", "formats.golly:MOST_SUFFIX_DIGITS", "30"),
        ("a side of a `.vox`", "formats.vox:LONGEST_SIDE", "2,048"),
        ("voxels in a `.vox`", "formats.vox:MOST_VOXELS", "2^28"),
        ("voxels in a `.vox`", "formats.vox_scene:MOST_NODES", "2^17"),
        ("a mesh that is read", "formats.mesh:MOST_BYTES", "512 MiB"),
        ("a mesh that is read", "cells.voxelizing:LONGEST_SIDE", "1,024"),
        ("a mesh that is written", "outputs.meshes:MOST_CELLS", "2^30"),
        ("a mesh that is written", "outputs.meshes:MOST_FACES", "2^25"),
        ("a mesh that is written", "outputs.meshes:FARTHEST", "65,536"),
        ("occupied leaves", "cells.quadtree.building:MOST_PLACED_LEAVES", "2^24"),
        ("runs written", "cells.quadtree.listing:MOST_RUNS", "2^28"),
        ("copies that `find`", "cells.algebra.copies:MOST_COPIES", "2^20"),
        ("the box of what is found", "cells.algebra.copies:MOST_WINDOW_CELLS", "2^24"),
        ("a side of that box", "cells.quadtree.windows:LONGEST_SIDE", "1,024"),
        ("a side of that box", "cells.algebra.matching:MOST_LISTED_CELLS", "2^22"),
        ("`--resolution`", "render.look:MOST_PIXELS_A_SIDE", "8,192"),
        ("path-traced picture", "render.pictures:MOST_TRACED_PIXELS", "2^24"),
        ("path-traced picture", "render.look:MOST_SAMPLES", "65,536"),
        ("cells drawn", "render.lattices:MOST_SAMPLES", "2^27"),
        ("a trail", "render.look:LONGEST_TRAIL", "255"),
        ("a trail", "render.shades:OLDEST", "255"),
        ("| frames |", "outputs.movies.recording:MOST_FRAMES", "1,000,000"),
        ("clipboard", "viewer.clipboard:MOST_COPIED_CELLS", "2^24"),
        ("an apgcode", "analysis.codes:MOST_CELLS", "4,096"),
        ("an apgcode", "analysis.codes:LONGEST_SIDE", "1,024"),
        ("rules drawn", "searching.settings:MOST_RULES", "10,000,000"),
        ("web page", "export.web.fitting:BINDING_BYTES", "128 MiB"),
        ("web page", "export.web.fitting:LONGEST_SIDE", "2^20"),
    ],
)
def test_a_limit_is_the_codes(row, constant, figure):
    lines = (ROOT / "docs/limits.md").read_text("utf-8").splitlines()
    (line,) = (line for line in lines if line.startswith("|") and row in line)
    value = resolve_name(f"cellwright.{constant}")
    power = f"2^{value.bit_length() - 1}" if value.bit_count() == 1 else None
    assert figure in (f"{value:,}", power, f"{value / 2**20:g} MiB", f"{value / 2**30:g} GiB")
    assert figure in line
