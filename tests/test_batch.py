"""A batch does what its worlds do alone, on the reference engine."""

import copy
import dataclasses
import pickle
import signal
import sys

import numpy as np
import pytest

import cellwright as cw
from cellwright.analysis import lifetimes
from cellwright.compiler.native.targets import runnable_targets
from cellwright.engines.batch import lanes, packed
from cellwright.engines.batch.packed import PackedEngine
from cellwright.engines.batch.separate import SeparateEngine

# Rules, shape and boundary. Where there are several rules, the worlds take them in turn.
IN_LANES = [
    (["B3/S23"], (8, 16), "wrap"),
    (["B3/S23"], (7, 19), "dead"),
    (["B3/S23"], (1, 5), "wrap"),
    (["B3/S23"], (2, 1), "wrap"),
    (["B3/S23:T9+2,7"], (7, 9), None),
    (["B3/S23:K9*,7"], (7, 9), None),
    (["B3/S23:C9,7"], (7, 9), None),
    (["B3/S23:S8"], (8, 8), None),
    (["B013/S23"], (9, 6), "wrap"),
    (["B013/S23"], (9, 6), "dead"),
    (["345/2/6"], (9, 11), "wrap"),
    (["B2/S34H"], (9, 11), "dead"),
    (["B2-a/S12"], (9, 11), "wrap"),
    (["W30"], (9, 11), "dead"),
    (["4-7/6-8/10/M"], (4, 5, 6), "wrap"),
    (["1-2/1,3/2/N"], (5, 3, 4), "dead"),
    (["B3/S23", "B36/S125", "B0/S8"], (9, 11), "wrap"),
    (["B3/S23", "345/2/4", "/2/3", "12/34/256"], (9, 11), "dead"),
    (["B3/S23", "B2-a/S12", "B2ce3/S1e23/4"], (9, 11), "dead"),
    (["B3/S23", "B2-a/S12", "W30", "B2ce3/S1e23/4"], (9, 11), "wrap"),
    (["4-5/5/2/M", "4/4/5/M", "9-26/5-7,26/3/M"], (4, 5, 6), "wrap"),
]
SEPARATE = [
    (["B013/S23:P9,7"], (7, 9), None),
    (["WireWorld"], (9, 11), "wrap"),
    (["R2,C3,M1,S5..12,B6..9,NM"], (9, 11), "dead"),
    (["LifeHistory"], (9, 11), "wrap"),
    (["WireWorld", "B3/S23"], (9, 11), "wrap"),
]
GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], np.uint8)


def ensemble(rules, shape, count, seed=1):
    """Soups of every density, and a rule for each."""
    random = np.random.default_rng(seed)
    rules = [rules[index % len(rules)] for index in range(count)]
    states = {rule: cw.Rule(rule).states for rule in set(rules)}
    soups = [
        (random.random(shape) < random.random())
        * np.where(random.random(shape) < 0.7, 1, random.integers(0, states[rule], shape))
        for rule in rules
    ]
    return np.array(soups, np.uint8), rules


def alone(soups, rules, boundary=None, engine="reference"):
    pairs = zip(soups, rules, strict=True)
    return [cw.World(soup, rule, boundary=boundary, engine=engine) for soup, rule in pairs]


def check_steps(case, engine, count):
    rules, shape, boundary = case
    soups, rules = ensemble(rules, shape, count)
    batch = cw.Batch(soups, rules, boundary=boundary, engine=engine)
    worlds = alone(soups, rules, boundary)
    assert np.array_equal(batch.record(3, 2), np.stack([it.record(3, 2) for it in worlds], 1))
    assert np.array_equal(batch.populations(3), np.stack([it.populations(3) for it in worlds], 1))
    assert batch.population.tolist() == [it.population for it in worlds]
    assert list(batch) == [it.snapshot() for it in worlds]
    assert (batch.generation, batch[-1].generation, batch.engine) == (6, 6, engine)
    assert list(pickle.loads(pickle.dumps(batch))) == list(batch)
    return batch


@pytest.fixture
def always_in_lanes(monkeypatch):
    monkeypatch.setattr(packed, "START_SECONDS", 1e9)
    monkeypatch.setattr(lifetimes, "ALONE_SECONDS", (1e9, 0, 0))


@pytest.mark.parametrize("engine", ["cpu", pytest.param("gpu", marks=pytest.mark.slow)])
@pytest.mark.parametrize("case", IN_LANES, ids=str)
def test_worlds_in_lanes(case, engine):
    assert isinstance(check_steps(case, engine, 131)._engine, PackedEngine)


@pytest.mark.parametrize("case", [*SEPARATE, IN_LANES[-1]], ids=str)
def test_worlds_of_any_rule(case, engine):
    check_steps(case, engine, 5)


@pytest.mark.parametrize("target", runnable_targets(), ids=lambda it: it.name)
def test_every_instruction_set(target, monkeypatch):
    monkeypatch.setattr(lanes, "host_target", lambda: target)
    check_steps((["B3/S23", "345/2/4"], (5, 13), "wrap"), "cpu", 520)
    check_identities(*ensemble(["B3/S23"], (6, 6), 40), None, 100)


def test_threads_and_splitting_change_nothing(monkeypatch):
    monkeypatch.setattr(lanes, "SECONDS_WORTH_A_THREAD", 1e-9)
    soups = np.random.default_rng(2).random((9000, 32, 32)) < 0.4
    one, many = cw.Batch(soups, threads=1), cw.Batch(soups, threads=3)
    table = one.populations(300)
    many.step(1)
    assert np.array_equal(many.populations(299), table[1:])
    assert np.array_equal(many.to_numpy(), one.to_numpy())
    assert np.array_equal(table[:, -1], alone(soups[-1:], ["Life"])[0].populations(300))


def test_a_batch_passes_through_the_gpu_in_parts(monkeypatch):
    monkeypatch.setattr("cellwright.engines.batch.gpu.MOST_PART_BYTES", 1)
    monkeypatch.setattr("cellwright.engines.batch.gpu.GENERATIONS_A_SUBMISSION", 1)
    check_steps((["B3/S23", "/2/3"], (20, 17), "wrap"), "gpu", 300)


@pytest.mark.parametrize("shape", [(300, 300), (800, 800)])
def test_a_few_large_worlds_leave_the_lanes(shape):
    soups, rules = ensemble(["B36/S23"], shape, 4)
    batch, worlds = cw.Batch(soups, rules, threads=2), alone(soups, rules, engine="cpu")
    assert np.array_equal(
        batch.record(200, 200), np.stack([it.record(200, 200) for it in worlds], 1)
    )
    assert isinstance(batch._engine, SeparateEngine)


def test_many_rules_apart_share_a_circuit_and_keep_their_names():
    rules = [f"B03{'45678'[n % 5]}/S2{'345'[n % 3]}:P9,7" for n in range(15)]
    check_steps((rules, (7, 9), None), "cpu", 15)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no timer signal")
@pytest.mark.parametrize("rule", ["B2/S", "R2,C2,M1,S5..12,B6..9,NM"])
def test_after_ctrl_c_every_world_is_of_one_generation(rule):
    soups, rules = ensemble([rule], (16, 16), 200)
    batch = cw.Batch(soups, rule)
    batch.step()
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.3)
            batch.step(10**30)
    finally:
        signal.signal(signal.SIGALRM, before)
    for index, world in list(enumerate(alone(soups, rules, engine="cpu")))[::40]:
        world.step(batch.generation)
        assert batch[index] == world.snapshot()


def test_patterns_bring_their_rules_grids_and_notes():
    worlds = [cw.World(cw.soup((6, 7), seed=n), f"B3/S2{n + 3}", boundary="dead") for n in range(3)]
    for world in worlds:
        world.step(2)
    batch = cw.Batch(world.snapshot() for world in worlds)
    assert list(batch) == [world.snapshot() for world in worlds]
    assert (len(batch), batch.generation, batch[2].seed) == (3, 2, 2)
    assert repr(batch) == "<Batch: 3 worlds, 3 rules on a 7x6 grid with dead edges, generation 2>"
    other = cw.Batch(batch, "B2/S", boundary="wrap")[0]
    assert (other.rule, other.boundary) == (cw.Rule("B2/S"), "wrap")


def test_each_world_draws_by_itself_from_the_seed(engine):
    @cw.rule(states=2)
    def flicker(cell):
        return 1 - cell.state if cell.chance(0.3) else cell.state

    starts = [cw.soup((8, 8), seed=5)] * 4
    batch = cw.Batch(starts, flicker, engine=engine, seed=1)
    worlds = [cw.World(start, engine="reference") for start in batch]
    batch.step(2)
    batch = pickle.loads(pickle.dumps(batch))
    assert np.array_equal(batch.record(3)[-1], [world.record(5)[-1] for world in worlds])
    assert len(set(batch)) == 4
    seeds = [[it.chance_seed for it in cw.Batch(starts, flicker, seed=n)] for n in (1, 5, None)]
    assert [world.chance_seed for world in worlds] == seeds[0] != seeds[1] == seeds[2]
    with pytest.raises(cw.CellwrightError, match="has chance"):
        cw.identify(batch)


def test_a_suffix_centres_the_worlds_in_its_grid():
    expected = cw.World(GLIDER, "B3/S23:T8,9").snapshot()
    assert cw.Batch([GLIDER], "B3/S23:T8,9")[0] == expected
    assert cw.Batch([cw.Pattern(GLIDER)], "B3/S23:T8,9")[0] == expected


@pytest.mark.parametrize("kind", [bool, np.uint8, np.int64, np.float32, object])
def test_arrays_are_copied_from_any_type_and_order(kind):
    soups = ensemble(["Life"], (5, 8), 4)[0]
    given = np.asfortranarray(soups.astype(kind))
    batch = cw.Batch(given)
    given[:] = 0
    copied = copy.copy(batch)
    batch.step()
    assert np.array_equal(copied.to_numpy(), soups) and copied.generation == 0


@pytest.mark.parametrize("shape", [(3, 5), (8, 16), (13, 17)])
def test_large_arrays_move_in_machine_code(shape, monkeypatch):
    for module in ("worlds", "gathering"):
        monkeypatch.setattr(f"cellwright.engines.batch.{module}.CELLS_WORTH_COMPILING", 1)
    soups = check_steps((["B3/S23"], shape, "wrap"), "cpu", 21).to_numpy()
    assert np.array_equal(cw.Batch(soups[:, ::-1]).to_numpy(), soups[:, ::-1])
    for corner in (0, -1):
        wrong = soups.copy()
        wrong[20, corner, corner] = 2
        with pytest.raises(cw.CellwrightError, match="world 20: the cells include state 2"):
            cw.Batch(wrong, "Life")


CELLS = np.zeros((2, 4, 4), np.uint8)
SOUP = cw.soup((4, 4), seed=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cw.Batch(CELLS[0]), "1D cells need a 1D rule"),
        (lambda: cw.Batch(CELLS, "4/4/5/M"), r"3D rule, so a batch is an array \[n, z, y, x\]"),
        (lambda: cw.Batch(CELLS[None]), "need a 3D rule"),
        (lambda: cw.Batch(CELLS[:0]), "has no cells"),
        (lambda: cw.Batch([]), "at least one world"),
        (lambda: cw.Batch(SOUP), "not Pattern"),
        (lambda: cw.Batch("glider"), "not str"),
        (lambda: cw.Batch([cw.World(SOUP)]), "not World"),
        (lambda: cw.Batch([SOUP, CELLS[0]]), "not both"),
        (lambda: cw.Batch([CELLS[0], GLIDER]), "differ in size"),
        (lambda: cw.Batch([SOUP, cw.soup((4, 5))]), "share one grid"),
        (lambda: cw.Batch([SOUP, cw.load("glider")]), "world 1: a batch needs a bounded grid"),
        (lambda: cw.Batch([[[0]], [[2]]], "Life"), "world 1: the cells include state 2"),
        (lambda: cw.Batch([[[2]], [[2]]], ["/2/3", "Life"]), "world 1: the cells include state 2"),
        (lambda: cw.Batch([[[0]], [[0.5]]]), "world 1: the array holds 0.5"),
        (lambda: cw.Batch([[[256]]]), "holds 256"),
        (lambda: cw.Batch([[["a"]]]), "booleans or whole numbers"),
        (lambda: cw.Batch(np.ma.masked_equal(CELLS, 0)), "masked"),
        (lambda: cw.Batch(CELLS, ["Life"]), "there are 1 for 2"),
        (lambda: cw.Batch(CELLS, ["Life", 3]), "world 1: a rule is text"),
        (lambda: cw.Batch(CELLS, ["Life", "B2/S1V"]), "one neighbourhood"),
        (lambda: cw.Batch(CELLS, ["Life", "B3/S23:P4,4"]), "share one grid"),
        (lambda: cw.Batch(CELLS, boundary="infinite"), "bounded grid"),
        (lambda: cw.Batch(CELLS, boundary="open"), "the boundary is one of"),
        (lambda: cw.Batch(CELLS, engine="hashlife"), "auto, reference, cpu, gpu"),
        (lambda: cw.Batch(CELLS, threads=0), "at least 1"),
        (lambda: cw.Batch(CELLS, seed=2**32), "below 2"),
        (lambda: cw.Batch(CELLS).step(-1), "at least 0"),
        (lambda: cw.Batch(CELLS)[2], "has no world 2"),
        (lambda: cw.Batch(CELLS)[:1], "must be a whole number"),
        (lambda: cw.Batch(CELLS).record(4, every=0), "at least 1"),
        (lambda: cw.Batch(CELLS).record(10**15), "of memory"),
        (lambda: cw.Batch(CELLS).populations(10**15), "of memory"),
        (lambda: cw.Batch(np.broadcast_to(False, (10**12, 99, 99))), "of memory"),
        (lambda: cw.Batch([cw.soup((10**7, 10**7))], "Life"), "of memory"),
    ],
)
def test_bad_input_is_refused_with_the_cause(call, message):
    with pytest.raises(cw.CellwrightError, match=message):
        call()


def check_identities(soups, rules, boundary, limit, engine="auto"):
    batch = cw.Batch(soups, rules, boundary=boundary, engine=engine)
    found = cw.identify(batch, limit)
    assert found == [cw.identify(it, limit) for it in alone(soups, rules, boundary, "cpu")]
    assert batch.generation == 0 and np.array_equal(batch.to_numpy(), soups)
    return found


@pytest.mark.parametrize("case", IN_LANES, ids=str)
def test_identities_in_lanes(case, always_in_lanes):
    rules, shape, boundary = case
    soups, rules = ensemble(rules, shape, 12)
    for limit in (9, 150):
        check_identities(soups, rules, boundary, limit)


@pytest.mark.parametrize("case", [*SEPARATE, IN_LANES[0]], ids=str)
def test_identities_on_every_engine(case, engine):
    rules, shape, boundary = case
    check_identities(*ensemble(rules, shape, 3), boundary, 40, engine)


@pytest.mark.parametrize("limit", [0, 1, 2, 3, 5, 64, 65, 66, 1000])
def test_identities_at_every_limit(limit, always_in_lanes):
    """Tiny tori are full of spaceships, ties between shifts, and cycles near the limit."""
    for shape in ((4, 4), (6, 7)):
        rules = ["B3/S23", "B2/S", "B34/S34", "B1357/S1357", "B36/S125", "/2/3"]
        check_identities(*ensemble(rules, shape, 24, seed=limit), None, limit)


@pytest.mark.parametrize("shape", [(16, 16), (23, 29)])
@pytest.mark.parametrize("limit", [4, 300, 1500])
def test_gliders_alone_and_beside_a_block(shape, limit, always_in_lanes):
    soups = np.zeros((3, *shape), np.uint8)
    soups[0, :3, :3], soups[1, :3, :3], soups[2, :3, :3] = GLIDER, GLIDER[::-1], GLIDER
    soups[2, 1:3, 9:11] = 1
    first, second, _ = check_identities(soups, ["Life"] * 3, None, limit)
    assert (first.name, first.displacement, second.displacement) == ("glider", (1, 1), (-1, 1))


def test_stragglers_are_searched_alone(monkeypatch):
    monkeypatch.setattr(lifetimes, "ALONE_SECONDS", (2e-5, 0, 0))
    monkeypatch.setattr("cellwright.analysis.batches.LEAST_WORLDS_AT_A_TIME", 25)
    monkeypatch.setattr("cellwright.analysis.batches.WORDS_AT_A_TIME", 1)
    check_identities(*ensemble(["B3/S23"], (16, 16), 60), None, 1000)


def test_an_identity_from_a_batch_is_an_ordinary_one():
    soup = np.pad(GLIDER, 3)
    batch, expected = cw.Batch([soup] * 6), cw.identify(cw.World(soup))
    found = cw.identify(batch)
    batch.step(5)  # what is worked out later is still of the worlds as they were
    assert type(found[0]) is type(expected) and "apgcode" not in vars(found[0])
    assert repr(found[0]) == repr(expected) and hash(found[1]) == hash(expected)
    assert dataclasses.asdict(found[2]) == dataclasses.asdict(expected)
    assert pickle.dumps(found[3]) == pickle.dumps(expected)
    assert copy.copy(found[4]) == dataclasses.replace(found[5]) == expected
    with pytest.raises(dataclasses.FrozenInstanceError):
        found[0].name = "other"
