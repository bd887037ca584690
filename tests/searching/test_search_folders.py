"""A search gives one table however it is shared out or stopped, and guards its folder."""

import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

import cellwright as cw
from cellwright.outputs.saving import temporaries
from cellwright.searching import journal, running, sharing

OPTIONS = {"count": 160, "states": 2, "shape": "64x64", "generations": 4000, "seed": 3}
TINY = {"count": 3, "states": 2, "shape": "16x16", "gallery": 0, "progress": False}
WORDS = "search --count 160 --states 2 --size 64x64 -g 4000 --seed 3 --gallery 0"
COMMAND = [sys.executable, "-m", "cellwright", *WORDS.split(), "-o"]
MPIEXEC = Path(sys.executable).with_name("mpiexec")
needs_mpi = pytest.mark.skipif(not MPIEXEC.exists(), reason="needs the mpi extra")

# A search in format 1, stopped halfway, and its unbroken table. Every release must finish it.
STORED = Path(__file__).parents[1] / "fixtures" / "search"
STORED_OPTIONS = {"rules": ["B3/S23"], "count": 7, "states": 2, "shape": "64x64", "gallery": 0}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    cw.search(folder, **OPTIONS, threads=1, gallery=0)
    return (folder / "results.csv").read_bytes()


def test_local_workers_give_the_same_table(tmp_path, unbroken):
    cw.search(tmp_path, **OPTIONS, threads=3, gallery=0)
    assert (tmp_path / "results.csv").read_bytes() == unbroken


@needs_mpi
@pytest.mark.parametrize("ranks", ["1", "2", "3"])
@pytest.mark.slow
def test_ranks_give_the_same_table(tmp_path, unbroken, ranks):
    command = [MPIEXEC, "-n", ranks, *COMMAND, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
    assert done.stderr.count("Tried 160 rules") == 1
    assert (tmp_path / "results.csv").read_bytes() == unbroken


@needs_mpi
def test_every_rank_of_a_script_gets_the_findings_or_the_refusal(tmp_path):
    (tmp_path / "rules.txt").write_text("B3/S23")
    script = (  # the list is on the leader's machine alone
        "import cellwright as cw\n"
        "rules = 'rules.txt' if cw.base.ranks.is_leader() else 'missing.txt'\n"
        f"found = cw.search('out', rules=rules, seed=1, **{TINY})\n"
        f"try: cw.search('out', rules=rules, seed=2, **{TINY})\n"
        "except cw.CellwrightError as error: print(f'{len(found)}:{\"seed 1\" in str(error)};')"
    )
    command = [MPIEXEC, "-n", "2", sys.executable, "-c", script]
    assert subprocess.check_output(command, cwd=tmp_path, timeout=120).count(b"4:True;") == 2


def test_killed_searches_resume_and_leave_no_worker(tmp_path, unbroken):
    moments = random.Random(1)
    for _ in range(3):
        with subprocess.Popen([*COMMAND, tmp_path], stderr=subprocess.PIPE) as process:
            process.stderr.readline()  # the rules have started
            time.sleep(moments.uniform(0, 1))
            workers = []
            with suppress(psutil.NoSuchProcess):
                workers = psutil.Process(process.pid).children()
            process.kill()
            process.stderr.read()  # ends when the workers, who share it, have
        assert all(not it.is_running() or it.status() != "sleeping" for it in workers)
    cw.search(tmp_path, **OPTIONS, threads=1, gallery=0)
    assert (tmp_path / "results.csv").read_bytes() == unbroken


def test_ctrl_c_keeps_the_rules_that_are_done(tmp_path, monkeypatch, unbroken):
    tried, try_rule = [], sharing.try_rule

    def counting(rule, bench):
        tried.append(rule)
        if len(tried) == 100:
            raise KeyboardInterrupt
        return try_rule(rule, bench)

    monkeypatch.setattr(sharing, "try_rule", counting)
    with pytest.raises(KeyboardInterrupt):
        cw.search(tmp_path, **OPTIONS, threads=1, gallery=0)
    cw.search(tmp_path, **OPTIONS | {"seed": None}, threads=1, gallery=0)
    assert len(tried) == 161
    assert (tmp_path / "results.csv").read_bytes() == unbroken


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "--seed 1, not 2"),
        ({"count": 4}, "--count 3, not 4"),
        ({"shape": "16x16x16"}, "--size 16x16, not 16x16x16"),
        ({"without_birth": 2}, "--without-birth none, not 2"),
        ({"rules": ["Life"]}, "another list of rules"),
    ],
)
def test_other_settings_are_refused(tmp_path, change, message):
    cw.search(tmp_path, **TINY, seed=1)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(cw.CellwrightError, match=message):
        cw.search(tmp_path, **TINY | change)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_folder_in_use_is_refused(tmp_path, monkeypatch):
    def intrude(*_):
        with pytest.raises(cw.CellwrightError, match="another search is running"):
            cw.search(tmp_path, **TINY)
        raise KeyboardInterrupt

    monkeypatch.setattr(journal, "LOCK_SECONDS", 0)
    monkeypatch.setattr(running.Search, "_try_the_rest", intrude)
    for _ in ("new", "resumed"):
        with pytest.raises(KeyboardInterrupt):
            cw.search(tmp_path, **TINY)


def test_the_first_format_resumes_to_the_same_table(tmp_path, capsys):
    shutil.copy(STORED / "search.db", tmp_path)
    cw.search(tmp_path, **STORED_OPTIONS)
    assert "4 of 8" in capsys.readouterr().err
    assert (tmp_path / "results.csv").read_text() == (STORED / "results.csv").read_text()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("mutants", {"around": "345/2/4", "without_birth": 1, "shape": "48x48"}),
        ("solid", {"around": "4-5/5/2/M", "shape": "24x24x24"}),
    ],
)
def test_the_first_releases_mutants_resume_and_are_drawn_again(tmp_path, capsys, name, options):
    shutil.copy(STORED / name / "search.db", tmp_path)
    cw.search(tmp_path, **options, count=9, gallery=0)
    assert "5 of 10" in capsys.readouterr().err
    cw.search(tmp_path / "anew", **options, count=9, gallery=0, seed=4)
    for folder in (tmp_path, tmp_path / "anew"):
        assert (folder / "results.csv").read_text() == (STORED / name / "results.csv").read_text()


def test_half_written_files_of_a_killed_search_are_cleared(tmp_path):
    cw.search(tmp_path, **TINY | {"gallery": 1})
    before = set(tmp_path.rglob("*"))
    for name in ("results.csv", "index.html", "gallery/001.webp", "gallery/001.toml"):
        path = tmp_path / name
        path.rename(path.with_name(f"{temporaries._prefix(path)}0.tmp"))
    cw.search(tmp_path, **TINY | {"gallery": 1})
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("PRAGMA user_version = 2", "format 2.*upgrade"),
        ("PRAGMA application_id = 0", "another program's"),
        ("UPDATE rules SET trials = '[{}]'", "damaged"),
    ],
)
def test_a_newer_or_damaged_folder_is_refused(tmp_path, script, message):
    shutil.copy(STORED / "search.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "search.db")) as database:
        database.executescript(script)
    with pytest.raises(cw.CellwrightError, match=message):
        cw.search(tmp_path, **STORED_OPTIONS)
    assert [path.name for path in tmp_path.iterdir()] == ["search.db"]


@pytest.mark.parametrize(("name", "message"), [("index.html", "replace"), ("search.db", "not a")])
def test_someone_elses_files_are_left_alone(tmp_path, name, message):
    (tmp_path / name).write_text("mine" * 100)
    with pytest.raises(cw.CellwrightError, match=message):
        cw.search(tmp_path, **TINY)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine" * 100]
