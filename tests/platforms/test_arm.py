"""The cpu engine gives the right cells on an emulated 64-bit Arm."""

import environments
from suites import ARM, assert_pass

TARGET = "from cellwright.compiler.native.targets import host_target; print(host_target())"


def test_the_cpu_engine_equals_the_reference_with_neon():
    python = environments.arm()
    assert "NEON" in python("-c", TARGET)
    assert_pass(python, ARM, "-k", "not hashlife")  # compiling HashLife is too slow under emulation
