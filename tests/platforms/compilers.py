"""What other platforms' shader compilers say. Each gives a complaint for each thing it rejects."""

import json
import subprocess
import sys
from pathlib import Path

from pipelines import Pipeline, name_of, stages_of
from programs import HERE, Python, program, run


def fxc_complaints(pipelines: list[Pipeline], windows_python: Python, folder: Path) -> list[str]:
    given, answered = folder / "pipelines.json", folder / "errors.json"
    given.write_text(json.dumps(pipelines), "utf-8")
    windows_python(HERE / "direct3d.py", given, answered)
    errors = json.loads(answered.read_text("utf-8"))
    return [f"{name_of(it)}: {error}" for it, error in zip(pipelines, errors, strict=True) if error]


def metal_complaints(pipelines: list[Pipeline], folder: Path) -> list[str]:
    names = {stage["module"]: name_of(it) for it in pipelines for stage in stages_of(it)}
    paths = [folder / f"{number}.wgsl" for number in range(len(names))]
    for path, text in zip(paths, names, strict=True):
        path.write_text(text, "utf-8")
    run(program("node"), HERE / "to_metal.js", *paths)
    # Translation succeeds even where its result is ill-typed. Only a compiler objects.
    errors = [_type_errors(path.with_suffix(".metal")) for path in paths]
    return [f"{name}: {error}" for name, error in zip(names.values(), errors, strict=True) if error]


def _type_errors(path: Path) -> str:
    clang = [sys.executable, "-m", "ziglang", "clang", "-x", "c++", "-std=c++20", "-fsyntax-only"]
    options = ["-w", "-Wno-c++11-narrowing", "-ferror-limit=3"]
    command = [*clang, *options, "-include", HERE / "metal_stdlib.h", path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return f"clang ended with {result.returncode}\n{result.stderr}" if result.returncode else ""
