"""The neighbourhoods of Larger than Life, most of which Debian's Golly lacks."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cellwright import CellwrightError, Rule, World
from cellwright.rules import parse_rule
from cellwright.rules.tilings import HEXAGONS, TRIANGLES


def weights(text):
    return parse_rule(text)[0].weights


@pytest.mark.parametrize(
    ("shape", "rows"),
    [
        ("M", "11111 11111 11011 11111 11111"),
        ("N", "00100 01110 11011 01110 00100"),
        ("C", "01110 11111 11011 11111 01110"),
        ("2", "00100 01110 11011 01110 00100"),
        ("+", "00100 00100 11011 00100 00100"),
        ("X", "10001 01010 00000 01010 10001"),
        ("*", "10101 01110 11011 01110 10101"),
        ("#", "01010 11111 01010 11111 01010"),
        ("B", "01010 10101 01010 10101 01010"),
        ("D", "10101 01010 10001 01010 10101"),
        ("H", "11100 11110 11011 01111 00111"),
        ("A", "10100 01100 11011 00110 00101"),
        ("3", "00100 00100 11000 00010 00001"),
        ("G", "12321 24642 36963 24642 12321"),
        ("@891891", "10001 00100 01010 00100 10001"),
        ("@C00002", "11000 00000 00000 00000 00010"),
    ],
)
def test_shapes(shape, rows):
    expected = np.array([list(map(int, row)) for row in rows.split()])
    np.testing.assert_array_equal(weights(f"R2,C0,S1,B1,N{shape}"), expected)
    expected[2, 2] += 1
    np.testing.assert_array_equal(weights(f"R2,C0,M1,S1..1,B1..1,N{shape}"), expected)
    assert parse_rule(f"R2,C0,S1,B1,N{shape}")[0].hexagonal == (shape in "HA3")


def test_a_triangle_has_twelve_neighbours():
    rule = parse_rule("R1,C0,S1,B1,NL")[0]
    assert rule.tiling == TRIANGLES
    assert rule.weights.tolist() == [[0] * 5, [1] * 5, [1, 1, 0, 1, 1], [0, 1, 1, 1, 0], [0] * 5]


@pytest.mark.parametrize(
    ("shape", "reach", "most"),
    [("M", 500, 1001**2 - 1), ("2", 5, 80), ("L", 250, 1001 * 501 - 125001), ("G", 50, 51**4)],
)
def test_the_largest_count(shape, reach, most):
    assert parse_rule(f"R{reach},C0,S{most},B1,N{shape}")[0].survives_the_crowd
    with pytest.raises(CellwrightError, match=f"at most {most},"):
        Rule(f"R{reach},C0,S{most + 1},B1,N{shape}")


def test_weights_have_a_sign_bit():
    assert weights("R1,C0,S1,B1,NW1234F8329").tolist() == [[1, 2, 3], [4, -7, 0], [3, 2, -1]]
    assert weights("R1,C0,M1,S1..1,B1..1,NW0810080a850a0810ff").tolist() == [
        [8, 16, 8],
        [10, -5, 10],
        [8, 16, -127],
    ]


def test_state_weights_and_tilings():
    rule = parse_rule("R1,C4,S80,B1,NW111101111,012AH")[0]
    assert (rule.values, rule.tiling) == ((0, 1, 2, 10), HEXAGONS)
    assert parse_rule("R1,C0,S1,B1,N@5AL")[0].tiling == TRIANGLES


def test_a_custom_shape_at_the_longest_range():
    found = weights("R500,C0,S1,B1,N@8" + "0" * 250499)
    assert (found.shape, found[0, 0], found.sum()) == ((1001, 1001), 1, 1)


def test_three_spellings_act_alike():
    cells = np.random.default_rng(1).random((24, 24)) < 0.25
    ends = []
    for text in ("Bosco", "5,34,45,34,58", "R5,C2,S33-57,B34-45"):
        world = World(cells, text, engine="reference")
        world.step(2)
        ends.append(world.to_numpy().tolist())
    assert ends[0] == ends[1] == ends[2]
    assert np.any(ends[0])


@given(st.sampled_from("MNC2+X*#BDHA3LG"), st.integers(4, 9), st.integers(2, 256), st.data())
def test_lists_read_back(shape, reach, states, data):
    survival, birth = (data.draw(st.lists(st.integers(least, 12))) for least in (0, 1))
    listed = (",".join(map(str, counts)) for counts in (survival, birth))
    rule = Rule("R{},C{},S{},B{},N{}".format(reach, states, *listed, shape))
    assert Rule(str(rule)) == rule == pickle.loads(pickle.dumps(rule))
    assert {n for low, high in rule._transition.birth for n in range(low, high + 1)} == set(birth)
