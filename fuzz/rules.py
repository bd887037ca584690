"""Fuzz rule text or .rule files: each input is refused cleanly, or gives a rule that reads back.

pip install atheris
python fuzz/rules.py text -max_total_time=120
python fuzz/rules.py file -max_total_time=120
"""

import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["cellwright"]):
    from cellwright import CellwrightError
    from cellwright.rules import parse_rule, read_rule_file, rule_file_text, rule_text
    from cellwright.rules.families.table import Table
    from cellwright.rules.files import built_in

TEXTS = [
    *("B2-a3/S12:K10*+1,8", "g4b2s345h:T8,6-1", "MAPVRGryw==/3:S9", "W30:P0,4", "Day & Night"),
    *("3D4..7,9/5E", "2,6-9/4/D10/M", "Life 4555", "5,34,45,34,58", "R2,C0,S1,3-5,B2,N@891891H"),
    *("R2,C0,M1,S2..4,B3..3,NG:T3", "R1,C3,S2,B3,NW12340132F,01AL"),
    *("B2o3-m/S2-p4oH", "g4b2os2m34h", "12/1/3HT", "B456x/S34yzL:T8,6", "234/34/4LV"),
    *("g3r2b6t8s5t10", "r2b0002c0s000570z", "JvN-29", "Conway++", "9:43 at Knight:P9", "PCA_4"),
    *("B2-a/S12History", "B2/S34HSuper:T20", "LifeInvestigator", "B3/S23|HighLife", "Tron:T4"),
    *("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "R2/T5/C3/NN/GH", "B3/S23/D", "b3s2f0k0l0"),
    *("NW1,NN2,NE1,WW2,ME0,EE2,SW1,SS2,SE1,HI0,RS3,RB4", "C0,NN,S3ab12a,Bab14a"),
]
FILES = [
    *built_in.TABLES.values(),
    "@RULE A\n@TABLE\nn_states:3\nneighborhood:hexagonal\nsymmetries:rotate6reflect\n01200001\n"
    "var a={1,2}\na,a,0,{1,2},0,0,0,a\n@COLORS\n0 0 255 255 0 0\n",
    "@RULE C\n@TABLE\nn_states:3;\nneighborhood:Moore\nsymmetries:permute\nvar a{0,2]\n"
    "a,1,1,0,0,0,0,0,2,1;\n",
    "@RULE B\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=6\n"
    "1 0 1\n1 1 0\n2 0 1\n3 2 2\n4 3 3\n5 4 4\n",
]


def check_text(data: bytes) -> None:
    try:
        rule, grid = parse_rule(data.decode(errors="replace"))
    except CellwrightError:
        return
    grid = grid if grid and any(grid.shape) else None  # files leave out the infinite grid
    assert parse_rule(rule_text(rule, grid)) == (rule, grid)


def check_file(data: bytes) -> None:
    try:
        rule = read_rule_file(data.decode(errors="replace"))
    except CellwrightError:
        return
    if isinstance(rule, Table):
        again = read_rule_file(rule_file_text(rule))
        assert (again, again.colors) == (rule, rule.colors)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # notices about names and slips
    check, seeds = {"text": (check_text, TEXTS), "file": (check_file, FILES)}[sys.argv.pop(1)]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_text(seed)
        atheris.Setup([*sys.argv, corpus], check)
        atheris.Fuzz()
