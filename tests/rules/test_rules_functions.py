import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

from cellwright import CellwrightError, Rule, World
from cellwright.rules import read_rule_file, rule_file_text

INSIDE = {
    "moore": np.ones((3, 3), np.uint8),
    "von-neumann": np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], np.uint8),
    "hexagonal": np.array([[1, 1, 0], [1, 1, 1], [0, 1, 1]], np.uint8),
}


def life(cells):
    return cells.sum() == 3 or (cells.sum() == 4 and cells[1, 1])


def test_life_is_the_map_in_gollys_help():
    assert str(Rule(life)) == (
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
    )
    world = World(np.pad([[1, 1, 1]], ((2, 2), (1, 1))), life, engine="reference")
    world.step(1)
    assert np.argwhere(world.to_numpy()).tolist() == [[1, 2], [2, 2], [3, 2]]


@pytest.mark.parametrize("states", [2, 3])
@pytest.mark.parametrize("neighborhood", INSIDE)
def test_a_rule_does_what_its_function_does(neighborhood, states):
    random = np.random.default_rng(states)
    table = random.integers(0, states, (states,) * 9)
    table.flat[0] = 0

    def function(cells):
        return table[tuple(cells.flat)]

    rule = Rule.from_function(function, states=states, neighborhood=neighborhood)
    cells = random.integers(0, states, (12, 13))
    world = World(cells, pickle.loads(pickle.dumps(rule)), engine="reference")
    world.step(1)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(cells, 1, "wrap"), (3, 3))
    expected = [[function(window * INSIDE[neighborhood]) for window in row] for row in windows]
    assert world.to_numpy().tolist() == expected
    transition = rule._transition
    assert transition.hexagonal == (neighborhood == "hexagonal")
    if states == 2:
        assert Rule(str(rule)) == rule
    else:
        assert read_rule_file(rule_file_text(transition)) == transition


def test_a_function_equals_a_table_that_acts_alike():
    def falls(cells):
        return cells[0, 1]

    table = "@RULE Fall\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\nvar a={0,1,2}\n"
    tree = read_rule_file(table + "{a},a" + ",{a}" * 7 + ",a")
    options = {"states": 3, "neighborhood": "von Neumann"}
    assert Rule.from_function(falls, **options, name="Fall")._transition == tree
    unnamed = Rule.from_function(falls, **options)._transition
    assert unnamed.name.startswith("falls-")
    assert replace(unnamed, name="Fall") == tree


@pytest.mark.parametrize(
    ("function", "options", "cause"),
    [
        (lambda cells: 2 * cells[0, 1], {}, "[[0, 1, 0], [0, 0, 0], [0, 0, 0]], the function ret"),
        (lambda cells: None, {}, "returned None, which is not a state from 0 to 1"),
        (lambda cells: 0.5, {}, "returned 0.5"),
        (lambda cells: float("nan"), {}, "returned nan"),
        (lambda cells: cells, {}, "which is not a state"),
        (lambda cells: 1 // 0, {}, "[0, 0, 0]], the function raised ZeroDivisionError"),
        (pytest.fail, {"states": 6}, "allows 5 states with the moore neighborhood, not 6"),
        (pytest.fail, {"states": 19, "neighborhood": "von-neumann"}, "allows 18 states"),
        (pytest.fail, {"states": 9, "neighborhood": "hexagonal"}, "allows 8 states"),
        (life, {"states": 1}, "2 to 256 states"),
        (life, {"neighborhood": "margolus"}, "moore, von-neumann or hexagonal"),
        (life, {"name": "My rule"}, "a rule's name"),
        (life, {"name": "B3_S23"}, "does not spell another rule"),
        ("B3/S23", {}, "expected a function"),
    ],
)
def test_refusals(function, options, cause):
    with pytest.raises(CellwrightError) as refusal:
        Rule.from_function(function, **options)
    assert cause in str(refusal.value)


GENERATOR = np.random.default_rng(1)


@pytest.mark.parametrize(
    "function",
    [
        lambda cells: random.random() < 0.5,
        lambda cells: cells.sum() == 9 and np.random.rand() < 0.5,
        lambda cells: GENERATOR.random() < 0.5,
    ],
)
def test_a_function_that_draws_random_numbers_is_warned_of(function):
    with pytest.warns(UserWarning, match="draws random numbers"):
        assert Rule(function).states == 2


def test_a_function_without_chance_is_called_once_for_each_arrangement_in_silence(recwarn):
    calls = []
    Rule(lambda cells: calls.append(cells.tobytes()) or GENERATOR is None)
    assert len(calls) == len(set(calls)) == 512
    assert not recwarn
