"""What Python and the native loop share."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

from llvmlite import ir

from cellwright.compiler.native.code import Code, Operand, Value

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
    tiles: Entry  # the ground's own memory
    run: Entry  # the function that it has compiled for the rule
    scratch: Entry  # these four are for `tiled` alone
    recount: Entry
    edit: Entry
    slot: Entry

    plots: Entry  # see `Plot`
    work: Entry  # the tiles stepped so far
    most_work: Entry  # for one soup
    soups: Entry  # for each, the cells of the tiles at `places`
    places: Entry
    place_count: Entry
    numbers: Entry  # room for those tiles' numbers
    sown: Entry
    done: Entry
    soup_count: Entry

    envelopes: Entry  # for each tile of one plot, a bit for each cell
    earlier: Entry  # and its cells when the window began
    watched: Entry  # the tiles before this one have those two

    offsets: Entry  # for each bit of a tile, its coordinates
    powers: Entry  # for each axis, the powers of its base in the hash
    cells: Entry  # see `Cell`
    cell_count: Entry
    boxes: Entry  # an array for the low end and for the high end of each axis
    clusters: Entry  # see `Cluster`
    cluster_count: Entry
    pieces: Entry  # for each piece, the address of its entry in `known`, and its corner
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


class Plot(NamedTuple, Generic[Entry]):
    """Where one soup runs. The fields after `soup` start at 0 for each."""

    order: Entry
    history: Entry  # the population after each stride
    ships: Entry  # see parking.py
    first: Entry  # of its tiles' numbers
    used: Entry  # the number after the last
    limit: Entry  # it has run out of room if `used` gets to this

    soup: Entry  # -1 while it is idle
    work: Entry
    population: Entry
    strides: Entry
    period: Entry  # the population's, in strides, at the last window
    level_failures: Entry  # the windows that proved nothing, since the population became level
    period_failures: Entry  # and those for longer periods, within which it may be level by chance
    next_window: Entry  # the stride before which there is none
    last_search: Entry  # the stride of the last one for a period
    parked_count: Entry
    safe_until: Entry  # the first stride at which anything may have come near a parked ship
    last_unparked: Entry


PLOT_BYTES = 8 * len(Plot._fields)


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


def plot_at(address: Value) -> Plot[Value]:
    return Plot(*fields_at(Plot, address))


def plot_function(
    module: ir.Module, name: str, parameters: int = 0
) -> tuple[Code, Plot[Value], Order[Value]]:
    """One that takes a plot, and then so many more."""
    code = Code(module, name, 1 + parameters)
    plot = plot_at(code.parameters[0])
    return code, plot, order_at(plot.order.load())


def note_population(plot: Plot[Value]) -> None:
    (plot.history.load() + 8 * (plot.strides.load() - 1)).store(plot.population.load())


def add_work(plot: Plot[Value], tiles: Value) -> None:
    for total in (plot.work, order_at(plot.order.load()).work):
        add_to(total, tiles)


@contextmanager
def busy_plots(first: Value, count: Operand) -> Iterator[Value]:
    """A loop over the addresses of those that have a soup."""
    code = first.code
    with (
        code.loop(first, first + count * PLOT_BYTES, PLOT_BYTES) as address,
        code.when(plot_at(address).soup.load() >= 0),
    ):
        yield address


def cell_at(cells: Value, index: Value) -> Cell[Value]:
    return Cell(*fields_at(Cell, cells + index * (8 * len(Cell._fields))))


def cluster_at(clusters: Value, index: Value) -> Cluster[Value]:
    return Cluster(*fields_at(Cluster, clusters + index * (8 * len(Cluster._fields))))


def add_to(address: Value, amount: Value | int) -> Value:
    """Returns what was there."""
    before = address.load()
    address.store(before + amount)
    return before
