"""Steps of many generations, and worlds that only a tree can hold."""

import pytest

import cellwright as cw
from cellwright.base.box import Box
from cellwright.render.look import Look
from cellwright.viewer.app import Viewer
from cellwright.viewer.commands import BY_KEY, perform
from cellwright.viewer.pace import Pace, figure_text, step_text


def viewer_of(source, rule=None, engine="hashlife"):
    world = cw.World(cw.load(source) if isinstance(source, str) else source, rule, engine=engine)
    viewer = Viewer(world._simulation, Look(), "test")
    viewer.session.set_running(False)
    return world, viewer


def press(viewer, *keys):
    """Each key is followed by frames until the world is at rest."""
    for key in keys:
        perform(viewer, BY_KEY[key])
        while viewer.is_stepping:
            viewer.tick(0.01)
        assert viewer.notice is None or not viewer.notice.is_error, viewer.notice


@pytest.mark.parametrize("engine", ["auto", "hashlife"])
def test_the_step_doubles_and_halves_both_ways(engine):
    world, viewer = viewer_of("glider", engine=engine)
    press(viewer, "<", *">" * 61, "<", "N", "N")
    assert (world.generation, world.position) == (2**61, (2**59, 2**59))
    assert "paused at 2.305843e+18" in viewer.title
    press(viewer, "B")
    assert (world.generation, world.position) == (2**60, (2**58, 2**58))
    press(viewer, *"<" * 58, "B")
    assert (world.generation, world.position) == (2**60 - 4, (2**58 - 1,) * 2)
    press(viewer, *">" * 70, "B")
    assert world.generation == 0


@pytest.mark.parametrize("engine", ["cpu", "hashlife"])
def test_an_endless_step_gives_way_to_input(monkeypatch, engine):
    monkeypatch.setattr("cellwright.viewer.session.STEP_SECONDS", 0)
    world, viewer = viewer_of("glider", "B2/S", engine)
    press(viewer, *">" * 60)
    perform(viewer, BY_KEY["N"])
    viewer.tick(0)
    assert viewer.needs_tick()
    press(viewer, "Space")
    assert world.generation + viewer.session.pace.unfinished == 2**60
    assert viewer.session.population == world.population
    press(viewer, "B")
    assert (world.generation, viewer.session.pace.unfinished) == (0, 0)


def test_running_lands_on_whole_steps_however_it_is_cut_up():
    now, reached = [0.0], [0]
    pace = Pace(30, lambda: now[0])
    pace.shift_step(10)

    def advance(generations, _):
        reached[0] += (done := min(generations, 700))
        return done

    for _ in range(25):
        now[0] += 0.1
        pace.run(advance, 0.01)
        assert (reached[0] + pace.unfinished) % 1024 == 0
    assert reached[0] > 10 * 1024


def test_a_huge_world_has_a_past_and_can_be_edited():
    gun = cw.World(cw.load("gosper-gun"))
    gun.step(30 * 2**60)
    world, viewer = viewer_of(gun.snapshot(), "23/3/5")
    press(viewer, "N")
    assert 0 < viewer.session.history.size < 2**17
    viewer.set_rule("B3/S23")
    press(viewer, "U", "B")
    viewer.editor.select(Box(gun.position, (9, 18)))
    press(viewer, "Ctrl+C")
    assert cw.parse(viewer.clipboard.value).population == 20
    press(viewer, "Ctrl+A")
    with pytest.raises(cw.CellwrightError, match="too many to copy"):
        viewer.copy()
    press(viewer, "Delete")
    assert world.population == 0
    press(viewer, "U")
    assert world.population == 36 + 5 * 2**60
    viewer.errands.patience = None
    press(viewer, "T", "K", "J", "X", "T", "X")
    assert (
        world.to_numpy((gun.position, (9, 36))).tolist()
        == gun.to_numpy((gun.position, (9, 36))).tolist()
    )


def test_huge_figures_are_short():
    assert [step_text(2**n) for n in (0, 12, 60)] == ["1", "4,096", "2^60"]
    assert figure_text(10**4000) == "1.000000e+4000"
