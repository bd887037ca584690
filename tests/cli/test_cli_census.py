"""`cellwright census` gives one result, on any ranks and however it is stopped."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import cellwright as cw
from cellwright.cli import main

COMMAND = [sys.executable, "-m", "cellwright", "census", "--seed", "k_test", "--json"]
MPIEXEC = Path(sys.executable).with_name("mpiexec")
needs_mpi = pytest.mark.skipif(not MPIEXEC.exists(), reason="needs the mpi extra")


def printed(capsys, line, *more):
    assert main(["census", "--seed", "k_test", "--threads", "1", *line.split(), *more]) == 0
    return capsys.readouterr()


def soups_kept(folder):
    with suppress(OSError):
        return json.loads((folder / "census.json").read_text())["totals"]["soups"]
    return 0


@contextmanager
def endless(folder):
    """Once it has kept some work."""
    command = [*COMMAND, "--soups", "1e9", "--threads", "2", "-o", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            while soups_kept(folder) < 100:
                assert process.poll() is None
                time.sleep(0.05)
            yield process
        finally:
            process.kill()


def test_the_json(capsys):
    found = json.loads(printed(capsys, "--rule b3s23 --soups 1e2 --symmetry d2_+1 --json").out)
    haul = cw.soup_census(soups=100, symmetry="D2_+1", seed="k_test", progress=False)
    assert found == {
        "rule": "B3/S23",
        "symmetry": "D2_+1",
        "seed": "k_test",
        "soups": 100,
        "unsettled": haul.unsettled,
        "census": [
            {"apgcode": it, "name": haul.names.get(it), "count": count, "samples": haul.samples[it]}
            for it, count in haul.items()
        ],
    }


def test_the_text(capsys, tmp_path):
    whole, short = (printed(capsys, "--soups 2000", *it) for it in ([], ["-o", str(tmp_path)]))
    assert whole.out.split()[1:3] == ["block", "xs4_33"] and "new 16-cell still life" in whole.err
    assert "2,000 C1 soups of B3/S23 with seed k_test left" in whole.err
    assert short.out.splitlines()[20] == f"and {len(whole.out.splitlines()) - 20} rarer kinds"
    assert str(tmp_path / "index.html") in short.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [("--rule B2/S", "explosive"), ("--soups lots", "whole number"), ("--rule Lief", "Lief")],
)
def test_a_refusal_is_one_line(line, cause, capsys):
    assert main(["census", "--json", *line.split()]) == 2
    out, err = capsys.readouterr()
    assert out == "" and cause in err and err.count("\n") == 1


def test_it_resumes_after_a_kill(tmp_path, capsys):
    with endless(tmp_path) as process:
        process.kill()
    line = f"--soups {soups_kept(tmp_path) + 500} --json"
    assert printed(capsys, line, "-o", str(tmp_path)).out == printed(capsys, line).out


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_gives_the_census_so_far(tmp_path, capsys):
    with endless(tmp_path) as process:
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=120)
    assert process.returncode == 130 and (tmp_path / "index.html").exists()
    assert out == printed(capsys, f"--soups {soups_kept(tmp_path)} --json").out


@needs_mpi
@pytest.mark.slow
def test_ranks_give_the_same_census(capsys):
    command = [MPIEXEC, "-n", "3", *COMMAND, "--soups", "2e4"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=240)
    assert done.stdout == printed(capsys, "--soups 2e4 --json").out


@needs_mpi
def test_every_rank_of_a_script_gets_the_haul_or_the_refusal(tmp_path):
    script = """
import os, sys, cellwright as cw
haul = cw.soup_census(soups=50, progress=False)
try:
    cw.soup_census("WireWorld")
except cw.CellwrightError as error:
    with open(os.path.join(sys.argv[1], str(os.getpid())), "w") as file:
        print(haul.seed, dict(haul), error, file=file)
"""
    command = [MPIEXEC, "-n", "2", sys.executable, "-c", script, tmp_path]
    subprocess.run(command, check=True, timeout=240)
    one, other = (path.read_text() for path in tmp_path.iterdir())
    assert one == other and "xs4_33" in one
