"""An exported page runs in Firefox both ways, with the right cells and at its set speed."""

import firefox
import pytest

import cellwright as cw
from cellwright.cli import main

PATIENCE = 120  # seconds
STRETCH = 2  # seconds over which a speed is measured
TOLERANCE = 0.15


@pytest.mark.parametrize("webgpu", [True, False], ids=["webgpu", "wasm"])
@pytest.mark.parametrize(
    ("rule", "shape", "speed"), [("B3/S23", (64, 64), 30), ("4-9/5-8/2/M", (12, 12, 12), 15)]
)
def test_a_page_runs_at_its_set_speed(rule, shape, speed, webgpu, tmp_path):
    page, size = tmp_path / "page.html", "x".join(map(str, shape))
    options = ["--rule", rule, "--size", size, "--density", "0.2", "--seed", "1"]
    assert main(["export", *options, "-o", str(page)]) == 0

    # A busy machine slows a page now and then, so wait for one stretch at the right speed.
    seen, rates, wanted = [], [], pytest.approx(speed, rel=TOLERANCE)
    with firefox.readings(page, PATIENCE, webgpu) as readings:
        for now in readings:
            seen.append(now)
            if earlier := [it for it in seen if it.seconds <= now.seconds - STRETCH]:
                then = earlier[-1]
                rates.append((now.generation - then.generation) / (now.seconds - then.seconds))
                if rates[-1] == wanted:
                    break
    assert wanted in rates, f"at best {max(rates, default=0):.1f} generations a second"
    assert {it.on_gpu for it in seen} == {webgpu}
    assert all(it.generation <= speed * it.seconds for it in seen)  # no load can put it ahead

    world = cw.World(cw.soup(shape, density=0.2, seed=1), rule, engine="reference")
    expected = world.populations(seen[-1].generation)
    assert expected[-1] > 0
    assert [it.population for it in seen] == [expected[it.generation] for it in seen]
