"""Pastes and other edits of trees, which never expand them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import random_cells

import cellwright as cw
from cellwright.base.box import Box
from cellwright.cells.dense import Dense
from cellwright.cells.quadtree import editing
from cellwright.cells.quadtree.building import tree_of
from cellwright.cells.quadtree.leaves import ByteLeaves, PlaneLeaves
from cellwright.engines.unbounded.hashlife import engine, heap, jumps, pool

GLIDER = cw.parse("bo$2bo$3o!")
places = st.tuples(*[st.integers(-140, 140)] * 2)
WINDOW = Box((-300, -300), (600, 600))


@settings(max_examples=25)
@given(st.sampled_from([ByteLeaves(1), PlaneLeaves(3)]), places, places, st.integers(0, 90))
def test_edits_agree_with_arrays(format, first, second, side):
    under = Dense(random_cells((70, 50), "345/2/4"))
    over = Dense(random_cells((20, 99), "345/2/4")).moved(second)
    tree, box = tree_of(under, format).moved(first), Box(second, (side, 77))
    below, above = tree.read(WINDOW), over.read(WINDOW)
    inside = np.zeros(WINDOW.shape, bool)
    inside[box.within(WINDOW)] = True
    for edited, expected in (
        (editing.overlaid(tree, over), np.where(above, above, below)),
        (editing.cleared(tree, box), below * ~inside),
        (editing.cropped(tree, box), below * inside),
        (editing.converted(tree, np.uint8([0, 1] + [0] * 254)), below * (below < 2)),
    ):
        np.testing.assert_array_equal(edited.read(WINDOW), expected)
        assert edited.population() == np.count_nonzero(expected)


@pytest.mark.parametrize("written_cells", [0, 2**16])
def test_pastes_and_half_done_jumps_under_a_tight_budget(monkeypatch, written_cells):
    monkeypatch.setattr(heap, "FIRST_ENTRIES", 16)
    monkeypatch.setattr(pool, "ENTRIES_AT_A_TIME", 40)
    monkeypatch.setattr(engine, "MOST_WRITTEN_CELLS", written_cells)
    monkeypatch.setattr(engine, "SECONDS_AT_A_TIME", -1)
    monkeypatch.setattr(jumps, "TURNS_AT_A_TIME", 5)
    monkeypatch.setattr(jumps, "WIDEST_BATCH", 3)
    start, random = cw.Pattern(random_cells((60, 60), "B3/S23")), np.random.default_rng(5)
    world, expected = cw.World(start, engine="hashlife", memory=1), cw.World(start, engine="cpu")
    for turn in range(40):
        world.step(int(random.integers(20)))
        for _ in range(random.integers(9)):
            world._simulation.advance(100, seconds=0)
        expected.step(world.generation - expected.generation)
        at, cells = random.integers(-50, 50, 2), random.integers(0, 2, (9, 40))
        for it in (world, expected) if turn % 3 else ():
            it.paste(cells, at, mode="copy" if turn % 2 else "or")
        assert world.snapshot() == expected.snapshot()


def test_a_huge_pattern_is_pasted_whole():
    gun, world = cw.World(cw.load("gosper-gun")), cw.World(GLIDER)
    gun.step(2**70)
    world.paste(gun.snapshot(), (-9, 20))
    assert world.population == gun.population + 5
    world.paste(gun.snapshot(), (-9, -9), mode="copy")
    assert not world.to_numpy(box=((0, 0), (3, 3))).any()
    world.paste(gun.snapshot(), (-9, 20), mode="copy")
    np.testing.assert_array_equal(
        world.to_numpy(box=((-9, 20), (50, 50))), gun.to_numpy(box=(gun.position, (50, 50)))
    )


def test_a_paste_into_a_tree_deeper_than_pythons_stack():
    world = cw.World(GLIDER, engine="hashlife")
    world.step(2**1200)
    world.paste(GLIDER)
    assert (world.population, world.shape) == (10, (2**1198 + 3,) * 2)


def test_populations_beyond_64_bits_are_refused():
    world = cw.World(cw.load("gosper-gun"))
    for generations in (2**64, 2**70):
        world.step(generations - world.generation)
        with pytest.raises(cw.CellwrightError, match="too large for a list"):
            world.populations(2)
        assert world.generation == generations


@pytest.mark.parametrize(
    ("neighborhood", "inputs"),
    [("oneDimensional", 3), ("vonNeumann", 5), ("hexagonal", 7), ("Moore", 9)],
)
def test_a_table_of_each_neighbourhood(tmp_path, neighborhood, inputs):
    random = np.random.default_rng(inputs)
    rows = random.choice(3, (300, inputs + 1), p=[0.6, 0.2, 0.2])
    lines = "\n".join(",".join(map(str, row)) for row in rows if row[:-1].any())
    (path := tmp_path / "Chance.rule").write_text(
        f"@RULE Chance\n@TABLE\nn_states:3\nneighborhood:{neighborhood}\nsymmetries:none\n{lines}\n"
    )
    start = cw.Pattern(random.choice(3, (30, 30), p=[0.6, 0.2, 0.2]), cw.Rule(str(path)))
    worlds = [cw.World(start, engine=name) for name in ("hashlife", "reference")]
    for world in worlds:
        world.step(45)
    assert worlds[0].snapshot() == worlds[1].snapshot() != start
