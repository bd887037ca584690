"""Every shader compiles for Direct3D, and type-checks as Metal."""

import json
import re
import sys
from pathlib import Path

import environments
import pytest
from compilers import fxc_complaints, metal_complaints
from pipelines import ENTRY_POINT, compute_pipelines, distinct, shaders_in, stages_of
from programs import HERE, run
from recording import ADAPTERS

import cellwright as cw

# Each page also carries the kernels for every rule that its own can be edited into.
PAGES = [
    ("B3/S23", "64x64"),
    ("4/4/5/M", "16x16x16"),
    ("B2-a/S12:K33*,10", "33x10"),
    ("WireWorld", "64x64"),
    ("R2,C3,M1,S5..12,B6..9,NM", "64x64"),
]
TEMPLATE_MARKUP = re.compile(r"\{[{%#]")

# wgpu's translator takes an alias of an array for another type than the array spelled out.
ALIASED = """
alias Pair = array<u32, 2>;
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smoothing: sampler;

fn swapped(pair: array<u32, 2>) -> array<u32, 2> { return array<u32, 2>(pair[1], pair[0]); }

@compute @workgroup_size(1)
fn swap() {
    let sampled = u32(textureSampleLevel(picture, smoothing, vec2f(), 0.0).x);
    var pair: Pair = Pair(words[0], sampled);
    pair = swapped(pair);
    words[0] = pair[0];
}
"""
SPELLED_OUT = ALIASED.replace("alias Pair = array<u32, 2>;", "").replace("Pair", "array<u32, 2>")
TRIALS = compute_pipelines(ALIASED, "an alias") + compute_pipelines(SPELLED_OUT, "no alias")


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    path, recorded = tmp_path_factory.mktemp("recording") / "pipelines.json", []
    for adapter in ADAPTERS:
        run(sys.executable, HERE / "recording.py", adapter, path)
        recorded += json.loads(path.read_text("utf-8"))
    return recorded


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    path, found = tmp_path_factory.mktemp("pages") / "page.html", {}
    for rule, size in PAGES:
        options = ["--rule", rule, "--size", size, "-o", path]
        run(sys.executable, "-m", "cellwright", "export", *options)
        found[f"the page of {rule}"] = shaders_in(path.read_text("utf-8"))
    return found


@pytest.fixture(scope="module")
def pipelines(native, pages):
    paged = [
        pipeline
        for origin, (kernels, _) in pages.items()
        for text in kernels
        for pipeline in compute_pipelines(text, origin)
    ]
    return distinct([*paged, *native])


@pytest.fixture(scope="module")
def windows_python():
    with environments.windows("wine-shaders") as python:
        yield python


def lines_of(texts):
    return {line.strip() for text in texts for line in text.splitlines()}


def test_every_shader_file_and_entry_point_was_reached(native):
    stages = [stage for pipeline in native for stage in stages_of(pipeline)]
    paths, missed = sorted(Path(cw.__file__).parent.rglob("*.wgsl")), []
    for path in paths:
        text = path.read_text("utf-8")
        # Files are joined and filled in, so a file is known by its lines that are plain text.
        wanted = {line for line in lines_of([text]) if not TEMPLATE_MARKUP.search(line)}
        if not wanted <= lines_of({stage["module"] for stage in stages}):
            missed.append(path.name)
        for name in ENTRY_POINT.findall(text):
            if not wanted <= lines_of({it["module"] for it in stages if it["entry_point"] == name}):
                missed.append(f"{name} in {path.name}")
    assert paths
    assert missed == [], "add a world to families.py, or a rule to recording.py, that uses it"


def test_a_pages_views_are_among_the_recorded_shaders(native, pages):
    recorded = {stage["module"] for pipeline in native for stage in stages_of(pipeline)}
    for _, views in pages.values():
        assert views
        for text in views:
            assert any(it.endswith(text) for it in recorded)  # after any constants


def test_every_shader_type_checks_as_metal(pipelines, tmp_path):
    complaints = metal_complaints(pipelines, tmp_path)
    assert not complaints, "\n".join(complaints)


def test_every_shader_compiles_under_fxc(pipelines, windows_python, tmp_path):
    complaints = fxc_complaints(pipelines, windows_python, tmp_path)
    assert not complaints, "\n".join(complaints)


def test_the_metal_check_rejects_an_alias_of_an_array(tmp_path):
    [complaint] = metal_complaints(TRIALS, tmp_path)
    assert complaint.startswith("swap, for an alias")
    assert "no matching function for call to 'swapped'" in complaint


def test_fxc_rejects_an_alias_of_an_array(windows_python, tmp_path):
    [complaint] = fxc_complaints(TRIALS, windows_python, tmp_path)
    assert complaint.startswith("swap, for an alias")
    assert "FXC D3DCompile error" in complaint
