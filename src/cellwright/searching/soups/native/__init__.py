"""The census's native loop: run a soup on tiles until it has settled, and cut it up.

The tiles belong to a *ground*: `leaps` for 2D rules that compile to circuits, or else `tiled`. Each
soup that is running has a *plot* of them.

After each *stride* of 12 generations, the population is noted. When that has become periodic, the
soup is watched for a *window* of a few more strides, to get its *envelope*: every cell that was not
dead at some time. The envelope falls into *pieces*, which do not touch. It can also be covered by
boxes that are too far apart to affect one another, so that the cells of each box, a *cluster*, did
just what they would do alone. If each piece or else each cluster ends the window as it began,
perhaps shifted, and no two are on a course to meet, the soup is proved to have settled.

A cluster is then known by a hash of its cells. Only one that is new goes to Python to be named.
"""
