"""A ground for 2D circuit rules, whose small tiles leap four generations at a time.

Ash is mostly empty, so small tiles waste less, and several generations share the cost of waking
one. A tile's own cells are the middle 24×24 of its 32×32. The margin goes stale at a cell a
generation. Its rows are written by the tiles above and below whenever those change, and its
columns are read from the tiles beside before each leap.

A leap hides periods 1, 2 and 4. So a *band* of four rows is *due* only if a cell within four of it
differs from a leap before, and otherwise it sleeps.

A soup has about nine tiles awake, which is too few to fill a vector. So several soups run together,
each in its *plot*, and their tiles go into one list.
"""
