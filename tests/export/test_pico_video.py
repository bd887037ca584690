"""The exported firmware in rp2040js: what its pins show is what `reference` computes."""

import re

import numpy as np
import pytest
from pico.board import (
    BLACK,
    BLUE,
    CYAN,
    FRAME_CYCLES,
    HSYNC,
    VISIBLE,
    VSYNC,
    WHITE,
    emulate,
    has_emulator,
)

import cellwright as cw
from cellwright.export.pico import export
from cellwright.scene import Scene

pytest.importorskip("ziglang")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not has_emulator(), reason="needs `make node_modules`"),
]

ISOTROPIC = "B2-a3-cn/S12-k4iq"
BRIANS_BRAIN = "/2/3"
# No symmetry at all, and about as large as a circuit gets.
RANDOM_MAP = cw.Rule(lambda cells, fates=np.random.default_rng(1): fates.random() < 0.5)  # noqa: B008


@pytest.fixture
def run_board(tmp_path):
    def run(scene, frames, **options):
        report = export(scene, tmp_path / "board.uf2", **options)
        run = emulate(tmp_path / "board.uf2", frames)
        assert run.facts["stackBytes"] < 2048
        return run, report

    return run


def screen(states, colors=(BLACK, WHITE)):
    """The largest whole cells that fit, centred."""
    scale = min(480 // states.shape[0], 640 // states.shape[1])
    pixels = np.array(colors, np.uint8)[states].repeat(scale, 0).repeat(scale, 1)
    spare = 480 - pixels.shape[0], 640 - pixels.shape[1]
    return np.pad(pixels, [(side // 2, side - side // 2) for side in spare])


def reference_for(scene):
    content = scene.content()
    cells = content.cells.read(content.grid.box)
    return cw.World(cells, str(content.rule), boundary=content.grid.boundary, engine="reference")


def assert_shows(run, world, generations, colors=(BLACK, WHITE)):
    for frame, generation in zip(run.signal.frames(), generations, strict=True):
        world.step(generation - world.generation)
        np.testing.assert_array_equal(frame, screen(world.to_numpy(), colors))


def assert_standard_timing(run):
    signal = run.signal
    assert run.facts["hertz"] == 60 * FRAME_CYCLES
    lines, frames = signal.edges(HSYNC), signal.edges(VSYNC)
    assert set(np.diff(lines)) == {800 * 5}
    assert set(np.diff(frames)) == {525 * 800 * 5}
    assert set(frames) <= set(lines)
    for pin, starts, cycles in ((HSYNC, lines, 96 * 5), (VSYNC, frames, 2 * 800 * 5)):
        ends = signal.edges(pin, rising=True)
        assert set(ends - starts[: len(ends)]) == {cycles}
    assert set(signal.cycles % 5) == {0}  # every edge is on a pixel's boundary
    for raster in signal.rasters():
        raster[VISIBLE] = BLACK
        assert not raster.any()  # monitors take their black level from the blanking


def assert_predicted(run, report):
    predicted = int(re.search(r"about ([\d,]+) cycles", report)[1].replace(",", ""))
    assert predicted == pytest.approx(run.generation_cycles, rel=0.01, abs=300)


@pytest.mark.parametrize(
    ("source", "options", "colors"),
    [
        (None, {"size": "160x120"}, (BLACK, WHITE)),
        (None, {"size": "640x480"}, (BLACK, WHITE)),
        ("vga", {}, (BLACK, WHITE)),
        (None, {"size": "320x240", "rule": ISOTROPIC}, (BLACK, WHITE)),
        (None, {"size": "640x480", "rule": BRIANS_BRAIN}, (BLACK, WHITE, BLUE)),
    ],
    ids=["life-160", "life-640", "vga", "isotropic", "brians-brain"],
)
def test_successive_frames_are_successive_generations(run_board, source, options, colors):
    scene = Scene.of(source, seed=1, **options)
    run, report = run_board(scene, 3)
    assert_standard_timing(run)
    assert_shows(run, reference_for(scene), [0, 1, 2], colors)
    assert run.generation_cycles < 0.6 * FRAME_CYCLES
    assert_predicted(run, report)
    assert "Speed: 60 generations a second" in report
    assert run.serial == "".join(f"Generation: {n}\r\n" for n in range(4))
    assert (run.facts["baud"], run.facts["serialPinFunction"]) == (115200, 2)


@pytest.mark.parametrize("boundary", ["wrap", "dead"])
@pytest.mark.parametrize(
    ("size", "rule"),
    [
        ("1x1", "B1/S08"),
        ("1x37", "B13/S25"),
        ("31x9", "B3/S23"),
        ("32x1", "B13/S25"),
        ("33x160", "B02/S234"),  # births in the padding would reach the last column
        ("639x11", "B3/S23"),
        ("65x20", str(RANDOM_MAP)),
    ],
    ids=lambda text: text[:9],
)
def test_awkward_sizes(run_board, size, rule, boundary):
    scene = Scene.of(
        size=size, rule=rule, boundary=boundary, seed=2, density=1 if size == "1x1" else 0.5
    )
    run, report = run_board(scene, 3)
    assert_standard_timing(run)
    assert_shows(run, reference_for(scene), [0, 1, 2])
    assert_predicted(run, report)


@pytest.mark.parametrize(
    ("rule", "shape", "cyan"),
    [
        ("345/2/4", (30, 45), 1),
        ("B2-a/S12/C9", (30, 70), 3),
        ("23/3/256", (20, 33), 127),
        ("345/2/5", (480, 640), 0),  # no room for a third plane
    ],
)
def test_dying_cells_fade_through_cyan_to_blue(run_board, tmp_path, rule, shape, cyan):
    states, random = cw.Rule(rule).states, np.random.default_rng(3)
    cells = random.integers(2, size=shape)
    cells = np.where(random.random(shape) < 0.4, random.integers(states, size=shape), cells)
    np.save(tmp_path / "start.npy", cells)
    run, report = run_board(Scene.of(tmp_path / "start.npy", rule=rule), 3)
    colors = [BLACK, WHITE, *[CYAN] * cyan, *[BLUE] * (states - 2 - cyan)]
    assert_shows(run, cw.World(cells, rule, engine="reference"), [0, 1, 2], colors)
    assert_predicted(run, report)


def test_a_slow_rule_takes_more_frames_and_never_tears(run_board):
    scene = Scene.of(size="640x480", rule=ISOTROPIC, seed=1)
    run, report = run_board(scene, 5)
    assert "Speed: 30 generations a second" in report
    assert_standard_timing(run)
    assert_shows(run, reference_for(scene), [0, 0, 1, 1, 2])
    assert_predicted(run, report)


def test_pace(run_board):
    scene = Scene.of(size="16x12", seed=1)
    run, report = run_board(scene, 7, pace=3)
    assert "Speed: 20 generations a second" in report
    assert_shows(run, reference_for(scene), [0, 0, 0, 1, 1, 1, 2])
    assert run.serial == "Generation: 0\r\nGeneration: 1\r\nGeneration: 2\r\n"


def test_an_infinite_source_is_centred_and_keeps_its_generation(run_board, tmp_path):
    generation = 10**24 - 1  # its line is longer than the UART's FIFO
    text = f"#CXRLE Pos=-70,900 Gen={generation}\nx = 3, y = 3\nbo$2bo$3o!\n"
    (tmp_path / "glider.rle").write_text(text)
    run, _ = run_board(Scene.of(tmp_path / "glider.rle"), 2)
    world = cw.World(cw.parse("bo$2bo$3o!"), shape=(120, 160), engine="reference")
    assert_standard_timing(run)
    assert_shows(run, world, [0, 1])
    assert run.serial.startswith(f"Generation: {generation}\r\nGeneration: {10**24}\r\n")


def test_a_settled_world_gets_the_next_seeds_soup(run_board):
    rule, colors = "B/S/C3", (BLACK, WHITE, BLUE)  # everything dies
    options = {"rule": rule, "size": "35x3", "soup_size": "33x2", "density": 0.4}
    run, _ = run_board(Scene.of(seed=2**32 - 1, **options), 152, reseed=True)
    lines = run.serial.split("\r\n")
    assert lines[149:153] == ["Generation: 149", "Seed: 0", "Generation: 0", "Generation: 1"]
    world = reference_for(Scene.of(seed=0, **options))
    assert world.population > 15
    for frame in run.signal.frames(first=150):
        np.testing.assert_array_equal(frame, screen(world.to_numpy(), colors))
        world.step()
    assert world.generation == 2


def test_a_lone_glider_has_settled_and_a_boiling_world_has_not(run_board):
    run, _ = run_board(Scene.of("glider", size="64x5"), 151, reseed=True)
    assert "Generation: 149\r\nSeed: 1\r\nGeneration: 0\r\n" in run.serial
    run, _ = run_board(Scene.of(rule="B2/S", size="64x9", seed=1, density=0.2), 181, reseed=True)
    assert "Seed" not in run.serial
    assert run.serial.endswith("Generation: 181\r\n")
