"""Each view's passes, as plain data. docs/architecture.md lists what else a view needs.

`passes` runs them through wgpu, and an exported page through WebGPU.
"""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Literal

from cellwright.render.frame import Frame

SCENE_FORMAT, DEPTH_FORMAT = "rgba16float", "depth32float"
CUBE_VERTICES = 14
# Rays are soft, so they are drawn no larger than this along the picture's shorter side.
RAY_PIXELS = 540


@dataclass(frozen=True)
class Extent:
    """The frame's `size` or `shape`: each side divided, rounded up, and then multiplied."""

    of: Literal["size", "shape"]
    divisor: int = 1
    factor: int = 1
    shortest_side: int | None = None  # the divisor grows, if need be, to keep within this

    def sides(self, frame: Frame) -> list[int]:
        sides = getattr(frame, self.of)
        divisor = max(self.divisor, min(sides) / (self.shortest_side or math.inf))
        return [self.factor * max(1, math.ceil(side / divisor)) for side in sides]


@dataclass(frozen=True)
class Texture:
    name: str
    extent: Extent
    format: str = SCENE_FORMAT
    usage: str = "RENDER_ATTACHMENT"


@dataclass(frozen=True)
class Storage:
    name: str
    extent: Extent
    item_bytes: int


Supplied = str  # "sampler", or the name of a buffer that the renderer fills
# Resources by their number in the shader. A pass must be given exactly those that it uses.
Bindings = dict[int, Supplied | Texture | Storage]


@dataclass(frozen=True)
class DrawShader:
    """A shader file's pair of entry points, and how their triangle strips are drawn."""

    shader: str
    fragment: str
    vertex: str = "whole_screen"
    vertices: int = 3
    solid: bool = False  # it is drawn for each sample, and hides what lies behind it


@dataclass(frozen=True)
class Draw:
    program: DrawShader
    bindings: Bindings


@dataclass(frozen=True)
class Render:
    """The target is first cleared to the background. `None` is the picture."""

    target: Texture | None
    draws: tuple[Draw, ...]


@dataclass(frozen=True)
class Compute:
    shader: str
    entry_point: str
    bindings: Bindings
    groups: Extent


Pass = Render | Compute


@dataclass(frozen=True)
class Variant:
    """What a shader is compiled for, so that a picture does not pay for options that it lacks."""

    tweened: bool = False
    transparent: bool = False
    hollowed: bool = False  # the camera is among the voxels


PLAIN = Variant()

FRAME: Bindings = {0: "frame"}
SHARED: Bindings = {0: "frame", 1: "samples", 2: "palette"}
TWEEN: Bindings = {8: "earlier", 9: "fraction"}  # for every pass that takes the samples
STUDIO: Bindings = {10: "studio"}
SCENE = Texture("scene", Extent("size"))  # in linear light, oversampled
FINE_RAYS, COARSE_RAYS = (
    Texture(name, Extent("size", 2, shortest_side=RAY_PIXELS))
    for name in ("fine_rays", "coarse_rays")
)
BRICKS = Storage("bricks", Extent("shape", 16, 4), 8)
BLOCKS = Storage("blocks", Extent("shape", 16), 8)
DENSITY = Texture("density", BRICKS.extent, "rgba8unorm", "STORAGE_BINDING")


def screen(target: Texture | None, program: DrawShader, bindings: Bindings) -> Render:
    return Render(target, (Draw(program, FRAME | bindings),))


def _cubes(shader: str, fragment: str, vertex: str) -> Draw:
    return Draw(DrawShader(shader, fragment, vertex, CUBE_VERTICES, solid=True), SHARED)


def _rays(source: Texture, target: Texture) -> Render:
    program = DrawShader("rays", target.name, "textured_screen")
    return screen(target, program, {3: source, 4: "sampler"})


GROUND = Draw(DrawShader("cubes", "ground"), SHARED)
FINISH = screen(None, DrawShader("finish", "finish"), {3: SCENE})
PACKING = (
    Compute("bricks", "pack_bricks", FRAME | {1: "samples", 3: BRICKS, 5: DENSITY}, BLOCKS.extent),
    Compute("bricks", "pack_blocks", FRAME | {3: BRICKS, 4: BLOCKS}, Extent("shape", 64)),
)
MARCHING: Bindings = {**SHARED, 3: BRICKS, 4: BLOCKS}
LIT: Bindings = {**MARCHING, 5: DENSITY, 6: "sampler"}
VIEWS: dict[str, tuple[Pass, ...]] = {
    "flat": (screen(None, DrawShader("flat", "flat_cells"), SHARED),),
    "cubes": (Render(SCENE, (GROUND, _cubes("cubes", "lit_cube", "standing_cube"))), FINISH),
    "sphere": (
        Render(SCENE, (_cubes("sphere", "backlit_cube", "orbiting_cube"),)),
        _rays(SCENE, FINE_RAYS),
        _rays(FINE_RAYS, COARSE_RAYS),
        screen(
            None, DrawShader("finish", "finish_with_rays"), {3: SCENE, 4: "sampler", 5: COARSE_RAYS}
        ),
    ),
    "voxels": (*PACKING, screen(SCENE, DrawShader("voxels", "voxels"), LIT), FINISH),
}
# The voxels on a floor, or round a camera that is among them.
STAGED = (*PACKING, screen(SCENE, DrawShader("staged", "staged_voxels"), LIT | STUDIO), FINISH)

# The files that a shader builds on, besides frame.wgsl.
INCLUDES = {
    "voxels": ("marching",),
    "staged": ("marching", "voxels", "studio"),
    "focus": ("marching", "studio"),
    "paths": ("marching", "studio", "sampling", "totals"),
    "develop": ("studio",),
}


@functools.cache
def shader_source(name: str, variant: Variant = PLAIN) -> str:
    folder = resources.files(__package__) / "shaders"
    parts = "frame", "tweened" if variant.tweened else "settled", *INCLUDES.get(name, ()), name
    texts = [(folder / f"{part}.wgsl").read_text("utf-8") for part in parts]
    constants = {"TRANSPARENT": variant.transparent, "HOLLOWED": variant.hollowed}
    return "\n".join([_declarations(constants), *texts])


def prelude(shader: str, frame: Frame) -> str:
    """The constants that a shader's text needs before it."""
    if shader != "flat":
        return ""
    # Most worlds have one colour of cell, and looking colours up is most of a software frame.
    constants = {"PLAIN": frame.states == 2 and not frame.by_distance, "TILING": frame.tiling}
    return _declarations(constants)


def _declarations(constants: Mapping[str, object]) -> str:
    return "".join(f"const {name} = {str(it).lower()};\n" for name, it in constants.items())
