"""A formula as WGSL statements, for one cell.

They call `state_at`, `matches` and `draw` (see shaders/formula.wgsl), and read `spot`, the cell's
z, y and x, and `odd`: whether those and the generation are.
"""

from collections.abc import Sequence

from cellwright.rules.formula import GENERATION, Step

NUMBERS = {"add": "+", "mul": "*", "and_": "&", "or_": "|", "xor": "^", "rshift": ">>"}
FLAGS = {"and_": "&&", "or_": "||", "xor": "!=", "eq": "==", "lt": "<"}


def statements(steps: Sequence[Step], ndim: int) -> tuple[list[str], list[int]]:
    """The last defines `result`. With them come the entries of the array `tables`."""
    lines, tables = [], [0]
    for number, step in enumerate(steps):
        names = [f"v{it}" for it in step.operands]
        match step.operation:
            case "cell":
                text = "state_at(here, {}, {}, {})".format(*(0, *step.data)[-3:])
            case "constant":
                text = f"{step.data}u"
            case "is_odd":
                text = f"odd[{3 if step.data == GENERATION else 3 - ndim + step.data}]"
            case "on_x_axis":
                text = "spot[1] == 0u"
            case "choose":
                text = f"select({names[2]}, {names[1]}, {names[0]})"
            case "convert":
                text = f"u32({names[0]})" + " & 255u" * (step.kind == "byte")
            case "invert":
                text = f"!{names[0]}"
            case "lookup":
                text = f"tables[{len(tables)}u + {names[0]}]"
                tables += step.data
            case "matches":
                stretches, table = step.data
                lookup, tables = (len(tables), [*tables, *table]) if table else (0, tables)
                text = f"matches(here, {names[0]}, {lookup}u, {len(tables)}u, {len(stretches)}u)"
                for first, length in stretches:
                    tables += [it % 2**32 for it in (0, *first, length)[-4:]]
            case "setting":
                text = f"settings[{names[0]}]"
            case "draw":
                text = f"draw({step.data}u, spot)"
            case name if step.kind == "flag":
                text = f" {FLAGS[name]} ".join(names)
            case name:
                text = f" {NUMBERS[name]} ".join(names)
                text = (
                    f"({text}) & 255u" if step.kind == "byte" and name in ("add", "mul") else text
                )
        lines.append(f"let v{number} = {text};")
    return [*lines, f"let result = v{number};"], tables
