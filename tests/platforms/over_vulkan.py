"""A pytest plugin for Wine, whose Direct3D adapter would be chosen but computes only zeros."""

from wgpu.backends.wgpu_native.extras import set_instance_extras

set_instance_extras(backends=["Vulkan"])
