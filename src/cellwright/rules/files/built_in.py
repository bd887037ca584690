"""The rule tables that need no file."""

WIREWORLD = """
@RULE WireWorld
Brian Silverman's wires. The states are empty, an electron's head, its tail, and wire.

@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
var any={0,1,2,3}
var calm={0,2,3}
# A head becomes a tail, and a tail becomes wire.
1,{any},{any},{any},{any},{any},{any},{any},{any},2
2,{any},{any},{any},{any},{any},{any},{any},{any},3
# Wire beside one or two heads becomes a head.
3,1,{any},{calm},{calm},{calm},{calm},{calm},{calm},1

@COLORS
0 48 48 48
1 0 128 255
2 255 255 255
3 255 128 0
"""

LIFE_HISTORY = """
@RULE LifeHistory
Life, in which the odd states are alive. State 2 has been alive. States 3 and 4 are marked cells,
alive and dead, and 5 is a marked cell that has not yet died. State 6 is a wall.

@TABLE
n_states:7
neighborhood:Moore
symmetries:permute
var on={1,3,5}
var off={0,2,4,6}
var any={on,off}
# A live cell beside a wall dies.
1,6,{any},{any},{any},{any},{any},{any},{any},2
{3,5},6,{any},{any},{any},{any},{any},{any},{any},4
# Birth, survival and death.
{0,2},{on},{on},{on},{off},{off},{off},{off},{off},1
4,{on},{on},{on},{off},{off},{off},{off},{off},3
on,{on},{on},{any},{off},{off},{off},{off},{off},on
1,{any},{any},{any},{any},{any},{any},{any},{any},2
{3,5},{any},{any},{any},{any},{any},{any},{any},{any},4

@COLORS
1 0 255 0
2 0 0 128
3 216 255 216
4 255 0 0
5 255 255 0
6 96 96 96
"""

TABLES = {"WireWorld": WIREWORLD, "LifeHistory": LIFE_HISTORY}
