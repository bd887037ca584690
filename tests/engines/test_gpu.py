"""What is particular to the gpu engine: chunks, drivers and processes."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from worlds import assert_matches_reference, random_cells

import cellwright as cw
from cellwright import engines
from cellwright.base import device
from cellwright.engines.gpu import dispatch
from cellwright.engines.gpu import engine as gpu_engine
from cellwright.render import passes, pictures


def run_python(script, **environment):
    command = [sys.executable, "-c", f"import cellwright as cw\n{script}"]
    options = {"capture_output": True, "text": True, "timeout": 60}
    return subprocess.run(command, env=os.environ | environment, check=True, **options).stdout


@pytest.mark.parametrize("boundary", ["wrap", "dead"])
@pytest.mark.parametrize(
    ("rule", "shape", "binding"),
    [
        ("B1357/S1357", (200, 130), 1500),
        ("B1357/S1357", (11, 130), 100),
        ("13/135/4", (101, 77), 1500),
        ("1,3,5,7/0,2,4,6/3/M", (23, 6, 40), 1500),
    ],
)
def test_a_world_larger_than_one_binding(monkeypatch, rule, shape, binding, boundary):
    monkeypatch.setattr(gpu_engine, "binding_bytes", lambda: binding)
    soup = cw.soup(shape, seed=3)
    assert len(cw.World(soup, rule, engine="gpu")._simulation.engine()._chunks) > 2
    for source in (soup, random_cells(shape, rule)):
        assert_matches_reference(source, rule, "gpu", [19, 2], boundary=boundary)


def test_a_line_larger_than_a_binding_is_refused(monkeypatch):
    monkeypatch.setattr(gpu_engine, "binding_bytes", lambda: 100)
    with pytest.raises(cw.CellwrightError, match="too wide for this GPU"):
        cw.World(np.ones((9, 999), bool), engine="gpu").step()


def test_dispatches_of_more_groups_than_one_dimension_holds(monkeypatch):
    monkeypatch.setattr(dispatch, "MOST_GROUPS", 2)
    assert_matches_reference(cw.soup((500, 2000), seed=1), "B3/S23", "gpu", [9])


@pytest.mark.parametrize("rule", ["B3/S23", "4-7/6-8/10/M"])
def test_the_shaders_for_a_discrete_nvidia_card(monkeypatch, rule):
    card = replace(device.best_adapter(), name="NVIDIA", kind="DiscreteGPU")
    shared = device.shared_device()
    monkeypatch.setattr(device, "best_adapter", lambda: card)
    monkeypatch.setattr(device, "_device_of", lambda _: shared)
    monkeypatch.setattr(engines, "LEAST_CELLS_FOR_GPU", 1000)
    cells = random_cells((9, 70, 100)[-cw.Rule(rule).ndim :], rule)
    assert_matches_reference(cells, rule, "gpu", [13])
    world = cw.World(cells, rule)
    world.step()
    assert world.engine == "gpu"


def test_worlds_started_on_several_threads_share_one_device():
    script = """
from concurrent.futures import ThreadPoolExecutor
def last_count(_):
    return cw.World(cw.soup((64, 64), seed=1), engine="gpu").populations(9)[-1]
print(len(set(ThreadPoolExecutor(4).map(last_count, range(4)))))
"""
    assert run_python(script) == "1\n"


def test_auto_never_prefers_a_software_adapter(monkeypatch):
    monkeypatch.setattr(engines, "LEAST_CELLS_FOR_GPU", 1)
    monkeypatch.setattr(device, "best_adapter", lambda: device.Adapter("", "", "CPU", None))
    world = cw.World(np.ones((9, 9), bool))
    world.step()
    assert world.engine == "cpu"


@pytest.mark.skipif(sys.platform != "linux", reason="hides Linux's drivers")
def test_without_a_driver_gpu_says_what_to_install_and_auto_works():
    script = """
cw.World(cw.soup((8192, 8192), seed=1)).step()
try:
    cw.World(cw.soup((8, 8)), engine="gpu").step()
except cw.CellwrightError as error:
    print(error)
"""
    hidden = ("VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES")
    assert "mesa-vulkan-drivers" in run_python(script, **dict.fromkeys(hidden, "/missing.json"))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_gpu_inherited_through_a_fork_raises():
    script = """
import os
world = cw.World(cw.soup((64, 64), seed=1), engine="gpu")
world.step()
if os.fork() == 0:
    for use in (world.step, world.to_numpy, cw.World(cw.soup((8, 8)), engine="gpu").step):
        try:
            use()
        except cw.CellwrightError as error:
            print(error, flush=True)
    del world, use
    raise SystemExit
os.wait()
"""
    assert run_python(script).count("forked") == 3


@pytest.fixture
def rejecting_card(monkeypatch):
    """A discrete card whose driver fails on every shader that has the text in `faults`."""
    card, shared = replace(device.best_adapter(), kind="DiscreteGPU"), device.shared_device()
    create, faults = shared.create_shader_module, []

    def spoilt(code, **options):
        return create(code=code + "\nfn (" * any(it in code for it in faults), **options)

    monkeypatch.setattr(device, "best_adapter", lambda: card)
    monkeypatch.setattr(device, "_device_of", lambda _: shared)
    monkeypatch.setattr(engines, "LEAST_CELLS_FOR_GPU", 1000)
    monkeypatch.setattr(shared, "create_shader_module", spoilt)
    for cache in (dispatch.pipeline, passes._module, passes._render_pipeline):
        cache.cache_clear()
    return faults


@pytest.mark.parametrize("shader", ["advance_strip", "fill_halo", "fn survey", "fn sow"])
def test_a_rejected_shader_is_one_line_and_auto_falls_back(rejecting_card, shader):
    rejecting_card.append(shader)
    soup = cw.soup((40, 70), seed=1)
    with pytest.raises(cw.CellwrightError, match=r"\A.{,99} rejected a shader: .{,160}\Z"):
        cw.World(soup, engine="gpu").step()
    world = cw.World(soup)
    with pytest.warns(UserWarning, match="using the cpu engine"):
        counts = world.populations(9)
    assert world.engine == "cpu"
    assert counts.tolist() == cw.World(soup, engine="reference").populations(9).tolist()


def test_a_view_whose_shader_is_rejected_says_so(rejecting_card):
    rejecting_card.append("@fragment")
    with pytest.raises(cw.CellwrightError, match=r"rejected a shader: .*expected identifier"):
        cw.World(cw.soup((9, 9), seed=1)).render(view="cubes", resolution=(32, 32))


def test_a_flat_picture_is_still_drawn(rejecting_card):
    rejecting_card.append("@fragment")
    pictures._renderer.cache_clear()
    with pytest.warns(UserWarning, match="drawing without the GPU"):
        image = cw.World(cw.load("xs4_33")).render(scale=1, palette=["#000000", "#ffffff"])
    assert (np.asarray(image).max(axis=2) > 128).sum() == 4
