import struct

import numpy as np
import pytest

import cellwright as cw


def model(tmp_path, world, **options):
    """The size, and each voxel's colour by its place."""
    world.save(tmp_path / "a.vox", **options)
    data = (tmp_path / "a.vox").read_bytes()
    assert struct.unpack_from("<4si4s2i", data) == (b"VOX ", 150, b"MAIN", 0, len(data) - 20)
    chunks, place = {}, 20
    while place < len(data):
        name, length, _ = struct.unpack_from("<4s2i", data, place)
        chunks[name] = data[place + 12 : (place := place + 12 + length)]
    palette = list(struct.iter_unpack("3sx", chunks[b"RGBA"]))
    voxels = list(struct.iter_unpack("4B", chunks[b"XYZI"][4:]))
    assert (len(palette), len(voxels)) == (256, *struct.unpack_from("<i", chunks[b"XYZI"]))
    colors = {(x, y, z): palette[index - 1][0].hex() for x, y, z, index in voxels}
    return struct.unpack("<3i", chunks[b"SIZE"]), colors


def test_a_model_is_upright_and_coloured_by_state(tmp_path):
    cells = np.zeros((4, 5, 256), np.uint8)
    cells[0, 0, 0], cells[3, 1, 255], cells[1, 4, 2] = 1, 2, 3
    assert model(tmp_path, cw.World(cells, "4/4/4/M"), palette="000,f00,0f0,00f") == (
        (256, 4, 5),
        {(0, 0, 4): "ff0000", (255, 3, 3): "00ff00", (2, 1, 0): "0000ff"},
    )


@pytest.mark.parametrize(("states", "shades"), [(2, 4), (256, 1)])
def test_a_palette_by_distance_has_shells(tmp_path, states, shades):
    world = cw.World(np.full((3, 3, 3), states - 1), f"4/4/{states}/M")
    _, colors = model(tmp_path, world, palette="distance")
    assert (len(colors), len(set(colors.values()))) == (27, shades)


def test_an_empty_infinite_world_is_an_empty_model(tmp_path):
    assert model(tmp_path, cw.Pattern(np.zeros((2, 2, 2)))) == ((1, 1, 1), {})


def test_a_side_over_256_is_refused(tmp_path):
    with pytest.raises(cw.CellwrightError, match=r"at most 256 cells a side.*257x2x2"):
        cw.soup((2, 2, 257)).save(tmp_path / "a.vox")
