"""Move, crop, combine and search patterns, in whichever form costs the least.

`operations` and `copies` do it for whole contents, with their grids and rules. The rest work on
stores of cells, as arrays, as trees or as lists of points: `forms` chooses among those.
"""
