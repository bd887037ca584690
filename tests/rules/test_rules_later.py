"""The notations and names that came after version 0.1.0, and their place behind a user's files."""

import random
import warnings
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cellwright as cw
from cellwright import CellwrightError, Rule
from cellwright.rules import later_names, parse_rule

SPELLINGS = {
    "B2o3-m/S2-p4oH": ["b2o3ops2om4oh", "2-p4o/2-mp3-mH", "B2o3o3p/S2mo4oH"],
    "2m34/2o/4H": ["g4b2os2m34h", "B2o/S2m34/C4H", "2m3omp4/2o/4H"],
    "B2/S34H": ["B2omp/S34H", "B23-omp/S34H"],
    "B1/S02HT": ["b1s20ht", "02/1HT"],
    "12/1/3HT": ["B1/S12/3HT"],
    "B456x/S34yzL": ["bx654s34zyl", "34YZ/456XL"],
    "B1/S12LE": ["12/1le"],
    "234/34/4LV": ["B34/S234/C4LV", "g4b34s234lv"],
    "R2,C0,M1,S6..9,B7..8,NM": ["r2b7t8s6t9"],
    "R2,C3,M1,S5..10,B6..8,NM": ["g3r2b6t8s5t10"],
    "R2,C0,S5-9,B6-7": ["r2b000060s0001f0"],
    "R2,C4,S0-1,24,B2": ["g4r2b000002s800001z"],
    "B2n3/S23-q": ["LeapLife", "leaplife"],
    "B3/S234c": ["Conway++"],
    "237/34578/4:T8,8": ["9:43 at Knight:T8"],
    "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15": ["Billiard Ball", "BBM"],
}
OTHERS = [
    *("B2-a/S12History", "B2/S34HSuper:T20", "HighLifeInvestigator", "B3/S23|B2/S", "JvN-29"),
    *("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "R2/T5/C3/NN/GH", "Tron:T4,6"),
]
# The list has them, but they are wrong or of a family that does not run.
UNUSABLE = ("PCA_", "Model_", "Randomizer 2", "Simple Brain")
TABLE = "@RULE Own\n@TABLE\nn_states:9\nneighborhood:Moore\nsymmetries:none\n"


def born(rule, *offsets):
    """Whether a dead cell that points down comes alive with these neighbours."""
    cells = np.zeros((8, 8), np.uint8)
    for y, x in offsets:
        cells[4 + y, 4 + x] = 1
    world = cw.World(cells, rule, engine="reference")
    world.step(1)
    return bool(world.to_numpy()[4, 4])


@pytest.mark.parametrize(("canonical", "others"), SPELLINGS.items())
def test_spellings(canonical, others):
    assert {Rule(text) for text in others} == {Rule(canonical)}
    assert str(Rule(canonical)) == canonical


@pytest.mark.parametrize(
    ("letter", "places"),
    [
        *(("2o", "50"), ("2m", "51"), ("2p", "25"), ("3o", "501"), ("3m", "013"), ("3m", "023")),
        *(("3p", "135"), ("4o", "4501"), ("4m", "1235"), ("4p", "1245")),
    ],
)
def test_hexagonal_letters(letter, places):
    ring = [(-1, 0), (0, 1), (1, 1), (1, 0), (0, -1), (-1, -1)]
    cells = [ring[int(place)] for place in places]
    assert [it for it in "omp" if born(f"B{letter[0]}{it}/SH", *cells, (-1, 1))] == [letter[1]]


@pytest.mark.parametrize(
    ("ending", "picture"),
    [
        ("HT", "..#.. .#... ...#."),
        ("L", "##### ##.## .###."),
        ("LE", "..#.. .#.#. ....."),
        ("LR", "#...# ..... ..#.."),
        ("LO", ".#.#. #...# .#.#."),
        ("LI", "#.#.# .#.#. ..#.."),
        ("LB", ".###. ##.## .#.#."),
        ("LV", "##.## #...# .###."),
    ],
)
def test_neighbourhoods(ending, picture):
    rows = [[born(f"B1/S{ending}", (y, x)) for x in range(-2, 3)] for y in (-1, 0, 1)]
    assert " ".join("".join(".#"[it] for it in row) for row in rows) == picture


@pytest.mark.parametrize("engine", ["cpu", "tiles"])
@pytest.mark.parametrize("rule", ["B2o3-m/S2-p4oH", "12/1/3HT", "34/45/3L", "B01/S12LE"])
@pytest.mark.filterwarnings("ignore:.*XOR the background")
def test_engines_agree(rule, engine):
    cells = np.random.default_rng(0).random((12, 12)) < 0.4
    worlds = [cw.World(cells, rule, boundary="infinite", engine=it) for it in (engine, "reference")]
    for world in worlds:
        world.step(7)
    assert np.array_equal(*(world.to_numpy() for world in worlds))


@pytest.mark.filterwarnings("ignore:.*moved by a cell")
def test_a_files_first_triangle_points_down_and_stays_so(tmp_path):
    def later(pattern):
        world = cw.World(pattern, engine="reference")
        world.step(3)
        return world.to_numpy().tolist()

    text = "x = 3, y = 2, rule = B1/S12LE\nb2o$2bo!"
    cw.World(cw.parse(text)).save(tmp_path / "saved.rle")
    expected = later(cw.parse(text))
    assert later(cw.parse("#CXRLE Pos=3,0\n" + text)) == expected
    assert later(cw.load(tmp_path / "saved.rle")) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B1o/S2H", "only 2, 3 and 4 take letters"),
        ("B2-o2-m/SH", "comes twice"),
        ("B2o/S7H", "6 neighbours"),
        ("B2o/S2HT", "cannot be combined with HT"),
        ("B4/S2HT", "3 neighbours"),
        ("Bx/S2LV", "9 neighbours, so it cannot count 10"),
        ("2/01/3L", "birth on 0"),
        ("B4/S3L:T9,8", "even sides"),
        ("B4/S3L:K8,8", "a torus or a plane"),
        ("r2b60s1f0", "6 hexadecimal digits at range 2, not 3"),
        ("r2b8t7s6t9", "runs backwards"),
        ("g1r2b7t8s6t9", "2 to 256 states"),
        ("Hutton32", "a rule table of that name runs it"),
        ("modJvN-32", "Hutton32"),
        ("PCA_4", "(PCA)"),
        ("2PCA4,0,2,4,3,8,10,6,7,1,9,5,11,12,13,14,15", "(PCA)"),
        ("B3/S23/D", "a deficient rule"),
        ("b2-as12d", "a deficient rule"),
        ("b3s23f0k0l0", "BSFKL"),
        ("B3/S23/0-1-1", "extended Generations"),
        ("R1,I8,S2-3,B3,NM", "integer HROT"),
        ("Randomizer 2", "name for W45: a Wolfram rule has an even number"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(CellwrightError) as refusal:
        Rule(text)
    assert cause in str(refusal.value)
    assert "rule-dir" not in str(refusal.value)


@pytest.mark.parametrize(
    "name", ["JvN29", "Hutton32", "Faders", "Gnarl", "r2b7t8s6t9", "r2b6s1", "B4_S3L", "B1o_S2H"]
)
@pytest.mark.filterwarnings("error")
def test_a_users_file_wins(name, tmp_path):
    (tmp_path / f"{name}.rule").write_text(TABLE)
    assert Rule(name, rule_dir=tmp_path).states == 9


def test_every_listed_name_means_its_rule():
    # These two have kept another spelling of the same rule.
    apart = (*later_names.TAKEN, "Globe", "Majorly")
    for name, text in later_names.listed().items():
        if not name.startswith(UNUSABLE) and name not in apart:
            assert Rule(name) == Rule(text), name


def test_case_counts_only_where_it_must_and_punctuation_always():
    assert Rule("BoatLife") != Rule("boatLife")
    assert len({Rule(name) for name in ("conway", "CONWAY++", "Conway--")}) == 3
    with pytest.warns(UserWarning, match="taken as BoatLife; boatLife is another rule"):
        assert Rule("boatlife") == Rule("BoatLife")
    with pytest.raises(CellwrightError, match="did you mean LeapLife"):
        Rule("Leap-Life")


@pytest.mark.parametrize("name", later_names.TAKEN)
def test_a_name_keeps_its_first_meaning_with_a_notice(name):
    with pytest.warns(UserWarning, match=f"write {later_names.listed()[name]}$"):
        assert Rule(name) != Rule(later_names.listed()[name])


@pytest.mark.parametrize("name", ["Coral", "Amoeba"])
@pytest.mark.filterwarnings("error")
def test_a_2d_file_means_the_2d_rule(name):
    assert cw.parse(f"x = 1, y = 1, rule = {name}\no!").rule == Rule(f"2D {name}")


def test_a_patterns_name_is_not_a_misspelt_rule():
    assert cw.parse("x = 1, y = 1, name = Butterfly\no!").population == 1


def test_catagolues_code_and_rule_are_a_source():
    glider = cw.load("xq4_153/b36s23")
    assert (glider.population, str(glider.rule)) == (5, "B36/S23")
    with pytest.raises(CellwrightError, match="no such file"):
        cw.load("xq4_153/glider.rle")


def assert_refused_or_read_back(text):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        rule = None
        with suppress(CellwrightError):
            rule = parse_rule(text)[0]
        assert rule is None or parse_rule(str(rule))[0] == rule, text


def test_damaged_spellings():
    chance = random.Random(0)
    texts = [*SPELLINGS, *(text for others in SPELLINGS.values() for text in others), *OTHERS]
    for _ in range(1500):
        text, other = chance.sample(texts, 2)
        cut, start = chance.randrange(len(text) + 1), chance.randrange(len(other))
        piece = other[start : start + chance.randrange(4)]
        assert_refused_or_read_back(text[:cut] + piece + text[cut + chance.randrange(3) :])


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.from_regex(r"(g[2-5])?b([0-6](-?[omp]{1,3})?){0,3}s([0-6][omp]?){0,3}ht?", fullmatch=True)
    | st.from_regex(r"[0-9xyz]{0,4}/[0-9xyz]{0,4}(/[0-9])?L[EROIBV]?", fullmatch=True)
    | st.from_regex(r"(g[2-5])?r[0-2]b([0-9a-f]{2}){1,3}s([0-9a-f]{2}){1,3}z?", fullmatch=True)
    | st.from_regex(r"r[0-3]b[0-9]t[0-9]{1,2}s[0-9]t[0-9]{1,2}", fullmatch=True)
)
def test_any_spelling_is_refused_or_reads_back(text):
    assert_refused_or_read_back(text)
