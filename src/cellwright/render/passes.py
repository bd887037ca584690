"""Run a view's passes through wgpu: pipelines, and reusable textures and buffers."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any

import wgpu

from cellwright.base.device import compiling, shared_device
from cellwright.render import views
from cellwright.render.frame import Frame
from cellwright.render.views import DEPTH_FORMAT, Bindings, DrawShader


@functools.cache
def _module(name: str, prelude: str = "") -> wgpu.GPUShaderModule:
    return shared_device().create_shader_module(code=prelude + views.shader_source(name))


@functools.cache
@compiling()
def _render_pipeline(
    program: DrawShader, prelude: str, format: str, with_depth: bool
) -> wgpu.GPURenderPipeline:
    module, target = _module(program.shader, prelude), {"format": format}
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
def _compute_pipeline(shader: str, entry_point: str) -> wgpu.GPUComputePipeline:
    stage = {"module": _module(shader), "entry_point": entry_point}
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

    def run(
        self, passes: Iterable[views.Pass], frame: Frame, picture: wgpu.GPUTextureView, format: str
    ) -> None:
        """The buffers named `frame`, `samples` and `palette` must have been filled."""
        encoder = self.device.create_command_encoder()
        for it in passes:
            if isinstance(it, views.Compute):
                computing = encoder.begin_compute_pass()
                pipeline = _compute_pipeline(it.shader, it.entry_point)
                self._bind(computing, pipeline, it.bindings, frame)
                computing.dispatch_workgroups(*it.groups.sides(frame))
                computing.end()
            elif it.target is None:
                self._render(encoder, it.draws, frame, picture, format)
            else:
                target = self._resource(it.target, frame)
                self._render(encoder, it.draws, frame, target, it.target.format)
        self.device.queue.submit([encoder.finish()])

    def _render(
        self,
        encoder: wgpu.GPUCommandEncoder,
        draws: Sequence[views.Draw],
        frame: Frame,
        target: wgpu.GPUTextureView,
        format: str,
    ) -> None:
        depth = None
        if with_depth := any(draw.program.solid for draw in draws):
            view = self.texture("depth", target.size[:2], DEPTH_FORMAT)
            depth = {"view": view, "depth_clear_value": 0.0}
            depth |= {"depth_load_op": "clear", "depth_store_op": "discard"}
        color = {"view": target, "load_op": "clear", "store_op": "store"}
        color["clear_value"] = (*frame.background.tolist(), 0.0)
        drawing = encoder.begin_render_pass(
            color_attachments=[color], depth_stencil_attachment=depth
        )
        for draw in draws:
            program, prelude = draw.program, views.prelude(draw.program.shader, frame)
            pipeline = _render_pipeline(program, prelude, format, with_depth)
            self._bind(drawing, pipeline, draw.bindings, frame)
            drawing.draw(program.vertices, math.prod(frame.shape) if program.solid else 1)
        drawing.end()

    def _resource(self, it: views.Supplied | views.Texture | views.Storage, frame: Frame) -> Any:
        if isinstance(it, views.Texture):
            return self.texture(it.name, it.extent.sides(frame), it.format, it.usage)
        if isinstance(it, views.Storage):
            return self.buffer(it.name, it.item_bytes * math.prod(it.extent.sides(frame)))
        return self._sampler if it == "sampler" else self._buffers[it]

    def _bind(self, recording: Any, pipeline: Any, bindings: Bindings, frame: Frame) -> None:
        entries = [
            {"binding": number, "resource": self._resource(it, frame)}
            for number, it in bindings.items()
        ]
        layout = pipeline.get_bind_group_layout(0)
        recording.set_pipeline(pipeline)
        recording.set_bind_group(0, self.device.create_bind_group(layout=layout, entries=entries))
