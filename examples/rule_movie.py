"""Search for a 3D rule, and make a movie of the best one.

python examples/rule_movie.py --count 200
"""

import argparse

import cellwright as cw

parser = argparse.ArgumentParser(description="Find a 3D rule, and make a movie of it.")
parser.add_argument("--count", type=int, default=200, help="the rules to try")
parser.add_argument("--side", type=int, default=64, help="the grid's side")
parser.add_argument("--resolution", default="960x540")
parser.add_argument("--output", default="best.webp", help="a .webp, .gif, .mp4 or .webm")
options = parser.parse_args()

findings = cw.search(count=options.count, shape=(options.side,) * 3, seed=1)
for finding in findings[:5]:
    print(f"{finding.score:5.1f}  {finding.kind:10}  {finding.rule}")
findings[0].start.save("best.npz")  # its soup, rule and grid

# A fast rule fills the grid in about half its side.
look = {"resolution": options.resolution, "palette": "ember", "color_by": "age"}
world = cw.World(findings[0].start)
world.film(options.output, options.side // 2, every="1/3", tween=True, orbit=120, **look)
