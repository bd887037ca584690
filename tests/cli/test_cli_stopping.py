"""Runs that are cut short: by Ctrl-C, by a lack of memory, or by a reader who leaves."""

import errno
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cellwright as cw
from cellwright.base import memory
from cellwright.cli import job, main
from cellwright.engines.reference import ReferenceEngine
from cellwright.outputs import saving

COMMAND = [sys.executable, "-m", "cellwright", "run"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and pipes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(params=[signal.SIGINT, signal.SIGTERM])
def ctrl_c_in_first_burst(request, monkeypatch):
    advance = ReferenceEngine.advance

    def interrupted(self, *arguments):
        monkeypatch.setattr(ReferenceEngine, "advance", advance)
        signal.raise_signal(request.param)
        advance(self, *arguments)

    monkeypatch.setattr(ReferenceEngine, "advance", interrupted)
    # A process that was started in the background ignores SIGINT.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, handler)


def test_ctrl_c_saves_a_world_that_resumes(capsys, ctrl_c_in_first_burst):
    for name in ("soup-stopped.npz", "counts.csv"):
        Path(name).write_text("precious")
    line = "run --size 512x512 --seed 5 -g 40 --engine reference -o 'the end.npy' -o counts.csv"
    assert main(shlex.split(line)) == 130
    messages = capsys.readouterr().err
    assert Path("soup-stopped.npz").read_text() == Path("counts.csv").read_text() == "precious"
    assert not Path("the end.npy").exists()

    unbroken = cw.World(cw.soup((512, 512), seed=5))
    populations = unbroken.populations(40).tolist()
    reached = cw.load("soup-stopped-2.npz").generation
    assert 0 < reached < 40
    assert f"interrupted at generation {reached}" in messages
    assert "Saving to soup-stopped-2.npz; Ctrl-C again to give up" in messages
    assert f"counts.csv will start at generation {reached}" in messages
    rows = np.loadtxt("soup-stopped.csv", int, delimiter=",", skiprows=1)
    assert rows[:, 1].tolist() == populations[: reached + 1]

    (resume,) = (line for line in messages.splitlines() if "cellwright run" in line)
    assert main(shlex.split(resume)[1:]) == 0
    assert np.array_equal(np.load("the end.npy"), unbroken.to_numpy())


def test_a_world_that_outgrows_memory_is_saved(capsys, monkeypatch):
    monkeypatch.setattr(memory, "ALWAYS_GRANTED", 0)
    monkeypatch.setattr(memory, "available", lambda: 2**22)
    Path("seeds.rle").write_text("x = 2, y = 2, rule = B2/S\n2o$2o!")
    assert main(shlex.split("run seeds.rle -g 1e6 --engine reference -o end.rle")) == 2
    messages = capsys.readouterr().err
    monkeypatch.setattr(memory, "ALWAYS_GRANTED", 2**30)
    saved = cw.load("seeds-stopped.npz")
    assert f"seeds.rle: stopped at generation {saved.generation}:" in messages
    assert not Path("end.rle").exists()
    unbroken = cw.World(cw.load("seeds.rle"))
    unbroken.step(saved.generation)
    assert saved == unbroken.snapshot()


@pytest.mark.parametrize(("worth_saving", "kept"), [(0, ["soup-stopped.npz"]), (1e9, [])])
def test_no_output_is_written_if_one_fails(capsys, folder, monkeypatch, worth_saving, kept):
    def advance_and_block(self, *arguments, advance=ReferenceEngine.advance):
        advance(self, *arguments)
        Path("second.rle").mkdir(exist_ok=True)

    monkeypatch.setattr(ReferenceEngine, "advance", advance_and_block)
    monkeypatch.setattr(job, "WORTH_SAVING_SECONDS", worth_saving)
    assert main(shlex.split("run -g 1 --engine reference -o first.rle -o second.rle")) == 2
    assert "second.rle" in capsys.readouterr().err
    assert [path.name for path in folder.iterdir() if path.is_file()] == kept


@posix_only
def test_a_terminal_shows_progress_until_ctrl_c():
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [*COMMAND, "--seed", "5", "-g", "1e15"],
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while b"generations/s, over a year left" not in shown:
                text = os.read(screen, 4096)
                assert text, shown
                shown += text
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
            os.close(screen)
    assert cw.load("soup-stopped.npz").generation > 0


@posix_only
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    words = [*COMMAND, "--seed", "5", "--engine", "reference", "-o", "-", "-o", "kept.npy"]
    result = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")
    assert np.array_equal(np.load("kept.npy"), cw.soup((256, 256), seed=5).to_numpy())


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("ending", "cause"),
    [("-o - >/dev/full", "No space left on device"), ("--json >&-", "it is closed")],
)
def test_a_useless_standard_output_is_refused_before_the_run(ending, cause):
    line = f"{shlex.join(COMMAND)} --engine reference -g 1e15 {ending}"
    result = subprocess.run(line, shell=True, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    assert result.stderr == f"cellwright: cannot write standard output: {cause}\n"


def test_a_run_is_saved_if_standard_output_fills_up(capsys, folder, monkeypatch):
    def fill_up(content, file):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(saving, "write_rle", fill_up)
    monkeypatch.setattr(job, "WORTH_SAVING_SECONDS", 0)
    assert main(shlex.split("run -g 1 --engine reference -o - -o end.npy")) == 2
    assert "cannot write standard output: No space left" in capsys.readouterr().err
    assert [path.name for path in folder.iterdir()] == ["soup-stopped.npz"]


def test_a_soup_that_no_engine_can_hold_is_refused(capsys):
    assert main(shlex.split("run --size 1000000x1000000 --boundary infinite -g 1 -o x.npy")) == 2
    assert "1000000x1000000" in capsys.readouterr().err
