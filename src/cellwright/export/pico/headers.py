"""The two C headers that make the firmware run one world."""

from cellwright.compiler import compile_rule
from cellwright.compiler.emitters import c
from cellwright.export.pico.plan import Plan

# Counting 60 generations a second, this many digits last for 500 years.
SPARE_DIGITS = 12


def world(plan: Plan) -> str:
    planes, soup = plan.planes, plan.soup
    constants = {
        "WIDTH": planes.width,
        "HEIGHT": planes.height,
        "SCALE": planes.scale,
        "WRAP": int(plan.content.grid.boundary == "wrap"),
        "SHOWN_PLANES": planes.shown,
        "COUNTER_PLANES": planes.counters,
        "RED_PLANE": 0,
        "GREEN_PLANE": int(planes.cyan),
        "BLUE_PLANE": planes.shown - 1,
        "PACE": plan.pace,
        "GENERATION_DIGITS": f'"{"0" * SPARE_DIGITS}{plan.content.generation}"',
        "RESEED": int(plan.reseed),
        "SEED": f"{soup.seed}u",
        "SEED_DIGITS": f'"{soup.seed:010}"',
        "SOUP_THRESHOLD": f"{soup.threshold}ull",
        "SOUP_TOP": soup.box.start[0],
        "SOUP_LEFT": soup.box.start[1],
        "SOUP_HEIGHT": soup.box.shape[0],
        "SOUP_WIDTH": soup.box.shape[1],
    }
    return "".join(f"#define {name} {value}\n" for name, value in constants.items())


def rule(plan: Plan) -> str:
    circuit = compile_rule(plan.rule, 2)
    along_x, along_y = circuit.stages
    sums = len(along_x.outputs)
    parts = [
        f"#define ROW_SUMS {sums}\n",
        c.function("stage_x", along_x, {"west": 1, "here": 1, "east": 1}),
        c.function("stage_y", along_y, {"above": sums, "here": sums, "below": sums}),
        c.function("decay", circuit.decay, {"fate": 1, "state": circuit.planes}),
        c.function("paint", plan.planes.paint(), {"state": circuit.planes}),
    ]
    return "\n".join(parts)
