"""Run soups until they settle, and count their objects. See `native` for the method."""

import ctypes
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.analysis import clusters
from cellwright.base import memory
from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.base import States
from cellwright.cells.tiled.formats import PlaneTiles
from cellwright.compiler.native import targets
from cellwright.engines.unbounded import tiles
from cellwright.rules.transition import Transition
from cellwright.searching.soups.native import layout as native
from cellwright.searching.soups.native import tiled
from cellwright.searching.soups.native.clusters import BOX_ARRAY_BYTES
from cellwright.searching.soups.native.ground import spans
from cellwright.searching.soups.native.layout import Cell, Cluster, Fate, Order, Plot
from cellwright.searching.soups.native.leaps import ground as leaping
from cellwright.searching.soups.native.settling import LONGEST_PERIOD, sifting_function

MOST_SAMPLES = 10
LIFESPANS_KEPT = 20
# What one soup may use. The seconds become a number of tiles, so they are alike on every machine.
SOUP_SECONDS = 0.25
SECONDS_AT_A_TIME = 0.1
BYTES_ENCODED_AT_ONCE = 2**21
MOST_SIGHTINGS, MOST_NEW_CELLS = 2**19, 2**16  # in one call, but for those of its last stride
# The known clusters are forgotten before their table could be half full, so memory stays flat.
MOST_KNOWN = native.KNOWN_SLOTS // 2 - 2 * MOST_NEW_CELLS
# Odd, and otherwise arbitrary.
HASH_BASES = (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4D, 0xD6E8FEB86659FD93)

Numbers = NDArray[np.int64]


class Tally(NamedTuple):
    counts: dict[str, int]  # by apgcode
    samples: dict[str, list[int]]  # the lowest numbers of the soups that hold it
    unsettled: dict[int, str]  # by soup: "grows", "explodes" or "restless"
    lifespans: dict[int, int]  # about when the longest-lived of the others settled


class NativeOrder(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_int64) for name in Order._fields)


class Sifter:
    """For one thread at a time. A soup's result never depends on the others."""

    def __init__(self, rule: Transition, shape: Point) -> None:
        grid = Grid.infinite(rule.ndim)
        if reason := clusters.refusal(rule) or tiles.refusal(rule, grid):
            raise CellwrightError(f"there can be no census of soups: {reason}")
        self._namer, self._shape = clusters.Namer(rule), shape
        leaps = rule.ndim == 2 and isinstance(tiles.tile_format(rule), PlaneTiles)
        leaps = leaps and leaping.has_room_for(shape)
        self._land = land = leaping.land(rule) if leaps else tiled.land(rule, shape)
        self._format, self._spans = land.ground.format, spans(shape, land.ground.pitch)
        places = np.array(list(itertools.product(*map(range, self._spans))))
        self._sift = sifting_function(land.ground, rule.reach, targets.host_target())
        self._codes: list[tuple[str, ...]] = []  # by a cluster's number
        self._order = order = NativeOrder(**land.order, place_count=len(places))
        order.most_work = int(SOUP_SECONDS / land.tile_seconds)
        self._arrays = self._allocate(places)
        for name, array in self._arrays.items():
            setattr(order, name, array.ctypes.data)
        # The first strides look back at three populations, which match none.
        strides = native.MOST_STRIDES + 2 * LONGEST_PERIOD
        self._histories = np.tile(-np.arange(1, strides + 4), (len(land.plots), 1))
        plots = self._arrays["plots"]
        for plot, own, history in zip(plots, land.plots, self._histories, strict=True):
            plot["order"], plot["history"] = ctypes.addressof(order), history[3:].ctypes.data
            for name, value in own.items():
                plot[name] = value
        plots["used"] = plots["first"]

    def _allocate(self, places: Numbers) -> dict[str, NDArray[Any]]:
        format, capacity, ndim = self._format, self._land.capacity, len(self._shape)
        cells = np.indices(format.shape).reshape(ndim, -1)
        offsets = np.empty((format.cells, ndim), np.int32)
        offsets[format.first_bits(list(cells)) // format.cell_bits] = cells.T
        bases = np.array(HASH_BASES, np.uint64)[:, None].repeat(native.LONGEST_SIDE, axis=1)
        bases[:, 0] = 1

        def for_each_tile(size: int) -> NDArray[np.uint8]:
            """Tile -1 is empty. `find_pieces` reads it, and a little beyond either end."""
            return memory.aligned_zeros((capacity + 3) * size)[2 * size :]

        plots = len(self._land.plots)
        most_sightings = MOST_SIGHTINGS + 2 * plots * native.MOST_CLUSTERS
        return {
            "plots": np.zeros(plots, [(name, np.int64) for name in Plot._fields]),
            "places": places,
            "numbers": np.zeros(len(places), np.int64),
            "envelopes": for_each_tile(format.cells // 8),
            "earlier": for_each_tile(format.bytes),
            "offsets": offsets,
            "powers": np.cumprod(bases, axis=1),
            "cells": np.zeros((native.MOST_CELLS + 2, len(Cell._fields)), np.int64),
            "boxes": memory.aligned_zeros(2 * ndim * BOX_ARRAY_BYTES),
            "clusters": np.zeros((native.MOST_CLUSTERS, len(Cluster._fields)), np.int64),
            "pieces": np.zeros((native.MOST_CLUSTERS, native.PIECE_FIELDS), np.int64),
            "known": np.zeros((native.KNOWN_SLOTS, 2), np.int64),
            "sightings": np.zeros(most_sightings, np.int64),
            "news": np.zeros((MOST_NEW_CELLS + plots * native.MOST_CLUSTERS, 2), np.int64),
            "new_cells": np.zeros((MOST_NEW_CELLS + plots * native.MOST_CELLS, 4), np.int64),
        }

    def tally(self, soups: States, first: int) -> Tally:
        """`soups` is `[soup, *shape]`, numbered from `first`."""
        tally = Tally(Counter(), {}, {}, {})
        data, fates = self._encoded(soups), np.zeros((len(soups), 2), np.int64)
        order = self._order
        order.soups, order.fates = data.ctypes.data, fates.ctypes.data
        order.sown, order.done, order.soup_count = 0, 0, len(soups)
        self._arrays["plots"]["soup"] = -1
        try:
            while order.done < order.soup_count:
                self._fill_lists()
                self._name_news()
                for code, count, samples in self._sighted():
                    tally.counts[code] += count
                    kept = tally.samples.setdefault(code, [])
                    kept[:] = sorted({*kept, *(first + it for it in samples)})[:MOST_SAMPLES]
                if len(self._codes) > MOST_KNOWN:
                    self._forget()
        except BaseException:  # the native loop may know of clusters that were never named
            self._forget()
            raise
        fate, strides = fates.T
        for soup in np.flatnonzero(fate).tolist():
            tally.unsettled[first + soup] = Fate(fate[soup]).name.lower()
        for soup in np.argsort(np.where(fate, 1, -strides), kind="stable")[
            :LIFESPANS_KEPT
        ].tolist():
            if not fate[soup]:
                tally.lifespans[first + soup] = int(strides[soup]) * native.STRIDE
        return tally._replace(counts=dict(tally.counts))

    def _forget(self) -> None:
        self._arrays["known"][:] = 0
        self._codes, self._order.known_count = [], 0

    def _encoded(self, soups: States) -> States:
        """`[soup, tile, byte]`. A soup lies in the middle, so it stays on few tiles for long."""
        format, pitches, ndim = self._format, self._land.ground.pitch, len(self._shape)
        sides = [count * pitch for count, pitch in zip(self._spans, pitches, strict=True)]
        starts = [(side - own) // 2 & -2 for side, own in zip(sides, self._shape, strict=True)]
        middle: Any = [slice(low, low + own) for low, own in zip(starts, self._shape, strict=True)]
        margins = [(side - pitch) // 2 for side, pitch in zip(format.shape, pitches, strict=True)]
        inner: Any = [slice(it, it + pitch) for it, pitch in zip(margins, pitches, strict=True)]
        tile_count = self._order.place_count
        at_once = max(1, BYTES_ENCODED_AT_ONCE // (tile_count * format.cells))
        spread = np.zeros((at_once, *sides), np.uint8)
        blocks = np.zeros((at_once, *self._spans, *format.shape), np.uint8)
        split = spread.reshape(at_once, *itertools.chain(*zip(self._spans, pitches, strict=True)))
        split = split.transpose(0, *range(1, 2 * ndim, 2), *range(2, 2 * ndim + 1, 2))
        if tile_count == 1:  # the soups can go straight to their tiles
            spread = blocks.reshape(at_once, *format.shape)[:, *inner]
        data = np.empty((len(soups) * tile_count, format.bytes), np.uint8)
        for first in range(0, len(soups), at_once):
            count = len(some := soups[first : first + at_once])
            spread[:count, *middle] = some
            if tile_count > 1:
                blocks[..., *inner] = split
            data[first * tile_count :][: count * tile_count] = format.encode(blocks[:count])
        return data

    def _fill_lists(self) -> None:
        """In short calls, between which Ctrl-C is heard."""
        order, work = self._order, int(SECONDS_AT_A_TIME / self._land.tile_seconds)
        order.sighting_count = order.news_count = order.new_cell_count = 0
        while self._sift(
            ctypes.addressof(order), order.work + work, MOST_SIGHTINGS, MOST_NEW_CELLS
        ):
            pass

    def _name_news(self) -> None:
        if not self._order.news_count:
            return
        periods, firsts = self._arrays["news"][: self._order.news_count].T
        rows = self._arrays["new_cells"][: self._order.new_cell_count]
        cells, states = rows[:, : len(self._shape)], rows[:, 3]
        cells = cells - np.minimum.reduceat(cells, firsts).repeat(
            np.diff(firsts, append=len(rows)), axis=0
        )
        if isinstance(self._format, PlaneTiles):  # an alive bit, and then the age of a dying cell
            states = np.where(states > 1, (states >> 1) + 1, states)
        codes = self._namer.codes(cells, states.astype(np.uint8), firsts.copy(), periods.copy())
        self._codes += codes

    def _sighted(self) -> Iterator[tuple[str, int, list[int]]]:
        """Each code, with its count and some of its soups, the first among them."""
        if not self._order.sighting_count:
            return iter(())
        sightings = np.sort(self._arrays["sightings"][: self._order.sighting_count])
        numbers, totals = np.unique(sightings >> 32, return_counts=True)
        distinct = sightings[np.diff(sightings, prepend=-1) != 0]
        firsts = np.searchsorted(distinct, numbers << 32)
        stops = np.minimum(firsts + MOST_SAMPLES, np.append(firsts[1:], len(distinct)))
        soups, counts = distinct & 2**32 - 1, Counter[str]()
        samples: defaultdict[str, list[int]] = defaultdict(list)
        for number, total, first, stop in zip(
            *(it.tolist() for it in (numbers, totals, firsts, stops)), strict=True
        ):
            lowest = soups[first:stop].tolist()
            for code in self._codes[number]:
                counts[code] += total
                samples[code] += lowest
        return ((code, count, samples[code]) for code, count in counts.items())
