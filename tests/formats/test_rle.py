import dataclasses
import gzip
import io
import shutil
import subprocess
import sys

import numpy as np
import pytest

import cellwright as cw
from cellwright import formats
from cellwright.cells.content import Notes
from cellwright.formats import rle_decoding, source

HEADER = "x = 14, y = 4, rule = B36/S23\n"
BODY = "bo$12b2o2$3o!\n"
CELLS = [(0, 1), (1, 12), (1, 13), (3, 0), (3, 1), (3, 2)]


def live_cells(pattern):
    top, left = pattern.position
    return [(top + y, left + x) for y, x in np.argwhere(pattern.to_numpy()).tolist()]


def load_bytes(tmp_path, data):
    path = tmp_path / "sample.txt"
    path.write_bytes(data)
    return cw.load(path)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + BODY,
        "\ufeff" + HEADER + BODY,
        ("#C note\n" + HEADER + BODY).replace("\n", "\r\n"),
        ("#C note\n" + HEADER + BODY).replace("\n", "\r"),
        f"\n\n  #C note!\n\n  {HEADER}\n\t{BODY}\n",
        (HEADER + BODY).upper(),
        "x=14,y=4,rule=b36/s23\n" + BODY,
        "x  = 14 ,\ty = 4 , rule = B36 / S23 , skip = 5, fps = 30\n" + BODY,
        "x = 0, y = 0, rule = 23/36 # the size is unknown\n" + BODY,
        "x = 2, y = 999\nrule = B36/S23\n" + BODY,
        "#r 23/36\nx = 14, y = 4\n" + BODY,
        "#R 23/36\n" + BODY,
        "#P 5 5\n#R -3 -3\n" + HEADER + BODY,
        HEADER.strip() + " " + BODY,
        HEADER + "bo$1\n2b2\no2$3o",
        HEADER + "bo$\n#C 3o! is not a row\n12b2o2$ # nor 2o$\n3o!",
        HEADER + "b o $\xa012 b 2o 2$ 3o ! 5o$ and other words?",
        HEADER + "bx$12b2x2$3x!",
        HEADER + ".A$12.2A2$3A!",
        HEADER + "bobbb$6b6boo$$o2o5b3$!",
    ],
)
def test_untidy_text_gives_the_clean_result(text):
    pattern = cw.parse(text)
    assert (live_cells(pattern), str(pattern.rule)) == (CELLS, "B36/S23")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("\n<!DOCTYPE html>", "line 2: '<!DOCTYPE html>' does not begin a format"),
        ("x = 1, y = 1, rle = B36/S23\no!", "line 1: the header gives a rule as 'rle'"),
        ("#C only a comment\n", "does not begin"),
        (HEADER + "bo$\n\n12", "line 4: the pattern ends inside a count"),
        (HEADER + "bo$3!", "line 2: the pattern ends inside a count"),
        (HEADER + "bo$\n#C\n2é!", "line 4: 'é' has no meaning"),
        (HEADER + "1 2o!", "line 2: a count has a space in it"),
        (HEADER + "o$\n0bo!", "line 3: a count is 0"),
        (HEADER + "A$\nA$\nAC!", "line 4: state 3 is not one of B36/S23's states, 0 to 1"),
        ("AyP!", "line 1: the last state is yO"),
        ("#C\nx = 1, y = 1, rule = B9/S\no!", "line 2: cannot use the rule"),
        ("x = 1, y = 1, rule = 4/4/5/M\no!", "is a 3D rule, but the cells are 2D"),
        ("x = one, y = 1\no!", "line 1: x must be a whole number, not 'one'"),
        ("x = 1, y = 1, rules = B2/S\no!", "line 1: the header's 'rules = B2/S' makes no sense"),
        ("x = 1, y = 1, fps = 3 2o 3b2o$o!", "makes no sense"),
        (HEADER + HEADER + BODY, "line 2: the header gives x twice"),
        ("#CXRLE Pos=3\no!", "line 1: Pos must be x,y"),
        ("#CXRLE Gen=-1\no!", "line 1: Gen must be at least 0"),
        ("x = 2, y = 2, rule = B3/S23:T2,2\n2o$\n3o!", "line 3: a cell lies outside the 2x2 grid"),
        ("#CXRLE Pos=-2,0\nx = 1, y = 1, rule = B3/S23:P3,3\no!", "outside the 3x3 grid"),
        ("o$\n1000000000000o!", "line 2: the pattern has more than the limit of 68,719,476,736"),
        pytest.param("9" * 4001 + "bo!", "more than 4000 digits", id="long count"),
        pytest.param("9" * 99999 + "bo!", "more than 4000 digits", id="endless count"),
        pytest.param(f"#CXRLE Gen={'9' * 5000}\no!", "more than 4000 digits", id="long Gen"),
    ],
)
def test_a_broken_file_gets_its_name_line_and_cause(tmp_path, text, message):
    with pytest.raises(cw.CellwrightError) as caught:
        load_bytes(tmp_path, text.encode())
    assert message in str(caught.value)
    assert "sample.txt: " in str(caught.value)


def test_states_and_their_prefixes():
    pattern = cw.parse("x = 0, y = 0, rule = 2/3/256\nAX2pA.p\nB$yOpo2qBO!")
    assert pattern.to_numpy().tolist() == [[1, 24, 25, 25, 0, 26], [255, 1, 1, 50, 50, 15]]
    assert pattern.to_rle().endswith("\nAX2pA.pB$yO2A2qBO!\n")


def test_capitals_are_states_in_a_rule_that_has_them():
    assert cw.parse("x = 2, y = 1, rule = 2/3/16\nBO!").to_numpy().tolist() == [[2, 15]]


@pytest.mark.parametrize(
    ("start", "corner"),
    [
        ("x = 3, y = 2", (3, 4)),  # centred by the header's size
        ("x = 6, y = 5", (2, 2)),  # even a wrong one
        ("x = 0, y = 0", (0, 0)),
        ("x = 11, y = 2", (0, 0)),
        ("#CXRLE Pos=-5,1\nx = 3, y = 2", (5, 0)),
        ("#C first\n#CXRLE Pos=-5,1\nx = 3, y = 2", (3, 4)),
    ],
)
def test_placement_on_a_bounded_grid(start, corner):
    pattern = cw.parse(f"{start}, rule = B3/S23:P10,9\no$2bo!")
    assert (pattern.shape, pattern.boundary) == ((9, 10), "dead")
    assert live_cells(pattern) == [corner, (corner[0] + 1, corner[1] + 2)]
    assert cw.World(pattern, boundary="infinite").position == (corner[0] - 4, corner[1] - 5)


def test_numbers_beyond_64_bits_are_exact():
    far = 2**70
    text = f"#CXRLE Pos={-far},{far} Gen={far}\nx = {far + 3}, y = {far + 1}, rule = B3/S23\n"
    text += f"2o{far}bo{far}$bo!\n"
    pattern = cw.parse(text)
    assert (pattern.position, pattern.shape) == ((far, -far), (far + 1, far + 3))
    assert (pattern.generation, pattern.population) == (far, 4)
    assert pattern.to_rle() == text


def test_many_short_counts_may_add_up_beyond_64_bits(monkeypatch):
    monkeypatch.setattr(rle_decoding, "CHUNK_BYTES", 32)
    step = 9 * 10**17
    assert cw.parse(f"o{step}b" * 20 + "o!").shape == (1, 20 * step + 21)
    assert cw.parse(f"o{step}$" * 20 + "o!").shape == (20 * step + 1, 1)


@pytest.mark.parametrize("rule", ["B3/S23", "2/3/25", "2/3/256"])
@pytest.mark.parametrize("suffix", ["", ":T61,40", ":P61,40"])
@pytest.mark.parametrize("chunk", [1, 7, rle_decoding.CHUNK_BYTES])
def test_round_trip(monkeypatch, rule, suffix, chunk):
    monkeypatch.setattr(rle_decoding, "CHUNK_BYTES", chunk)
    random = np.random.default_rng(5)
    states = random.integers(0, cw.Rule(rule).states, (40, 16)) * (random.random((40, 16)) < 0.3)
    states = states.repeat([1] * 12 + [12, 12, 12, 13], axis=1)
    states[7:20] = 0
    pattern = cw.Pattern(states, rule + suffix)
    text = pattern.to_rle()
    assert max(map(len, text.splitlines())) <= 70
    assert cw.parse(text) == pattern
    assert cw.parse(text).to_rle() == text


def test_a_pattern_of_many_batches_round_trips():
    soup = cw.soup((500, 700), seed=1)
    assert np.array_equal(cw.parse(soup.to_rle()).to_numpy(), soup.to_numpy())


def test_what_is_written():
    assert cw.Pattern([[0, 0, 0], [0, 1, 1]], position=(5, -9)).to_rle() == (
        "#CXRLE Pos=-8,6 Gen=0\nx = 2, y = 1, rule = B3/S23\n2o!\n"
    )
    assert cw.Pattern([[1]], "B2/S:T5,4").to_rle() == (
        "#CXRLE Pos=-2,-2 Gen=0\nx = 5, y = 4, rule = B2/S:T5,4\n2$2bo!\n"
    )
    empty = "#CXRLE Pos=0,0 Gen=0\nx = 0, y = 0, rule = B3/S23\n!\n"
    assert cw.parse("!").to_rle() == cw.parse(empty).to_rle() == empty


def test_notes_are_kept(tmp_path):
    data = b"#N Dot\n#O Andr\xe9\n#C one\n#C\n#C   two\no!\nthree\n@RULE Other\n"
    content = load_bytes(tmp_path, data)._content
    assert content.notes == Notes("Dot", "Andr\ufffd", ("one", "", "  two", "three"))
    assert formats.read_text(cw.Pattern._of(content).to_rle()).notes == content.notes


def test_a_given_rule_replaces_the_files_but_keeps_its_grid():
    content = formats.read_text("x = 1, y = 1, rule = Unknown:P6,4\nC!", rule="2/3/4")
    assert (str(content.rule), content.grid.shape) == ("2/3/4", (4, 6))
    assert formats.read_text("C!").rule is None
    with pytest.raises(cw.CellwrightError, match="state 3"):
        formats.read_text("C!", rule="B3/S23")


def test_gzip_and_standard_input(tmp_path, monkeypatch):
    zipped = gzip.compress((HEADER + BODY).encode())
    assert live_cells(load_bytes(tmp_path, zipped)) == CELLS
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(zipped)))
    assert live_cells(cw.load("-")) == CELLS
    with pytest.raises(cw.CellwrightError, match="standard input: it is empty"):
        cw.load("-")
    with pytest.raises(cw.CellwrightError, match="cut short"):
        load_bytes(tmp_path, zipped[:-9])
    with pytest.raises(cw.CellwrightError, match="damaged"):
        load_bytes(tmp_path, zipped[:-8] + bytes(8))


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MOST_BYTES", 1000)
    monkeypatch.setattr(rle_decoding, "MOST_RUNS", 3)
    with pytest.raises(cw.CellwrightError, match="unzipped data is larger than the limit"):
        load_bytes(tmp_path, gzip.compress(b"b" * 1001))
    with pytest.raises(cw.CellwrightError, match="it has 4 runs, and the limit is 3"):
        cw.parse("obobobo!")
    assert cw.parse("pApBpC!").population == 3


def test_files_that_cannot_be_opened(tmp_path):
    with pytest.raises(cw.CellwrightError, match=r"absent\.rle: no such file"):
        cw.load(tmp_path / "absent.rle")
    with pytest.raises(cw.CellwrightError, match="cannot read"):
        cw.load(tmp_path)
    with pytest.raises(cw.CellwrightError, match="not UTF-16"):
        load_bytes(tmp_path, (HEADER + BODY).encode("utf-16"))
    with pytest.raises(cw.CellwrightError, match="parse reads RLE text"):
        cw.load(HEADER + BODY)


@pytest.mark.skipif(not shutil.which("bgolly"), reason="Golly is not installed")
@pytest.mark.parametrize("rule", ["B36/S23", "B3/S23:T21,16", "345/2/40:P21,16"])
def test_golly_reads_what_is_written(tmp_path, rule):
    states = cw.Rule(rule).states
    random = np.random.default_rng(2)
    cells = np.where(random.random((9, 14)) < 0.5, 1, random.integers(0, states, (9, 14)))
    noted = formats.read_text(f"#C {'bob ' * 9000}\no!").notes
    start = cw.Pattern(cells * (random.random((9, 14)) < 0.7), rule, position=(7, 0))
    start = cw.Pattern._of(dataclasses.replace(start._content, notes=noted))
    start.save(tmp_path / "start.rle.gz")
    algorithm = "QuickLife" if states == 2 else "Generations"
    command = ["bgolly", "-a", algorithm, "-m", "9", "-o", "end.rle", "start.rle.gz"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    world = cw.World(start, engine="reference")
    world.step(9)
    ours, theirs = (
        cw.World(pattern, boundary="infinite").to_numpy()
        for pattern in (world.snapshot(), cw.load(tmp_path / "end.rle"))
    )
    assert ours.any()
    assert np.array_equal(ours, theirs)


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (HEADER + "bo$\n12b2o\n\n", "line 3: the file looks cut short: .* 2 of its 4 rows"),
        ("#N a\n#CXRLE Pos=5,5\n" + HEADER + BODY, "line 2: #CXRLE counts only before"),
        (HEADER + BODY + "@RULE Other\n@TREE\n", "line 3: .* @RULE Other is unused"),
    ],
)
def test_a_doubtful_file_is_read_with_a_notice(tmp_path, text, notice):
    with pytest.warns(UserWarning, match=f"sample.txt: {notice}"):
        assert live_cells(load_bytes(tmp_path, text.encode()))[:3] == CELLS[:3]
