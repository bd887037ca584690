"""The circuit that takes an isotropic rule as data."""

import random

import numpy as np
import pytest
from worlds import random_cells

import cellwright as cw
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.compiler import as_data, compile_rule, template, words
from cellwright.compiler.circuits.isotropic import LETTERS
from cellwright.compiler.circuits.network import columns, evaluate
from cellwright.engines.simulation import Simulation
from cellwright.searching.searchable import from_letters


def drawn(seed, states):
    chance = random.Random(seed)
    birth, survival = (frozenset(chance.sample([*LETTERS], 25)) for _ in range(2))
    return from_letters(birth if states == 2 else birth - {(0, "")}, survival, states)


@pytest.mark.parametrize("fan_in", [2, 3])
def test_every_arrangement_gets_its_letters_fate(fan_in):
    rules = [drawn(seed, 2) for seed in range(40)]
    [shared] = {template(as_data(rule)) for rule in rules}
    circuit = compile_rule(shared, fan_in)
    for rule in rules:
        numbers = words(as_data(rule))
        settings = [-(numbers[word] >> bit & 1) for word, bit in circuit.deciding]
        [fates] = circuit.stages[1].apply(evaluate, [*columns(9)[::-1], *settings])
        assert fates % 2**512 == rule.fates


def test_the_largest_rule_fits_a_shaders_four_words():
    numbers = words(as_data(cw.Rule("B12345678/S01234567c8/C256")._transition))
    assert len(numbers) == 4
    assert max(numbers) == 2**32 - 1


@pytest.mark.parametrize("states", [2, 3, 4, 5, 256])
def test_engines_run_it(fast_engine, states):
    for seed in range(3):
        rule = drawn(seed, states)
        cells, grid = random_cells((20, 70), str(rule), seed), Grid((20, 70), "wrap")
        fast = Simulation(Content(Dense(cells), grid, as_data(rule)), fast_engine)
        slow = Simulation(Content(Dense(cells), grid, rule), "reference")
        for simulation in (fast, slow):
            simulation.advance(9)
        np.testing.assert_array_equal(*(it.view().cells.read(grid.box) for it in (fast, slow)))
