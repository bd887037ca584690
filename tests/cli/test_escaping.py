"""Text from a file cannot steer a terminal, and the commands that we suggest suit every shell."""

import ast
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cellwright as cw
from cellwright.cli import main
from cellwright.engines.reference import ReferenceEngine

ROOT = Path(__file__).parents[2]
RED, SHOWN = "\x1b[31m", r"\x1b[31m"
# A word in single quotes, after an option or a command.
SINGLE_QUOTED = re.compile(
    r"(?:(?<![\w-])--?[a-z][a-z-]*|\becho|\binstall|\bcellwright [a-z]+) '[^']+'"
    r"|'cellwright[ \[]|'\d+(?:\*\*|\^)\d+'"
)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX names and terminals")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Click strips some codes, but only from what is not a terminal.
    monkeypatch.setattr("click.utils.should_strip_ansi", lambda *_: False, raising=False)


@posix_only
@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.toml": '"\\u001b[31m" = 1'}, ["run", "a.toml"]),
        ({"a.toml": '["\\u001b[31m"]\nrule = "Life"'}, ["run", "a.toml"]),
        ({"a.toml": 'source = "\\u001b[31m.rle"'}, ["run", "a.toml"]),
        ({f"{RED}.rle": "nonsense"}, ["run", f"{RED}.rle"]),
        ({f"{RED}.rle": "nonsense"}, ["identify", f"{RED}.rle"]),
        ({}, ["run", "glider", "-o", f"{RED}/a.rle"]),
        ({}, ["run", "glider", RED]),
        ({}, ["search", "--rules", RED, "-o", "finds"]),
    ],
    ids=range(8),
)
def test_a_message_shows_escape_codes_as_text(capsys, files, words):
    for name, text in files.items():
        Path(name).write_text(text)
    assert main(words) == 2
    messages = capsys.readouterr().err
    assert SHOWN in messages
    assert "\x1b" not in messages


def test_a_notice_about_a_section_is_escaped(capsys):
    Path("a.rle").write_text(f"x = 3, y = 1, rule = Life\n3o!\n@RULE {RED}\n@TABLE\n")
    assert main(["run", "a.rle"]) == 0
    assert f"@RULE {SHOWN} is unused" in capsys.readouterr().err


@posix_only
@pytest.mark.parametrize("control", ["\r", "\n", "\x07", "\x9b", "\u202e"], ids=ascii)
def test_other_controls_are_escaped_too(capsys, control):
    assert main(["run", "glider", "-o", f"é{control}/a.rle"]) == 2
    messages = capsys.readouterr().err
    assert f"é{ascii(control)[1:-1]}/a.rle" in messages
    assert control not in messages.removesuffix("\n")


@posix_only
def test_comments_are_escaped_for_a_terminal_alone(capsys, monkeypatch):
    Path("a.rle").write_text(f"#C {RED}\nx = 3, y = 1\n3o!")
    for is_terminal, comment in ((False, RED), (True, SHOWN)):
        monkeypatch.setattr(sys.stdout, "isatty", lambda answer=is_terminal: answer)
        assert main(["run", "a.rle", "-o", "-"]) == 0
        assert f"#C {comment}\n" in capsys.readouterr().out


@posix_only
def test_the_command_to_resume_is_safe_to_show_and_still_works(capsys, monkeypatch):
    advance, output = ReferenceEngine.advance, f"it's 5%{RED}.rle"

    def interrupted(self, *arguments):
        signal.raise_signal(signal.SIGTERM)
        advance(self, *arguments)

    monkeypatch.setattr(ReferenceEngine, "advance", interrupted)
    cw.load("glider").save(f"{RED}.rle")
    assert main(["run", f"{RED}.rle", "-g", "8", "--engine", "reference", "-o", output]) == 130
    messages = capsys.readouterr().err
    assert "\x1b" not in messages
    subprocess.run(["sh", "-c", f'"$0" -m {messages.splitlines()[-1]}', sys.executable], check=True)
    assert cw.load(output).generation == 8


def texts_of(path):
    text = path.read_text("utf-8")
    if path.suffix != ".py":
        return [text]
    nodes = ast.walk(ast.parse(text))
    return [it.value for it in nodes if isinstance(it, ast.Constant) and isinstance(it.value, str)]


def test_examples_and_advice_have_no_single_quotes():
    """cmd.exe would pass them on to the program."""
    paths = [*Path(cw.__file__).parent.rglob("*.py"), *ROOT.glob("docs/*.md"), ROOT / "README.md"]
    paths += [path for path in ROOT.glob("examples/*") if path.suffix in (".py", ".toml", ".md")]
    found = [
        (path.name, quoted)
        for path in paths
        for text in texts_of(path)
        for quoted in SINGLE_QUOTED.findall(text)
    ]
    assert found == []
