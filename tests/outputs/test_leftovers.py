"""The hidden files of killed writers are cleared, and those of live ones never are."""

import errno
import os
import platform
import subprocess
import sys
import time
from pathlib import Path

import pytest

import cellwright as cw
from cellwright.cli import main
from cellwright.outputs import saving

GLIDER = cw.parse("bo$2bo$3o!")
# It waits, with its first file written but not yet in place.
STALLED = """
import os, shutil, sys
from cellwright.cli import main

def stalling(function):
    return lambda *arguments: (print(flush=True), sys.stdin.read(), function(*arguments))

os.fsync, shutil.move = stalling(os.fsync), stalling(shutil.move)
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hidden():
    return sorted(Path().glob(".cellwright-*"))


def stalled(line):
    command = [sys.executable, "-c", STALLED, *line.split()]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdout.readline()
    assert hidden()
    return process


@pytest.mark.parametrize("name", ["a.rle", "a.csv", "a.gif", "a-##.rle"])
@pytest.mark.parametrize("same_name", [True, False])
def test_a_killed_writers_files_are_cleared(name, same_name):
    line = "run glider -g 2 --engine reference -o"
    with stalled(f"{line} {name}") as process:
        process.kill()
    assert main([*line.split(), name if same_name else "other.npz"]) == 0
    assert not hidden()


@pytest.mark.parametrize(("name", "first"), [("a.rle", "a.rle"), ("a-##.rle", "a-00.rle")])
def test_a_live_writers_files_stay(name, first):
    with stalled(f"run glider -o {name}") as process:
        before = hidden()
        for path in before:
            os.utime(path, (0, 0))
        GLIDER.flip().save(first)
        assert hidden() == before
        process.communicate()
    assert (process.returncode, hidden()) == (0, [])
    assert cw.load(first) == cw.load("glider")


def test_a_writer_in_this_process_is_live_too():
    with saving.atomic_file("a.rle") as file:
        GLIDER.save("a.rle")
        file.write(b"last")
    assert Path("a.rle").read_text() == "last"


def test_another_machines_files_are_given_a_day(monkeypatch):
    with stalled("run glider -o a.rle") as process:
        process.kill()
    monkeypatch.setattr(platform, "node", lambda: "another machine")
    GLIDER.save("b.rle")
    (left,) = hidden()
    os.utime(left, (0, time.time() - 25 * 3600))
    GLIDER.save("b.rle")
    assert not hidden()


def test_with_no_locks_only_a_checkpoints_files_are_known_to_be_dead(monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", unsupported)
    line = "run glider -g 2 --engine reference --checkpoint a.npz"
    with stalled(line) as process:
        process.kill()
    GLIDER.save("b.rle")
    assert hidden()
    assert main(line.split()) == 0
    assert not hidden()


def test_a_full_folder_is_not_listed_for_every_save(monkeypatch):
    for number in range(3000):
        Path(str(number)).touch()
    listings, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda path: listings.append(path) or listdir(path))
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    for number in range(90):
        GLIDER.save(f"{number}.rle")
    assert 2 <= len(listings) <= 4
