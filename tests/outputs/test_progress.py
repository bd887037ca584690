"""One progress bar serves runs and searches, on terminals and in logs."""

import sys

import pytest

from cellwright.outputs import progress
from cellwright.outputs.progress import ProgressBar


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(progress.time, "perf_counter", lambda: now[0])
    return now


def test_a_log_gets_a_line_at_once_and_then_every_ten_seconds(clock, capsys):
    with ProgressBar(1100, "soups", title="census", done=100) as bar:
        for clock[0] in range(1, 16):
            bar.advance(20)
        bar.notice("a rare \x1b object")
    assert capsys.readouterr().err.splitlines() == [
        "census: 100 of 1,100",
        "census: 300 of 1,100, 20.0 soups/s, 0:00:40 left",
        "a rare \\x1b object",
    ]


@pytest.mark.parametrize(
    "options", [{}, {"title": "rules", "wanted": False}, {"title": "rules", "done": 5}]
)
def test_a_log_gets_nothing_of_a_run_or_of_silenced_or_finished_work(clock, capsys, options):
    with ProgressBar(5, **options) as bar:
        clock[0] = 60
        bar.advance(0)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("title", ["", "rules"])
def test_a_terminal_shows_only_work_with_a_title_at_once(clock, monkeypatch, title):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with ProgressBar(5, title=title) as bar:
        assert (bar._display is not None) == bool(title)
        clock[0] = 1
        bar.advance()
        assert bar._display.tasks[0].completed == 0.2


def test_a_search_goes_on_without_standard_error(monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    with ProgressBar(5, title="rules") as bar:
        bar.advance()
