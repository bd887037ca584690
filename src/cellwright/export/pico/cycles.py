"""Predict a generation's cycles from the machine code.

No branch in a kernel depends on the cells, so counting instructions is enough. Timings are the
Cortex-M0+'s, with RAM that never makes it wait.
"""

import struct

from cellwright.export.pico.elf import Executable
from cellwright.export.pico.plan import Plan

SYSTEM_HZ = 126_000_000
FRAMES_A_SECOND = 60
FRAME_CYCLES = SYSTEM_HZ // FRAMES_A_SECOND
# Outside the kernels, as measured in an emulator: the interrupt and the serial line; and for each
# column, its call and the copying of its ends.
FIXED_CYCLES = 550
COLUMN_CYCLES = {"dead": 20, "wrap": 35}
# A line longer than the UART's FIFO makes the processor wait.
FIFO_CHARACTERS, CHARACTER_CYCLES = 32, 10 * SYSTEM_HZ // 115_200


def generation_cycles(plan: Plan, program: Executable) -> int:
    words, rows = plan.planes.words, plan.planes.height
    calls = {"left_column": 1, "inner_column": words - 2, "right_column": min(1, words - 1)}
    overhead = COLUMN_CYCLES[plan.content.grid.boundary]
    kernels = sum(
        count * (overhead + kernel_cycles(program.function(name), rows))
        for name, count in calls.items()
        if count > 0
    )
    waiting = max(0, len(f"Generation: {plan.content.generation}\r\n") - FIFO_CHARACTERS)
    return FIXED_CYCLES + kernels + waiting * CHARACTER_CYCLES


def kernel_cycles(code: bytes, turns: int) -> int:
    """For a Thumb function that calls nothing, and has at most one loop."""
    halfwords = struct.unpack(f"<{len(code) // 2}H", code)
    # Constants lie among the instructions, so only following the branches tells them apart.
    reached: dict[int, tuple[int, list[int]]] = {}
    waiting = [0]
    while waiting:
        if (at := waiting.pop()) not in reached:
            reached[at] = _instruction(halfwords, at)
            waiting += reached[at][1]
    jumps_back = [(to, at) for at, (_, after) in reached.items() for to in after if to <= at]
    first, last = min(jumps_back, default=(0, -1))
    return sum(
        cycles * (turns if first <= at <= last else 1) for at, (cycles, _) in reached.items()
    )


def _instruction(halfwords: tuple[int, ...], at: int) -> tuple[int, list[int]]:
    """Its cycles, and where the next one may be."""
    code = halfwords[at]
    if code >> 12 == 0b1101:  # a conditional branch, taken if it closes the loop
        offset = _signed(code, 8)
        return 1 + (offset < 0), [at + 1, at + 2 + offset]
    if code >> 11 == 0b11100:  # B
        return 2, [at + 2 + _signed(code, 11)]
    if code >> 11 == 0b11110:  # BL, as a far jump
        return 3, [at + 2 + _signed(code << 11 | halfwords[at + 1] & 0x7FF, 22)]
    if code >> 7 == 0b010001110:  # BX
        return 2, []
    if code >> 8 == 0b10111101:  # POP with the program counter
        return 3 + (code & 0x1FF).bit_count(), []
    if code >> 9 in (0b1011010, 0b1011110):  # PUSH, POP
        return 1 + (code & 0x1FF).bit_count(), [at + 1]
    if code >> 12 == 0b1100:  # LDM, STM
        return 1 + (code & 0xFF).bit_count(), [at + 1]
    loads_or_stores = 0b01001 <= code >> 11 <= 0b10011
    return 1 + loads_or_stores, [at + 1]


def _signed(value: int, bits: int) -> int:
    sign = 1 << bits - 1
    return (value & sign - 1) - (value & sign)
