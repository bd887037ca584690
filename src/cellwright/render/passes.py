"""Run a view's passes through wgpu: pipelines, and reusable textures and buffers."""

import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import wgpu
from numpy.typing import NDArray

from cellwright.base.device import compiling, shared_device
from cellwright.render import views
from cellwright.render.frame import Frame
from cellwright.render.views import DEPTH_FORMAT, Bindings, DrawShader, Variant

# A colour that nothing drawn can have. shaders/finish.wgsl looks for it.
UNDRAWN = (-1.0, -1.0, -1.0)


@functools.cache
def _module(source: str) -> wgpu.GPUShaderModule:
    return shared_device().create_shader_module(code=source)


@functools.cache
@compiling()
def _render_pipeline(
    program: DrawShader, variant: Variant, prelude: str, format: str, with_depth: bool
) -> wgpu.GPURenderPipeline:
    module = _module(prelude + views.shader_source(program.shader, variant))
    target = {"format": format}
    depth = {
        "format": DEPTH_FORMAT,
        "depth_write_enabled": program.solid,
        "depth_compare": "greater-equal",
    }
    return shared_device().create_render_pipeline(
        layout="auto",
        vertex={"module": module, "entry_point": program.vertex},
        fragment={"module": module, "entry_point": program.fragment, "targets": [target]},
        primitive={"topology": "triangle-strip", "cull_mode": "back" if program.solid else "none"},
        depth_stencil=depth if with_depth else None,
    )


@functools.cache
@compiling()
def _compute_pipeline(shader: str, variant: Variant, entry_point: str) -> wgpu.GPUComputePipeline:
    stage = {"module": _module(views.shader_source(shader, variant)), "entry_point": entry_point}
    return shared_device().create_compute_pipeline(layout="auto", compute=stage)


class GpuObjects:
    """What it allocates for one frame is kept for the next, until sizes change."""

    def __init__(self) -> None:
        self.device = shared_device()
        self._sampler = self.device.create_sampler(min_filter="linear", mag_filter="linear")
        self._buffers: dict[str, wgpu.GPUBuffer] = {}
        self._textures: dict[str, tuple[object, wgpu.GPUTextureView]] = {}

    def buffer(self, name: str, size: int, usage: str = "STORAGE") -> wgpu.GPUBuffer:
        """One of at least `size` bytes."""
        if name not in self._buffers or self._buffers[name].size < size:
            rounded = 1 << max(4, (size - 1).bit_length())
            self._buffers[name] = self.device.create_buffer(size=rounded, usage=f"{usage}|COPY_DST")
        return self._buffers[name]

    def fill(self, name: str, data: NDArray[np.generic], usage: str = "STORAGE") -> None:
        self.device.queue.write_buffer(self.buffer(name, data.nbytes, usage), 0, data)

    def texture(
        self, name: str, size: Sequence[int], format: str, usage: str = "RENDER_ATTACHMENT"
    ) -> wgpu.GPUTextureView:
        key = tuple(size), format
        if self._textures.get(name, (None,))[0] != key:
            texture = self.device.create_texture(
                size=(*size, 1)[:3],
                dimension=f"{len(size)}d",
                format=format,
                usage=f"{usage}|TEXTURE_BINDING",
            )
            self._textures[name] = key, texture.create_view()
        return self._textures[name][1]

    def resource(self, it: views.Supplied | views.Texture | views.Storage, frame: Frame) -> Any:
        if isinstance(it, views.Texture):
            return self.texture(it.name, it.extent.sides(frame), it.format, it.usage)
        if isinstance(it, views.Storage):
            return self.buffer(it.name, it.item_bytes * math.prod(it.extent.sides(frame)))
        return self._sampler if it == "sampler" else self._buffers[it]


class Passes:
    """Records one frame's passes. The buffers that they name must have been filled."""

    def __init__(self, objects: GpuObjects, frame: Frame, variant: Variant) -> None:
        self.objects, self.frame, self.variant = objects, frame, variant

    def run(
        self,
        passes: Iterable[views.Pass],
        picture: wgpu.GPUTextureView | None = None,
        format: str = "",
    ) -> None:
        with self.submitting() as encoder:
            for it in passes:
                if isinstance(it, views.Compute):
                    self.compute(encoder, it, it.groups.sides(self.frame))
                elif it.target is None:
                    assert picture is not None
                    self._render(encoder, it.draws, picture, format)
                else:
                    target = self.objects.resource(it.target, self.frame)
                    self._render(encoder, it.draws, target, it.target.format)

    @contextmanager
    def submitting(self) -> Iterator[wgpu.GPUCommandEncoder]:
        encoder = self.objects.device.create_command_encoder()
        yield encoder
        self.objects.device.queue.submit([encoder.finish()])

    def compute(
        self,
        encoder: wgpu.GPUCommandEncoder,
        it: views.Compute,
        groups: Sequence[int],
        times: int = 1,
    ) -> None:
        computing = encoder.begin_compute_pass()
        pipeline = _compute_pipeline(it.shader, self._variant_for(it.bindings), it.entry_point)
        self._bind(computing, pipeline, it.bindings)
        for _ in range(times):
            computing.dispatch_workgroups(*groups)
        computing.end()

    def _render(
        self,
        encoder: wgpu.GPUCommandEncoder,
        draws: Sequence[views.Draw],
        target: wgpu.GPUTextureView,
        format: str,
    ) -> None:
        depth, frame = None, self.frame
        if with_depth := any(draw.program.solid for draw in draws):
            view = self.objects.texture("depth", target.size[:2], DEPTH_FORMAT)
            depth = {"view": view, "depth_clear_value": 0.0}
            depth |= {"depth_load_op": "clear", "depth_store_op": "discard"}
        color = {"view": target, "load_op": "clear", "store_op": "store"}
        background = UNDRAWN if self.variant.transparent else frame.background.tolist()
        color["clear_value"] = (*background, 0.0)
        drawing = encoder.begin_render_pass(
            color_attachments=[color], depth_stencil_attachment=depth
        )
        for draw in draws:
            program, prelude = draw.program, views.prelude(draw.program.shader, frame)
            variant = self._variant_for(draw.bindings)
            pipeline = _render_pipeline(program, variant, prelude, format, with_depth)
            self._bind(drawing, pipeline, draw.bindings)
            drawing.draw(program.vertices, math.prod(frame.shape) if program.solid else 1)
        drawing.end()

    def _variant_for(self, bindings: Bindings) -> Variant:
        """A pass that sees no cells need not be compiled again when only they differ."""
        sees_cells = "samples" in bindings.values()
        return self.variant if sees_cells else Variant(transparent=self.variant.transparent)

    def _bind(self, recording: Any, pipeline: Any, bindings: Bindings) -> None:
        if self._variant_for(bindings).tweened:
            bindings = bindings | views.TWEEN
        entries = [
            {"binding": number, "resource": self.objects.resource(it, self.frame)}
            for number, it in bindings.items()
        ]
        layout = pipeline.get_bind_group_layout(0)
        group = self.objects.device.create_bind_group(layout=layout, entries=entries)
        recording.set_pipeline(pipeline)
        recording.set_bind_group(0, group)
