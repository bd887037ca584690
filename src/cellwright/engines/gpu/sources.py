"""The text of each shader: files from `shaders/`, joined to a rule's circuit."""

import functools

import jinja2

from cellwright.cells.soup import MIX_ROUNDS
from cellwright.compiler import compile_rule, template
from cellwright.compiler.emitters import wgsl
from cellwright.rules.transition import Transition

GROUP_SIZE = 64
MOST_GROUPS = 65535  # along each dimension of a dispatch
WINDOW_WORDS = 3  # shaders/window.wgsl is written for this many
SURVEY_ROWS = 64  # that one invocation counts

STAGE_NAMES = {2: ("stage_x", "stage_y"), 3: ("stage_x", "stage_z", "stage_y")}
SUM_TYPES = ("RowSums", "SlabSums")


@functools.cache
def _files() -> jinja2.Environment:
    loader = jinja2.PackageLoader(__package__, "shaders")
    return jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined)


def source(planes: int, *files: str, **values: object) -> str:
    """The named files, after the declarations that they all share."""
    values |= {"planes": planes, "mix_rounds": MIX_ROUNDS}
    values |= {"group_size": GROUP_SIZE, "survey_rows": SURVEY_ROWS}
    texts = [_files().get_template(f"{name}.wgsl").render(values) for name in ("chunk", *files)]
    return "\n\n".join([f"const PLANES = {planes}u;", *texts, ""])


def step_source(rule: Transition, depth: int, fan_in: int) -> str:
    """The shader whose `advance_strip` runs `depth` generations."""
    circuit = compile_rule(template(rule), fan_in)
    # These types are spelt out at every use. For Direct3D and Metal, wgpu turns a WGSL alias of
    # an array into a type of its own, which the circuit's functions then do not accept.
    sums = zip(SUM_TYPES, (len(stage.outputs) for stage in circuit.stages), strict=False)
    types = {name: f"array<Bits, {length}>" for name, length in [("State", circuit.planes), *sums]}
    parts = [source(circuit.planes, "window", f"step_{rule.ndim}d", depth=depth, **types)]
    for name, stage in zip(STAGE_NAMES[rule.ndim], circuit.stages, strict=True):
        settings = circuit.deciding if stage is circuit.stages[-1] else ()
        inputs = dict.fromkeys(("before", "here", "after"), (stage.inputs - len(settings)) // 3)
        parts.append(wgsl.function(name, stage, inputs, settings))
    parts.append(
        wgsl.function(
            "decay", circuit.decay, {"fate": 1, "state": circuit.planes}, circuit.decaying
        )
    )
    return "\n".join(parts)
