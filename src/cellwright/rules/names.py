"""The names of version 0.1.0, which are known in any letter case and with any punctuation."""

import difflib
import re
from collections.abc import Iterable

from cellwright.base.errors import suggesting
from cellwright.rules import later_names
from cellwright.rules.files.built_in import TABLES

NAMED = {
    "Life": "B3/S23",
    "Conway's Life": "B3/S23",
    "Game of Life": "B3/S23",
    "Conway's Game of Life": "B3/S23",
    "HighLife": "B36/S23",
    "Day & Night": "B3678/S34678",
    "Diamoeba": "B35678/S5678",
    "Seeds": "B2/S",
    "Serviettes": "B234/S",
    "Persian Rug": "B234/S",
    "LongLife": "B345/S5",
    "AntiLife": "B0123478/S01234678",
    "Replicator": "B1357/S1357",
    "Fredkin": "B1357/S02468",
    "Live Free or Die": "B2/S0",
    "Life without Death": "B3/S012345678",
    "Flock": "B3/S12",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Move": "B368/S245",
    "Morley": "B368/S245",
    "DryLife": "B37/S23",
    "Pedestrian Life": "B38/S23",
    "Anneal": "B4678/S35678",
    "2D Amoeba": "B357/S1358",
    "2D Coral": "B3/S45678",
    "Just Friends": "B2-a/S12",
    "tlife": "B3/S2-i34q",
    # Generations
    "Banners": "2367/3457/5",
    "Bloomerang": "234/34678/24",
    "Brian's Brain": "/2/3",
    "Caterpillars": "124567/378/4",
    "Cooties": "23/2/8",
    "Fireworks": "2/13/21",
    "Frogs": "12/34/3",
    "Lava": "12345/45678/8",
    "Lines": "012345/458/3",
    "Star Wars": "345/2/4",
    "Sticks": "3456/2/6",
    "Transers": "345/26/5",
    "Xtasy": "1456/2356/16",
    # Larger than Life
    "Bosco": "R5,C0,M1,S34..58,B34..45,NM",
    "Bosco's Rule": "R5,C0,M1,S34..58,B34..45,NM",
    "Bugsmovie": "R10,C0,M1,S123..212,B123..170,NM",
    "Globe": "R8,C0,M0,S163..223,B74..252,NM",
    "Gnarl": "R1,C0,M1,S1..1,B1..1,NN",
    "Majority": "R4,C0,M1,S41..81,B41..81,NM",
    "Majorly": "R7,C0,M1,S113..225,B113..225,NM",
    "ModernArt": "R10,C255,M1,S2..3,B3..3,NM",
    "Waffle": "R7,C0,M1,S100..200,B75..170,NM",
    # 3D. Life 4555 and Life 5766 are in Bays' notation.
    "3D Brain": "/4/2/M",
    "445": "4/4/5/M",
    "678 678": "6-8/6-8/3/M",
    "Amoeba": "9-26/5-7,12-13,15/5/M",
    "Architecture": "4-6/3/2/M",
    "Builder 1": "2,6,9/4,6,8-9/10/M",
    "Clouds 1": "13-26/13-14,17-19/2/M",
    "Clouds 2": "12-26/13-14/2/M",
    "Coral": "5-8/6-7,9,12/4/M",
    "Crystal Growth 1": "0-6/1,3/2/N",
    "Crystal Growth 2": "1-2/1,3/5/N",
    "Diamond Growth": "5-6/1-3/7/N",
    "Pulse Waves": "3/1-3/10/M",
    "Pyroclastic": "4-7/6-8/10/M",
    "Ripple Cube": "8-26/4,12-13,15/10/M",
    "Slow Decay": "8,11,13-26/13-26/5/M",
    "Spiky Growth 1": "7-26/4,12-13,15/10/M",
}


def known_as(text: str) -> str | None:
    """The key of `NAMED` or `TABLES` that the text means."""
    wanted = _plain(text)
    return next((name for name in (*NAMED, *TABLES) if _plain(name) == wanted), None)


def suggestion(text: str, file_names: Iterable[str]) -> str:
    """The end of a message that names the nearest rules, or nothing."""
    known = (*later_names.listed(), *NAMED, *TABLES, *file_names)
    by_plain = {_plain(name): name for name in known}
    near = difflib.get_close_matches(_plain(text), by_plain, n=2, cutoff=0.7)
    return suggesting([by_plain[name] for name in near])


def _plain(text: str) -> str:
    # Slashes and commas stay, since they belong to the notations.
    return re.sub(r"[^\w/,]|_", "", text.lower().replace("&", "and"))
