"""Cells as a tree, which must answer every question as an array would."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cellwright as cw
from cellwright.base.box import Box, Lattice, subtract
from cellwright.cells.dense import Dense
from cellwright.cells.quadtree.building import tree_of
from cellwright.cells.quadtree.leaves import ByteLeaves, PlaneLeaves
from cellwright.cells.quadtree.listing import runs_of
from cellwright.cells.runs import Runs
from cellwright.cells.streaming import stream_runs

formats = st.sampled_from([ByteLeaves(1), ByteLeaves(3), PlaneLeaves(4)])
coordinates = st.integers(-300, 300) | st.sampled_from([2**62, -(10**30)])


@st.composite
def stores(draw):
    shape = draw(st.tuples(st.integers(1, 90), st.integers(1, 300)))
    random = np.random.default_rng(draw(st.integers(0, 99)))
    states = random.integers(1, 7, shape) * (
        random.random(shape) < draw(st.sampled_from([0.003, 0.6]))
    )
    states[0, 0] = 1
    cells = Dense(states.astype(np.uint8))
    if draw(st.booleans()):
        cells = Runs.gather(2, stream_runs(cells, cells.box))
    return cells.moved(draw(st.tuples(coordinates, coordinates)))


@settings(max_examples=40)
@given(stores(), formats, formats)
def test_a_tree_holds_its_cells_whatever_its_leaves(cells, first, second):
    tree = tree_of(tree_of(cells, first), second)
    shifted = tree_of(tree.moved((3, -5)), first).moved((-3, 5))
    for store in (tree, runs_of(tree), shifted):
        assert store.bounds() == cells.bounds()
        assert (store.population(), store.top_state()) == (cells.population(), cells.top_state())
        np.testing.assert_array_equal(store.read(cells.box), cells.read(cells.box))
        assert sum(np.count_nonzero(states) for _, states in store.pieces()) == cells.population()


@settings(max_examples=40)
@given(stores(), formats, st.integers(2, 70))
def test_no_cell_slips_between_samples(cells, format, step):
    tree = tree_of(cells, format)
    if not all((lattice := Lattice.within(tree.box, step)).shape):
        return
    first = np.array(subtract(lattice.start, tree.box.start))
    seen, real = first + step * np.argwhere(tree.sample(lattice)), np.argwhere(tree.read(tree.box))
    for some, others in ((seen, real), (real, seen)):
        gaps = np.abs(some[:: 1 + len(some) // 100, None] - others).max(axis=2)
        assert gaps.min(axis=1).max() < 4 * step


def test_equal_squares_are_stored_once():
    tree = tree_of(
        Dense(np.tile(np.eye(32, dtype=np.uint8), (32, 32))).moved((1, 0)), PlaneLeaves(1)
    )
    assert len(tree.leaves) == 2
    assert max(map(len, tree.levels)) == 2


def test_an_empty_tree():
    tree = tree_of(Dense.empty(2), ByteLeaves())
    assert (tree.bounds(), tree.population(), tree.top_state(), list(tree.pieces())) == (
        None,
        0,
        0,
        [],
    )
    assert not tree.read(Box((0, 0), (3, 3))).any()
    assert runs_of(tree).population() == 0


def test_a_run_too_long_for_a_tree_is_refused():
    with pytest.raises(cw.CellwrightError, match="too many to make into a tree"):
        tree_of(cw.parse("2000000000o!")._content.cells, PlaneLeaves(1))
