"""The one wgpu device, which engines and views share."""

import ctypes
import functools
import os
import sys
import textwrap
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cellwright.base import forks
from cellwright.base.errors import CellwrightError

if TYPE_CHECKING:
    import wgpu

DRIVER_ADVICE = (
    "install your graphics card's driver, or a software one "
    "(Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)"
)
KINDS_BEST_FIRST = ("DiscreteGPU", "IntegratedGPU", "VirtualGPU", "Unknown", "CPU")
LONGEST_CAUSE = 160

_owner: int | None = None  # the process that loaded the drivers
_is_open = False


class ShaderRejected(CellwrightError):
    """The driver would not compile a shader. That is our fault or the driver's, not the user's."""


@dataclass(frozen=True)
class Adapter:
    name: str
    backend: str
    kind: str
    handle: "wgpu.GPUAdapter"

    @property
    def software(self) -> bool:
        return self.kind == "CPU"

    @property
    def discrete(self) -> bool:
        return self.kind == "DiscreteGPU"


def refuse_after_fork() -> None:
    """A driver's threads do not survive a fork, so a child that used it would wait for ever."""
    if _owner not in (None, os.getpid()):
        raise CellwrightError(
            "the GPU was opened before this process was forked (by a gpu world, a picture, or "
            "auto with a large world); use the cpu engine here, or multiprocessing's spawn method"
        )


def adapters() -> tuple[Adapter, ...]:
    """Every adapter that has a driver, best first."""
    refuse_after_fork()
    with _turn_to_load():
        return _adapters()


def _turn_to_load() -> AbstractContextManager[object]:
    """Once the device is open, a window's frames must not wait for a thread that is compiling."""
    return nullcontext() if _is_open else forks.delayed


@functools.cache
def _adapters() -> tuple[Adapter, ...]:
    global _owner
    _owner = os.getpid()
    if sys.platform == "linux" and "XDG_RUNTIME_DIR" not in os.environ:
        os.environ.setdefault("NODEVICE_SELECT", "1")  # or Mesa complains that it is missing
    import wgpu

    found = [
        Adapter(it.info["device"], it.info["backend_type"], it.info["adapter_type"], it)
        for it in wgpu.gpu.enumerate_adapters_sync()
    ]
    # OpenGL has the tightest limits, and does not say what kind of adapter it has.
    return tuple(
        sorted(found, key=lambda it: (it.backend == "OpenGL", KINDS_BEST_FIRST.index(it.kind)))
    )


def usable() -> bool:
    return _owner in (None, os.getpid()) and bool(adapters())


def best_adapter() -> Adapter:
    if not (found := adapters()):
        raise CellwrightError(f"no GPU driver was found; {DRIVER_ADVICE}")
    return found[0]


def shared_device() -> "wgpu.GPUDevice":
    adapter = best_adapter()
    with _turn_to_load():  # also keeps two threads from each opening a device
        return _device_of(adapter)


@functools.cache
def _device_of(adapter: Adapter) -> "wgpu.GPUDevice":
    global _is_open
    device = adapter.handle.request_device_sync()
    # Releasing a device waits for its driver's threads, so a forked child must never get that far.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(device))
    _is_open = True
    return device


@contextmanager
def compiling() -> Iterator[None]:
    """Turn a driver's report on a shader, which may quote all its source, into one line."""
    import wgpu

    try:
        yield
    except (wgpu.GPUError, wgpu.GPUPipelineError) as error:
        # wgpu's first lines only say that there is an error, and in which of its functions.
        report = str(error).partition("  In wgpu")[2].partition("\n")[2] or str(error)
        cause = textwrap.shorten(report.strip().partition("\n")[0], LONGEST_CAUSE)
        adapter = best_adapter()
        raise ShaderRejected(
            f"the driver of {adapter.name} ({adapter.backend}) rejected a shader: {cause}"
        ) from error
