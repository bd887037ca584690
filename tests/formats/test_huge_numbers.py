"""Numbers of thousands of digits get refusals, and whatever is written can be read back."""

import pytest

import cellwright as cw
from cellwright.cli import main

NINES = "9" * 4000
GLIDER = "bo$2bo$3o!"


def full_square(level):
    nodes = "".join(f"{k} {k - 3} {k - 3} {k - 3} {k - 3}\n" for k in range(4, level + 1))
    return f"[M2]\n{'********$' * 8}\n{nodes}"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("level", "options", "cause"),
    [
        (13000, "", "about 6.024e+7826, has more than 4000 digits"),
        (7200, "--json", "more than 4000 digits"),
        (7200, "-o out.csv", "more than 4000 digits"),
        (7200, "-g 1 --checkpoint out.npz", "more than 4000 digits"),
        (7200, "-o out.lif", "would list about 6.791e+4334 cells"),
    ],
)
def test_a_population_too_long_to_print_is_refused(tmp_path, capfd, level, options, cause):
    (tmp_path / "full.mc").write_text(full_square(level))
    assert main(["run", "full.mc", *options.split()]) == 2
    assert cause in capfd.readouterr().err
    assert not list(tmp_path.glob("out.*"))


def test_python_has_such_a_population_exactly():
    pattern = cw.parse(full_square(7200))
    assert pattern.population == 4**7200
    assert "population about 6.791e+4334" in repr(pattern)


def test_a_population_that_python_can_print_is_reported(tmp_path, capfd):
    (tmp_path / "full.mc").write_text(full_square(7000))
    assert main(["run", "full.mc", "--json"]) == 0
    assert str(4**7000) in capfd.readouterr().out


@pytest.mark.parametrize(
    "output", ["-o out.rle", "-o out.mc", "-o out.npz", "--checkpoint out.npz"]
)
@pytest.mark.parametrize("header", [f"Pos={NINES[:-1]}0,0", f"Gen={NINES}"], ids=["Pos", "Gen"])
def test_a_number_that_outgrows_a_file_is_refused(tmp_path, capfd, header, output):
    (tmp_path / "glider.rle").write_text(f"#CXRLE {header}\n{GLIDER}")
    assert main(["run", "glider.rle", "-g", "400", *output.split()]) == 2
    assert "more than 4000 digits" in capfd.readouterr().err
    for written in tmp_path.glob("out.*"):
        assert cw.load(written).population == 5


@pytest.mark.parametrize("name", ["far.rle", "far.mc", "far.npz", "far.lif"])
def test_the_farthest_positions_are_read_back(name):
    pattern = cw.Pattern(cw.parse(GLIDER), position=(0, 10**4000 - 10))
    pattern.save(name)
    assert cw.load(name) == pattern


@pytest.mark.parametrize("name", ["wide.rle", "wide.mc"])
def test_a_grid_that_no_suffix_can_name_is_refused(tmp_path, name):
    with pytest.raises(cw.CellwrightError, match="at most 30 digits"):
        cw.World(cw.parse(GLIDER), shape=(8, 10**30)).save(name)
    assert not list(tmp_path.iterdir())
