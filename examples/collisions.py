"""List the 71 ways in which two gliders can collide, and what each leaves.

python examples/collisions.py
"""

from collections import Counter

import cellwright as cw

glider = cw.load("glider")  # it flies down and to the right
crossing, oncoming = glider.flip(1), glider.rotate(2)

# The second glider is some generations ahead. With a lead of 19, a crossing one gets past. Other
# gaps, lanes and leads only turn or mirror these collisions, or miss.
others = {
    ("right angle", gap, lead): crossing.advance(lead).shift((0, 20 + gap))
    for gap in range(2)
    for lead in range(19)
} | {
    ("head-on", lane, lead): oncoming.advance(lead).shift((11 + lane, 10))
    for lane in range(7)
    for lead in range(5 if lane else 3)
}

results = Counter()
for (kind, place, lead), other in others.items():
    ash = cw.census(glider | other)
    result = ", ".join(f"{count} {ash.names.get(code, code)}" for code, count in ash.items())
    print(f"{kind} {place}, lead {lead}: {result or 'nothing'}")
    results[result] += 1
print(f"{results.total()} collisions, with {len(results)} results; {results['']} leave nothing")
