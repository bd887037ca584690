"""Time, history and pacing, with no screen."""

import random

import numpy as np
import pytest

import cellwright as cw
from cellwright.base.errors import OutOfRoom
from cellwright.viewer import drawing
from cellwright.viewer.history import OVERHEAD
from cellwright.viewer.pace import FLAT_OUT, Pace
from cellwright.viewer.session import Session


class Clock:
    """Each reading is `tick` later than the last."""

    def __init__(self, tick=0.0):
        self.now, self.tick = 0.0, tick

    def __call__(self):
        self.now += self.tick
        return self.now


def opened(source=None, rule=None, engine="reference", boundary=None, **options):
    source = cw.soup((16, 20), 0.4, seed=3) if source is None else source
    world = cw.World(source, rule, engine=engine, boundary=boundary)
    return world, Session(world._simulation, "test", **options)


def state(world):
    return world.generation, str(world.rule), world.position, world.to_numpy().tolist()


def dab(session, cell):
    with session.editing("drawing") as simulation:
        drawing.paint(simulation, [cell], (3, 3), 1)


@pytest.mark.parametrize("boundary", ["wrap", "infinite"])
def test_stepping_back_retraces_edits_and_rule_changes(engine, boundary):
    world, session = opened(engine=engine, boundary=boundary, clock=Clock(0.03))
    past = []
    for generation in range(20):
        if generation in (0, 4, 5, 13):
            dab(session, (generation % 7 + 2, 9))
        if generation in (8, 13):
            session.set_rule(cw.Rule("345/2/4" if generation == 8 else "B3/S23"))
        past.append(state(world))
        session.step()
    for expected in reversed(past):
        session.step_back()
        assert state(world) == expected
        assert session.population == world.population
    with pytest.raises(cw.CellwrightError, match="generation 0 is the earliest"):
        session.step_back()


@pytest.mark.parametrize("seed", range(8))
def test_no_mixture_of_actions_makes_the_past_wrong(seed):
    chance = random.Random(seed)
    world, session = opened(clock=Clock(0.02), budget=40 * OVERHEAD)
    past, steps_back = {}, 0  # each generation as it was when it was last stepped from
    for _ in range(400):
        action = chance.choices(
            ["step", "back", "draw", "rule", "undo", "redo", "restart"], [30, 20, 6, 3, 9, 9, 1]
        )[0]
        if action == "step":
            past[world.generation] = state(world)
            session.step()
        elif action == "back" and session.can_step_back:
            session.step_back()
            assert state(world) == past[world.generation]
            steps_back += 1
        elif action == "draw":
            dab(session, (chance.randrange(16), chance.randrange(20)))
        elif action == "rule":
            session.set_rule(cw.Rule(chance.choice(["B3/S23", "B36/S23", "345/2/4"])))
        elif action == "undo" and session.history.changes:
            session.undo()
        elif action == "redo" and session.history.undone:
            session.undo(redo=True)
        elif action == "restart":
            session.restart()
        assert session.history.size <= session.history.budget
    assert steps_back > 30


def test_a_long_replay_leaves_a_keyframe_near_its_end():
    world, session = opened(clock=Clock())
    for _ in range(100):
        before = state(world)
        session.step()
    session.step_back()
    assert state(world) == before
    assert [it.generation for it in session.history.keyframes] == [0, 83]


def test_the_budget_drops_the_oldest_generations():
    world, session = opened(clock=Clock(1), budget=7 * OVERHEAD)
    for _ in range(100):
        session.step()
    while session.can_step_back:
        session.step_back()
    assert 50 < world.generation < 99
    expected, _ = opened()
    expected.step(world.generation)
    assert state(world) == state(expected)


def test_a_world_beyond_the_budget_still_runs_and_restarts():
    world, session = opened(budget=100)
    start = state(world)
    session.step()
    dab(session, (3, 3))
    assert (session.can_step_back, session.history.size) == (False, 0)
    session.restart()
    assert state(world) == start


def test_undo_and_redo_retrace_each_kind_of_change():
    world, session = opened()
    session.step()
    before = []
    for change in (
        lambda: dab(session, (3, 3)),
        session.step_back,  # past the drawing, which would otherwise be lost
        lambda: session.set_rule(cw.Rule("B2/S")),
        lambda: session.begin("new soup", session.origin.new_soup(world.rule._transition, 0.2)),
        lambda: session.set_rule(cw.Rule("4/4/5/M")),
    ):
        before.append(state(world))
        change()
    assert world.shape == (96, 96, 96)
    after = [*before[1:], state(world)]
    for redo, states in ((False, before[::-1]), (True, after)):
        for expected in states:
            session.undo(redo=redo)
            assert state(world) == expected
        with pytest.raises(cw.CellwrightError, match=f"nothing to {'redo' if redo else 'undo'}"):
            session.undo(redo=redo)


def test_a_new_edit_ends_redoing_and_a_restart_keeps_what_was_redone():
    world, session = opened(np.zeros((9, 9), int))
    dab(session, (4, 4))
    drawn = state(world)
    session.undo()
    session.undo(redo=True)
    session.step()
    session.restart()
    assert state(world) == drawn
    session.undo()
    dab(session, (1, 1))
    assert not session.history.undone


def test_restart_keeps_the_rule_and_what_was_drawn_at_the_start():
    world, session = opened(np.zeros((9, 9), int))
    dab(session, (4, 4))
    drawn = world.to_numpy().tolist()
    session.step()
    dab(session, (1, 1))
    session.set_rule(cw.Rule("B36/S23"))
    session.restart()
    assert state(world) == (0, "B36/S23", (0, 0), drawn)


def test_states_that_a_new_rule_lacks_die_and_are_reported():
    world, session = opened([[1, 2, 3, 4, 4]], "/2/5")
    assert session.set_rule(cw.Rule("/2/3")).startswith("3 dying cells")
    assert world.to_numpy().tolist() == [[1, 2, 0, 0, 0]]
    session.undo()
    assert world.to_numpy().tolist() == [[1, 2, 3, 4, 4]]


def test_a_refused_change_loses_nothing(monkeypatch):
    world, session = opened(cw.parse("bo$2bo$3o!"))
    session.step()
    before = state(world)
    with pytest.raises(cw.CellwrightError, match="does not fit"):
        session.set_rule(cw.Rule("B3/S23:T2,2"))

    def no_room(*_):
        raise OutOfRoom("there is", "no room")

    with monkeypatch.context() as patch:
        patch.setattr("cellwright.engines.start", no_room)
        for change in (
            session.restart,
            session.step_back,
            lambda: session.set_rule(cw.Rule("B2/S")),
        ):
            with pytest.raises(OutOfRoom):
                change()
            assert state(world) == before
    assert not session.history.changes
    session.step_back()
    assert world.to_numpy().tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def test_changes_from_python_are_noticed_and_never_replayed():
    world, session = opened()
    session.step()
    world.paste([[1, 1, 1]], at=(2, 2))
    world.step(3)
    assert session.changed_elsewhere
    session.catch_up()
    assert (session.population, session.can_step_back) == (world.population, False)


@pytest.mark.parametrize(("speed", "expected"), [(1, 10), (30, 300), (1000, 10_000)])
def test_the_speed_is_met_whatever_the_frame_rate(speed, expected):
    for frames_a_second in (4, 64):
        clock, batches = Clock(), []
        pace = Pace(speed, clock)
        for _ in range(10 * frames_a_second):
            clock.now += 1 / frames_a_second
            pace.run(lambda count, _, batches=batches: batches.append(count) or count, 0.01)
        assert sum(batches) == expected
        assert pace.rate == pytest.approx(speed, rel=0.05)


@pytest.mark.parametrize("speed", [16000, FLAT_OUT])
@pytest.mark.parametrize("cost", [0.0001, 0.003, 0.5])
def test_a_frame_stops_stepping_when_its_time_is_up(speed, cost):
    clock, frames = Clock(), []
    pace = Pace(speed, clock)

    def advance(generations, _):
        clock.now += generations * cost
        return generations

    for _ in range(30):
        clock.now += 0.05
        began = clock.now
        pace.run(advance, 0.02)
        frames.append(clock.now - began)
    assert min(frames) > 0.019
    assert max(frames) < max(0.031, 1.01 * cost)


@pytest.mark.parametrize(
    ("old", "new", "expected", "remark"),
    [
        ("LifeHistory", "B3/S23", [1, 0, 1, 0, 1, 0, 1], "3 marked dead cells"),
        ("LifeHistory", "23/3/9", [1, 0, 1, 0, 1, 0, 1], "3 marked dead cells"),
        ("23/3/7", "LifeHistory", [1, 0, 0, 0, 0, 0, 1], "5 dying cells"),
    ],
)
@pytest.mark.parametrize("engine", ["cpu", "hashlife"])
def test_a_change_of_rule_keeps_the_live_cells_and_revives_none(engine, old, new, expected, remark):
    world, session = opened([[1, 2, 3, 4, 5, 6, 1]], old, engine, "infinite")
    assert session.set_rule(cw.Rule(new)).startswith(remark)
    assert world.to_numpy().tolist() == [expected]


def test_a_new_soup_has_the_states_of_a_cyclic_rule():
    world, session = opened()
    session.set_rule(cw.Rule("R1/T1/C5/NN"))
    session.begin("new soup", session.origin.new_soup(session.simulation.rule, 0.5))
    assert world.to_numpy().max() == 4
    session.step()
    session.set_rule(cw.Rule("Life"))
    session.restart()
    assert world.to_numpy().max() == 1
