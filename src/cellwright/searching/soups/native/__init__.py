"""The census's native loop: run a soup on tiles until it has settled, and cut it up.

Every 12 generations the population is noted. When that has become periodic, the soup is watched for
a *window* of a few more generations, to get its *envelope*: every cell that was not dead at some
time. The envelope is covered by boxes that are too far apart to affect one another, so the cells of
each box, a *cluster*, did just what they would do alone. If each cluster ends the window as it
began, perhaps shifted, and no two are on a course to meet, the soup is proved to have settled.

A cluster is then known by a hash of its cells. Only one that is new goes to Python to be named.

The tiles belong to a *ground*: `leaps` for 2D rules that compile to circuits, or else `tiled`.
"""
