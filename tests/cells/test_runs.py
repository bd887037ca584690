import numpy as np
import pytest

from cellwright.base.box import PIECE_CELLS, Box
from cellwright.cells.dense import Dense
from cellwright.cells.runs import Batch, Runs
from cellwright.cells.streaming import CELLS_AT_ONCE, stream_runs

FAR = 10**30


def random_states(shape, seed=0):
    states = np.random.default_rng(seed).choice([0, 0, 0, 1, 1, 255], shape)
    return states.astype(np.uint8)


def as_runs(states):
    dense = Dense(states)
    return Runs.gather(states.ndim, stream_runs(dense, dense.box))


def listed(*runs):
    """A store of (corner..., length, state) tuples."""
    *corners, lengths, states = (np.array(values, object) for values in zip(*runs, strict=True))
    return Runs.gather(len(corners), [Batch(tuple(corners), lengths, states.astype(np.uint8))])


def streamed(cells, frame):
    return [
        run
        for batch in stream_runs(cells, frame)
        for run in zip(*batch.corners, batch.lengths, batch.states, strict=True)
    ]


@pytest.mark.parametrize("shape", [(1, 9), (9, 1), (13, 17), (4, 5, 6), (3, 1, 7)])
@pytest.mark.parametrize("offset", [0, -5, FAR])
def test_any_box_reads_as_from_an_array(shape, offset):
    states, shift = random_states(shape), (offset,) * len(shape)
    runs, dense = as_runs(states).moved(shift), Dense(states).moved(shift)
    assert runs.population() == np.count_nonzero(states)
    assert (runs.bounds(), runs.top_state()) == (dense.bounds(), states.max())
    random = np.random.default_rng(1)
    for _ in range(60):
        start = [int(random.integers(-2, side)) for side in shape]
        box = Box(tuple(start), tuple(int(random.integers(1, side + 4)) for side in shape))
        assert np.array_equal(runs.read(box.moved(shift)), dense.read(box.moved(shift)))


def test_runs_join_within_a_row_only():
    runs = listed((0, 0, 1, 1), (0, 1, 2, 1), (0, 3, 1, 2), (1, 0, 4, 2))
    assert streamed(runs, runs.box) == [(0, 0, 3, 1), (0, 3, 1, 2), (1, 0, 4, 2)]


def test_cells_further_apart_than_64_bits():
    runs = listed((0, 0, 0, 2, 1), (0, FAR, FAR, 3, 7), (FAR, 5, -4, 1, 2))
    assert runs.bounds() == Box((0, 0, -4), (FAR + 1, FAR + 1, FAR + 7))
    assert runs.population() == 6
    assert runs.read(Box((0, FAR - 1, FAR + 1), (1, 2, 3))).tolist() == [[[0, 0, 0], [7, 7, 0]]]
    assert [(box.start, states.tolist()) for box, states in runs.pieces()] == [
        ((0, 0, 0), [[[1, 1]]]),
        ((0, FAR, FAR), [[[7, 7, 7]]]),
        ((FAR, 5, -4), [[[2]]]),
    ]


@pytest.mark.parametrize("width", [3000, PIECE_CELLS + 5])
def test_pieces_are_small_and_hold_every_cell_once(width):
    runs = listed((0, 0, width, 1), (1, 7, 2, 2), (2000, 1, width - 1, 3), (10**9, 0, 1, 1))
    pieces = list(runs.pieces())
    assert len(pieces) <= 6
    assert all(box.volume <= PIECE_CELLS and box.shape == states.shape for box, states in pieces)
    assert [box.start for box, _ in pieces] == sorted(box.start for box, _ in pieces)
    assert sum(int(states.sum()) for _, states in pieces) == width + 4 + 3 * (width - 1) + 1


def test_a_wide_dense_row_streams_as_whole_runs():
    states = np.zeros((2, 3 * CELLS_AT_ONCE), np.uint8)
    states[0, 5:], states[1, 0] = 1, 1
    frame = Box((-FAR, -1), (2 * FAR, 4 * CELLS_AT_ONCE))
    assert streamed(Dense(states), frame) == [
        (FAR, 6, 3 * CELLS_AT_ONCE - 5, 1),
        (FAR + 1, 1, 1, 1),
    ]


def test_no_runs():
    runs = as_runs(np.zeros((3, 3), np.uint8))
    assert (runs.bounds(), runs.population(), runs.top_state()) == (None, 0, 0)
    assert list(runs.pieces()) == []
    assert runs.read(Box((0, 0), (1, 2))).tolist() == [[0, 0]]
