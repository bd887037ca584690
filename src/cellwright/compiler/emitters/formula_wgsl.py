"""A formula as WGSL statements, for one cell.

They call `state_at`, `matches` and `draw` (see shaders/formula.wgsl), and read `odd`: whether the
cell's y, its x and the generation are.
"""

from collections.abc import Sequence

from cellwright.rules.formula import Step

NUMBERS = {"add": "+", "mul": "*", "and_": "&", "or_": "|", "xor": "^", "rshift": ">>"}
FLAGS = {"and_": "&&", "or_": "||", "xor": "!=", "eq": "==", "lt": "<"}


def statements(steps: Sequence[Step]) -> tuple[list[str], list[int]]:
    """The last defines `result`. With them come the entries of the array `tables`."""
    lines, tables = [], [0]
    for number, step in enumerate(steps):
        names = [f"v{it}" for it in step.operands]
        match step.operation:
            case "cell":
                text = f"state_at(here, {step.data[0]}, {step.data[1]})"
            case "constant":
                text = f"{step.data}u"
            case "is_odd":
                text = f"odd[{step.data % 3}]"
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
                tables += [it % 2**32 for first, length in stretches for it in (*first, length)]
            case "setting":
                text = f"settings[{names[0]}]"
            case "draw":
                text = f"draw({step.data}u, place)"
            case name if step.kind == "flag":
                text = f" {FLAGS[name]} ".join(names)
            case name:
                text = f" {NUMBERS[name]} ".join(names)
                text = (
                    f"({text}) & 255u" if step.kind == "byte" and name in ("add", "mul") else text
                )
        lines.append(f"let v{number} = {text};")
    return [*lines, f"let result = v{number};"], tables
