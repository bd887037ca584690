"""What Python and the native loop share."""

from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

from cellwright.compiler.native.code import Value

Entry = TypeVar("Entry")

STRIDE = 12  # generations between populations, which hides the commonest periods
MOST_STRIDES = 2**13
MOST_POPULATION = 2**15  # a soup with more has exploded
MOST_CELLS = 2**17  # in an envelope
MOST_CLUSTERS = 2**13
LONGEST_SIDE = 2**12  # of a cluster
KNOWN_SLOTS = 2**19
KNOWN, UNKNOWN = 1, 2
PIECE_FIELDS = 4


class Fate(IntEnum):
    SETTLES = 0
    GROWS = 1
    EXPLODES = 2
    RESTLESS = 3


class Order(NamedTuple, Generic[Entry]):
    # The tiles' state and scratch, and their kernel's functions.
    state: Entry
    scratch: Entry
    run: Entry
    recount: Entry
    edit: Entry
    slot: Entry
    most_work: Entry  # the tiles that one soup may step

    soups: Entry  # for each, the cells of the tiles at `places`
    places: Entry
    place_count: Entry
    numbers: Entry  # room for those tiles' numbers
    done: Entry
    soup_count: Entry

    history: Entry  # the population after each stride
    strides: Entry
    envelopes: Entry  # for each tile, a bit for each cell
    earlier: Entry  # and its cells when the window began
    watched: Entry  # the tiles before this one have those two

    ships: Entry  # see parking.py
    parked_count: Entry
    parked_population: Entry
    lone_tiles: Entry
    all_strides: Entry  # of all the soups so far
    tile_box: Entry  # the least and the greatest places
    boxed: Entry  # of the tiles before this one

    offsets: Entry  # for each bit of a tile, its coordinates
    powers: Entry  # for each axis, the powers of its base in the hash
    cells: Entry  # see `Cell`
    cell_count: Entry
    boxes: Entry  # an array for the low end and for the high end of each axis
    clusters: Entry  # see `Cluster`
    cluster_count: Entry
    pieces: Entry  # for each, its entry among the known, and a place in its box
    piece_count: Entry

    known: Entry  # a hash table of the keys that have been reported, with a number for each
    known_count: Entry
    fates: Entry  # for each soup, its fate and the stride at which it settled
    sightings: Entry  # a cluster's number in the high half, and its soup's in the low one
    sighting_count: Entry
    news: Entry  # for each new cluster, its window's generations and its first new cell
    news_count: Entry
    new_cells: Entry  # three coordinates, and the planes' bits or the state
    new_cell_count: Entry


class Cell(NamedTuple, Generic[Entry]):
    """One of an envelope's. Its place has room for three axes."""

    place: Entry
    second_axis: Entry
    third_axis: Entry
    before: Entry
    after: Entry
    cluster: Entry


class Cluster(NamedTuple, Generic[Entry]):
    """`shift` first holds the change in the sum of its cells' coordinates."""

    shift: Entry
    second_axis: Entry
    third_axis: Entry
    before: Entry  # populations
    after: Entry
    key: Entry  # a hash of its cells and its envelope
    hash_before: Entry
    hash_after: Entry
    repeats: Entry
    pieces: Entry  # KNOWN and UNKNOWN, for the kinds of piece that it holds


def fields_at(kind: type, address: Value) -> tuple[Value, ...]:
    """The address of each of a record's fields, all of 64 bits."""
    return tuple(address + 8 * index for index in range(len(kind._fields)))  # type: ignore[attr-defined]


def order_at(address: Value) -> Order[Value]:
    return Order(*fields_at(Order, address))


def cell_at(cells: Value, index: Value) -> Cell[Value]:
    return Cell(*fields_at(Cell, cells + index * (8 * len(Cell._fields))))


def cluster_at(clusters: Value, index: Value) -> Cluster[Value]:
    return Cluster(*fields_at(Cluster, clusters + index * (8 * len(Cluster._fields))))


def add_to(address: Value, amount: Value | int) -> Value:
    """Returns what was there."""
    before = address.load()
    address.store(before + amount)
    return before
