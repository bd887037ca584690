import copy
import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest

import cellwright as cw
from cellwright.cells.content import Content
from cellwright.cells.runs import Runs
from cellwright.cells.streaming import stream_runs

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
FAR = 10**30


def as_runs(pattern):
    content = pattern._content
    runs = Runs.gather(content.grid.ndim, stream_runs(content.cells, content.frame))
    return cw.Pattern._of(Content(runs.moved(content.frame.start), content.grid, content.rule))


def scattered(shape):
    """A few cells, which touch every side of their box."""
    cells = np.zeros(shape, np.uint8)
    cells.flat[[0, 1, 2, shape[-1] + 5, cells.size // 2, -1]] = 1, 1, 2, 3, 1, 2
    return cells


def test_an_array_is_copied_with_its_margin():
    array = np.pad(GLIDER, 1)
    pattern = cw.Pattern(array, "B36/S23", position=(5, -7))
    array[:] = 0
    pattern.to_numpy()[:] = 0
    assert np.array_equal(pattern.to_numpy(), np.pad(GLIDER, 1))
    assert (pattern.position, pattern.shape, pattern.population) == ((5, -7), (5, 5), 5)
    assert (pattern.rule, pattern.boundary) == (cw.Rule("B36/S23"), "infinite")
    assert (pattern.generation, pattern.seed) == (0, None)
    with pytest.raises(AttributeError):
        pattern.position = (0, 0)


def test_the_default_rule_is_life_where_life_can_run():
    assert cw.Pattern(GLIDER).rule == cw.Rule("B3/S23")
    assert cw.Pattern([[2]]).rule is None
    assert cw.Pattern([[[1]]]).rule is None


@pytest.mark.parametrize(("position", "corner"), [(None, (2, 3)), ((0, 5), (0, 5))])
def test_a_suffix_puts_the_array_on_a_grid(position, corner):
    pattern = cw.Pattern(GLIDER, "B3/S23:P8,6", position=position)
    assert (pattern.shape, pattern.position, pattern.boundary) == ((6, 8), (0, 0), "dead")
    assert pattern.to_numpy()[corner[0] :, corner[1] :][:3, :3].tolist() == GLIDER


def test_a_pattern_can_take_another_rule_and_position():
    moved = cw.Pattern(cw.parse("#CXRLE Gen=4\nbo$2bo$3o!"), "B2/S", position=(1, 2))
    assert (moved, moved.generation) == (cw.Pattern(GLIDER, "B2/S", position=(1, 2)), 4)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: cw.Pattern([[2]], "B3/S23"), "state 2"),
        (lambda: cw.Pattern(GLIDER, "4/4/5/M"), "3D rule"),
        (lambda: cw.Pattern(GLIDER, position=(1, 2, 3)), "position is 3D"),
        (lambda: cw.Pattern(GLIDER, "B3/S23:T2,9"), "does not fit"),
        (lambda: cw.Pattern(GLIDER, "B3/S23:T9,9", position=(7, 0)), "overhang"),
        (lambda: cw.Pattern(GLIDER).rotate(0.5), "whole number"),
        (lambda: cw.Pattern(GLIDER).rotate(axes=(0, -2)), "named once"),
        (lambda: cw.Pattern(GLIDER).rotate(axes=1), "two axes"),
        (lambda: cw.Pattern(GLIDER).flip(2), "axes 0 to 1"),
        (lambda: cw.parse(f"o{FAR}$o!").to_numpy(), "memory"),
        (lambda: cw.parse(None), "expected a pattern's text"),
        (lambda: cw.load(3), "expected the name of a file"),
        (lambda: cw.soup((0, 4)), "at least 1"),
        (lambda: cw.soup((4, 4), density=2), "from 0 to 1"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(cw.CellwrightError, match=message):
        attempt()


@pytest.mark.parametrize("store", [lambda pattern: pattern, as_runs], ids=["dense", "runs"])
@pytest.mark.parametrize(
    "pattern",
    [
        cw.Pattern(scattered((40, 50)), position=(FAR, -3)),
        cw.Pattern(scattered((9, 10, 11)), position=(1, 2, 3)),
        cw.Pattern(scattered((40, 50)), "2/3/4:T57,44", position=(1, 5)),
        cw.Pattern(GLIDER, "B3/S23:P7,4", position=(0, 1)),
        cw.Pattern([[0]], "B3/S23:P7,4"),
    ],
    ids=repr,
)
def test_turning_and_mirroring_follow_numpy(store, pattern):
    array, pattern = pattern.to_numpy(), store(pattern)
    planes = itertools.permutations(range(array.ndim), 2)
    results = [
        (pattern.rotate(k, axes), np.rot90(array, k, axes))
        for axes, k in itertools.product([*planes, (-1, 0)], range(-1, 4))
    ]
    results += [(pattern.flip(axis), np.flip(array, axis)) for axis in (None, 0, -1, (0, 1))]
    for result, expected in results:
        assert np.array_equal(result.to_numpy(), expected)
        assert (result.position, result.rule) == (pattern.position, pattern.rule)


def test_a_sparse_pattern_turns_and_compares_without_its_box():
    pattern = cw.parse(f"2o{FAR}${FAR}bo!")
    assert pattern.rotate() == cw.parse(f"{FAR}bo{FAR - 1}$o$o!")
    assert pattern.flip(1) == cw.parse(f"{FAR - 1}b2o{FAR}$o!")
    assert len({pattern, pattern.rotate(4), pattern.rotate().rotate(3), pattern.flip()}) == 2


def test_equality_ignores_the_store_the_margin_and_the_generation():
    alike = [
        cw.Pattern(GLIDER),
        cw.Pattern(np.pad(GLIDER, 2), "23/3", position=(-2, -2)),
        cw.parse("#CXRLE Gen=8\n#N Glider\nbo$bbo$ooo!"),
        cw.parse("bo$2bo$3o!"),
    ]
    different = [
        cw.Pattern(GLIDER, position=(0, 1)),
        cw.Pattern(GLIDER, "B36/S23"),
        cw.Pattern(GLIDER, "B3/S23:T3,3"),
        cw.Pattern(GLIDER, "B3/S23:P3,3"),
        cw.Pattern(GLIDER).flip(1),
        cw.parse("bo$o$3o!").flip(0),
        GLIDER,
    ]
    for left, right in itertools.product(alike, alike):
        assert left == right
        assert hash(left) == hash(right)
    assert not any(left == right for left, right in itertools.product(alike, different))
    assert len({cw.parse("!"), cw.Pattern([[0, 0]], position=(4, 4))}) == 1


def test_a_soup_is_a_torus_that_reports_its_seed():
    soup = cw.soup((30, 40), density=0.25)
    assert (soup.shape, soup.boundary) == ((30, 40), "wrap")
    assert soup == cw.soup((30, 40), 0.25, soup.seed) == cw.parse(soup.to_rle())
    assert soup != cw.soup((30, 40), 0.25, soup.seed ^ 1)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda p: pickle.loads(pickle.dumps(p))]
)
def test_copying(clone):
    for pattern in (cw.parse(f"#CXRLE Gen=3\no{FAR}bo!"), cw.soup((3, 4, 5)), cw.Pattern(GLIDER)):
        twin = clone(pattern)
        assert (twin, twin.generation, twin.seed) == (pattern, pattern.generation, pattern.seed)


def test_repr():
    assert repr(cw.parse("#CXRLE Pos=1,2 Gen=3\n#N Glider\nbo$2bo$3o!")) == (
        "<Pattern 'Glider': population 5, shape (3, 3) at (2, 1), B3/S23 on the infinite grid, "
        "generation 3>"
    )
    assert "a soup of density 0.5 with seed 7" in repr(cw.soup((2**20, 2**20), seed=7))


def test_importing_and_converting_load_nothing_heavy():
    code = "import sys, cellwright; cellwright.parse('o!').to_rle(); print(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"PIL", "llvmlite", "wgpu", "typer"} & set(result.stdout.split())
