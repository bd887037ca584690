import gzip
import os
import stat
import tracemalloc

import pytest

import cellwright as cw
from cellwright.outputs import saving

GLIDER = cw.parse("bo$2bo$3o!")
VOLUME = cw.soup((2, 2, 2), seed=1)
NINES = "9" * 4000
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.b.RLE", b"#CXRLE"),
        ("a.Rle.GZ", b"\x1f\x8b"),
        ("a.NPY", b"\x93NUMPY"),
        ("a.NPZ", b"PK"),
        ("a.PNG", b"\x89PNG"),
    ],
)
def test_the_extension_picks_the_format(tmp_path, name, start):
    GLIDER.save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_gzipped_rle_is_the_same_text(tmp_path):
    GLIDER.save(tmp_path / "a.rle.gz")
    assert gzip.decompress((tmp_path / "a.rle.gz").read_bytes()).decode() == GLIDER.to_rle()


@pytest.mark.parametrize(
    ("pattern", "name", "message"),
    [
        (GLIDER, "out.txt", r"must end in one of \.cells, .*\.png, \.rle"),
        (GLIDER, "absent/out.rle", "there is no folder"),
        (GLIDER, "x" * 300 + ".rle", "too long"),
        (VOLUME, "out.rle", r"3D world; use \.npz or \.npy"),
        (GLIDER, "out.vox", "holds a 3D world"),
        (cw.Pattern([[2]]), "out.rle", "need a rule with more states"),
        (cw.parse(f"{NINES}b{NINES}bo!"), "out.npz", "more than 4000 digits"),
        (cw.parse("o1000000000$1000000000bo!"), "out.npy", "the disk has"),
    ],
    ids=range(8),
)
def test_refusals_come_first_and_leave_nothing(tmp_path, pattern, name, message):
    path = tmp_path / name
    for attempt in (saving.check, saving.save):
        with pytest.raises(cw.CellwrightError, match=f"cannot write .*{path.name}: .*{message}"):
            attempt(pattern._content, path)
    assert not list(tmp_path.iterdir())


def test_a_folder_and_a_bad_scale_are_refused(tmp_path):
    (tmp_path / "folder.rle").mkdir()
    with pytest.raises(cw.CellwrightError, match="it is a folder"):
        GLIDER.save(tmp_path / "folder.rle")
    with pytest.raises(cw.CellwrightError, match="scale must be at least 1"):
        GLIDER.save(tmp_path / "out.png", scale=0)


@pytest.mark.parametrize(
    ("raised", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), cw.CellwrightError)],
)
def test_a_failed_write_changes_nothing(tmp_path, raised, seen):
    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(seen), saving.atomic_file(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_text() == "old"
        raise raised
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@posix
def test_permissions_and_links_are_kept(tmp_path):
    (plain := tmp_path / "plain").touch()
    GLIDER.save(target := tmp_path / "target.rle")
    assert target.stat().st_mode == plain.stat().st_mode
    target.chmod(0o640)
    (link := tmp_path / "link.rle").symlink_to(target)
    GLIDER.flip().save(link)
    assert link.is_symlink()
    assert (cw.load(target), stat.S_IMODE(target.stat().st_mode)) == (GLIDER.flip(), 0o640)


@posix
def test_a_read_only_file_is_not_replaced(tmp_path):
    (path := tmp_path / "kept.rle").write_text("old")
    path.chmod(0o444)
    if os.access(path, os.W_OK):
        pytest.skip("this user may write any file")
    with pytest.raises(cw.CellwrightError, match="read-only"):
        GLIDER.save(path)
    assert path.read_text() == "old"


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(path := tmp_path / "pipe.rle")
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        GLIDER.save(path)
        assert reader.read().decode() == GLIDER.to_rle()
    assert path.is_fifo()


@pytest.mark.parametrize("name", ["big.rle", "big.npy", "big.npz"])
def test_a_dense_world_is_written_in_flat_memory(tmp_path, name):
    soup = cw.soup((4096, 8192), density=0.001, seed=1)
    tracemalloc.start()
    try:
        soup.save(tmp_path / name)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4096 * 8192 * 0.75
