"""Meshes are judged by trimesh, which shares no code with their writers."""

import itertools
import json
import struct
import sys

import numpy as np
import pytest
import trimesh
from scipy import ndimage

import cellwright as cw
from cellwright.cli import main
from cellwright.outputs import meshes

EXTENSIONS = [".stl", ".obj", ".glb"]
RULE = "4/4/4/M"
PALETTE = {"palette": "000,f00,808080,00f"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def opened(name):
    """As a slicer has it: points at one place are one."""
    mesh = trimesh.load_mesh(name, process=False)
    return trimesh.Trimesh(mesh.vertices, mesh.faces)


def mesh_of(cells, extension=".stl", **options):
    cw.World(cells, RULE).save(f"a{extension}", **options)
    return opened(f"a{extension}")


def noise(shape, density, seed=1):
    random = np.random.default_rng(seed)
    return random.integers(1, 4, shape) * (random.random(shape) < density)


def assert_printable(mesh):
    assert mesh.is_watertight and mesh.is_winding_consistent and mesh.volume > 0
    assert (mesh.body_count, mesh.area_faces.min() > 1e-4) == (1, True)
    # At a pinched point, the triangles make two fans that share no edge.
    pairs, edges = mesh.face_adjacency, mesh.face_adjacency_edges
    links = [
        3 * pairs + (mesh.faces[pairs] == ends[:, None, None]).argmax(axis=2) for ends in edges.T
    ]
    fans = trimesh.graph.connected_component_labels(np.vstack(links), 3 * len(mesh.faces))
    assert fans.max() + 1 == len(mesh.vertices)


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("density", [0.1, 0.5, 0.95])
def test_the_volume_is_the_population(extension, density):
    cells = noise((17, 21, 19), density)
    mesh, solid = mesh_of(cells, extension), np.pad(cells != 0, 1)
    assert mesh.volume == pytest.approx(solid.sum())
    assert mesh.area == pytest.approx(sum(np.diff(solid, axis=axis).sum() for axis in range(3)))


def test_faces_merge_where_their_colours_allow():
    cells = np.ones((70, 40, 50), np.uint8)
    cells[:30] = 2
    assert [len(mesh_of(cells, it).faces) for it in EXTENSIONS] == [12, 20, 20]


@pytest.mark.parametrize(
    ("extension", "bounds"),
    [
        (".stl", [[5, 1, 6], [6, 2, 7]]),
        (".obj", [[5, 6, -2], [6, 7, -1]]),
        (".glb", [[5, 6, -2], [6, 7, -1]]),
    ],
)
def test_a_model_stands_as_in_a_picture(extension, bounds):
    cells = np.zeros((8, 9, 10), np.uint8)
    cells[1, 2, 5] = 1
    assert mesh_of(cells, extension).bounds.tolist() == bounds


@pytest.mark.parametrize("options", [{}, {"smooth": 3}])
def test_an_stls_normals_are_its_triangles(options):
    mesh_of(noise((5, 6, 7), 0.5), **options)
    records = np.fromfile("a.stl", [("vectors", "<f4", (4, 3)), ("", "<u2")], offset=84)["vectors"]
    normals, _ = trimesh.triangles.normals(records[:, 1:].astype(float))
    np.testing.assert_allclose(records[:, 0], normals, atol=1e-4)


def test_an_objs_colours_are_srgb():
    mesh_of([[[1, 0, 2, 0, 3]]], ".obj", **PALETTE)
    mesh = trimesh.load_mesh("a.obj")
    pairs = zip(mesh.vertices, mesh.visual.vertex_colors, strict=True)
    found = {(x // 2, *rgb[:3]) for (x, _, _), rgb in pairs}
    assert found == {(0, 255, 0, 0), (1, 128, 128, 128), (2, 0, 0, 255)}


def glb_colors(name):
    """Each point's place and its linear colour."""
    (mesh,) = trimesh.load_scene(name, process=False).geometry.values()
    return mesh.vertices, mesh.visual.vertex_attributes["color"][:, :3] / 0xFFFF


def test_a_glbs_colours_are_linear():
    mesh_of([[[1, 0, 2]]], ".glb", **PALETTE)
    places, colors = glb_colors("a.glb")
    expected = np.where(places[:, :1] < 2, [1, 0, 0], [0.2159] * 3)
    np.testing.assert_allclose(colors, expected, atol=1e-4)


@pytest.mark.parametrize("name", ["a.glb", "a-##.glb"])
def test_the_command_colours_by_age(name):
    np.save("cell.npy", np.pad([[[1]]], 3))
    words = "run cell.npy --rule 0-6/1/2/N -g 1 --engine reference --color-by age"
    assert main([*words.split(), "--palette", "000,f00,00f", "--smooth", "0", "-o", name]) == 0
    _, colors = glb_colors(name.replace("##", "01"))
    assert {tuple(it) for it in colors} == {(1, 0, 0)}  # the old cell is inside
    assert main([*words.replace("/1/", "//").split(), "--palette", "000,f00,00f", "-o", name]) == 0
    assert glb_colors(name.replace("##", "01"))[1][:, 2].min() > 0


def test_numbered_meshes_share_an_origin():
    world = cw.World(cw.Pattern([[[1]]], "0-6/1/2/N", position=(10, 20, 30)), engine="reference")
    world.film("a-##.stl", 2)
    for frame in range(3):
        low = np.array([30, 10, -21])
        np.testing.assert_equal(opened(f"a-0{frame}.stl").bounds, [low - frame, low + frame + 1])


@pytest.mark.filterwarnings("ignore:the largest piece")
@pytest.mark.parametrize(
    ("extension", "density", "smooth"),
    [(".stl", 0.15, None), (".stl", 0.5, 0), (".obj", 0.3, None), (".glb", 0.8, 200)],
)
def test_a_printable_soup_is_one_sound_body(extension, density, smooth):
    assert_printable(
        mesh_of(noise((14, 15, 16), density), extension, printable=True, smooth=smooth)
    )


def test_every_block_of_eight_cells_is_mended():
    """They stand in a row on one plate."""
    blocks = np.array(list(itertools.product((0, 1), repeat=8))).reshape(256, 2, 2, 2)
    cells = np.concatenate(np.pad(blocks, [(0, 0), (0, 1), (0, 0), (0, 0)]))
    cells = np.pad(cells, [(0, 0), (0, 1), (0, 0)], constant_values=1)
    assert_printable(mesh_of(cells, printable=True, smooth=0))


def test_the_largest_piece_is_kept_and_its_hollows_are_filled():
    cells = np.zeros((12, 12, 20), np.uint8)
    cells[1:7, 1:7, 1:7], cells[3:5, 3:5, 3:5], cells[:4, :4, 12:16] = 1, 0, 2
    with pytest.warns(UserWarning, match="208 of the 272 cells"):
        mesh = mesh_of(cells, printable=True, smooth=0)
    assert (mesh.volume, mesh.bounds.tolist()) == (pytest.approx(216), [[1, 1, 5], [7, 7, 11]])


def test_cells_that_touch_at_a_corner_are_joined():
    mesh = mesh_of(np.eye(5)[:, None] * np.eye(5)[..., None], printable=True, smooth=0)
    assert_printable(mesh)
    assert mesh.volume == pytest.approx(5 + 4 * 2)


@pytest.mark.parametrize(("passes", "roughness"), [(None, 0.15), (20, 0.03)])
def test_smoothing_makes_a_ball_round_and_keeps_its_size(passes, roughness):
    ball = ndimage.distance_transform_edt(np.pad([[[0]]], 12, constant_values=1)) < 11.2
    mesh = mesh_of(ball, printable=True, smooth=passes)
    assert mesh.volume == pytest.approx(ball.sum(), rel=0.01)
    # Blocks have half as much area again.
    assert mesh.area == pytest.approx(4 * np.pi * 11.2**2, rel=roughness)


def test_an_empty_world_is_an_empty_mesh(tmp_path):
    for extension in EXTENSIONS:
        cw.World(np.zeros((2, 2, 2)), RULE).save(f"a{extension}", printable=True)
    assert (tmp_path / "a.stl").read_bytes()[80:] == bytes(4)
    assert "\nv " not in (tmp_path / "a.obj").read_text()
    data = (tmp_path / "a.glb").read_bytes()
    assert struct.unpack_from("<4s2I", data) == (b"glTF", 2, len(data))
    assert "meshes" not in json.loads(data[20:])


@pytest.mark.parametrize(
    ("pattern", "name", "options", "message"),
    [
        (cw.parse("3o!"), "a.stl", {}, "holds a 3D world.*--extrude"),
        (cw.soup((2048,) * 3, seed=1), "a.glb", {}, "box is 2048x2048x2048"),
        (cw.Pattern([[[1]]], position=(0, 0, 10**9)), "a.obj", {}, "from the origin"),
        (cw.Pattern([[[1]]]), "a.stl", PALETTE, "palette is for pictures"),
        (cw.Pattern([[[1]]]), "a.png", {"smooth": 1}, "smooth is for meshes"),
        (cw.Pattern([[[1]]]), "a.stl", {"smooth": 201}, "at most 200"),
        (cw.Pattern([[[1]]]), "a.stl", {"printable": "yes"}, "true or false"),
    ],
)
def test_what_is_refused(tmp_path, pattern, name, options, message):
    with pytest.raises(cw.CellwrightError, match=message):
        pattern.save(name, **options)
    assert list(tmp_path.iterdir()) == []


def test_too_many_faces_are_refused(monkeypatch):
    monkeypatch.setattr(meshes, "MOST_FACES", 2 * (2 * 3 + 3 * 4 + 4 * 2))
    assert mesh_of(np.ones((2, 3, 4))).volume == pytest.approx(24)
    with pytest.raises(cw.CellwrightError, match="at most 52 faces"):
        mesh_of(np.ones((2, 3, 5)))


def test_mesh_options_are_flags_and_scene_keys(tmp_path, capsys):
    np.save("two.npy", [[[1] * 20 + [0, 1]]])
    (tmp_path / "a.toml").write_text(f'source = "two.npy"\nrule = "{RULE}"\nprintable = true\n')
    assert main(["run", "a.toml", "--smooth", "0", "-o", "a.stl"]) == 0
    assert opened("a.stl").volume == pytest.approx(20)
    assert main(["run", "a.toml", "--no-printable", "-o", "a.stl"]) == 0
    assert opened("a.stl").volume == pytest.approx(21)
    assert main(["run", "a.toml", "--printable", "-o", "a.vox"]) == 2
    assert "--printable is for meshes" in capsys.readouterr().err


def test_only_printing_needs_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.ndimage", None)
    cw.Pattern([[[1]]]).save("a.stl")
    with pytest.raises(cw.CellwrightError, match=r"cellwright\[mesh\]"):
        cw.Pattern([[[1]]]).save("a.stl", printable=True)
