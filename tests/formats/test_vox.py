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


def test_a_long_side_is_refused(tmp_path):
    with pytest.raises(cw.CellwrightError, match=r"at most 2,048 cells a side.*2049x2x2"):
        cw.soup((2, 2, 2049)).save(tmp_path / "a.vox")


@pytest.mark.parametrize("shape", [(4, 5, 6), (3, 259, 515)])
@pytest.mark.parametrize(("palette", "boundary"), [("ember", "wrap"), ("lava", "dead")])
def test_our_models_come_back_with_their_states_and_grid(tmp_path, shape, palette, boundary):
    cells = np.zeros(shape, np.uint8)
    cells[1:, 1:4, -6:-1] = np.random.default_rng(1).integers(0, 5, (shape[0] - 1, 3, 5))
    world = cw.World(cells, "4/4/5/M", boundary=boundary)
    world.save(tmp_path / "a.vox", palette=palette)
    assert cw.load(tmp_path / "a.vox", rule="4/4/5/M") == world.snapshot()


def test_numbered_models_of_an_infinite_world_share_a_box(tmp_path):
    world = cw.World(cw.Pattern([[[1]]], "0-6/1,3/3/N"), engine="reference")
    expected = cw.World(world.snapshot(), engine="reference").record(3, box=((-3,) * 3, (7,) * 3))
    world.film(tmp_path / "a-##.vox", 3)
    found = [cw.load(path).to_numpy() for path in sorted(tmp_path.iterdir())]
    np.testing.assert_array_equal(found, expected)


def test_a_model_coloured_by_age_comes_back_alive(tmp_path):
    world = cw.World(cw.Pattern([[[1]]], "0-6/1/2/N"), engine="reference")
    world.step(2)
    with pytest.warns(UserWarning, match="holds no states"):
        _, colors = model(tmp_path, world, color_by="age")
    assert len(set(colors.values())) == 3
    np.testing.assert_array_equal(cw.load(tmp_path / "a.vox").to_numpy(), world.to_numpy())


def numbers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def chunk(name, *parts):
    return name + numbers(sum(map(len, parts)), 0) + b"".join(parts)


def table(**pairs):
    texts = [str(text).encode() for key, value in pairs.items() for text in (f"_{key}", value)]
    return numbers(len(pairs)) + b"".join(numbers(len(text)) + text for text in texts)


def voxels(size, *rows):
    return chunk(b"SIZE", numbers(*size)) + chunk(b"XYZI", numbers(len(rows)), *map(bytes, rows))


def transform(node, child, *frames, layer=0, **own):
    frames = frames or [table()]
    return chunk(
        b"nTRN", numbers(node), table(**own), numbers(child, -1, layer, len(frames)), *frames
    )


def group(node, *children):
    return chunk(b"nGRP", numbers(node, 0, len(children), *children))


def shape_node(node, number):
    return chunk(b"nSHP", numbers(node, 0, 1, number, 0))


@pytest.fixture
def opened(tmp_path):
    def load(*chunks, cut=None):
        body = b"".join(chunks)
        data = b"VOX " + numbers(200) + b"MAIN" + numbers(0, len(body)) + body
        (tmp_path / "a.vox").write_bytes(data[:cut])
        return cw.load(tmp_path / "a.vox")

    return load


def places(pattern):
    """In MagicaVoxel's axes, from the least corner."""
    z, y, x = np.nonzero(pattern.to_numpy())
    found = np.stack([x, z, -y], axis=1)
    return set(map(tuple, (found - found.min(axis=0)).tolist()))


CORNER = voxels((3, 2, 1), (0, 0, 0, 79), (1, 0, 0, 79), (2, 0, 0, 3), (0, 1, 0, 255))
DOT = voxels((1, 1, 1), (0, 0, 0, 9))


def test_another_programs_model_is_a_live_shape(opened):
    pattern = opened(CORNER, chunk(b"RGBA", bytes(range(256)) * 4), chunk(b"MATL", numbers(1, 0)))
    assert pattern.to_numpy().tolist() == [[[1, 1, 1]], [[1, 0, 0]]]
    assert pattern.boundary == "infinite"


def test_the_first_releases_models_keep_their_states(opened):
    palette = chunk(b"RGBA", b"\xe8\x32\x3c\xff" * 3 + b"\xff" * 4 * 253)
    pattern = opened(voxels((2, 1, 1), (0, 0, 0, 3), (1, 0, 0, 1)), palette)
    assert pattern.to_numpy().tolist() == [[[3, 1]]]


def test_a_scene_is_turned_moved_and_hidden(opened):
    quarter_turn = 1 | 0 << 2 | 1 << 4  # x becomes y, and y becomes -x
    pattern = opened(
        *(CORNER, DOT, transform(0, 1, layer=-1), group(1, 2, 4, 8, 9)),
        *(transform(2, 3), shape_node(3, 1)),
        *(transform(4, 5, table(r=quarter_turn, t="10 0 0")), group(5, 6)),
        *(transform(6, 7, table(t="5 0 2")), shape_node(7, 0)),
        transform(8, 3, table(t="-9 0 0"), hidden=1),
        transform(9, 3, table(t="0 -9 0"), layer=3),
        chunk(b"LAYR", numbers(3), table(hidden=1), numbers(-1)),
    )
    assert places(pattern) == {(0, 0, 0), (10, 4, 2), (10, 5, 2), (10, 6, 2), (9, 4, 2)}


def test_an_animation_gives_its_first_frame(opened):
    keyed = chunk(b"nSHP", numbers(1, 0, 2, 1), table(f=5), numbers(0), table(f=0))
    for chunks in (
        [chunk(b"PACK", numbers(2)), CORNER, DOT],
        [CORNER, DOT, transform(0, 1), keyed],
    ):
        with pytest.warns(UserWarning, match="first frame"):
            assert opened(*chunks).population == 4


@pytest.mark.parametrize(
    ("chunks", "message"),
    [
        ([], "no voxels"),
        ([voxels((1, 1, 1), (1, 0, 0, 1))], "outside its model"),
        ([DOT, transform(0, 1)], "that it lacks"),
        ([DOT, transform(0, 1), shape_node(1, -1)], "that it lacks"),
        ([DOT, transform(0, 1), group(1, *[0] * 1000)], "or a loop"),
        ([DOT, transform(0, 1, table(r=5)), shape_node(1, 0)], "nTRN chunk has a wrong value"),
        ([DOT, transform(0, 1, table(t="1 2")), shape_node(1, 0)], "wrong value"),
        ([DOT, transform(0, 1, hidden=1), shape_node(1, 0)], "hidden"),
        ([voxels((2**31 - 1,) * 3)], "of memory"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_model_is_refused(opened, chunks, message):
    with pytest.raises(cw.CellwrightError, match=message):
        opened(*chunks)


def test_a_model_that_is_cut_short_is_refused(opened):
    for cut in range(8, 76):
        with pytest.raises(cw.CellwrightError, match="damaged"):
            opened(CORNER, cut=cut)
