"""Tell the user what the board will do."""

from cellwright.export.pico.cycles import FRAME_CYCLES, FRAMES_A_SECOND, generation_cycles
from cellwright.export.pico.elf import Executable
from cellwright.export.pico.plan import Plan
from cellwright.export.pico.planes import RAM_BYTES

# On a board, the processor sometimes waits for DMA. The predicted cycles leave that out.
SAFE_LOAD = 0.9


def text(plan: Plan, program: Executable) -> str:
    scale, seed = plan.planes.scale, plan.content.notes.seed
    cycles = generation_cycles(plan, program)
    frames = max(plan.pace, -(-cycles // FRAME_CYCLES))
    rate = f"{FRAMES_A_SECOND / frames:.3g}"
    lines = [f"{plan.rule} on {plan.content.grid}, at {scale}x{scale} pixels a cell"]
    if plan.was_infinite:
        lines.append("The source is infinite, so it got that grid; --size and --boundary change it")
    if plan.has_palette:
        lines.append("The palette is not used: live cells are white, and dying ones cyan or blue")
    if seed is not None:
        lines.append(f"Seed: {seed}")
    lines += [
        f"RAM: {-(-program.value('ram_used') // 1024)} of {RAM_BYTES // 1024} KiB",
        f"Speed: {rate} generation{'s' * (rate != '1')} a second; each takes about "
        f"{round(cycles, -2):,} cycles, {100 * cycles / FRAME_CYCLES:.1f}% of a frame",
    ]
    if cycles > SAFE_LOAD * frames * FRAME_CYCLES:
        lines.append("That leaves little to spare, so a real board may take a frame longer")
    return "\n".join(lines)
