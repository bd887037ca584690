"""However a run is told to stop, and wherever its messages go, the work is saved."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import cellwright as cw

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs POSIX signals and /dev/full")

RUN = "run --size 64x64 --seed 5 -g 1e9 --engine reference -o end.rle"
SEARCH = "search --count 9 --states 2 --size 16x16 --seed 3 --gallery 0 --threads 1 -o finds"
PRELUDE = """
import itertools, math, signal, sys
from cellwright import cli
from cellwright.base import interrupts
from cellwright.engines.reference import ReferenceEngine
from cellwright.searching import journal, sharing

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
signal.signal(signal.SIGHUP, signal.SIG_DFL)

def send(name, owner, function, call=1):
    original, calls = getattr(owner, function), itertools.count(1)
    def signalled(*arguments, **options):
        if next(calls) == call:
            signal.raise_signal(signal.Signals[name])
        return original(*arguments, **options)
    setattr(owner, function, signalled)
"""
IN_THE_RUN = "send({!r}, ReferenceEngine, 'advance')"
WHILE_SAVING = "send({!r}, cli.job.Job, '_keep_work')"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def status_of(line, *steps, messages="/dev/null"):
    """Run the command line after the lines of Python in `steps`."""
    if messages.startswith("/dev/"):
        stream = os.open(messages, os.O_WRONLY)
    else:
        reader, stream = os.pipe() if messages == "closed pipe" else os.openpty()
        os.close(reader)
    script = "\n".join([PRELUDE, *steps, "sys.exit(cli.main())"])
    with os.fdopen(stream, "wb") as file:
        command = [sys.executable, "-c", script, *line.split()]
        return subprocess.run(command, stdout=file, stderr=file, timeout=120).returncode


def assert_saved(name):
    saved, unbroken = cw.load(name), cw.World(cw.soup((64, 64), seed=5), engine="reference")
    unbroken.step(saved.generation)
    assert saved.generation > 0
    assert saved == unbroken.snapshot()


@pytest.mark.parametrize(
    ("name", "messages"),
    [
        ("SIGINT", "closed pipe"),
        ("SIGTERM", "/dev/full"),
        ("SIGHUP", "/dev/null"),
        ("SIGHUP", "closed terminal"),
    ],
)
@pytest.mark.parametrize("checkpoint", ["", "--checkpoint run.npz"])
def test_a_stopped_run_is_saved(name, messages, checkpoint):
    assert status_of(f"{RUN} {checkpoint}", IN_THE_RUN.format(name), messages=messages) == 130
    assert_saved("run.npz" if checkpoint else "soup-stopped.npz")


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_repeated_signal_does_not_stop_the_saving(name):
    steps = IN_THE_RUN.format(name), WHILE_SAVING.format(name)
    assert status_of(RUN, *steps, "interrupts.ECHO_SECONDS = math.inf") == 130
    assert_saved("soup-stopped.npz")


def test_a_later_ctrl_c_gives_up_saving():
    steps = IN_THE_RUN.format("SIGINT"), WHILE_SAVING.format("SIGINT")
    assert status_of(RUN, *steps, "interrupts.ECHO_SECONDS = -1") == 130
    assert not list(Path().iterdir())


def test_under_nohup_a_run_goes_on():
    nohup = "signal.signal(signal.SIGHUP, signal.SIG_IGN)"
    assert status_of(f"{RUN} -g 9", nohup, IN_THE_RUN.format("SIGHUP")) == 0


def test_unwritable_messages_change_neither_the_work_nor_the_status():
    for generations in (4, 9):  # the second begins by saying that it resumes
        assert status_of(f"{RUN} -g {generations} --checkpoint run.npz", messages="/dev/full") == 0
        assert cw.load("end.rle").generation == generations
    assert status_of("run absent.rle", messages="/dev/full") == 2


@pytest.mark.parametrize(("name", "messages"), [("SIGHUP", "/dev/null"), ("SIGTERM", "/dev/full")])
def test_a_stopped_search_keeps_its_rules(name, messages):
    steps = "journal.COMMIT_SECONDS = math.inf", f"send({name!r}, sharing, 'try_rule', 5)"
    assert status_of(SEARCH, *steps, messages=messages) == 130
    with closing(sqlite3.connect("finds/search.db")) as database:
        assert database.execute("SELECT count(trials) FROM rules").fetchone() == (4,)
