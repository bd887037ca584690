"""List a folder of Golly's patterns, and run one of them far ahead.

python examples/golly_folder.py golly/Patterns/Life/Breeders breeder.lif --rule-dir golly/Rules
"""

import argparse
from pathlib import Path

import cellwright as cw

parser = argparse.ArgumentParser(description="List a folder of patterns, and run one far ahead.")
parser.add_argument("folder", type=Path)
parser.add_argument("chosen", help="the pattern to run, within the folder")
parser.add_argument("--power", type=int, default=40, help="run for 2**POWER generations")
parser.add_argument("--rule-dir", help="Golly's Rules folder")
options = parser.parse_args()

for path in sorted(filter(Path.is_file, options.folder.rglob("*"))):
    try:
        pattern = cw.load(path, rule_dir=options.rule_dir)
    except cw.CellwrightError as error:  # Golly keeps scripts among its patterns
        print(f"skipped {error}")
    else:
        print(f"{path.relative_to(options.folder)}: {pattern.population:,} cells, {pattern.rule}")

world = cw.World(cw.load(options.folder / options.chosen, rule_dir=options.rule_dir))
world.step(2**options.power)
print(f"{options.chosen} at generation {world.generation:,}: {world.population:,} cells")
world.save("far.mc")  # a tree stays small where RLE would not, and Golly opens it
world.save("far.png")
