import copy
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellwright import CellwrightError, Rule
from cellwright.rules import names, neighborhoods, parse_rule
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import FACES_3D, MOORE, MOORE_3D, VON_NEUMANN

NEIGHBORHOODS = [
    value for value in vars(neighborhoods).values() if isinstance(value, neighborhoods.Neighborhood)
]
SPELLINGS = {
    "B3/S23": [
        *("b3s23", "23/3", "S23/B3", "s23b3", "B3_S23", " B3 / S23\n", "B3 S23", "B3, S23"),
        *("B3/S32", "B3/23", "23/3/2", "Life", "LIFE", "Conway's Life", "B3/S23:"),
    ],
    "B2/S": ["/2", "B2", "b2s", "S/B2"],
    "B/S23": ["23/", "S23"],
    "B/S": ["/"],
    "B2/S013V": ["013/2V", "b2s013v"],
    "345/2/4": ["B2/S345/4", "B2/S345/C4", "B2/S345/G4", "g4b2s345", "b2s345g4", "S345/B2/4"],
    "/2/3": ["B2/S/3", "B2/S/C3", "g3b2s", "Brian\u2019s Brain", "BriansBrain"],
    "12/13/4V": ["B13/S12/C4V", "g4b13s12v"],
    "1/1/256": ["B1/S1/C256"],
    "2,6,9/4,6,8-9/10/M": [
        *("2,6,9/4,6,8,9/10/M", "2, 6, 9 / 4, 6, 8..9 / 10 / Moore", "9,6,2/4,6,8\u20139/D8/m"),
        *("B4,6,8-9/S2,6,9/10/M", "S2,6,9/B4,6,8-9/C10/M", "2 6 9/4 6 8 9/10/M"),
    ],
    "2,6,9/4,6,8-9/12/M": ["2,6,9/4,6,8,9/D10/M"],
    "4-5/5/2/M": ["3D4,5/5", "3d4..5/5M", "Life 4555", "life4555", "Life 4,5,5,5", "4,5/5/D0/M"],
    "5-7/6/2/M": ["Life 5766"],
    "10-21/10-21/2/M": ["Life 10,21,10,21", "Life 10 21 10 21"],
    "4-7,9/5,8/2/M": ["3D4..7,9/5,8"],
    "0-6/1,3/2/N": ["0-6/1,3/2/VN", "0-6/1,3/2/von Neumann", "3D0..6/1,3F", "3D0..6/1,3V"],
    "/4/2/M": ["3D/4"],
    "1,4/0,2/3/N": ["4,1/2,0/3/n"],
    "23/3/2/M": ["3D23/3"],
    "1/1/256/M": ["1/1/D254/M"],
    "4/4/2/E": ["3D4/4E", "4/4/2/edges"],
    "1-8/3/4/C": ["1..8/3/4/Corner"],
    "3,12/2/2/H": ["3D3,12/2H", "3,12/2/2/hexahedral"],
    "B03/S23": ["23/03"],
    "B2/S34H": ["34/2h", "b2s34h"],
    "34/2/5H": ["B2/S34/C5H", "g5b2s34h"],
    "B2-a/S12": ["B2cekin/S12", "b2-as12", "12/2-A", "B2-a_S1ce2", "B2ce2ikn/S21", "Just Friends"],
    "B4aceikny/S": ["B4-qjrtwz/S", "B4ynkieca"],
    "B23/S": ["B2aceikn3/S"],
    "B3/S": ["B2-aceikn3/S"],
    "B3/S23-a4c5": ["b3s23-a4c5"],
    "1e2-a/2ce3/3": ["B32ec/S1-c2-a/C3", "g3b2ce3s1e2-a"],
    "MAPVRGryw": ["MAPVRGryw==", "mapVRGryw", "MAPVRGryw/2", "MAPVRGry/"],
    "MAPA/4/4w/4": ["MAPA/4/4w==/4", "MAPA/4/4w/C4"],
    "W30": ["w30", "W 030", "W30/2"],
    "R5,C0,M1,S34..58,B34..45,NM": [
        *("5,34,45,34,58", "r5, c2, m1, s34..58, b34..45, nm", "R5,C1,M1,S34-58,B34-45", "bosco"),
    ],
    "R2,C3,S4-6,9-11,B5-6,9": ["R2,C3,S9-11,4,5,6,10,B9,5..6,NM", "R2,C3,S4-6,9-11,B5,6,9,"],
    "R3,C0,S,B,N+": ["R3,C2,S,B,N+"],
    "R1,C3,S2,B3,NW12340132F,01AL": ["r1,c3,s2,b3,nw12340132f,01al"],
    "B3678/S34678": ["Day & Night", "day and night", "DAY-AND-NIGHT", "Day&Night"],
    "4/4/5/M": ["445"],
    "6-8/6-8/3/M": ["678 678", "678-678"],
    "B678/S678": ["678/678", "678_678"],
    "WireWorld:P9,8": ["wireworld:p9,8", "Wire World:P9,8"],
    "B3/S23:T100,50": ["23/3:t100,50", "Life : T100, 50"],
    "345/2/4:P7,7": ["345/2/4:P7"],
}


@pytest.mark.parametrize(
    ("text", "canonical"),
    [(text, canonical) for canonical, texts in SPELLINGS.items() for text in (canonical, *texts)],
)
def test_spellings(text, canonical):
    assert str(Rule(text)) == canonical


@pytest.mark.parametrize(
    ("text", "neighborhood", "birth", "survival", "states"),
    [
        ("23/36", MOORE, {3, 6}, {2, 3}, 2),
        ("12/13/4V", VON_NEUMANN, {1, 3}, {1, 2}, 4),
        ("4/4/5", MOORE, {4}, {4}, 5),
        ("12,25-26/0,3/D10/M", MOORE_3D, {0, 3}, {12, 25, 26}, 12),
        ("3D1/2..3F", FACES_3D, {2, 3}, {1}, 2),
        ("Life 5766", MOORE_3D, {6}, {5, 6, 7}, 2),
    ],
)
def test_meanings(text, neighborhood, birth, survival, states):
    expected = Totalistic(neighborhood, frozenset(birth), frozenset(survival), states)
    assert parse_rule(text) == (expected, None)
    assert (Rule(text).ndim, Rule(text).states) == (neighborhood.ndim, states)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no known notation"),
        ("banana", "no known notation"),
        ("23", "no known notation"),
        ("B\u0663/S23", "no known notation"),
        ("B3/B23", "both halves are labelled B"),
        ("B39/S23", "8 neighbours, so it cannot count 9"),
        ("B5/S1V", "4 neighbours, so it cannot count 5"),
        ("4/7/2/N", "6 neighbours, so it cannot count 7"),
        ("4/27/2/M", "27 is not a count from 0 to 26"),
        ("45/5/2/M", "commas between its counts"),
        ("012/5/2/M", "commas between its counts"),
        ("7-5/5/2/M", "runs backwards"),
        ("4,,5/5/2/M", "neither a count nor a range"),
        ("4-5/5/2", "a 3D rule ends in /M"),
        ("B3/S2,3", "a 3D rule ends in /M"),
        ("23/3/M", "four parts"),
        ("4/4/5/Q", "H (hexahedral), not Q"),
        ("345/2/257", "2 to 256 states, dead and alive included, not 257"),
        ("4/4/1/M", "2 to 256 states"),
        ("4/4/D255/M", "at most 254 generations dying"),
        ("g4b2s345/5", "states twice"),
        ("4555", "'Life 4555'"),
        ("Life 455", "four numbers"),
        ("3D4/4/5", "3Dsurvival/birth"),
        ("345/02/4", "Generations rule cannot give birth on 0"),
        ("MAP/AAAAA/3", "Generations rule cannot give birth on 0"),
        ("R2,C3,S1,B0-2", "Generations rule cannot give birth on 0"),
        ("B7/S1H", "6 neighbours, so it cannot count 7"),
        ("3D9/4C", "8 neighbours, so it cannot count 9"),
        ("B1a/S", "there is no 1a; the letters of 1 are ce"),
        ("B3/S8c", "8 takes no letters"),
        ("B2a/S3H", "cannot be combined with H"),
        ("B22a/S", "comes twice"),
        ("B2-a2c/S", "comes twice"),
        ("B3/S2-4", "only digits between its slashes"),
        ("b2s345c4", "for 4 states, write /C4"),
        ("MAPAAAAAAA", "86, 22 or 6 characters"),
        ("W31", "even number"),
        ("W256", "even number"),
        ("R5,C0,M2,S1..2,B3..4,NM", "looks like R5,C0"),
        ("R501,C0,S1,B1", "1 to 500, not 501"),
        ("R0,C0,S1,B1", "1 to 500, not 0"),
        ("R51,C0,S1,B1,NG", "1 to 50, not 51"),
        ("R1,C0,S9,B1", "at most 8, not 9"),
        ("R1,C0,S3-2,B1", "runs backwards"),
        ("R1,C0,M1,S1,3,B1", "one range each"),
        ("R1,C0,S1,B1,NQ", "N is followed by"),
        ("R2,C0,S1,B1,N@891", "6 digits at range 2, not 3"),
        ("R1,C0,S1,B1,NW1111", "9 or 18 digits"),
        ("R1,C3,S1,B1,NW111101111,01", "3 states but 2 state weights"),
        ("Bosco:K20,20", "torus or a plane"),
        ("Bosco:T20+1,20", "torus or a plane"),
        ("HihgLife", "no folder of .rule files was given; did you mean HighLife"),
        ("B3/S23:Q10,10", ":Twidth,height"),
        ("4/4/5/M:T10", "give a 3D world a size"),
        ("4/4/5/M:T10,10,10", "give a 3D world a size"),
        pytest.param("1/1/" + "9" * 5000, "longer than", id="very long"),
        (23, "not int"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(CellwrightError) as refusal:
        Rule(text)
    assert cause in str(refusal.value)
    assert len(str(refusal.value)) < 250


@pytest.mark.parametrize(("name", "text"), names.NAMED.items())
@pytest.mark.filterwarnings("ignore:.*for LifeViewer's")
def test_no_notation_hides_a_name(name, text):
    assert str(Rule(name)) == str(Rule(name.upper())) == text


def test_only_wolfram_rules_add_rows():
    texts = ["W30", "W90/3", "B2a/S", "MAPVRGryw", "Life", "WireWorld"]
    assert [text for text in texts if parse_rule(text)[0].adds_rows] == ["W30", "W90/3"]


def test_a_rule_is_a_value():
    rule = Rule("23/3:T8")
    assert {rule, Rule("b3s23:T8,8"), Rule(rule), Rule("23/3")} == {rule, Rule("Life")}
    assert rule != Rule("23/3:P8")
    assert pickle.loads(pickle.dumps(rule)) == copy.deepcopy(rule) == rule
    assert repr(rule) == "Rule('B3/S23:T8,8')"
    with pytest.raises(AttributeError):
        rule.states = 3


@st.composite
def transitions(draw):
    neighborhood = draw(st.sampled_from(NEIGHBORHOODS))
    most = len(neighborhood.offsets)
    states = draw(st.just(2) | st.integers(2, 256))
    birth = draw(st.frozensets(st.integers(int(neighborhood.ndim == 2 and states > 2), most)))
    survival = draw(st.frozensets(st.integers(0, most)))
    return Totalistic(neighborhood, birth, survival, states)


@settings(derandomize=True, deadline=None)
@given(transitions())
def test_canonical_text_reads_back(transition):
    assert parse_rule(str(transition)) == (transition, None)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("0123459/,-.:_ BSCGDMNVTPHKWRae*+", max_size=12))
def test_any_text_is_a_rule_or_a_refusal(text):
    try:
        rule = Rule(text)
    except CellwrightError:
        return
    assert Rule(str(rule)) == rule
