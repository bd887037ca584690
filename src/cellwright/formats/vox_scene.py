"""The chunks of a MagicaVoxel file, and where its scene puts each model.

A scene is a graph. A transform node turns and moves its child, which is a group of transforms or a
shape that names a model. A model turns about its middle, rounded down.
"""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Box
from cellwright.base.errors import CellwrightError

Integers = NDArray[np.int64]
Attributes = dict[bytes, bytes]

MAGIC = b"VOX "
MODEL_SIDE = 256  # a coordinate is a byte
# A node may be used many times, so a small file can describe a scene without end.
MOST_NODES = 2**17
STILL = np.eye(3, dtype=np.int64), np.zeros(3, np.int64)


class Model(NamedTuple):
    size: Integers  # x, y and z
    voxels: NDArray[np.uint8]  # rows of x, y, z and a colour's number


class Placed(NamedTuple):
    model: Model
    rotation: Integers
    translation: Integers

    def places(self, voxels: NDArray[Any]) -> Integers:
        """Where the model's voxels lie in the scene. It is their centres that turn."""
        doubled = 2 * (voxels - self.model.size // 2) + 1
        return np.asarray(doubled @ self.rotation.T // 2 + self.translation)

    @property
    def box(self) -> Box:
        ends = self.places(np.stack([0 * self.model.size, self.model.size - 1]))
        return Box.between(ends.min(axis=0).tolist(), (ends.max(axis=0) + 1).tolist())


class Node(NamedTuple):
    children: tuple[int, ...] = ()
    model: int | None = None
    hidden: bool = False
    layer: int | None = None
    transform: tuple[Integers, Integers] = STILL


class Fields:
    """Reads a chunk's values in turn."""

    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, size: int) -> memoryview:
        if not 0 <= size <= len(self.rest):
            raise damaged("it is cut short")
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def text(self) -> bytes:
        return bytes(self.take(self.number()))

    def attributes(self) -> Attributes:
        return {self.text(): self.text() for _ in range(self.number())}


class VoxScene:
    def __init__(self, data: bytes) -> None:
        self.models: list[Model] = []
        self.palette = b""
        self.animated = False
        self._nodes: dict[int, Node] = {}
        self._hidden_layers: set[int] = set()
        self._size: Integers | None = None
        file = Fields(memoryview(data))
        if bytes(file.take(12)[8:]) != b"MAIN":
            raise damaged("its first chunk is not MAIN")
        own, children = file.number(), file.number()
        file.take(own)
        # Some writers leave the size of the children at 0.
        chunks = Fields(file.take(children or len(file.rest)))
        while len(chunks.rest):
            name, own, _ = bytes(chunks.take(4)), chunks.number(), chunks.number()
            try:
                self._add(name, Fields(chunks.take(own)))
            except (ValueError, OverflowError):
                raise damaged(f"a {name.decode()} chunk has a wrong value") from None
        if not self.models:
            raise damaged("it has no voxels chunk")
        self.animated |= len(self.models) > 1 and not self._nodes

    @property
    def has_graph(self) -> bool:
        return bool(self._nodes)

    def _add(self, name: bytes, fields: Fields) -> None:
        if name == b"SIZE":
            self._size = np.array([fields.number() for _ in "xyz"], np.int64)
        elif name == b"XYZI":
            voxels = np.frombuffer(fields.take(4 * fields.number()), np.uint8).reshape(-1, 4)
            tops = [along.max(initial=0) for along in voxels.T[:3]]
            if self._size is None or (len(voxels) and (tops >= self._size).any()):
                raise damaged("a voxel lies outside its model")
            self.models.append(Model(self._size.clip(min=1), voxels))
        elif name == b"RGBA":
            self.palette = bytes(fields.take(4 * 256))
        elif name == b"LAYR":
            layer = fields.number()
            self._hidden_layers |= {layer} if _is_hidden(fields.attributes()) else set()
        elif name in (b"nTRN", b"nGRP", b"nSHP"):
            number, hidden = fields.number(), _is_hidden(fields.attributes())
            self._nodes[number] = self._node(name, fields)._replace(hidden=hidden)

    def _node(self, name: bytes, fields: Fields) -> Node:
        if name == b"nGRP":
            return Node(tuple(fields.number() for _ in range(fields.number())))
        if name == b"nSHP":
            models = [(fields.number(), fields.attributes()) for _ in range(fields.number())]
            return Node(model=models[self._first([frame for _, frame in models])][0])
        child, _, layer = fields.number(), fields.number(), fields.number()
        frames = [fields.attributes() for _ in range(fields.number())] or [{}]
        return Node((child,), layer=layer, transform=_transform(frames[self._first(frames)]))

    def _first(self, frames: list[Attributes]) -> int:
        self.animated |= len(frames) > 1
        return min(range(len(frames)), key=lambda at: int(frames[at].get(b"_f", 0)))

    def placed(self) -> Iterator[Placed]:
        """The models that show in the first frame."""
        if not self._nodes:
            yield Placed(self.models[0], *STILL)
            return
        waiting, visits = [(0, *STILL)], 1
        while waiting:
            number, rotation, translation = waiting.pop()
            node = self._nodes.get(number)
            if node is None or not 0 <= (node.model or 0) < len(self.models):
                raise damaged("its scene names a node or a model that it lacks")
            if node.hidden or node.layer in self._hidden_layers:
                continue
            if node.model is not None:
                yield Placed(self.models[node.model], rotation, translation)
            if (visits := visits + len(node.children)) > MOST_NODES:
                raise CellwrightError(f"its scene has more than {MOST_NODES:,} nodes, or a loop")
            turn, move = node.transform
            moved = rotation @ turn, rotation @ move + translation
            waiting += [(child, *moved) for child in node.children]


def _is_hidden(attributes: Attributes) -> bool:
    return attributes.get(b"_hidden") == b"1"


def _transform(frame: Attributes) -> tuple[Integers, Integers]:
    """A rotation is a byte: the columns of the first two rows' entries, and then three signs."""
    bits = int(frame.get(b"_r", 4))
    first, second = bits & 3, bits >> 2 & 3
    if first == second or 3 in (first, second):
        raise ValueError("not a rotation")
    third = 3 - first - second
    rotation = np.zeros((3, 3), np.int64)
    rotation[range(3), (first, second, third)] = [-1 if bits >> it & 1 else 1 for it in (4, 5, 6)]
    x, y, z = map(int, frame.get(b"_t", b"0 0 0").split())
    return rotation, np.array([x, y, z], np.int32).astype(np.int64)


def damaged(cause: str) -> CellwrightError:
    return CellwrightError(f"the MagicaVoxel model is damaged: {cause}")


def chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<2i", len(content), 0) + content


def graph_for(middles: list[tuple[int, ...]]) -> bytes:
    """The chunks of a scene that has one model at each of these places, in order."""

    def transform(number: int, layer: int, frame: bytes) -> bytes:
        return chunk(b"nTRN", struct.pack("<6i", number, 0, number + 1, -1, layer, 1) + frame)

    numbers = range(2, 2 + 2 * len(middles), 2)
    group = struct.pack(f"<{3 + len(numbers)}i", 1, 0, len(numbers), *numbers)
    chunks = [transform(0, -1, bytes(4)), chunk(b"nGRP", group)]
    for model, (number, middle) in enumerate(zip(numbers, middles, strict=True)):
        place = " ".join(map(str, middle)).encode()
        chunks.append(transform(number, 0, struct.pack("<2i2si", 1, 2, b"_t", len(place)) + place))
        chunks.append(chunk(b"nSHP", struct.pack("<5i", number + 1, 0, 1, model, 0)))
    return b"".join(chunks) + chunk(b"LAYR", struct.pack("<3i", 0, 0, -1))
