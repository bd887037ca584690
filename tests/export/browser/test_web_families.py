"""Every family of rules, on every grid, runs in a page as on the reference engine."""

import numpy as np
import pytest
from pages import file_of, reference
from worlds import random_cells

import cellwright as cw


@cw.rule(states=3, neighborhood="von-neumann")
def forest_fire(cell):
    if cell.state == 1:
        return 2 if cell.count(2) or cell.chance(0.01) else 1
    return int(cell.state == 0 and cell.chance(0.2) and cell.parity)


@cw.rule(states=4, radius=5)
def crowds(cell):
    return (cell.state + cell.count((1, 3)) + cell.at(-5, 4)) % 4


@cw.rule(states=3, ndim=3, neighborhood="von-neumann", radius=2)
def sparks(cell):
    if cell.state:
        return (cell.state + cell.parity + cell.at(1, -1, 0)) % 3
    return int(cell.chance(cell.count(1) / 25))


@cw.rule(states=3, ndim=1, radius=2)
def traffic(cell):
    return cell.at(-2) if cell.chance(0.7) else (cell.count(1) + cell.parity) % 3


@pytest.mark.parametrize(
    ("rule", "shape", "boundary"),
    [
        ("B3/S23", (7, 97), "wrap"),
        ("B36/S23", (70, 257), "dead"),  # two strips, whose last column spills over
        ("B13/S0123V", (1, 5), "wrap"),
        ("345/2/40", (19, 288), "wrap"),
        ("B2/S34H", (21, 33), "dead"),
        ("B2-a/S12", (17, 96), "wrap"),
        ("W30", (24, 41), "dead"),
        ("B013/S23", (9, 33), "dead"),
        ("B013/S23:P33,9", (9, 33), None),
        ("B3/S23:K33*,10", (10, 33), None),
        ("B3/S23:T33+5,10", (10, 33), None),
        ("B3/S23:C33,10", (10, 33), None),
        ("B3/S23:S17", (17, 17), None),
        ("R2,C3,M1,S5..12,B6..9,NM", (23, 37), "wrap"),
        ("R4,C0,M0,S9..20,B10..16,NN", (23, 37), "dead"),
        ("R2,C2,S5-9,B0,6-8:P33,9", (9, 33), None),
        ("R1,C4,S3-5,B4,6,NL", (16, 30), "wrap"),
        ("WireWorld", (13, 35), "dead"),
        ("Nobili32:K35*,13", (13, 35), None),
        ("LifeHistory", (13, 35), "wrap"),
        ("B36/S23Super", (13, 35), "dead"),
        ("LifeInvestigator", (13, 35), "wrap"),
        ("M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0", (14, 38), "wrap"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", (15, 35), "dead"),
        ("B36/S235|B2/S34", (13, 35), "wrap"),
        ("R2/T4/C4/NN", (13, 35), "wrap"),
        (crowds, (13, 35), "wrap"),
        ("4-7/6-8/10/M", (5, 9, 33), "wrap"),
        ("1-2/1,3/5/N", (7, 3, 97), "dead"),
        (sparks, (6, 4, 18), "wrap"),
        (sparks, (5, 3, 17), "dead"),
        ("E110", (45,), "wrap"),
        ("T777,K3,R1", (45,), "dead"),
        (traffic, (46,), "wrap"),
    ],
    ids=str,
)
def test_cells_equal_the_reference(visit, exported, tmp_path, rule, shape, boundary):
    world = reference(random_cells(shape, rule), rule, boundary=boundary, seed=4_000_000_000)
    world.step()  # an odd start, for the background of B0
    page = exported(file_of(world, tmp_path))
    world.step(20)
    assert world.population
    visit.open(page)
    visit.step(20)
    visit.assert_shows(world)


def test_chance_follows_the_seed_and_the_generation(visit, exported, tmp_path):
    start = reference(random_cells((14, 36), forest_fire), forest_fire, seed=4_000_000_000)
    start.step(3)
    visit.open(exported(file_of(start, tmp_path)))
    for _ in range(2):
        world = reference(start.snapshot())
        visit.step(9)
        world.step(9)
        visit.assert_shows(world)
        visit.press("r")
        visit.expect_text("generation", 3)
    visit.enter("seed", 8)
    visit.expect_text("generation", 0)
    world = reference(cw.load(visit.saved()))
    assert world.chance_seed == 8
    visit.step(9)
    world.step(9)
    visit.assert_shows(world)


def test_a_1d_world_is_the_last_row_of_its_diagram(visit, exported):
    visit.open(exported("--rule", "E30", "--size", 16, "--seed", 1))  # ten pixels a cell
    visit.enter("seed", 8)
    world = reference(cw.soup((16,), seed=8), "E30")
    visit.assert_shows(world)
    assert "x = 16, y = 1, rule = E30:T16,1" in visit.saved().read_text("utf-8")
    visit.step(15)
    lit = visit.picture()[5::10, 25:180:10, 0] > 128
    np.testing.assert_array_equal(lit, world.record(15))

    visit.press("Delete", "d")
    visit.page.mouse.click(55, 45)
    visit.assert_shows(reference(np.arange(16) == 3, "E30"))
