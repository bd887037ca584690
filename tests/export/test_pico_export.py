"""What the Pico export accepts, reports and refuses."""

import importlib.util
import re

import numpy as np
import pytest
from pico.board import flash_of

import cellwright as cw
from cellwright.cli import main
from cellwright.export.pico import cycles, export, toolchain, uf2
from cellwright.export.pico.plan import plan_for
from cellwright.scene import Scene

pytest.importorskip("ziglang")


def test_the_checksum_is_crc_32_mpeg_2():
    assert uf2.checksum(b"123456789") == 0x0376E6E7


def test_cycles_follow_the_branches_past_constants():
    # push {r4, lr}; loop: ldr; b over; (a constant); over: subs; bne loop; pop {r4, pc}
    code = np.array([0xB510, 0x6801, 0xE000, 0xC8FF, 0x3A01, 0xD1FA, 0xBD10], "<u2").tobytes()
    assert cycles.kernel_cycles(code, 10) == 3 + 10 * (2 + 2 + 1 + 2) + 5
    # loop: subs; beq out; bl loop; out: bx lr
    code = np.array([0x3A01, 0xD001, 0xF7FF, 0xFFFC, 0x4770], "<u2").tobytes()
    assert cycles.kernel_cycles(code, 10) == 10 * (1 + 1 + 3) + 2


def test_the_command_reports_and_always_writes_the_same_bytes(tmp_path, capsys, monkeypatch):
    assert main(["export", "vga", "--seed", "7", "-o", str(tmp_path / "first.uf2")]) == 0
    report = capsys.readouterr().err
    assert "B3/S23 on a 158x118 grid with dead edges, at 4x4 pixels a cell" in report
    assert "Seed: 7\nRAM: 15 of 264 KiB\nSpeed: 60 generations a second" in report

    monkeypatch.chdir(tmp_path)
    (tmp_path / "stdint.h").write_text("#error the host's header")
    monkeypatch.setenv("CPATH", str(tmp_path))
    export(Scene.of("vga", seed=7), "second.uf2")
    assert (tmp_path / "first.uf2").read_bytes() == (tmp_path / "second.uf2").read_bytes()
    assert len(flash_of("second.uf2")) % 4096 == 0


@pytest.mark.parametrize(
    ("extent", "rule", "shape"),
    [
        ((3, 3), "B3/S23", (120, 160)),
        ((61, 3), "B3/S23", (240, 320)),
        ((480, 640), "B3/S23", (480, 640)),
        ((200, 200), "23/3/256", (240, 320)),  # a roomier grid would not fit in RAM
        ((3, 3), "B3/S23:T0,20", (20, 160)),
    ],
)
def test_an_infinite_source_gets_a_grid(extent, rule, shape):
    cells = cw.Pattern(np.ones(extent, bool)).to_rle()
    plan = plan_for(Scene(cells=cells, rule=rule), None, False)
    assert (plan.content.grid.shape, plan.content.grid.boundary) == (shape, "wrap")
    assert plan.content.cells.population() == extent[0] * extent[1]


def test_the_report_names_the_grid_given_and_the_palette_ignored(tmp_path):
    report = export(
        Scene.of("gosper-gun", boundary="infinite", palette="ember"), tmp_path / "a.uf2"
    )
    assert "a 160x120 grid with wrap edges" in report
    assert "The source is infinite" in report
    assert "The palette is not used" in report


def test_the_report_warns_of_a_rule_that_barely_keeps_up(tmp_path):
    scene, path = Scene.of(size="640x420", rule="B2-a3-cn/S12-k4iq"), tmp_path / "board.uf2"
    assert "a real board may take a frame longer" in export(scene, path)
    assert "real board" not in export(scene, path, pace=2)


def test_the_size_that_a_refusal_offers_links_with_the_largest_circuit(tmp_path):
    random = np.random.default_rng(1)
    rule = f"{cw.Rule(lambda cells: random.random() < 0.5 and cells.any())}/256"
    with pytest.raises(cw.CellwrightError, match="256 states do not fit in a Pico's RAM") as caught:
        export(Scene.of(size="640x480", rule=rule), tmp_path / "board.uf2")
    [size] = re.findall(r"--size (\S+) would fit", str(caught.value))
    report = export(Scene.of(size=size, rule=rule), tmp_path / "board.uf2", reseed=True)
    assert 250 <= int(re.search(r"RAM: (\d+)", report)[1]) <= 264


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--size", "641x100"], "do not fit on a 640x480 screen; --size 640x100 would fit"),
        (["--size", "1000000x1000000"], "--size 640x480 would fit"),
        (["--rule", "4/4/5/M"], "a Pico runs 2D Life-like, isotropic and Generations rules"),
        (["--rule", "R5,C0,M1,S34..58,B34..45,NM"], "a Pico runs 2D Life-like"),
        (["wireworld"], "WireWorld is not one"),
        (["--rule", "B3/S23:K40*,30"], "cannot run a 40x30 Klein bottle"),
        (["--rule", "B3/S23:T40+1,30"], "cannot run a 40x30 grid with shifted wrap edges"),
        (["wide.rle"], "the pattern is 700x1 cells, and a Pico shows at most 640x480"),
        (["--pace", "0"], "the pace must be at least 1"),
        (["--pace", "216001"], "the pace is at most 216000"),
    ],
)
def test_refusals_leave_the_old_file(tmp_path, capsys, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wide.rle").write_text("x = 700, y = 1\n700o!")
    (tmp_path / "board.uf2").write_text("old")
    assert main(["export", *words, "-o", "board.uf2"]) == 2
    assert message in capsys.readouterr().err
    assert (tmp_path / "board.uf2").read_text() == "old"


def test_without_the_extra_the_message_names_it(tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(cw.CellwrightError, match=r"cellwright\[pico\]"):
        export(Scene.of("vga"), tmp_path / "board.uf2")
    assert list(tmp_path.iterdir()) == []


def test_the_firmware_compiles_without_warnings(tmp_path, monkeypatch):
    monkeypatch.setattr(toolchain, "OPTIONS", (*toolchain.OPTIONS, "-Wall", "-Wextra", "-Werror"))
    assert "RAM" in export(Scene.of(rule="345/2/4"), tmp_path / "board.uf2", reseed=True)
