"""Fuzz a reader: each input is refused cleanly, or gives a world that .npz gives back.

pip install atheris
python fuzz/formats.py rle -max_total_time=120

The other readers are plaintext, dblife, life, xlife, mcell, macrocell, rle3, picture, npz and zip.
"""

import io
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

import atheris
import numpy as np
from PIL import Image

with atheris.instrument_imports(include=["cellwright"]):
    import cellwright as cw
    from cellwright import formats
    from cellwright.cells.content import Content
    from cellwright.formats import npz, picture
    from cellwright.formats.source import Source

TABLE = "@RULE T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
BLOCKS = "15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0"
GAMES = {
    "Vote for Life": "0469",
    "Weighted Life": "NW1,NN-2,ME3,HI4,RS0,RS3,RB2",
    "Weighted Generations": "WeightedGen,C3,SW0;2;1,PW1;1;1;9;1;1;1;1,RS6;7,RB4",
    "Rules table": "1,0,1,0,0,3,1,0,0,0,0,0,0,2,2",
    "General binary": "C3,NN,S3ab,Bab4a",
    "Neumann binary": "3012210",
    "Cyclic CA": "R2/T5/C3/NM/GH",
    "Margolus": "MS,D" + BLOCKS.replace(",", ";"),
}
TEXTS = {
    "rle": [
        "#CXRLE Pos=-1,0 Gen=3\n#N a\nx = 3, y = 3, rule = B03/S23:P9,8, fps = x\nbo$2bo$3o!\nb",
        "#r 2/3/99:T0,9\n2.pA$#C a\n12345678901234567890.B",
        f"x = 1, y = 1, rule = T:K6*+1,4\nAB!\n{TABLE}",
        "Code: Select all\n#CXRLE Pos=-2,1 Gen=1\nx = 2, y = 1, rule = B45/S34L:P8,6\nzo!\x1a",
        f"#CXRLE Pos=-2,1 Gen=1\nx = 2, y = 2, rule = M{BLOCKS}:T8,6\nbo$o!",
    ],
    "dblife": ["! a\n4k7h@!\n.O\n!b\n\n12.2O\n"],
    "xlife": ["#N a\n#U 23/3:T20,20\n#R 1 -2\n 0 -1\n-1  0\n"],
    "macrocell": [
        f"[M2]\n#R M{BLOCKS}\n#G 1\n#ANCHOR 1,0\n.*$*$\n4 0 1 0 1\n",
        "[M2]\n#R T\n" + "".join(f"#TABLE {it}\n" for it in TABLE.splitlines()) + "1 0 1 2 0\n",
    ],
    "plaintext": ["!Name: a\n!\n.O\n\nO.*\n", "  O O\n!a\n   X"],
    "life": [
        "#Life 1.05\n#D a\n#N\n#R 23/3:T20,0\n#P -2 1\n.*\n**\n#P\n*\n#P 0 99999999999999999999\n*",
        "#Life 1.06\n#O a\n0 0\n-1 +5\n99999999999999999999 3\n",
    ],
    "mcell": [
        "#MCell 4\n#GAME Generations\n#RULE 2/1\n#RULE 3/99\n#BOARD 9x8\n#WRAP 1\n#D a\n#L B2aA$.X",
        "#MCell\n#GOLLY WireWorld\n#L 2.C3$A",
        *(f"#MCell\n#GAME {it}\n#RULE {GAMES[it]}\n#BOARD 8x6\n#L AB$.A" for it in GAMES),
    ],
    "rle3": ["3D version=1 size=9 pos=1,2,3 gen=4\n#N a\nx=2 y=2 z=3 rule=3D4..5/5E\nbo$o2/$2o!"],
}
# Larger worlds are read, but would take too long to compare.
MOST_COMPARED_CELLS = 10**6


def saved(content: Content) -> bytes:
    npz.check(content)
    npz.write(content, file := io.BytesIO())
    return file.getvalue()


def read(data: bytes) -> Content:
    return formats._read(Source(io.BytesIO(data)), "")


def seeds(reader: str) -> list[bytes]:
    if reader == "npz":
        return [saved(read(text.encode())) for text in TEXTS["rle"] + TEXTS["rle3"]]
    if reader == "zip":
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr("a/b.rle", "x = 2, y = 1, rule = T\nAB!")
            archive.writestr("T.rule", TABLE, zipfile.ZIP_DEFLATED)
        return [file.getvalue()]
    if reader != "picture":
        return [text.encode() for text in TEXTS[reader]]
    files = {kind: io.BytesIO() for kind in ("PNG", "GIF", "JPEG", "WEBP", "BMP", "PPM")}
    for kind, file in files.items():
        Image.fromarray(np.eye(5, 7, dtype=np.uint8) * 255).save(file, kind)
    return [file.getvalue() for file in files.values()]


def check(data: bytes) -> None:
    try:
        content = read(data)
        if content.cells.population() > MOST_COMPARED_CELLS:
            return
        again = saved(content)
    except cw.CellwrightError:
        return
    assert cw.Pattern._of(read(again)) == cw.Pattern._of(content)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    picture.MOST_PIXELS = Image.MAX_IMAGE_PIXELS = MOST_COMPARED_CELLS
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds(sys.argv.pop(1))):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, corpus], check)
        atheris.Fuzz()
