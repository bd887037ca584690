"""A rule of each family, on each kind of grid. A new family or grid belongs here."""

# Rule, shape and boundary. A suffix in the rule names the grid itself.
WORLDS = [
    ("B3/S23", (70, 333), "wrap"),
    ("B3/S23", (33, 129), "dead"),
    ("B3/S23", (20, 20), "infinite"),
    ("B3/S23:T33+5,10", (10, 33), None),
    ("B3/S23:K33*,10", (10, 33), None),
    ("B3/S23:C33,10", (10, 33), None),
    ("B3/S23:S17", (17, 17), None),
    ("B3/S23:T0,12", (12, 20), None),
    ("B013/S23:P33,9", (9, 33), None),
    ("B013/S23", (9, 33), "wrap"),
    ("345/2/4", (19, 131), "wrap"),
    ("345/2/256", (19, 65), "dead"),
    ("B13/S0123V", (19, 65), "wrap"),
    ("B2/S34H", (21, 33), "dead"),
    ("B2-a/S12", (17, 131), "wrap"),
    ("MAP" + "aZaWaZZp" * 10 + "aZaWaQ", (17, 33), "wrap"),
    ("W30", (24, 41), "dead"),
    ("R2,C3,M1,S5..12,B6..9,NM", (23, 37), "wrap"),
    ("R3,C0,M0,S6..14,B7..10,NN", (23, 37), "dead"),
    ("R2,C2,S4-9,B5-7,NA", (24, 38), "wrap"),
    ("WireWorld", (13, 35), "wrap"),
    ("4-9/5-8/2/M", (6, 9, 33), "wrap"),
    ("4-7/6-8/10/M", (5, 9, 33), "wrap"),
    ("1-2/1,3/5/N", (7, 3, 97), "dead"),
]
