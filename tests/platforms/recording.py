"""Write down the pipelines that the product makes: recording.py ADAPTER FILE.

It is a process of its own, because the product keeps its device and its pipelines.
"""

import itertools
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from families import WORLDS
from pipelines import Pipeline
from wgpu.backends.wgpu_native import GPUAdapter, GPUDevice, GPUShaderModule

import cellwright as cw
from cellwright.render.look import VIEWS

# The engine fits its shaders to the adapter: gates of two inputs or three, and the generations
# that one pass takes. So the adapter at hand passes for each kind in turn.
ADAPTERS = {
    "software": {"device": "Software", "adapter_type": "CPU"},
    "integrated": {"device": "Apple", "adapter_type": "IntegratedGPU"},
    "nvidia": {"device": "NVIDIA", "adapter_type": "DiscreteGPU"},
}
# By dimensions. A view may have a shader for one colour and for many, on each tiling.
PICTURED_RULES = {
    1: ["E30"],
    2: ["B3/S23", "345/2/4", "B2/S34H", "34/2/4H", "B45/S34L", "34/45/3L"],
    3: ["4-9/5-8/2/M", "4/4/5/M"],
}
# Each kind of circuit that a batch has, with a world's shape.
BATCHES = [
    (["B3/S23"], (4, 4)),
    (["B3/S23", "345/2/4"], (4, 4)),
    (["B3/S23", "B2-a/S12"], (4, 4)),
    (["4-7/6-8/10/M"], (4, 4, 4)),
]


class Recorder:
    """Each pipeline is its keyword arguments, with a text in place of each module."""

    def __init__(self) -> None:
        self.pipelines, self.origin, self._texts = [], "", {}
        create_module = GPUDevice.create_shader_module

        def create_and_remember(device: GPUDevice, **arguments: Any) -> Any:
            module = create_module(device, **arguments)
            self._texts[module] = arguments["code"]
            return module

        GPUDevice.create_shader_module = create_and_remember
        for method in ("create_compute_pipeline", "create_render_pipeline"):
            self._watch(method)

    def _plain(self, value: Any) -> object:
        return self._texts[value] if isinstance(value, GPUShaderModule) else dict(value)

    def _watch(self, method: str) -> None:
        create = getattr(GPUDevice, method)

        def create_and_note(device: GPUDevice, **arguments: Any) -> Any:
            plain = json.loads(json.dumps(arguments, default=self._plain))
            self.pipelines.append({"origin": self.origin, "method": method, "arguments": plain})
            return create(device, **arguments)

        setattr(GPUDevice, method, create_and_note)


def record(adapter: str) -> list[Pipeline]:
    true_info = GPUAdapter.info.fget
    GPUAdapter.info = property(lambda it: {**true_info(it), **ADAPTERS[adapter]})
    recorder = Recorder()
    for rule, shape, boundary in WORLDS:
        recorder.origin = f"{rule} on the {adapter} adapter"
        world = cw.World(cw.soup(shape, seed=1), rule, boundary=boundary, engine="gpu")
        world.step(17)  # whole passes of several generations, and then a single one
        world.populations(2)
        world.render(resolution=(16, 16))
    for rules, shape in BATCHES:
        recorder.origin = f"a batch of {' and '.join(rules)} on the {adapter} adapter"
        cw.Batch(np.ones((len(rules), *shape)), rules, engine="gpu").populations(1)
    for dimensions, views in VIEWS.items():
        for view, rule in itertools.product(views, PICTURED_RULES[dimensions]):
            recorder.origin = f"the {view} view of {rule}"
            cells = np.ones((8,) * dimensions, np.uint8)
            cw.World(cells, rule, engine="reference").render(view=view, resolution=(16, 16))
    record_films(recorder)
    return recorder.pipelines


def record_films(recorder: Recorder) -> None:
    """Each view once more, with everything that changes its shaders."""
    inside = {"camera": (0, 0, 0.1), "floor": True}
    looks = [{"view": view} for view in VIEWS[2]]
    looks += [inside, inside | {"samples": 1, "aperture": 0.1}]
    for look in looks:
        recorder.origin = f"a transparent tween with {look}"
        shape, rule = ((8, 8), "B3/S23") if "view" in look else ((8, 8, 8), "4/4/5/M")
        world = cw.World(np.ones(shape, np.uint8), rule, engine="reference")
        with tempfile.TemporaryDirectory() as folder:
            options = {"every": 0.5, "tween": True, "transparent": True, "resolution": (16, 16)}
            world.film(Path(folder) / "film.webp", 1, **options, **look)


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(record(sys.argv[1])), "utf-8")
