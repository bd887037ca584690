"""`soup_census` counts what `census` does, however the soups are shared out."""

import pickle
from collections import Counter

import numpy as np
import pytest

import cellwright as cw
from cellwright.searching.soups import crew, lifespans, news, totals
from cellwright.searching.soups.sifter import Sifter, Tally

QUIET = {"seed": "k_test", "threads": 1, "progress": False}


def facts_of(haul):
    return list(haul.items()), haul.samples, haul.unsettled_soups, haul._estimates, haul.soups


@pytest.fixture(scope="module")
def highlife():
    return cw.soup_census("b36s23", 1500, **QUIET)


@pytest.mark.parametrize(
    ("rule", "symmetry"),
    [("b3s23", "C1"), ("b3s238", "D2_+1"), ("b2n3s23-q", "C1"), ("B2/S34H", "C2_4")],
)
def test_it_is_the_sum_of_each_soups_census(rule, symmetry):
    haul = cw.soup_census(rule, 5, symmetry=symmetry, **QUIET)
    each = [cw.census(haul.soup(number), 40_000) for number in range(5)]
    assert dict(haul) == sum(map(Counter, each), Counter())
    assert haul.samples == {code: [at for at in range(5) if code in each[at]] for code in haul}
    assert (haul.rule, haul.symmetry, haul.seed) == (cw.Rule(rule), symmetry, "k_test")
    assert list(haul.values()) == sorted(haul.values(), reverse=True)


@pytest.mark.parametrize(
    ("rule", "glider"), [("4-5/5/2/M", "xq4_3d-66-996"), ("5-7/6/2/M", "xq4_3d-153-153")]
)
def test_it_finds_bays_gliders(rule, glider):
    haul = cw.soup_census(rule, 3000, **QUIET)
    soup = haul.soup(haul.samples[glider][0])
    assert haul.names[glider] == "Bays' glider" and soup.shape == (16, 16, 16)
    assert glider in cw.census(soup)


def test_unsettled_soups_are_counted_and_listed(highlife):
    assert 0 < highlife.unsettled == len(highlife.unsettled_soups) < 30
    assert set(highlife.unsettled_soups.values()) <= {"grows", "explodes", "restless"}
    assert not highlife.unsettled_soups.keys() & highlife.lifespans.keys()


def test_workers_and_batches_change_nothing(highlife, monkeypatch):
    monkeypatch.setattr(crew, "SECONDS_WORTH_A_WORKER", 1e-6)
    monkeypatch.setattr(crew, "MOST_CELLS_A_BATCH", 256 * 7)
    own_tally, own = crew.Crew._own_tally, []

    def once_all_are_ready(self, sifter, batch):
        for future in list(self._running):
            future.result(120)
        own.extend(batch)
        return own_tally(self, sifter, batch)

    monkeypatch.setattr(crew.Crew, "_own_tally", once_all_are_ready)
    shared = cw.soup_census("b36s23", 1500, **QUIET | {"threads": 3})
    assert facts_of(shared) == facts_of(highlife) and len(own) < 1000


def test_a_small_census_starts_no_workers(monkeypatch):
    monkeypatch.setattr(crew.workers, "started", None)
    assert cw.soup_census(soups=10, threads=64, progress=False).soups == 10


def test_lifespans_are_exact(highlife):
    pentomino = cw.load("r-pentomino")
    assert lifespans.lifespan(pentomino, 1150, Sifter(pentomino.rule._transition, (3, 3))) == 1103
    assert list(highlife.lifespans.values()) == sorted(highlife.lifespans.values(), reverse=True)
    assert len(highlife.lifespans) == 10
    for number, lifespan in highlife.lifespans.items():
        counts = cw.World(highlife.soup(number)).populations(lifespan + 2000)
        assert np.array_equal(counts[lifespan:-840], counts[lifespan + 840 :])
        assert counts[lifespan - 1] != counts[lifespan - 1 + 840]


def test_a_haul_is_pickled_without_its_modules_name(highlife):
    data = pickle.dumps(highlife)
    again = pickle.loads(data)
    assert b"searching" not in data and facts_of(again) == facts_of(highlife)
    assert again.soup(3) == highlife.soup(3) and again.lifespans == highlife.lifespans


def test_an_omitted_seed_is_random_and_reported(capsys):
    one, other = (cw.soup_census(soups=3, threads=1) for _ in range(2))
    assert one.seed != other.seed and one.seed in capsys.readouterr().err
    assert cw.soup_census(soups=3, seed=one.seed, progress=False) == one


def test_an_explosive_rule_is_refused_alike_on_any_threads(tmp_path):
    messages = set()
    for threads in (1, 2):
        with pytest.raises(cw.CellwrightError, match="B2/S is explosive") as refusal:
            cw.soup_census("B2/S", 1e6, seed="a", threads=threads, folder=tmp_path / "new")
        messages.add(str(refusal.value))
    assert len(messages) == 1 and not list(tmp_path.iterdir())


def test_ctrl_c_keeps_the_census_of_the_first_soups(monkeypatch):
    def lines(self, codes):
        if self._totals.soups > 50:
            raise KeyboardInterrupt
        return []

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) as stop:
        patch.setattr(news.News, "lines", lines)
        cw.soup_census(soups=1e9, **QUIET)
    haul = stop.value.haul
    assert facts_of(haul) == facts_of(cw.soup_census(soups=haul.soups, **QUIET))


def test_the_totals_do_not_grow_with_the_soups():
    sums = totals.Totals()
    for first in range(0, 5000, 100):
        soups = range(first, first + 100)
        lasting = dict(zip(soups, soups, strict=True))
        sums.add(Tally({"a": 1}, {"a": [*soups]}, dict.fromkeys(soups, "grows"), lasting), 100)
    assert sums.samples == {"a": [*range(10)]} and sums.unsettled_counts == {"grows": 5000}
    assert sums.unsettled_samples == {"grows": [*range(1000)]} and len(sums.lifespans) <= 20


def test_only_rare_finds_are_news():
    sums = totals.Totals()
    paper = news.News(cw.Rule("Life")._transition, sums)
    samples = {"xp2_7": [3], "xs7_2596": [5], "xs6_bd": [1500], "xp15_4r4z4r4": [1700]}
    codes = sums.add(Tally(dict.fromkeys(samples, 1), samples, {}, {}), 2000)
    assert [*paper.lines(codes)] == [
        "soup 1,700: new p15 oscillator, xp15_4r4z4r4 (pentadecathlon)"
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"soups": 0}, "from 1 to 1e15"),
        ({"soups": 2.5}, "from 1 to 1e15"),
        ({"soups": 10**5000}, "from 1 to 1e15"),
        ({"symmetry": "C3"}, "the symmetry is one of"),
        ({"seed": b"a"}, "seed is text"),
        ({"seed": "a\nb"}, "printable"),
        ({"shape": (8, 8, 8)}, "is 3D, but B3/S23 is a 2D rule"),
        ({"density": 2}, "from 0 to 1"),
        ({"threads": 0}, "at least 1"),
        ({"folder": 3}, "is a path"),
        ({"rule": "B3/S23:T64,64"}, "leave out the suffix"),
        ({"rule": "WireWorld"}, "no census"),
    ],
    ids=lambda value: value if isinstance(value, str) else next(iter(value)),
)
def test_bad_input_is_refused(options, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.soup_census(**options)
