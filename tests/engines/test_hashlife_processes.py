"""HashLife in other processes, and on a terminal."""

import multiprocessing
import os
import shlex
import signal
import subprocess
import sys

import pytest

import cellwright as cw
from cellwright.cli import main
from cellwright.outputs import progress
from cellwright.scene import Scene


def gun_population(generations):
    world = cw.World(cw.load("gosper-gun"), engine="hashlife")
    world.step(generations)
    return world.population


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_in_a_child_process(method):
    assert gun_population(30) == 41
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply(gun_population, [30 * 2**60]) == 36 + 5 * 2**60


@pytest.mark.parametrize(
    ("text", "size", "written"),
    [("500M", 500 * 2**20, "500M"), ("1.5 gib", 3 * 2**29, "1536M"), (2**31, 2**31, "2G")],
)
def test_the_memory_option(text, size, written):
    scene = Scene.of("glider", memory=text)
    assert scene.memory == size
    assert f'memory = "{written}"' in scene.to_toml()


@pytest.mark.parametrize("text", ["500", "-1G", "lots", "0G", "1e9G"])
def test_a_memory_that_is_no_size(capsys, text):
    assert main(["run", "glider", "--memory", text]) == 2
    assert "such as 500M or 2G" in capsys.readouterr().err


def test_the_bar_in_the_middle_of_a_jump(monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    now, shown = [0.0], []
    monkeypatch.setattr(progress.time, "perf_counter", lambda: now[0])
    with progress.ProgressBar(10**400) as bar:
        for now[0], generations in ((2, 0), (4, 10**399), (9, 0)):
            bar.advance(generations)
            shown.append(bar._display.tasks[0].fields["pace"])
    assert shown == [
        "0 generations done, 2 s into the next jump",
        "2.50e+398 generations/s, 0:00:36 left",
        "1.00e+399 generations done, 5 s into the next jump",
    ]


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal")
def test_ctrl_c_in_a_jump_saves_a_world_that_resumes(tmp_path):
    words = shlex.split("run glider --rule B2/S -g 2^100 --engine hashlife --memory 64M")
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "cellwright", *words],
        cwd=tmp_path,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while b"generations/s" not in shown:
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            while b"--memory 64M" not in shown:
                shown += os.read(screen, 4096)
            assert process.wait(60) == 130
        finally:
            process.kill()
            os.close(screen)
    saved, expected = cw.load(tmp_path / "glider-stopped.npz"), cw.World(cw.load("glider"), "B2/S")
    expected.step(saved.generation)
    assert saved == expected.snapshot()
