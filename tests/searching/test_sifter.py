"""The native census, against `cw.census` of each soup."""

from collections import Counter
from unittest.mock import Mock

import numpy as np
import pytest

import cellwright as cw
from cellwright.compiler.native import targets
from cellwright.searching.soups import sifter
from cellwright.searching.soups.native import tiled
from cellwright.searching.soups.sifter import Sifter

pytestmark = pytest.mark.filterwarnings("ignore:.*background")
GLIDER = cw.parse("bo$2bo$3o!").to_numpy()


def soups(count, shape=(16, 16), density=0.5):
    return (np.random.default_rng(1).random((count, *shape)) < density).view(np.uint8)


def sifter_for(rule, shape=(16, 16)):
    return Sifter(cw.Rule(rule)._transition, shape)


def expected(cells, rule):
    return dict(cw.census(cw.Pattern(cells, rule), 60_000))


@pytest.mark.parametrize(
    ("rule", "shape", "count"),
    [
        ("B3/S23", (16, 16), 150),
        ("B3/S23", (32, 31), 15),
        ("B3678/S34678", (16, 16), 40),
        ("B2n3/S23-q", (16, 16), 60),
        ("B2/S34H", (16, 16), 30),
        ("B0123478/S01234678", (16, 16), 20),
        ("B013468/S02", (16, 16), 12),
        ("23/36/3", (16, 16), 30),
        ("R2,C2,S5-9,B7-8", (16, 16), 12),
        ("4-5/5/2/M", (16, 16, 16), 25),
        ("5-7/6/2/M", (10, 20, 40), 10),
    ],
)
def test_each_soup_leaves_what_it_does_alone(rule, shape, count):
    sifting, compared = sifter_for(rule, shape), 0
    for number, cells in enumerate(soups(count, shape, 0.5 if len(shape) == 2 else 0.25)):
        tally = sifting.tally(cells[None], number)
        if not tally.unsettled:
            assert tally.counts == expected(cells, rule), number
            assert all(samples == [number] for samples in tally.samples.values())
            compared += 1
    assert compared > count // 2


@pytest.mark.parametrize(
    ("rule", "shape", "count"),
    [
        ("B3/S23", (16, 16), 3000),
        ("B3/S23", (70, 100), 40),
        ("B3/S2-i34q", (16, 16), 1000),
        ("B36/S125", (30, 30), 1000),
        ("B2/S013V", (16, 16), 400),
        ("B0123478/S01234678", (16, 16), 200),
        ("23/36/3", (16, 16), 500),
        ("23/34/8", (16, 16), 60),
        ("345/3/40", (16, 16), 100),
    ],
)
def test_leaping_agrees_with_the_tiles_engine(rule, shape, count, monkeypatch):
    """That has no bands, parks no ships, and finds pieces cell by cell."""
    cells, leaping = soups(count, shape), sifter_for(rule, shape)
    monkeypatch.setattr(sifter.leaping, "land", lambda own: tiled.land(own, shape))
    plain = sifter_for(rule, shape)
    unsettled = {number for it in (leaping, plain) for number in it.tally(cells, 0).unsettled}
    settling = np.delete(cells, list(unsettled), axis=0)
    assert len(settling) > 0.8 * count
    assert leaping.tally(settling, 0) == plain.tally(settling, 0)


def placed(shape, *parts):
    cells = np.zeros(shape, np.uint8)
    for part, top, left in parts:
        cells[top:, left:][: len(part), : part.shape[1]] |= part
    return cells


@pytest.mark.parametrize("length", [10, 11, 12, 14, 15, 16])
@pytest.mark.parametrize("turns", range(4))
def test_a_long_piece_is_counted_wherever_it_lies(length, turns):
    """A hook that about fills a view, with a block across from its foot."""
    rule, block, hook = "B/S1234V", np.ones((2, 2), np.uint8), np.zeros((length, 6), np.uint8)
    hook[-1], hook[:, -1] = 1, 1
    pair = np.rot90(placed((length + 1, 6), (hook, 1, 0), (block, 0, 0)), turns)
    cells = np.array([placed((48, 48), (pair, shift, shift * 7 % 24)) for shift in range(24)])
    sifting = sifter_for(rule, (48, 48))
    sifting.tally(placed((48, 48), (block, 0, 0))[None], 0)  # so that it is known alone
    wanted = expected(cells[0], rule)
    assert len(wanted) == 2
    for _ in range(2):  # the second time, both are known
        assert sifting.tally(cells, 0).counts == dict.fromkeys(wanted, len(cells))


def test_a_soup_that_runs_out_of_room_keeps_its_objects_and_spoils_no_other():
    cells, cramped = soups(2000), sifter_for("Life")
    plots = cramped._arrays["plots"]
    plots["limit"] = plots["first"] + 200
    tally = cramped.tally(cells, 0)
    assert 3 < len(tally.unsettled) < 100
    assert set(tally.unsettled.values()) == {"restless"}
    others = sifter_for("Life").tally(np.delete(cells, list(tally.unsettled), axis=0), 0)
    theirs = cramped.tally(cells[list(tally.unsettled)], 0)
    assert Counter(others.counts) + Counter(theirs.counts) == tally.counts
    assert theirs.counts["xs4_33"] > len(tally.unsettled)


def test_a_hundred_gliders_are_parked_while_a_methuselah_runs():
    acorn = cw.load("acorn").to_numpy()
    fleet = [(GLIDER[::-1], 60 * y, 1200 + 60 * x) for y in range(10) for x in range(10)]
    cells = placed((1500, 1800), (acorn, 1490, 0), *fleet)
    sifting = sifter_for("Life", cells.shape)
    wanted = Counter(expected(acorn, "Life")) + Counter(xq4_153=100)
    assert sifting.tally(cells[None], 0).counts == wanted
    assert sifting._order.work < 100 * 5206 // 4  # less than a tile a leap for each


def test_a_soup_too_large_for_a_plot():
    block = np.ones((2, 2), np.uint8)
    cells = placed((4400, 4400), (block, 0, 0), (block, 4398, 4398))
    assert alone(cells).counts == {"xs4_33": 2}


def test_what_an_unsettled_soup_leaves_does_not_depend_on_what_is_known():
    """It has too many cells, among which a glider is passing a block."""
    pond, block = cw.parse("b2o$o2bo$o2bo$b2o!").to_numpy(), np.ones((2, 2), np.uint8)
    ponds, shape = np.tile(np.pad(pond, (0, 3)), (66, 66)), (512, 512)
    cells = placed(shape, (ponds, 0, 0), (GLIDER, 480, 100), (block, 484, 110))[None]
    fresh = (sifting := sifter_for("Life", shape)).tally(cells, 0)
    sifting.tally(np.array([placed(shape, (it, 0, 0)) for it in (GLIDER, block, pond)]), 0)
    assert sifting.tally(cells, 0) == fresh
    assert (fresh.unsettled, fresh.counts["xs8_6996"]) == ({0: "explodes"}, 66 * 66)


def test_a_sifter_is_whole_after_an_interruption(monkeypatch):
    cells, sifting = soups(300), sifter_for("Life")
    monkeypatch.setattr(sifter, "MOST_SIGHTINGS", 500)  # so that some soups are running
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(sifting, "_name_news", Mock(side_effect=KeyboardInterrupt))
        sifting.tally(cells, 0)
    assert sifting.tally(cells[::-1], 0) == sifter_for("Life").tally(cells[::-1], 0)


def test_results_depend_on_neither_the_batches_nor_what_is_remembered(monkeypatch):
    cells = soups(3000)
    whole = sifter_for("Life").tally(cells, 100)
    monkeypatch.setattr(sifter, "MOST_KNOWN", 50)
    sifting = sifter_for("Life")
    parts = [sifting.tally(cells[at : at + 100], 100 + at) for at in range(2900, -1, -100)]
    assert sum((Counter(it.counts) for it in parts), Counter()) == whole.counts
    for code, samples in whole.samples.items():
        assert samples == sorted(n for it in parts for n in it.samples.get(code, []))[:10]
    lifespans = {soup: age for it in parts for soup, age in it.lifespans.items()}
    assert whole.lifespans.items() <= lifespans.items()
    assert max(whole.lifespans.values()) == max(lifespans.values())


@pytest.mark.parametrize("target", targets.runnable_targets(), ids=lambda it: it.name)
def test_every_instruction_set(target, monkeypatch):
    wanted = sifter_for("Life").tally(soups(300), 0)
    monkeypatch.setattr(targets, "host_target", lambda: target)
    assert sifter_for("Life").tally(soups(300), 0) == wanted


def alone(cells, rule="Life"):
    return sifter_for(rule, cells.shape).tally(cells[None], 0)


@pytest.mark.parametrize(
    "target", ["2o$2o!", "3o!", "3o$o$bo!"], ids=["block", "blinker", "glider"]
)
def test_a_parked_glider_still_hits_or_misses_what_is_far_ahead(target):
    target, sifting, outcomes = cw.parse(target).to_numpy(), sifter_for("Life", (230, 230)), set()
    for lane in range(-9, 10):
        cells = np.zeros((230, 230), np.uint8)
        cells[:3, :3] = GLIDER
        cells[200:, 200 + lane :][: len(target), : target.shape[1]] = target
        cells[:3, 100:103] = cw.load("r-pentomino").to_numpy() * (lane % 2)  # keeps it running
        counts = sifting.tally(cells[None], 0).counts
        assert counts == expected(cells, "Life")
        outcomes.add(str(sorted(counts.items())))
    assert len(outcomes) > 4


def test_long_periods_and_lifespans():
    assert alone(cw.load("xp30_w33z8kqrqk8zzzw33").to_numpy()).counts == {
        "xp30_w33z8kqrqk8zzzw33": 1
    }
    assert alone(cw.load("xp14_j9d0d9j").to_numpy()).counts == {"xp14_j9d0d9j": 1}
    assert 5206 - 12 <= alone(cw.load("acorn").to_numpy()).lifespans[0] <= 5206 + 12


@pytest.mark.parametrize(
    ("rule", "shape", "seed", "number", "rare"),
    [
        ("B36/S125", (30, 30), 25, 1987, "xp26_36c"),
        ("B013468/S02", (16, 16), 3, 805, "xq40_0o21zz06kq4z28nn82"),
    ],
    ids=["a population that is level by chance", "a ship whose exhaust is far behind it"],
)
def test_soups_that_hide_their_settling(rule, shape, seed, number, rare):
    cells = (np.random.default_rng(seed).random((number + 1, *shape))[-1] < 0.5).view(np.uint8)
    tally = alone(cells, rule)
    assert (tally.counts, tally.unsettled) == (expected(cells, rule), {})
    assert rare in tally.counts


def test_a_gun_grows_and_keeps_its_settled_objects():
    cells = np.pad(cw.load("gosper-gun").to_numpy(), ((12, 0), (0, 0)))
    cells[:3, :4] = cw.parse("b2o$o2bo$b2o!").to_numpy()
    tally = alone(cells)
    assert (tally.unsettled, tally.counts["xs6_696"], tally.lifespans) == ({0: "grows"}, 1, {})


def test_a_replicator_and_an_explosion_end():
    replicator = cw.parse("2b3o$bo2bo$o3bo$o2bo$3o!").to_numpy()
    assert alone(replicator, "B36/S23").unsettled.keys() == {0}
    assert set(sifter_for("B2/S").tally(soups(5), 0).unsettled.values()) == {"explodes"}


def test_a_two_state_table(tmp_path):
    lines = ["@RULE Tabled", "@TABLE", "n_states:2", "neighborhood:Moore", "symmetries:permute"]
    lines += [f"var {name}={{0,1}}" for name in "abcdefgh"]
    lines += ["0111000001", "1110000001", "1111000001", "1,a,b,c,d,e,f,g,h,0"]
    (path := tmp_path / "Tabled.rule").write_text("\n".join(lines))
    table, life = (sifter_for(rule).tally(soups(60), 0) for rule in (path, "Life"))
    assert table.counts == life.counts
