"""Run commands through wgpu. What one needs on the device is made once, and lives as long as it."""

import functools
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import wgpu

from cellwright.base.device import compiling, shared_device
from cellwright.engines.gpu.commands import Buffer, Command, Dispatch
from cellwright.engines.gpu.sources import GROUP_SIZE, MOST_GROUPS


class Bound(NamedTuple):
    """A `Dispatch` with its shader compiled and its buffers attached."""

    pipeline: wgpu.GPUComputePipeline
    bindings: wgpu.GPUBindGroup
    groups: tuple[int, int]


_buffers: WeakKeyDictionary[Buffer, wgpu.GPUBuffer] = WeakKeyDictionary()
_dispatches: WeakKeyDictionary[Dispatch, Bound] = WeakKeyDictionary()


@functools.lru_cache(maxsize=128)
def pipeline(source: str, entry_point: str) -> wgpu.GPUComputePipeline:
    device = shared_device()
    with compiling():
        module = device.create_shader_module(code=source)
        stage = wgpu.ProgrammableStage(module=module, entry_point=entry_point)
        return device.create_compute_pipeline(layout="auto", compute=stage)


def allocated(buffer: Buffer) -> wgpu.GPUBuffer:
    if (found := _buffers.get(buffer)) is None:
        device = shared_device()
        usage = "UNIFORM" if buffer.is_uniform else "STORAGE|COPY_SRC|COPY_DST"
        found = _buffers[buffer] = (
            device.create_buffer_with_data(data=buffer.data, usage=usage)
            if buffer.data
            else device.create_buffer(size=buffer.size, usage=usage)
        )
    return found


def adopted(existing: wgpu.GPUBuffer) -> Buffer:
    """Someone else's buffer, so that commands can name it."""
    _buffers[buffer := Buffer(existing.size)] = existing
    return buffer


def bound(command: Dispatch) -> Bound:
    if (found := _dispatches.get(command)) is None:
        compiled = pipeline(command.source, command.entry_point)
        entries = [
            wgpu.BindGroupEntry(binding=number, resource=allocated(buffer))
            for number, buffer in command.buffers.items()
        ]
        layout = compiled.get_bind_group_layout(0)
        groups = -(-command.tasks // GROUP_SIZE)
        layers = -(-groups // MOST_GROUPS)
        bindings = shared_device().create_bind_group(layout=layout, entries=entries)
        found = _dispatches[command] = Bound(compiled, bindings, (-(-groups // layers), layers))
    return found


def prepared(commands: list[Command]) -> list[Command]:
    """The same commands, with their shaders compiled and their buffers allocated."""
    for command in commands:
        if isinstance(command, Dispatch):
            bound(command)
    return commands


def submit(commands: Iterable[Command]) -> None:
    """Queue the commands, in order, as one submission."""
    device = shared_device()
    encoder, computing = device.create_command_encoder(), None
    for command in commands:
        if isinstance(command, Dispatch):
            ready = bound(command)
            computing = computing or encoder.begin_compute_pass()
            computing.set_pipeline(ready.pipeline)
            computing.set_bind_group(0, ready.bindings)
            computing.dispatch_workgroups(*ready.groups)
            continue
        if computing is not None:
            computing.end()
            computing = None
        source, target = allocated(command.source), allocated(command.target)
        encoder.copy_buffer_to_buffer(
            source, command.source_offset, target, command.target_offset, command.size
        )
    if computing is not None:
        computing.end()
    device.queue.submit([encoder.finish()])
