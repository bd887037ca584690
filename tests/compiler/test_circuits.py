"""The compiler alone, through an interpreter, so that its faults can be told from an emitter's."""

import functools
import itertools
import operator

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import random_cells, rules_2d, rules_3d

import cellwright as cw
from cellwright.compiler import compile_rule, favours_quick_compile
from cellwright.compiler.circuits import lookup
from cellwright.compiler.circuits.circuit import STAGE_AXES
from cellwright.compiler.circuits.decay import decay_network
from cellwright.compiler.circuits.formulas import Goal, cost, instantiate
from cellwright.compiler.circuits.network import AND, AND_NOT, NOT, OR, XOR, columns, evaluate
from cellwright.compiler.circuits.synthesis import in_two_input_gates, synthesize
from cellwright.rules.families.lookup import Lookup


def gate_on_arrays(shape, table, operands):
    row = sum((operand << bit for bit, operand in enumerate(operands)), np.zeros(shape, int))
    return table >> row & 1


def planes_of(states, count):
    age = np.maximum(states.astype(int) - 1, 0)
    return [(states == 1).astype(int), *(age >> bit & 1 for bit in range(count - 1))]


def interpret(circuit, states):
    gate = functools.partial(gate_on_arrays, states.shape)
    planes = planes_of(states, circuit.planes)
    signals = planes[:1]
    for stage, axis in zip(circuit.stages, STAGE_AXES[states.ndim], strict=True):
        signals = stage.apply(gate, [np.roll(s, by, axis) for by in (1, 0, -1) for s in signals])
    return circuit.decay.apply(gate, signals + planes)


@settings(max_examples=60)
@given(rules_2d() | rules_3d(), st.sampled_from([2, 3]))
def test_a_circuit_computes_its_rule(rule, fan_in):
    circuit = compile_rule(cw.Rule(rule)._transition, fan_in)
    shape = (64, 64) if cw.Rule(rule).ndim == 2 else (16, 16, 16)
    for density in (0.03, 0.2, 0.5, 0.8, 0.97):  # between them, every count occurs
        cells = random_cells(shape, rule, density=density)
        world = cw.World(cells, rule, engine="reference")
        world.step()
        expected = planes_of(world.to_numpy(), circuit.planes)
        np.testing.assert_array_equal(interpret(circuit, cells), expected)
    assert all(len(g.operands) <= fan_in for stage in circuit.stages for g in stage.gates)


@pytest.mark.parametrize("fan_in", [2, 3])
def test_the_decay_counter_for_every_number_of_states(fan_in):
    for count in range(3, 257):
        states, fate = np.divmod(np.arange(2 * count), 2)
        network = decay_network(count, fan_in, can_survive=True)
        planes = len(network.outputs)
        expected = np.where(states < 2, np.where(fate, 1, 2 * states), (states + 1) % count)
        gate = functools.partial(gate_on_arrays, states.shape)
        found = network.apply(gate, [fate, *planes_of(states, planes)])
        np.testing.assert_array_equal(found, planes_of(expected, planes))


@pytest.mark.parametrize("can_survive", [True, False])
def test_no_gate_of_a_decay_counter_only_copies(can_survive):
    for count in range(2, 257):
        gates = decay_network(count, 3, can_survive).gates
        assert all(gate.table == NOT for gate in gates if len(gate.operands) == 1)


def test_four_states_with_no_survival():
    cells = random_cells((20, 600), "/2/4")
    fast, slow = (cw.World(cells, "/2/4", engine=engine) for engine in ("cpu", "reference"))
    fast.step(5)
    slow.step(5)
    np.testing.assert_array_equal(fast.to_numpy(), slow.to_numpy())


@pytest.mark.parametrize(("fan_in", "most"), [(3, 9), (2, 23)])
def test_life_is_small(fan_in, most):
    assert compile_rule(cw.Rule("B3/S23")._transition, fan_in).gates <= most


@settings(max_examples=20)
@given(st.integers(0, 2**64 - 1), st.integers(0, 2**64 - 1), st.sampled_from([2, 3]))
def test_synthesis_meets_any_goal(values, cared, fan_in):
    goal = Goal(tuple(columns(6)), values & cared, ~values & cared)
    assert goal.rows_of(synthesize(goal, fan_in)) & cared == goal.on


def test_every_gate_can_be_made_of_two_input_instructions():
    def instruction(table, operands):
        assert (len(operands), table) in {(1, NOT), (2, AND), (2, OR), (2, XOR), (2, AND_NOT)}
        return evaluate(table, operands)

    for table in range(1, 255):
        formula = in_two_input_gates(table, 3)
        assert instantiate(formula, instruction, columns(3)) & 255 == table
        assert cost(formula) <= 5


def test_truth_tables_put_the_first_operand_in_the_lowest_bit():
    for left, right in itertools.product((0, 1), repeat=2):
        assert evaluate(AND_NOT, [left, right]) & 1 == operator.gt(left, right)


def fates_of(stages):
    """Which of the 512 arrangements the stages of a lookup rule give a live cell for."""
    cells = columns(9)[::-1]
    rows = [signal for y in (0, 3, 6) for signal in stages[0].apply(evaluate, cells[y : y + 3])]
    return stages[1].apply(evaluate, rows)[0] % 2**512


@settings(max_examples=16, deadline=None)
@given(st.integers(0, 2**32), st.sampled_from([0, 0.03, 0.5, 0.95, 1]), st.sampled_from([2, 3]))
def test_any_function_of_nine_cells_compiles(seed, density, fan_in):
    rows = np.flatnonzero(np.random.default_rng(seed).random(512) < density).tolist()
    fates = sum(1 << row for row in rows)
    for quickly in (True, False):
        stages = lookup.circuit(Lookup("", fates), fan_in, quickly).stages
        assert fates_of(stages) == fates
        assert all(len(gate.operands) <= fan_in for stage in stages for gate in stage.gates)
        assert stages[0].outputs  # WGSL and C have no empty arrays


@pytest.mark.parametrize(
    ("rule", "fan_in", "most"),
    [("B3/S2-i34q", 3, 22), ("B3/S2-i34q", 2, 48), ("B2-a/S12", 3, 16), ("W30", 3, 2)],
)
def test_lookup_rules_are_small_and_always_compile_alike(rule, fan_in, most):
    first, second = (
        lookup.circuit(cw.Rule(rule)._transition, fan_in, False).stages for _ in range(2)
    )
    assert sum(len(stage.gates) for stage in first) <= most
    assert first == second


@pytest.mark.parametrize("rule", ["B3/S2-i34q", "B2-a/S12/4", "B01e/S2-a"])
def test_a_world_large_enough_for_rewiring_gives_the_same_cells(rule):
    cells = random_cells((1024, 1031), rule, density=0.4)
    assert not favours_quick_compile(cw.Rule(rule)._transition, cells.size)
    fast, slow = (cw.World(cells, rule, engine=engine) for engine in ("cpu", "reference"))
    fast.step(3)
    slow.step(3)
    np.testing.assert_array_equal(fast.to_numpy(), slow.to_numpy())
