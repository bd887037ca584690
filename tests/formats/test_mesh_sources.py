import gzip
import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

import cellwright as cw
from cellwright.cli import main

RULE = "4/4/5/M"
CUBE = """\
# A cube, as a modelling program writes it: café
mtllib missing.mtl
o Cube
v 0 0 0
v 2 0 0
v 2 2 0
v 0 2 0
v 0 0 2
v 2 0 2
v 2 2 2
v 0 2 2
vt 0 0
usemtl Red
f 4/1 3/1 2/1 1/1
f 5/1 6/1 7/1 8/1
f 1/1 2/1 6/1 5/1
usemtl Blue
f 2/1 3/1 7/1 6/1
f 3/1 4/1 8/1 7/1
f 4/1 1/1 5/1 8/1
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cells_of(mesh, side, name="a.stl", **options):
    mesh.export(name, **options)
    return cw.load(name, voxels=side).to_numpy()


@pytest.mark.parametrize("name", ["a.stl", "a.obj", "a.glb"])
def test_our_meshes_come_back_cell_for_cell(name):
    soup = cw.soup((9, 11, 13), seed=1)
    soup.save(name)
    np.testing.assert_array_equal(cw.load(name, voxels=13).to_numpy(), soup.to_numpy())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.stl", {}),
        ("a.stl", {"file_type": "stl_ascii"}),
        ("a.ply", {}),
        ("a.ply", {"encoding": "ascii"}),
        ("a.obj", {}),
        ("a.glb", {}),
    ],
)
def test_a_ring_has_its_volume_and_its_hole(name, options):
    ring = trimesh.creation.torus(15, 5)
    cells = cells_of(ring, 40, name, **options)
    assert cells.sum() == pytest.approx(ring.volume, rel=0.03)
    flat = (10, 40, 40) if name in ("a.obj", "a.glb") else (40, 10, 40)  # by which axis is up
    assert (cells.shape, cells[tuple(side // 2 for side in flat)]) == (flat, 0)


def test_holes_and_flipped_faces_do_little_harm():
    ball = trimesh.creation.icosphere(3)
    whole, faces = cells_of(ball, 24), ball.faces.copy()
    faces[::3] = faces[::3, ::-1]
    for damaged in (faces, ball.faces[:, ::-1], np.delete(ball.faces, np.s_[::40], axis=0)):
        assert (cells_of(trimesh.Trimesh(ball.vertices, damaged), 24) != whole).sum() < 40


def test_a_scenes_parts_are_placed_and_overlaps_stay_solid():
    scene = trimesh.Scene()
    for shift in (0, 3, 10):
        move = trimesh.transformations.translation_matrix((shift, 0, 0))
        scene.add_geometry(trimesh.creation.box((4, 2, 2)), transform=move)
    assert cells_of(scene, 14, "a.glb").tolist() == [[[1] * 7 + [0] * 3 + [1] * 4] * 2] * 2


def test_thin_walls_and_open_sheets_stay():
    tube = cells_of(trimesh.creation.annulus(9.9, 10, 5), 20)
    assert tube.any(axis=(0, 1)).all() and tube.any(axis=(1, 2)).all()
    assert not tube[5:15, :, 5:15].any()
    sheet = trimesh.Trimesh([[0, 0, 0], [4, 0, 0], [4, 2, 0], [0, 2, 0]], [[0, 1, 2], [0, 2, 3]])
    assert cells_of(sheet, 4).tolist() == [[[1] * 4]] * 2


@pytest.mark.parametrize(
    "data",
    [
        CUBE.encode(),
        CUBE.replace("\n", "\r\n").encode("utf-8-sig"),
        CUBE.replace("\n", "\r").encode("latin-1"),
        CUBE.replace(" ", "\t").encode(),
        CUBE.replace("\n", " \n  ").encode(),
        gzip.compress(CUBE.encode()),
    ],
    ids=["plain", "windows", "old mac", "tabs", "indented", "gzipped"],
)
def test_an_obj_as_people_save_it(data):
    Path("cube").write_bytes(data)
    assert cw.load("cube", voxels=5).population == 125


def test_an_objs_negative_indices_count_back_from_their_line():
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    squares = ["".join(f"v {x + at} {y} 0\n" for x, y in corners) for at in (0, 3)]
    Path("a.obj").write_text("f -4 -3 -2 -1\n".join([*squares, ""]))
    assert cw.load("a.obj", voxels=4).to_numpy().tolist() == [[[1, 0, 0, 1]]]


def test_a_binary_stl_may_begin_as_text_does_and_lie_in_a_zip():
    data = trimesh.creation.box((1, 1, 0.5)).export(file_type="stl")
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("files/a.stl", b"solid a\nfacet".ljust(80) + data[80:])
    assert cw.load("a.zip", voxels=4).shape == (4, 2, 4)
    assert cw.load("a.zip").shape == (64, 32, 64)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (CUBE.partition("usemtl")[0], {}, "no faces"),
        (CUBE.replace("v 2 2 2", "v 2 nan 2"), {}, "not three numbers"),
        (CUBE.replace("v 2 2 2", "v 2 2,5 2"), {}, "damaged|not three numbers"),
        (CUBE + "f 1/1 2/1 99/1\n", {}, "damaged"),
        ("v 1 1 1\nf 1 1 1\n", {}, "no size"),
        ("glTF\2\0\0\0\0\0", {}, "damaged"),
        ('glTF\2\0\0\0{"extensionsRequired":["KHR_draco_mesh_compression"]', {}, "compressed"),
        (CUBE, {"voxels": 1025}, "at most 1,024"),
        (CUBE, {"extrude": 2}, "only 2D cells"),
        ("3o!", {"voxels": 8}, "--voxels is for a mesh"),
        ("3o!", {"extrude": 0}, "at least 1"),
        ("1000o!", {"extrude": 2**32 - 1}, "of memory"),
        ("3o!", {"fill": 2}, "from 0 to 1"),
        ("3o!", {"seed": 2}, "is for a random soup"),
    ],
    ids=lambda value: "",
)
def test_what_is_refused(data, options, message):
    Path("a").write_text(data, "utf-8")
    with pytest.raises(cw.CellwrightError, match=message):
        cw.load("a", **options)


def test_a_missing_extra_is_named(monkeypatch):
    Path("a.obj").write_text(CUBE, "utf-8")
    monkeypatch.setitem(sys.modules, "trimesh", None)
    with pytest.raises(cw.CellwrightError, match=r"a\.obj: .*cellwright\[mesh\]"):
        cw.load("a.obj")


def test_a_picture_and_a_preset_are_extruded():
    glider = cw.load("glider")
    Image.fromarray(glider.to_numpy() * 255).save("a.png")
    for source in ("a.png", "glider", "xq4_153"):
        solid = cw.load(source, extrude=4)
        assert (solid.rule, solid.boundary) == (None, "infinite")
        np.testing.assert_array_equal(solid.to_numpy(), [cw.load(source).to_numpy()] * 4)


def test_a_soup_fills_only_the_shape():
    trimesh.creation.icosphere(2).export("a.stl")
    shape, filled = cw.load("a.stl", voxels=12), cw.load("a.stl", voxels=12, fill=0.3, seed=5)
    expected = cw.soup((12,) * 3, 0.3, seed=5).to_numpy() * shape.to_numpy()
    np.testing.assert_array_equal(filled.to_numpy(), expected)
    assert filled.seed == 5


def test_the_options_are_flags_and_scene_keys(capsys):
    Path("a.rle").write_text("9o$9o!")
    Path("a.toml").write_text(f'source = "a.rle"\nextrude = 3\nfill = 0.5\nrule = "{RULE}"\n')
    assert main(["run", "a.toml", "--size", "11x12x13", "-o", "a.npy", "--json"]) == 0
    seed = json.loads(capsys.readouterr().out)["seed"]
    flags = f"a.rle --extrude 3 --fill 0.5 --seed {seed} --rule {RULE} --size 11x12x13 -o b.npy"
    assert main(["run", *flags.split()]) == 0
    for name in ("a.npy", "b.npy"):
        cells, soup = np.load(name), cw.soup((3, 2, 9), seed=seed).to_numpy()
        assert (cells[5:8, 5:7, 1:10].tolist(), cells.sum()) == (soup.tolist(), soup.sum())
    assert main(["run", "--fill", "0.5"]) == 2
    assert "--fill needs a source" in capsys.readouterr().err


def test_a_filled_shape_resumes_without_its_seed():
    words = (
        "run glider --extrude 9 --fill 0.5 --rule 0-26//2/M --engine reference --checkpoint a.npz"
    )
    assert main([*words.split(), "-g", "1"]) == 0
    first = cw.load("a.npz")
    assert main([*words.split(), "-g", "2"]) == 0
    assert (cw.load("a.npz"), cw.load("a.npz").generation) == (first, 2)
