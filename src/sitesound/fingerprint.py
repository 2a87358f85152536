"""Hashes of the code and the files that a job uses, so that Snakemake reruns it when they change."""

import ast
import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from sitesound.paths import PACKAGE

READ_WHOLE_BYTES = 2**17
N_PROBES = 4
PROBE_BYTES = 4096


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def content_stamp(path: Path) -> str:
    """Stands for a file's contents, without reading hours of audio at each start. A large one is sampled."""
    size = path.stat().st_size
    with suppress(OSError), path.open("rb") as file:  # The job that needs an unreadable file says so.
        if size <= READ_WHOLE_BYTES:
            return hashlib.sha256(file.read()).hexdigest()
        probes = hashlib.sha256()
        for part in range(N_PROBES):
            file.seek(part * (size - PROBE_BYTES) // (N_PROBES - 1))
            probes.update(file.read(PROBE_BYTES))
        return f"{size} {probes.hexdigest()}"
    return ""


def file_stamp(path: Path) -> str:
    """Changes when a file is replaced, even by an older one, or edited between the samples."""
    stat = path.stat()
    return content_stamp(path) + (f" {stat.st_mtime_ns}" if stat.st_size > READ_WHOLE_BYTES else "")


@cache
def _module_files(name: str, folder: Path) -> set[Path]:
    """The files under a folder that importing `name` runs. The last part may be a function or class."""
    parts = name.split(".")
    stems = [folder.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)]
    files = {path for stem in stems for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py"))}
    files = set(filter(Path.is_file, files))
    # Our own first file names the whole API, but imports none of it for a module that is asked for by name.
    return files - {PACKAGE / "__init__.py"} or files


def _imported_files(node: ast.Import | ast.ImportFrom, path: Path) -> set[Path]:
    """The files of ours, and of the project that `path` belongs to, that one of its statements imports."""
    prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) and node.module else ""
    names = [prefix + alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.level:
        return {file for name in names for file in _module_files(name, path.parents[node.level - 1])}
    root = next(folder for folder in path.parents if not (folder / "__init__.py").is_file())
    own_package = path.relative_to(root).parts[0]
    # An installed package's neighbours are other projects.
    has_own_neighbours = not (path.is_relative_to(PACKAGE) or root.name.endswith("-packages"))
    files = set()
    for name in names:
        top = name.partition(".")[0]
        if top == PACKAGE.name:
            files |= _module_files(name, PACKAGE.parent)
        elif has_own_neighbours:
            files |= _module_files(name, root) | _module_files(name, path.parent)
        elif top == own_package:
            files |= _module_files(name, root)
    return files


@cache
def _used_directly(path: Path) -> set[Path]:
    """The modules that a file imports anywhere, and the data files beside it that it names."""
    used: set[Path] = set()
    if path.suffix != ".py":
        return used
    beside = {file.name: file for file in path.parent.iterdir() if file.suffix != ".py" and file.is_file()}
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            used |= _imported_files(node, path)
        elif isinstance(node, ast.Constant) and node.value in beside:
            used.add(beside[str(node.value)])
    return used


def used_files(files: Iterable[Path], modules: Iterable[str] = ()) -> set[Path]:
    found: set[Path] = set()
    pending = set(files).union(*(_module_files(name, PACKAGE.parent) for name in modules))
    while pending:
        path = pending.pop()
        found.add(path)
        pending |= _used_directly(path) - found
    return found


@cache
def fingerprint(files: tuple[Path, ...], modules: tuple[str, ...] = ()) -> str:
    """Depends on contents alone, so it survives a touch or a move. `modules` are those loaded by name."""
    used = used_files(files, modules)
    return digest(sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in used))
