"""Make recorded pipelines on Direct3D 12, in Windows Python: direct3d.py PIPELINES ERRORS.

Making a pipeline is what runs FXC. Each gets an error's text, which is empty if it compiled.
"""

import json
import sys
from pathlib import Path

import wgpu
from pipelines import Pipeline, stages_of


def error_of(device: wgpu.GPUDevice, pipeline: Pipeline) -> str:
    stages = stages_of(pipeline)
    has_sampler = any(": sampler" in stage["module"] for stage in stages)
    try:
        for stage in stages:
            stage["module"] = device.create_shader_module(code=stage["module"])
        getattr(device, pipeline["method"])(**pipeline["arguments"])
    except wgpu.GPUError as error:
        # Wine's own translator refuses samplers, but only after FXC has passed the shader.
        is_wines = has_sampler and "Call failed" in str(error) and "FXC" not in str(error)
        return "" if is_wines else str(error)
    return ""


if __name__ == "__main__":
    adapters = wgpu.gpu.enumerate_adapters_sync()
    adapter, *_ = (it for it in adapters if it.info["backend_type"] == "D3D12")
    device = adapter.request_device_sync()
    pipelines = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    Path(sys.argv[2]).write_text(json.dumps([error_of(device, it) for it in pipelines]), "utf-8")
