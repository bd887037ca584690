"""1D worlds: Wolfram's codes, their files, and their space-time diagrams."""

import pickle
import warnings

import numpy as np
import pytest

import cellwright as cw
from cellwright.engines import past


def history(row, number, generations, states=2, reach=1, totalistic=False, mode="wrap"):
    rows = [[int(it) for it in row]]
    for _ in range(generations):
        padded = np.pad(rows[-1], reach, mode).tolist()
        windows = (padded[x : x + 2 * reach + 1] for x in range(len(row)))
        cases = (sum(it) if totalistic else int("".join(map(str, it)), states) for it in windows)
        rows.append([number // states**case % states for case in cases])
    return np.array(rows)


def noise(length, states=2):
    return np.random.default_rng(length).integers(0, states, length)


def pixels(world):
    return np.asarray(world.render(scale=1))[..., 0] > 127


def test_all_256_elementary_rules():
    for number in range(256):
        found = cw.World(noise(31), f"E{number}", engine="reference").record(3)
        np.testing.assert_array_equal(found, history(noise(31), number, 3))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("E1", (1, 2, 1, False)),
        ("E110", (110, 2, 1, False)),
        ("E7283936483291,K3,R1", (7283936483291, 3, 1, False)),
        (f"E{7**180},K2,R4", (7**180, 2, 4, False)),
        ("T777,K3,R1", (777, 3, 1, True)),
        ("T88,K2,R3", (88, 2, 3, True)),
    ],
    ids=lambda it: str(it)[:12],
)
@pytest.mark.parametrize("boundary", ["wrap", "dead"])
def test_the_codes_on_every_engine(text, code, boundary, fast_engine):
    row = noise(131, code[1])
    expected = history(row, code[0], 6, *code[1:], "wrap" if boundary == "wrap" else "constant")
    world = cw.World(row, text, boundary=boundary, engine=fast_engine)
    np.testing.assert_array_equal(world.record(6), expected)
    assert (world.population, str(world.rule)) == (np.count_nonzero(expected[-1]), text)


@pytest.mark.parametrize("name", ["auto", "reference", "tiles", "hashlife"])
def test_rule_90_on_the_infinite_line(name):
    world = cw.World(cw.Pattern([1], "E90", position=[-5]), engine=name)
    world.step(3000)
    world.paste([1, 1], at=[10**4])
    assert world.population == 2 ** (3000).bit_count() + 2
    assert (world.position, world.shape) == ((-3005,), (13007,))


@pytest.mark.parametrize("text", ["Rule 30", "rule30", "e30", "E30,K2,R1", "W30", cw.Rule("W30")])
def test_spellings(text):
    assert cw.World(noise(9), text).rule == cw.Pattern(noise(9), text).rule == cw.Rule("E30")


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (lambda: cw.Rule("E256"), "from 0 to 255"),
        (lambda: cw.Rule("T2187,K3"), "from 0 to 2186"),
        (lambda: cw.Rule("E1,K9,R9"), "more than 65,536"),
        (lambda: cw.Rule("E30:T9,9"), "one row"),
        (lambda: cw.Rule("W31"), "E31 runs it"),
        (lambda: cw.World(np.ones((2, 5)), "E30"), "have 2 rows"),
        (lambda: cw.World(np.ones(5)), "such as E30"),
        (lambda: cw.World(np.ones(5), "Life"), "the cells are 1D"),
        (lambda: cw.World(cw.Pattern([1]), "E1"), "give it a size"),
        (lambda: cw.census(cw.Pattern([1], "E4")), "1D"),
    ],
)
def test_refusals(start, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        start()


def test_a_users_rule_file_wins(tmp_path):
    (tmp_path / "E30.rule").write_text(
        "@RULE E30\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
    )
    assert cw.Rule("E30", rule_dir=tmp_path).ndim == 2


@pytest.mark.parametrize("extension", [".rle", ".npz"])
@pytest.mark.parametrize("boundary", ["wrap", "dead", "infinite"])
@pytest.mark.parametrize("rule", ["T777,K3", cw.rule(lambda cell: cell.at(1), states=3, ndim=1)])
def test_files_and_pickles(rule, boundary, extension, tmp_path):
    world = cw.World(noise(41, 3), rule, boundary=boundary)
    world.step(7)
    world.save(path := tmp_path / f"line{extension}")
    for copy in (cw.load(path), pickle.loads(pickle.dumps(world.snapshot()))):
        assert (copy, copy.generation) == (world.snapshot(), 7)


def test_identify_and_batches():
    found = cw.identify(cw.Pattern([1], "E2"))
    assert (found.kind, found.period, found.displacement) == ("spaceship", 1, (-1,))
    rows = np.stack([noise(12), noise(12)[::-1]])
    batch = cw.Batch(rows, ["E30", "E110"])
    alone = [cw.identify(it).period for it in batch]
    assert [it.period for it in cw.identify(batch)] == alone
    np.testing.assert_array_equal(batch.record(5)[:, 1], history(rows[1], 110, 5))


def test_a_picture_is_the_diagram_however_the_steps_fell():
    world = cw.World(noise(60), "E30")
    for generations in (1, 20, 9):
        world.step(generations)
        np.testing.assert_array_equal(pixels(world), history(noise(60), 30, world.generation))
    before = pixels(world)
    world.paste(np.ones(60))
    world = cw.World(world.snapshot())
    world.step(3)
    np.testing.assert_array_equal(pixels(world), np.vstack([before[:-1], history([1] * 60, 30, 3)]))


def test_a_long_diagram_shows_its_end_and_says_so(monkeypatch):
    monkeypatch.setattr(past, "MOST_ROWS", 50)
    monkeypatch.setattr(past, "GENERATIONS_BETWEEN_STARTS", 20)
    world = cw.World(noise(33), "E30")
    for _ in range(30):
        world.step(7)
    with pytest.warns(UserWarning, match="only the last 50 generations"):
        np.testing.assert_array_equal(pixels(world), history(noise(33), 30, 210)[-50:])
    assert len(world._simulation._past._starts) < 6


def test_w30_says_when_it_has_no_room():
    with pytest.warns(UserWarning, match="one row has no room.*E30"):
        cw.World(noise(20)[None], "W30").step()
    world = cw.World(cw.Pattern([[1]]), "W30", shape=(10, 30))
    with warnings.catch_warnings(action="error"):
        world.step(9)
    with pytest.warns(UserWarning, match="come round to the first"):
        world.step()


def test_auto_takes_a_long_jump_of_a_regular_line_on_hashlife():
    world = cw.World(np.ones(1, np.uint8), "E90", boundary="infinite")
    world.step(2**30 + 7)
    assert (world.engine, world.population) == ("hashlife", 2**4)  # 2 for each set bit
    assert world.populations(9).tolist() == [2 ** (2**30 + n).bit_count() for n in range(7, 17)]
