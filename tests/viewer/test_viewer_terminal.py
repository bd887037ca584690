"""`view --terminal`, in a pseudo-terminal."""

import os
import re
import select
import subprocess
import sys
import time

import pytest

import cellwright as cw

pytest.importorskip("blessed")
termios = pytest.importorskip("termios")

PATIENCE = 120
VIEW = [sys.executable, "-m", "cellwright", "view"]
DRIVERS = ("VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES")


def answers(printed):
    """What a terminal says when asked where its cursor is, or whether it has a mode."""
    modes = re.findall(rb"\x1b\[(?:6n|\?([0-9]+)\$p)", printed)
    return b"".join(b"\x1b[?%b;2$y" % mode if mode else b"\x1b[1;1R" for mode in modes)


def test_a_world_is_watched_edited_and_saved_with_no_driver(tmp_path):
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
    environment |= dict.fromkeys(DRIVERS, str(tmp_path / "missing.json")) | {"PYTHONUTF8": "1"}
    environment.pop("NO_COLOR", None)
    (tmp_path / "old.rle").write_text("precious")
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen(
        [*VIEW, "glider", "--terminal"], cwd=tmp_path, env=environment, **streams
    )

    def after(keys, expected):
        os.write(ours, keys.encode())
        printed, deadline = b"", time.monotonic() + PATIENCE
        while expected.encode() not in printed:
            assert time.monotonic() < deadline, printed[-500:]
            if select.select([ours], [], [], 0.1)[0]:
                printed += (more := os.read(ours, 2**16))
                os.write(ours, answers(more))
        return printed.decode(errors="replace")

    try:
        first = after("", "Q quit")
        assert "population 5" in first
        assert set(re.findall(r"8;2;([0-9;]+)m", first)) == {"0;0;0", "255;255;255"}
        after(" r", "generation 0  population 5  paused")
        after("d\x1b[<0;5;3M\x1b[<32;12;3M\x1b[<0;12;3m", "population 13  paused")
        after("u", "undid the drawing")
        after("z", "population 13  paused")
        after("ui", "spaceship (glider)")
        after("#", "by Richard")
        after("#nnnnnb", "generation 4  population 5  paused")
        after("/nonsense\r", "cannot use the rule 'nonsense'")
        after("/b36/s23\r", "generation 4  population 5  paused  B36/S23")
        after("wold.rle\r", "old.rle exists")
        after("nwnew.rle\r", "saved ")
        after("v", "needs a GPU driver")
        after("q", "\x1b[?1049l")  # back to the ordinary screen
        assert process.wait(PATIENCE) == 0
        assert termios.tcgetattr(theirs)[3] & termios.ECHO
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
    assert (tmp_path / "old.rle").read_text() == "precious"
    expected = cw.World(cw.load("glider"), "B36/S23")
    expected.step(4)
    assert cw.load(tmp_path / "new.rle") == expected.snapshot()


def test_a_pipe_is_refused():
    done = subprocess.run([*VIEW, "--terminal"], capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout) == (2, "")
    assert "needs a terminal" in done.stderr
