"""What the algebra's tests share: one set of cells in every store, and plain definitions."""

import itertools

import numpy as np

import cellwright as cw
from cellwright.base.box import Box
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.cells.inverted import Inverted
from cellwright.cells.packed import Packed
from cellwright.cells.quadtree.building import tree_of
from cellwright.cells.quadtree.leaves import ByteLeaves
from cellwright.cells.runs import Batch, Runs
from cellwright.cells.streaming import stream_runs
from cellwright.cells.tiled.formats import PlaneTiles
from cellwright.cells.tiled.store import Tiled

RULES = {(2, 2): "B3/S23", (2, 4): "23/3/4", (3, 2): "4/4/2/M", (3, 4): "4/4/4/M"}
ARRAYS = ["dense", "packed"]
SPARSE = {2: ["runs", "tiled", "tree"], 3: ["runs", "tiled"]}


def cells_in(array, corner=None):
    """An array's non-zero cells, as a mapping from coordinates to states."""
    corner = corner or (0,) * np.ndim(array)
    return {moved(at, corner): int(np.asarray(array)[tuple(at)]) for at in np.argwhere(array)}


def cells_of(pattern):
    found, cells = {}, pattern._content.cells
    for runs in stream_runs(cells, cells.box):
        for *corner, length, state in zip(*runs.corners, runs.lengths, runs.states, strict=True):
            *row, x = moved(corner, cells.box.start)
            found |= {(*row, x + step): int(state) for step in range(length)}
    assert len(found) == pattern.population
    return found


def moved(point, offset, laps=None):
    axes = zip(point, offset, laps or [0] * len(point), strict=True)
    return tuple((int(at) + int(by)) % lap if lap else int(at) + int(by) for at, by, lap in axes)


def box_of(cells):
    axes = list(zip(*cells, strict=True))
    return Box.between([min(it) for it in axes], [max(it) + 1 for it in axes])


def clumps(random, corners, states, side=6, density=0.3):
    """A few random cells at each corner."""
    found = {}
    for corner in corners:
        shape = (side,) * len(corner)
        array = random.integers(1, states, shape) * (random.random(shape) < density)
        found |= cells_in(array, corner) | {tuple(corner): 1}
    return found


def stored_as(store, cells, states=2, grid=None, rule=None):
    """A pattern of these cells, in a store of that kind."""
    box = box_of(cells)
    places, values = zip(*sorted(cells.items()), strict=True)
    counted = (
        np.array([at[axis] - box.start[axis] for at in places], object) for axis in range(box.ndim)
    )
    batch = Batch(tuple(counted), np.ones(len(places), np.int64), np.array(values, np.uint8))
    made = runs = Runs.gather(box.ndim, [batch]).moved(box.start)
    if store == "dense":
        made = Dense(runs.read(box)).moved(box.start)
    elif store == "packed":
        made = Packed.copy_of(runs, box, states)
    elif store == "inverted":
        made = Inverted(Dense(1 - runs.read(box)).moved(box.start), box)
    elif store == "tree":
        made = tree_of(runs, ByteLeaves())
    elif store == "tiled":
        made = _tiled(cells, PlaneTiles(box.ndim, 1 + (states - 2).bit_length()))
    rule = cw.Rule(rule or RULES[box.ndim, states])._transition
    return cw.Pattern._of(Content(made, grid or Grid.infinite(box.ndim), rule))


def _tiled(cells, format):
    tiles = {}
    for at, state in cells.items():
        inner = moved(at, [0] * len(at), format.shape)
        corner = moved(at, [-it for it in inner])
        tiles.setdefault(corner, np.zeros(format.shape, np.uint8))[inner] = state
    kind = np.int64 if max(abs(it) for at in tiles for it in at) < 2**60 else object
    corners = tuple(np.array(it, kind) for it in zip(*tiles, strict=True))
    data = format.encode(np.array(list(tiles.values())))
    return Tiled(format, data, np.arange(len(tiles)), corners, (0,) * len(corners), len(cells))


def turns_of(*arrays):
    """Arrays with one first corner, turned together in each way: the rotations come first."""
    ndim = arrays[0].ndim
    for order in itertools.permutations(range(ndim)):
        for signs in itertools.product((1, -1), repeat=ndim):
            yield [
                {
                    tuple(at[axis] * sign for axis, sign in zip(order, signs, strict=True)): state
                    for at, state in cells_in(it).items()
                }
                for it in arrays
            ]


def offsets_of(cells, wanted, halo, laps=None):
    """Each offset by which `wanted` matches `cells`, in its box and halo."""
    box, (first, state) = box_of(wanted), next(iter(wanted.items()))
    sides = (range(low - halo, high + halo) for low, high in zip(box.start, box.stop, strict=True))
    window = sorted(itertools.product(*sides), key=lambda at: at not in wanted)
    offsets = (moved(at, [-it for it in first]) for at in cells if cells[at] == state)
    return [
        offset
        for offset in offsets
        if all(cells.get(moved(at, offset, laps), 0) == wanted.get(at, 0) for at in window)
    ]


def placed(cells, offset, laps=None):
    return {moved(at, offset, laps): state for at, state in cells.items()}
