"""Where Windows differs. Elsewhere its errors are imitated; `make test-platforms` meets them."""

import errno
import io
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import cellwright as cw
from cellwright.base import ranks
from cellwright.cli import main
from cellwright.engines.reference import ReferenceEngine
from cellwright.searching import running, workers

RUN = ["run", "glider", "-g", "8", "--engine", "reference"]
ON_WINDOWS = sys.platform == "win32"
windows_only = pytest.mark.skipif(not ON_WINDOWS, reason="needs Windows")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Holder:
    """Another program, which opens files and keeps them open."""

    def __init__(self):
        self.paths, self._files = set(), ExitStack()

    def hold(self, name):
        self.paths.add(Path(name).resolve())
        self._files.enter_context(Path(name).open("rb"))  # noqa: SIM115

    def release(self):
        self.paths.clear()
        self._files.close()

    def refusing(self, move):
        def refused(source, target):
            if Path(target).resolve() in self.paths:
                raise PermissionError(errno.EACCES, "Access is denied")
            return move(source, target)

        return refused


@pytest.fixture
def holder(monkeypatch):
    holder = Holder()
    for name in () if ON_WINDOWS else ("rename", "replace"):
        monkeypatch.setattr(os, name, holder.refusing(getattr(os, name)))
    yield holder
    holder.release()


def while_advancing(monkeypatch, act):
    advance = ReferenceEngine.advance
    monkeypatch.setattr(ReferenceEngine, "advance", lambda *it: (act(), advance(*it))[1])


@pytest.mark.parametrize("words", [["-o", "-"], ["--json"]])
def test_a_closed_pipe_costs_no_output(words):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "cellwright", *RUN, *words, "-o", "end.rle"]
    done = subprocess.run(command, input=b"", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
    assert cw.load("end.rle").generation == 8


@pytest.mark.parametrize(
    "words", [[*RUN, "-o", "-", "-o", "end.rle"], ["identify", *RUN[1:]], ["presets"], ["--help"]]
)
def test_an_invalid_argument_on_standard_output_is_a_closed_pipe(capsys, monkeypatch, words):
    class Pipe(io.RawIOBase):
        is_left = True

        def writable(self):
            return True

        def write(self, data):
            if self.is_left:
                raise OSError(errno.EINVAL, "Invalid argument")
            return len(data)

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BufferedWriter(pipe := Pipe()), "utf-8"))
    status, pipe.is_left = main(words), False
    assert (status, capsys.readouterr().err) == (141, "")
    assert Path("end.rle").exists() == ("end.rle" in words)


def test_any_other_invalid_argument_is_reported(capsys, monkeypatch):
    def fail():
        raise OSError(errno.EINVAL, "Invalid argument")

    while_advancing(monkeypatch, fail)
    assert main(RUN) == 2
    assert "Invalid argument" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["end.rle", "end.csv", "end.gif", "end-##.rle"])
def test_a_held_output_is_refused_before_the_run(capsys, monkeypatch, holder, name):
    (held := Path(name.replace("##", "03"))).write_text("old")
    holder.hold(held)
    while_advancing(monkeypatch, lambda: pytest.fail("the run began"))
    assert main([*RUN, "-o", name]) == 2
    assert "another program has it open" in capsys.readouterr().err
    assert (held.read_text(), list(Path().iterdir())) == ("old", [held])


def test_an_output_opened_during_the_run_costs_no_work(monkeypatch, holder):
    Path("end.csv").write_text("old")
    while_advancing(monkeypatch, lambda: holder.hold("end.csv"))
    assert main([*RUN, "-o", "end.csv", "-o", "end.rle"]) == 2
    assert not Path("end.rle").exists()
    assert cw.load("glider-stopped.npz").generation == 8
    assert Path("glider-stopped.csv").read_text().endswith("8,5\n")


def test_a_file_held_for_a_moment_is_waited_for(monkeypatch, holder):
    Path("end.rle").write_text("old")
    holder.hold("end.rle")
    monkeypatch.setattr("time.sleep", lambda seconds: seconds and holder.release())
    cw.load("glider").save("end.rle")
    assert cw.load("end.rle").population == 5


def test_a_held_checkpoint_does_not_end_the_run(capsys, holder):
    words = [*RUN, "--checkpoint", "run.npz", "--checkpoint-every", "2", "-o", "end.rle"]
    assert main([*words, "-g", "2"]) == 0
    holder.hold("run.npz")
    assert main(words) == 0
    assert capsys.readouterr().err.count("the run goes on") == 1
    reached = [cw.load(name).generation for name in ("end.rle", "run.npz", "run-stopped.npz")]
    assert reached == [8, 2, 8]
    assert main([*RUN, "-g", "12", "--checkpoint", "run-stopped.npz"]) == 0


def test_a_held_table_is_refused_before_a_search(monkeypatch, holder):
    options = {"count": 1, "shape": "16x16", "gallery": 0, "threads": 1, "progress": False}
    cw.search("finds", **options, states=2, seed=1)
    holder.hold("finds/results.csv")
    monkeypatch.setattr(running.Search, "_try_the_rest", lambda *_: pytest.fail("it began"))
    with pytest.raises(cw.CellwrightError, match=r"results\.csv: another program has it open"):
        cw.search("finds", **options, states=2)


def test_ctrl_c_does_not_reach_a_searchs_workers(monkeypatch):
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **options: options)
    assert workers._start().get("creationflags") == 0x200


def test_a_worker_starts_and_answers():
    with workers.started(1) as submit:
        assert submit(abs, -3).result() == 3


def test_the_advice_on_mpi_names_one_for_windows(monkeypatch):
    monkeypatch.setitem(sys.modules, "mpi4py", None)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(cw.CellwrightError, match="Microsoft MPI"):
        getattr(ranks.communicator, "__wrapped__", ranks.communicator)()


@windows_only
def test_cmd_takes_a_suggested_command_word_for_word():
    from cellwright.base.escaping import command_line

    words = ["plain.rle", "the end.rle", "a&b^c.rle", "it's", "30,20,2.5", "a b\\"]
    script = "import sys; print(*sys.argv[1:], sep='\\n')"
    Path("words.py").write_text(script)
    line = command_line([sys.executable, "words.py", *words])
    done = subprocess.run(line, shell=True, input="", capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == words
