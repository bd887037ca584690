"""Join the JavaScript modules into one script, so that exporting needs no Node.

They keep to two forms: `import { names } from "./file.js";`, and `export` before a declaration. No
string in them spans lines, so their types, comments and indentation are easily left out.
"""

import graphlib
import re
from importlib import resources

IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
UNNEEDED = re.compile(r"/\*\*.*?\*/|^ *//[^\n]*|^ +", re.MULTILINE | re.DOTALL)


def script(entry: str) -> str:
    """Each module that `entry` needs, in its own scope, after those that it imports."""
    folder = resources.files(__package__) / "scripts"
    texts: dict[str, str] = {}
    needs: dict[str, list[str]] = {}
    wanted = [entry]
    for name in wanted:
        if name not in texts:
            texts[name] = (folder / f"{name}.js").read_text("utf-8")
            needs[name] = [needed for _, needed in IMPORT.findall(texts[name])]
            wanted += needs[name]
    order = graphlib.TopologicalSorter(needs).static_order()
    return "\n".join(["const modules = {};", *(_scoped(name, texts[name]) for name in order)])


def _scoped(name: str, text: str) -> str:
    exported = ", ".join(found[2] for found in EXPORT.finditer(text))
    body = EXPORT.sub(r"\1", IMPORT.sub(r"const \1 = modules.\2;", text))
    body = "".join(f"{line}\n" for line in UNNEEDED.sub("", body).splitlines() if line)
    return f"{{\n{body}modules.{name} = {{ {exported} }};\n}}"
