"""Writing outputs: whole or not at all, and with users' text kept as text."""

import csv
import hashlib
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sitesound.errors import InputError

_FORMULA = re.compile(r"'*(?![-+]?\d+(\.\d*)?$)[-+=@\t\r]")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path that becomes `path` only if the block succeeds."""
    if path.name in ("", "..") or path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file")
    path.parent.mkdir(parents=True, exist_ok=True)
    # Fifty characters of four bytes each still leave the name within a file system's limit.
    partial = path.with_name(f".partial-{os.getpid()}-{path.name[-50:]}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        # A full disk names no file, and the temporary name would mean nothing to the user.
        if error.filename in (None, str(partial)):
            raise OSError(error.errno, error.strerror or str(error), str(path)) from error
        raise
    finally:
        if partial.exists():
            partial.unlink()


def check_writable(folder: Path) -> None:
    """Fail before the long work, and not after it. A folder that is missing is not made."""
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    try:
        with tempfile.TemporaryFile(dir=existing, buffering=0) as probe:
            probe.write(b"?")  # An empty file would fit on a full disk.
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from error


def refuse_overwrite(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    identities = {(stat.st_dev, stat.st_ino) for stat in (path.stat() for path in inputs if path.exists())}
    for output in outputs:
        if output.exists() and (output.stat().st_dev, output.stat().st_ino) in identities:
            raise InputError(f"{output}: this output would overwrite an input; choose another name")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as partial:
        # A file name that is not UTF-8 may be quoted in the text.
        partial.write_text(text, encoding="utf-8", errors="backslashreplace")


def guard_cell(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unguard_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text


def print_csv(stream: TextIO, header: Iterable[object], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(guard_cell, header))
    writer.writerows(map(guard_cell, row) for row in rows)


def write_csv(path: Path, header: Iterable[object], rows: Iterable[Sequence[object]]) -> None:
    with whole_file(path) as partial, partial.open("w", encoding="utf-8", newline="") as stream:
        print_csv(stream, header, rows)


def seconds_text(seconds: float) -> str:
    """A time to the microsecond, with no trailing zeros."""
    return f"{seconds:.6f}".rstrip("0").rstrip(".")
