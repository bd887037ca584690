"""A resting window refines its picture by path tracing."""

import numpy as np
import wgpu
from viewing import User

import cellwright as cw
from cellwright.base import device
from cellwright.render import pictures, tracing
from cellwright.viewer import quality, stage

LOOK = {"samples": 8, "floor": True, "glow": 1}


def user():
    return User(cw.soup((8, 8, 8), 0.3, seed=1), "4/4/2/M", **LOOK)


def test_a_resting_picture_improves_in_steps_until_it_is_the_still(monkeypatch):
    monkeypatch.setattr(quality, "REST_SECONDS", -1)
    monkeypatch.setattr(stage, "TRACING_SECONDS", 0)
    gpu, shown, show = device.shared_device(), [], tracing.Tracing.show
    usage = wgpu.TextureUsage.RENDER_ATTACHMENT | wgpu.TextureUsage.COPY_SRC
    readable = gpu.create_texture(size=(40, 30, 1), format=stage.FORMAT, usage=usage)

    def noting(it, _, format):
        shown.append(it.paths_done)
        show(it, readable.create_view(), format)

    viewer = user().viewer
    viewer.viewpoint.resize((40, 30))
    shot, window = viewer.viewpoint.shot, stage.Stage(viewer.viewpoint)
    expected = pictures.picture(viewer.simulation.view(), shot)
    monkeypatch.setattr(tracing.Tracing, "show", noting)
    monkeypatch.setattr(tracing, "MOST_DISPATCHES", 1)
    for _ in range(3):
        window.update(shot, moving=True)
    assert shown == []
    for _ in range(99):
        window.update(shot, moving=False)
    assert shown == [4, 8] and not window.wants_polish(moving=False)
    data = gpu.queue.read_texture({"texture": readable}, {"bytes_per_row": 160}, (40, 30, 1))
    np.testing.assert_array_equal(np.reshape(data, (30, 40, 4))[..., :3], expected)


def test_the_light_outlasts_the_camera():
    viewpoint = user().viewer.viewpoint
    viewpoint.orbit(10, 0)
    assert {name: getattr(viewpoint.look(), name) for name in LOOK} == LOOK
    viewpoint.frame()
    assert (viewpoint.shot.paths, viewpoint.shot.floor, viewpoint.shot.glow) == (8, True, 1)
