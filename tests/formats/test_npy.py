import gzip
import io

import numpy as np
import pytest

import cellwright as cw
from cellwright import formats
from cellwright.scene import Scene

CELLS = np.array([[0, 1, 1], [1, 0, 0]])


def file_of(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def header_of(shape):
    file = io.BytesIO()
    header = {"descr": "|u1", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue()


@pytest.mark.parametrize("dtype", [bool, np.uint8, ">i4", np.int64, np.float32])
@pytest.mark.parametrize("order", "CF")
def test_any_array_of_states_is_read_onto_a_torus(tmp_path, dtype, order):
    (path := tmp_path / "cells").write_bytes(file_of(CELLS.astype(dtype, order=order)))
    pattern = cw.load(path)
    assert (pattern.to_numpy().tolist(), pattern.boundary) == (CELLS.tolist(), "wrap")
    assert formats.read(path).rule is None


def test_gzipped_with_a_given_rule(tmp_path):
    (path := tmp_path / "cells.npy.gz").write_bytes(gzip.compress(file_of(CELLS * 3)))
    assert str(Scene.of(path, rule="2/3/4").content().rule) == "2/3/4"
    with pytest.raises(cw.CellwrightError, match="state 3"):
        Scene.of(path, rule="B3/S23").content()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (file_of(np.array([[None]])), "pickled"),
        (file_of(np.array([["o"]])), "booleans or whole numbers"),
        (file_of(CELLS * 0.5), r"holds 0.5 at \[0, 1\]"),
        (file_of(CELLS[None, None]), "dimensions, not 4"),
        (file_of(CELLS[:0]), "has no cells"),
        (file_of(CELLS)[:-1], "too short"),
        (file_of(CELLS)[:40], "header is damaged"),
        (file_of(CELLS).replace(b"(2, 3)", b"(2, 3 "), "header is damaged"),
        (header_of((10**9, 10**9)), "too short"),
        (header_of((-1, -1)) + b"\1", "has no cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, data, message):
    (path := tmp_path / "bad.npy").write_bytes(data)
    with pytest.raises(cw.CellwrightError, match=rf"bad\.npy: .*{message}"):
        cw.load(path)


@pytest.mark.parametrize(
    "pattern",
    [
        cw.soup((3, 4, 5), seed=1),
        cw.parse("x = 3, y = 3, rule = B3/S23:T2100,2100\nbo$2bo$3o!"),  # more than one piece
        cw.parse("#CXRLE Pos=-7,9\nAB$.C!"),
        cw.parse("!"),
    ],
    ids=repr,
)
def test_numpy_reads_what_is_written(tmp_path, pattern):
    pattern.save(tmp_path / "out.npy")
    array = np.load(tmp_path / "out.npy")
    assert (array.dtype, array.flags.c_contiguous) == (np.uint8, True)
    assert np.array_equal(array, pattern.to_numpy())
