"""A page's scripts get Python's constants as data, so that the two cannot drift apart."""

import re
from importlib import resources

from cellwright.export.web import constants
from cellwright.viewer import commands, controls, pace, quality

SCRIPTS = {
    path.name: path.read_text("utf-8")
    for path in (resources.files("cellwright.export.web") / "scripts").iterdir()
}
DECLARATION = re.compile(r"\b(?:const|let|var) (\w+|\[[^]]*\]|\{[^}]*\})")


def declared_in(script):
    return set(re.findall(r"\b[A-Z][A-Z_]+\b", " ".join(DECLARATION.findall(script))))


def clashes_with(names):
    return {file: both for file, script in SCRIPTS.items() if (both := declared_in(script) & names)}


def test_declarations_are_found_in_every_form():
    assert declared_in("export const AB = CD;\n  let [EF, GH] = IJ;") == {"AB", "EF", "GH"}


def test_no_script_declares_a_constant_that_python_supplies():
    assert clashes_with(set(constants.shared())) == {}


def test_a_number_that_differs_on_purpose_has_a_name_of_its_own():
    modules = *constants.NAMES, commands, controls, pace, quality
    numbers = {name for it in modules for name, v in vars(it).items() if isinstance(v, int | float)}
    assert clashes_with(numbers) == {}


def test_the_scripts_read_just_what_python_supplies():
    """TypeScript cannot tell, and a misspelt name would be `undefined`."""
    assert set(re.findall(r"\bshared\.(\w+)", "".join(SCRIPTS.values()))) == set(constants.shared())
