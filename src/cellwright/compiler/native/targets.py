"""The instruction sets that kernels are made for."""

import functools
from dataclasses import dataclass

import llvmlite.binding as llvm


@dataclass(frozen=True)
class Target:
    name: str
    vector_bits: int
    fan_in: int  # the most inputs that one logic instruction takes
    triple: str
    cpu: str
    features: str = ""
    # Zen 5 does four gates a cycle, but only two of them with three fresh inputs. So an adder is
    # quicker there with two XORs for its sum.
    splits_adders: bool = False


@functools.cache
def runnable_targets() -> tuple[Target, ...]:
    """What this processor can run, best first. The first is tuned for this very model."""
    triple, cpu = llvm.get_process_triple(), llvm.get_host_cpu_name()
    features = llvm.get_host_cpu_features()
    if not triple.startswith("x86_64"):
        name = "NEON" if triple.startswith(("aarch64", "arm64")) else "generic"
        return (Target(name, 128, 2, triple, cpu, features.flatten()),)
    levels = [("SSE2", 128, 2, "x86-64")]
    if features["avx2"]:
        levels.insert(0, ("AVX2", 256, 2, "haswell"))
    if all(features[f"avx512{part}"] for part in ("f", "vl", "bw")):
        levels.insert(0, ("AVX-512", 512, 3, "skylake-avx512"))
    narrower = (
        Target(name, bits, fan_in, triple, model) for name, bits, fan_in, model in levels[1:]
    )
    return (Target(*levels[0][:3], triple, cpu, features.flatten(), cpu == "znver5"), *narrower)


def host_target() -> Target:
    return runnable_targets()[0]
