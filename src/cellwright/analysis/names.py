"""What people call the objects that Life's soups leave most often, and the gliders of 3D Life."""

from cellwright.rules.families.totalistic import LIFE, Totalistic
from cellwright.rules.neighborhoods import MOORE_3D
from cellwright.rules.transition import Transition

LIFE_NAMES = {
    "xs4_33": "block",
    "xs6_696": "beehive",
    "xs7_2596": "loaf",
    "xs5_253": "boat",
    "xs6_356": "ship",
    "xs4_252": "tub",
    "xs8_6996": "pond",
    "xs7_25ac": "long boat",
    "xs12_g8o653z11": "ship-tie",
    "xs6_25a4": "barge",
    "xs14_g88m952z121": "half-bakery",
    "xs8_69ic": "mango",
    "xs7_178c": "eater 1",
    "xs8_25ak8": "long barge",
    "xs6_39c": "aircraft carrier",
    "xs14_69bqic": "paperclip",
    "xs8_35ac": "long ship",
    "xs9_31ego": "integral sign",
    "xs8_3pm": "shillelagh",
    "xs10_g8o652z01": "boat-tie",
    "xs6_bd": "snake",
    "xs14_g88b96z123": "big S",
    "xs16_g88m996z1221": "bi-pond",
    "xs9_178ko": "trans-boat with tail",
    "xs11_g8o652z11": "boat tie ship",
    "xs9_4aar": "hat",
    "xs10_35ako": "very long ship",
    "xs9_25ako": "very long boat",
    "xs8_178k8": "tub with tail",
    "xs12_raar": "mirrored table",
    "xs18_rhe0ehr": "dead spark coil",
    "xs8_312ko": "canoe",
    "xp2_7": "blinker",
    "xp2_7e": "toad",
    "xp2_318c": "beacon",
    "xp2_2a54": "clock",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
    "xp3_4hh186z07": "caterer",
    "xp4_37bkic": "mold",
    "xp4_ssj3744zw3": "mazing",
    "xp6_ccb7w66z066": "unix",
    "xp8_gk2gb3z11": "figure eight",
    "xp14_j9d0d9j": "tumbler",
    "xp15_4r4z4r4": "pentadecathlon",
    "xp30_w33z8kqrqk8zzzw33": "cis-queen bee shuttle",
    "xp30_w33z8kqrqk8zzzx33": "trans-queen bee shuttle",
    "xq4_153": "glider",
    "xq4_6frc": "lightweight spaceship",
    "xq4_27dee6": "middleweight spaceship",
    "xq4_27deee6": "heavyweight spaceship",
}

LIFE_4555 = Totalistic(MOORE_3D, frozenset({5}), frozenset({4, 5}))
LIFE_5766 = Totalistic(MOORE_3D, frozenset({6}), frozenset({5, 6, 7}))

NAMES: dict[Transition, dict[str, str]] = {
    LIFE: LIFE_NAMES,
    LIFE_4555: {"xq4_3d-66-996": "Bays' glider"},
    LIFE_5766: {"xq4_3d-153-153": "Bays' glider"},  # Conway's, two layers thick
}


def name_of(code: str | None, rule: Transition) -> str | None:
    return NAMES.get(rule, {}).get(code or "")
