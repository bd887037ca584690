"""A ground for 2D circuit rules, whose small tiles leap four generations at a time.

Ash is mostly empty, so small tiles waste less, and several generations share the cost of waking
one. A tile holds only the middle 24×24 cells of its 32×32. The margin is filled from its neighbours
before each leap, and goes stale at a cell a generation.

A leap hides periods 1, 2 and 4, so a tile sleeps once nothing round it differs from a leap before.
Both its buffers are then alike.

A soup has about nine tiles awake, which is too few to keep a processor busy: it would wait for the
last of them at each leap. So several soups run together, and their tiles go into one list.
"""
