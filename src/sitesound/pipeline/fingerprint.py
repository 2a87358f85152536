"""Hashes of the code and the files that a job uses, so that Snakemake reruns it when they change."""

import ast
import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
READ_WHOLE_BYTES = 2**17
N_PROBES = 4
PROBE_BYTES = 4096


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def file_stamp(path: Path) -> str:
    """Changes when a file is replaced, even by an older one, without reading hours of audio at each start."""
    stat = path.stat()
    with suppress(OSError), path.open("rb") as file:  # The job that needs an unreadable file says so.
        if stat.st_size <= READ_WHOLE_BYTES:
            return hashlib.sha256(file.read()).hexdigest()
        probes = hashlib.sha256()
        for part in range(N_PROBES):
            file.seek(part * (stat.st_size - PROBE_BYTES) // (N_PROBES - 1))
            probes.update(file.read(PROBE_BYTES))
        return f"{stat.st_size} {stat.st_mtime_ns} {probes.hexdigest()}"
    return ""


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
    found = set()
    pending = {script}.union(*map(_module_files, modules))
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
