"""Pipelines as plain data, in the form that recording.py writes, and those that a page carries."""

import base64
import gzip
import json
import re
from collections.abc import Iterator
from typing import Any

Pipeline = dict[str, Any]  # its origin, the device's method that makes it, and the arguments

STAGES = ("compute", "vertex", "fragment")
ENTRY_POINT = re.compile(r"@(?:compute|vertex|fragment)\b[^{]*?\bfn\s+(\w+)")
ARCHIVE = re.compile(r'id="archive"[^>]*>([^<]+)<')


def stages_of(pipeline: Pipeline) -> list[dict[str, Any]]:
    return [pipeline["arguments"][name] for name in STAGES if name in pipeline["arguments"]]


def name_of(pipeline: Pipeline) -> str:
    entry_points = " and ".join(stage["entry_point"] for stage in stages_of(pipeline))
    return f"{entry_points}, for {pipeline['origin']}"


def distinct(pipelines: list[Pipeline]) -> list[Pipeline]:
    return list({json.dumps(it["arguments"], sort_keys=True): it for it in pipelines}.values())


def compute_pipelines(text: str, origin: str) -> list[Pipeline]:
    """One for each entry point."""
    stages = ({"module": text, "entry_point": name} for name in ENTRY_POINT.findall(text))
    shared = {"origin": origin, "method": "create_compute_pipeline"}
    return [shared | {"arguments": {"layout": "auto", "compute": stage}} for stage in stages]


def shaders_in(page: str) -> list[list[str]]:
    """The texts of a page's kernels, and those of its views."""
    data = gzip.decompress(base64.b64decode(ARCHIVE.search(page)[1]))
    archive = json.loads(data[4 : 4 + int.from_bytes(data[:4], "little")])
    # A text is stored as the numbers of its paragraphs.
    kernels = {tuple(it) for it in _values_under("source", archive)}
    kernels |= {tuple(it) for tools in _values_under("tools", archive) for it in tools.values()}
    views = {tuple(it) for named in _values_under("shaders", archive) for it in named.values()}
    paragraphs = archive["paragraphs"]
    found = {number for text in kernels | views for number in text}
    assert found == set(range(len(paragraphs))), "the page keeps a shader somewhere new"
    return [
        ["\n\n".join(paragraphs[number] for number in text) for text in sorted(texts)]
        for texts in (kernels, views)
    ]


def _values_under(wanted: str, data: object) -> Iterator[Any]:
    if isinstance(data, dict):
        for key, it in data.items():
            yield from [it] if key == wanted else _values_under(wanted, it)
    elif isinstance(data, list):
        for it in data:
            yield from _values_under(wanted, it)
