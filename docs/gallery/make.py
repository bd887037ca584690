"""Draw the gallery's pictures and the README's banner, and write docs/gallery.md.

Given the names of some pictures, it draws only those again.
"""

import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from cellwright import cli

FOLDER = Path(__file__).parent
MOST_BYTES = 5 * 10**6
STILL, LOOP = "--resolution 960x720", "--resolution 480x360"
TRACED = f"--floor --samples 24 {STILL}"
BANNER = ("crystal.jpg", "sphere.jpg", "clouds.jpg", "snowflake.jpg")
BANNER_PANEL = (500, 480)


class Picture(NamedTuple):
    name: str
    caption: str
    options: str


SECTIONS = {
    "Path-traced voxels": [
        Picture(
            "crystal.jpg",
            "A crystal in which no cell ever dies. It is coloured by age, and its new cells glow.",
            "crystal-growth-1 -g 27 --color-by age --palette 0e0612,ffd27a,ff8a1e,e01e4a,5a2a9a "
            f"--camera 28,14,0.9 --glow 1 --aperture 0.02 {TRACED}",
        ),
        Picture(
            "clouds.jpg",
            "Noise condenses into smooth masses. Coloured by distance, they glow at the heart.",
            f"clouds-2 -g 200 --camera 34,14,1.7 --glow 0.6 {TRACED}",
        ),
        Picture(
            "pulse-waves.jpg",
            "One cell, 22 generations later.",
            "pulse-waves -g 22 --palette e9e4da,1f6f8b,f2b134,ed553b,f6f1e7 "
            f"--camera 38,22,1.27 --aperture 0.01 {TRACED}",
        ),
        Picture(
            "dendrite.jpg",
            "Glowing buds light the branches behind them, and the lens blurs the far side.",
            "dendrite -g 120 --color-by age --palette 04101f,9ffff0,1bb0d6,2447a8,3a2a80 "
            f"--camera 30,12,1.02 --glow 1.2 --aperture 0.02 {TRACED}",
        ),
        Picture(
            "ripple.jpg",
            "A block cools, but its edges never rest.",
            "ripple-cube -g 60 --color-by age --palette 0b0d16,ff7a2e,c0405a,8890b0,e8ecf4 "
            f"--camera 34,18,0.56 --glow 1.2 --aperture 0.02 {TRACED}",
        ),
        Picture(
            "sierpinski.jpg",
            "A rule that `cellwright search` found.",
            f"sierpinski -g 31 {TRACED}",
        ),
        Picture(
            "growing.webp",
            "Cells grow between generations, while the camera orbits and draws back.",
            "crystal-growth-1 -g 13 --every 0.25 --tween --color-by age "
            "--palette 0e0612,ffd27a,ff8a1e,e01e4a,5a2a9a --camera 0%:10,20,0.17 "
            f"--camera 100%:60,14,0.46 --glow 1 --floor --samples 8 --fps 15 {LOOP}",
        ),
    ],
    "Voxels": [
        Picture(
            "builder.jpg",
            "The default colours: alive is red, and dying cells fade from white to black.",
            f"builder-decay -g 30 --camera 34,20,1.5 --floor {STILL}",
        ),
        Picture(
            "pyroclastic.jpg",
            "A cut lays the inside bare.",
            f"pyroclastic -g 100 --cut z --camera 22,16,1.45 {STILL}",
        ),
        Picture(
            "inside.jpg",
            "The same world, from among its cells.",
            f"pyroclastic -g 100 --camera 30,10,0.2 {STILL}",
        ),
    ],
    "Sphere": [
        Picture(
            "sphere.jpg",
            "Life, wrapped round a light.",
            f"sphere --seed 3 -g 30 --camera 25,14,1.85 {STILL}",
        ),
        Picture(
            "rays.webp",
            "The rays move with the cells.",
            f"sphere --seed 1 --density 0.25 -g 23 --palette ocean --fps 10 {LOOP}",
        ),
    ],
    "Cubes": [
        Picture(
            "cubes.jpg",
            "Cubes sink as they die.",
            f"cubes --rule Bloomerang --seed 1 -g 200 --camera 30,38,0.5 {STILL}",
        ),
        Picture(
            "wireworld.jpg",
            "A WireWorld clock feeds 128 tips by wires of equal length.",
            "wireworld -g 124 --view cubes --camera 32,44,0.56 "
            f"--palette 021518,eff,2cf,b52 {STILL}",
        ),
    ],
    "Flat": [
        Picture(
            "snowflake.jpg",
            "A hexagonal rule is drawn as hexagons.",
            f"snowflake -g 43 {STILL}",
        ),
        Picture(
            "triangles.png",
            "A triangular rule is drawn as triangles. These are coloured by age.",
            "--rule B1/S0123LE --size 1x1 --density 1 --boundary infinite -g 54 --color-by age "
            f"--palette 0e0612,fff0c8,ffb03a,e01e4a,5a2a9a,1a2a6a {STILL}",
        ),
        Picture(
            "bugs.png",
            "Larger than Life: the bugs of Bosco's rule leave trails.",
            "--rule R5,C0,M1,S34..58,B34..45,NM --size 480x360 --seed 2 -g 120 --trails 90 "
            "--color-by age --palette ocean --scale 2",
        ),
        Picture(
            "clock.webp",
            "The same circuit in WireWorld's own colours, filling with pulses.",
            "wireworld -g 125 --fps 20 --scale 8 --resolution 800x460",
        ),
        Picture(
            "gun.webp",
            "One period of a gun, cropped, loops with no jump.",
            "gosper-gun --loop --trails 10 --color-by age --palette ember",
        ),
    ],
    "Models": [
        Picture(
            "spirals.png",
            "In a cyclic rule each state eats the one before, and noise winds into spirals.",
            "--rule R3/T5/C8/NM --size 480x360 --seed 1 -g 300 --scale 2",
        ),
        Picture(
            "sandpile.png",
            "Sand pours from the middle cell, and topples outward.",
            "sandpile -g 150000 --scale 3",
        ),
        Picture(
            "forest-fire.png",
            "Trees grow by chance, and lightning sets them alight.",
            "forest-fire --size 320x240 -g 900 --scale 3",
        ),
        Picture(
            "rule-110.png",
            "A 1D world is drawn with time running down. In Rule 110, gliders collide.",
            "rule-110 --size 480 -g 359 --palette paper --scale 2",
        ),
    ],
}
INTRODUCTION = """\
# Gallery

Each picture is the output of the command under it. `make gallery` draws them all and writes this
page, from the table in [gallery/make.py](gallery/make.py). [Views](views.md) and [Films](films.md)
explain the options.
"""


def run(options: str, output: Path) -> None:
    if cli.main(["run", *shlex.split(options), "-o", str(output)]):
        sys.exit(f"could not draw {output.name}")


def draw_banner() -> None:
    width, height = BANNER_PANEL
    banner = Image.new("RGB", (width * len(BANNER), height))
    for number, name in enumerate(BANNER):
        with Image.open(FOLDER / name) as image:
            panel = ImageOps.fit(image, BANNER_PANEL, Image.Resampling.LANCZOS)
        banner.paste(panel, (number * width, 0))
    banner.save(FOLDER / "banner.webp", quality=92, method=6)


def page() -> str:
    parts = [INTRODUCTION]
    for title, pictures in SECTIONS.items():
        parts.append(f"## {title}\n")
        parts += [
            f"{caption}\n\n![{Path(name).stem}](gallery/{name})\n\n"
            f"```sh\ncellwright run {options} -o {name}\n```\n"
            for name, caption, options in pictures
        ]
    return "\n".join(parts)


def drawn_files() -> list[Path]:
    return [path for path in FOLDER.iterdir() if path.suffix in (".jpg", ".png", ".webp")]


def main() -> None:
    pictures = {picture.name: picture for section in SECTIONS.values() for picture in section}
    for old in drawn_files():
        if old.name not in pictures:
            old.unlink()
    for name in sys.argv[1:] or pictures:
        run(pictures[name].options, FOLDER / name)
    draw_banner()
    FOLDER.with_suffix(".md").write_text(page(), "utf-8")
    if (size := sum(path.stat().st_size for path in drawn_files())) > MOST_BYTES:
        sys.exit(f"the pictures take {size:,} bytes; the limit is {MOST_BYTES:,}")


if __name__ == "__main__":
    main()
