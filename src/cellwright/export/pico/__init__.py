"""Export a world as firmware for a Raspberry Pi Pico that drives a VGA monitor.

`plan` decides what the board runs, and `planes` how its cells lie in RAM. `headers` puts both into
C for the files in `firmware/`, which `toolchain` compiles. `uf2` packs the result.
"""

from cellwright.export.pico import headers, report, toolchain, uf2
from cellwright.export.pico.plan import plan_for
from cellwright.outputs import saving
from cellwright.scene import Scene


def export(
    scene: Scene, path: saving.PathName, *, pace: int | None = None, reseed: bool = False
) -> str:
    """Write a UF2 file, and return a report for the user.

    `pace` is the frames that a generation is shown for. With `reseed`, the board makes a fresh soup
    whenever the world has settled.
    """
    plan = plan_for(scene, pace, reseed)
    saving.check_writable(path)
    program = toolchain.build({"world.h": headers.world(plan), "rule.h": headers.rule(plan)})
    flash = uf2.bootable(program.flash) + plan.planes.packed(plan.content)
    with saving.atomic_file(path) as file:
        file.write(uf2.blocks(flash))
    return report.text(plan, program)
