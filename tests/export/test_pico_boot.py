"""Start-up, which emulators forgive: the order of register writes, and the real boot ROM.

Addresses and values are spelt out here, so that a slip in the firmware's header shows.
"""

import numpy as np
import pytest
from pico.board import emulate, flash_of, has_emulator

import cellwright as cw
from cellwright.export.pico import export
from cellwright.scene import Scene

pytest.importorskip("ziglang")
needs_emulator = pytest.mark.skipif(not has_emulator(), reason="needs `make node_modules`")

SET, CLEAR = 0x2000, 0x3000
SSI, CLOCKS, RESETS, XOSC, PLL = 0x18000000, 0x40008000, 0x4000C000, 0x40024000, 0x40028000
REF_CTRL, REF_SELECTED, SYS_CTRL, SYS_SELECTED, PERI_CTRL = (
    CLOCKS + offset for offset in (0x30, 0x38, 0x3C, 0x44, 0x48)
)
PLL_RESET = 1 << 12
# Each peripheral's base, and its bit in RESETS: DMA, IO_BANK0, PADS_BANK0, PIO0 and UART0.
PERIPHERALS = {0x50000000: 2, 0x40014000: 5, 0x4001C000: 8, 0x50200000: 10, 0x40034000: 22}
PERIPHERAL_RESETS = sum(1 << bit for bit in PERIPHERALS.values())

# "ready" is a read that found these bits set. The emulator makes the first few reads fail.
START_UP = [
    # The flash's port takes settings only while it is off. These are for its command 03h.
    ("write", SSI + 0x08, 0),
    ("write", SSI + 0x14, 4),
    ("write", SSI + 0x00, 0x001F0300),
    ("write", SSI + 0x04, 0),
    ("write", SSI + 0xF4, 0x03000218),
    ("write", SSI + 0x08, 1),
    ("write", 0xE000ED08, 0x20000000),  # VTOR
    # The crystal: 64 ms in units of 256 periods, then its range and ENABLE, then STABLE.
    ("write", XOSC + 0x0C, 3000),
    ("write", XOSC + 0x00, 0xFABAA0),
    ("ready", XOSC + 0x04, 1 << 31),
    # Datasheet 2.15.3.2: switch a glitchless multiplexer, and poll SELECTED.
    ("write", SYS_CTRL + CLEAR, 1),
    ("ready", SYS_SELECTED, 1 << 0),
    ("write", REF_CTRL, 2),
    ("ready", REF_SELECTED, 1 << 2),
    ("write", RESETS + SET, PLL_RESET),
    ("write", RESETS + CLEAR, PLL_RESET),
    ("ready", RESETS + 8, PLL_RESET),
    # Datasheet 2.18.3: REFDIV, FBDIV, power and VCO, LOCK, the post dividers, their power.
    ("write", PLL + 0x0, 1),
    ("write", PLL + 0x8, 126),
    ("write", PLL + 0x4 + CLEAR, 0b100001),
    ("ready", PLL + 0x0, 1 << 31),
    ("write", PLL + 0xC, 0x62000),
    ("write", PLL + 0x4 + CLEAR, 0b001000),
    # Datasheet 2.15.3.2: choose the auxiliary source, and only then switch to it.
    ("write", SYS_CTRL, 0),
    ("write", SYS_CTRL + SET, 1),
    ("ready", SYS_SELECTED, 1 << 1),
    # The UART needs clk_peri to leave reset.
    ("write", PERI_CTRL, 1 << 11),
    ("write", RESETS + SET, PERIPHERAL_RESETS),
    ("write", RESETS + CLEAR, PERIPHERAL_RESETS),
    ("ready", RESETS + 8, PERIPHERAL_RESETS),
]


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    path = tmp_path_factory.mktemp("pico") / "board.uf2"
    export(Scene.of(size="40x30", seed=1), path)
    return path


@needs_emulator
def test_clocks_and_resets_follow_the_datasheets_order(image):
    accesses = emulate(image, 0).facts["accesses"]
    for (kind, address, value), expected in zip(accesses, START_UP, strict=False):
        assert (kind, address, value & expected[2] if kind == "ready" else value) == expected

    # What follows touches only what has left reset, and the interrupt controller.
    later = [address for _, address, _ in accesses[len(START_UP) :]]
    assert {address & ~0x3FFF for address in later} == {*PERIPHERALS, 0xE000C000}
    # The UART's divisors are latched by LCR_H, and set before it is enabled.
    assert [address & 0xFF for address in later if address >> 8 == 0x400340] == [
        0x24,
        0x28,
        0x2C,
        0x30,
    ]
    # All four state machines start together, last, with their dividers in step.
    assert accesses[-1] == ["write", 0x50200000, 0xF0F]


def boot_from_rom(flash):
    """A chip that has run from reset until it left the ROM, or None if it never did."""
    simulator = pytest.importorskip("rp2040py.simulator")
    from rp2040py.device.bootrom import BOOTROM_B1
    from rp2040py.utils.logging import ConsoleLogger, LogLevel

    chip = simulator.Simulator().rp2040  # a chip on its own would run its PIO by itself
    chip.logger = ConsoleLogger(LogLevel.ERROR)
    chip.load_bootrom(BOOTROM_B1)
    chip.flash[: len(flash)] = flash
    for _ in range(100_000):
        if chip.core.pc == 0x20041F00:
            return chip
        chip.clock.tick(8 * chip.core.execute_instruction())
    return None


def test_the_boot_rom_refuses_a_corrupted_image(image):
    flash = bytearray(flash_of(image))
    flash[200] ^= 1
    assert boot_from_rom(flash) is None


def test_the_boot_rom_starts_the_picture_in_a_second_emulator(image):
    chip, serial = boot_from_rom(flash_of(image)), bytearray()
    chip.uart[0].on_byte = serial.append
    pio = chip.pio[0]
    for _ in range(200_000):
        chip.clock.tick(8 * chip.core.execute_instruction())
        if serial.endswith(b"\n"):
            break
    assert serial == b"Generation: 0\r\n"

    # The processor has nothing to do for the picture until the frame ends.
    levels = np.empty(52 * 800, np.uint8)
    for pixel in range(len(levels)):
        for _ in range(5):
            pio.advance(1)
            chip.clock.tick(8)
        levels[pixel] = pio.pin_values >> 16
    starts = np.flatnonzero(np.diff(levels & 1, prepend=1) == -1)
    assert set(np.diff(starts)) == {800}
    middles = starts[[35, 35 + 16], None] + 144 + 8 + 16 * np.arange(40)
    cells = cw.soup((30, 40), seed=1).to_numpy()
    np.testing.assert_array_equal(levels[middles] >> 2, 0b111 * cells[:2])
