"""A hash of the code that a job runs, so that Snakemake reruns it when that code changes."""

import ast
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def _module_files(name: str) -> set[Path]:
    """The files that importing `name` runs. The last part may be a function or class."""
    top, *parts = name.split(".")
    stems = (
        [PACKAGE.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)]
        if top == PACKAGE.name
        else []
    )
    return {
        path for stem in stems for path in (stem / "__init__.py", stem.with_suffix(".py")) if path.is_file()
    }


@cache
def _used_directly(path: Path) -> set[Path]:
    """The package's modules that a file imports anywhere, and the data files beside it that it names."""
    used: set[Path] = set()
    if path.suffix == ".py":
        beside = {
            file.name: file for file in path.parent.iterdir() if file.is_file() and file.suffix != ".py"
        }
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                used.update(file for alias in node.names for file in _module_files(prefix + alias.name))
            elif isinstance(node, ast.Constant) and node.value in beside:
                used.add(beside[str(node.value)])
    return used


def used_files(script: Path, modules: Iterable[str] = ()) -> set[Path]:
    found, pending = set(), {script}.union(*map(_module_files, modules))
    while pending:
        found.add(path := pending.pop())
        pending |= _used_directly(path) - found
    return found


@cache
def fingerprint(script: Path, *modules: str) -> str:
    """Depends on contents alone, so it survives a touch or a move. `modules` are those loaded by name."""
    return digest(
        sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in used_files(script, modules))
    )
