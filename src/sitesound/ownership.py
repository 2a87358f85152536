"""Which outputs may be replaced: only those that sitesound wrote, unchanged, from the same sources.

Each output has a receipt in a hidden folder beside it, which holds its checksum and its sources. A file
with no receipt is the user's. One small receipt a file lets calls share a folder without a lock, and
costs no more as the folder fills.

`sources` are the `source_id`s of what an output describes. A table of several recordings may be replaced
by one that covers all of them, and perhaps more.
"""

import hashlib
import json
import logging
import os
import zlib
from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from sitesound.errors import InputError
from sitesound.files import file_sha256, whole_file, write_text
from sitesound.names import name_key

RECEIPTS = ".sitesound"
_READ_BYTES = 2**20

log = logging.getLogger(__name__)


class _Receipt(NamedTuple):
    sha256: list[str]  # Of the file, and of the one that it replaced in case a kill came in between.
    sources: list[str]


def source_id(path: Path) -> str:
    """Tells inputs apart by all of their contents, since recorders reuse names and copies lose dates."""
    checksum = 0
    with path.open("rb") as file:
        while data := file.read(_READ_BYTES):
            checksum = zlib.crc32(data, checksum)  # Twice as fast as SHA-256, on hours of audio.
        return f"{file.tell()}-{checksum:08x}"


def obstacle(path: Path, sources: Collection[str]) -> str | None:
    """Why `path` may not be written, or None if it may."""
    if path.is_dir() or path.name in ("", ".."):
        return "is a folder"
    if not os.path.lexists(path):
        return None
    if path.is_symlink() or not path.is_file():
        return "is a link or a device"
    receipt = _read_receipt(path)
    if receipt is None:
        # An empty file holds nothing to lose, and is how a script reserves a name.
        return "exists, and is not known to be sitesound's" if path.stat().st_size else None
    if not set(receipt.sources) <= set(sources):
        return "was made from other audio"
    if file_sha256(path) not in receipt.sha256:
        return "was changed after sitesound wrote it"
    return None


def is_unchanged_output(path: Path) -> bool:
    receipt = _read_receipt(path)
    return receipt is not None and path.is_file() and file_sha256(path) in receipt.sha256


def refuse_taken(paths: Iterable[Path], sources: Collection[str]) -> None:
    """For outputs that the user named: stop before the work if any may not be written."""
    for path in paths:
        if reason := obstacle(path, sources):
            raise InputError(f"{path}: {reason}, so it is not overwritten; choose another name")


def free_stem(
    folder: Path,
    stem: str,
    suffixes: Collection[str],
    sources: Collection[str],
    reserved: Container[str] = (),
) -> str:
    """The first of STEM, STEM.new, STEM.new2 and so on that may be written with every suffix.

    `reserved` holds the `name_key`s of stems that other outputs are waiting to take.
    """

    def problem(candidate: str) -> str | None:
        paths = (folder / f"{candidate}{suffix}" for suffix in suffixes)
        return next((f"{path}: {reason}" for path in paths if (reason := obstacle(path, sources))), None)

    if not (first_problem := problem(stem)):
        return stem
    candidates = (f"{stem}.new{number if number > 1 else ''}" for number in count(1))
    free = next(name for name in candidates if name_key(name) not in reserved and not problem(name))
    log.warning(f"{first_problem}, so it is kept; see {' and '.join(free + suffix for suffix in suffixes)}")
    return free


def free_path(path: Path, sources: Collection[str]) -> Path:
    """`path` if it may be written, and otherwise a name beside it, such as summary.new.csv."""
    return path.with_stem(free_stem(path.parent, path.stem, [path.suffix], sources))


@contextmanager
def owned_file(path: Path, sources: Collection[str]) -> Iterator[Path]:
    """Like `whole_file`, but it leaves a receipt, and raises InputError if `path` may not be written."""
    refuse_taken([path], sources)
    with whole_file(path) as partial:
        yield partial
        refuse_taken([path], sources)  # The writing may have taken hours.
        checksums = {file_sha256(file) for file in (partial, path) if file.exists()}
        receipt = _Receipt(sorted(checksums), sorted(set(sources)))
        write_text(_receipt_path(path), json.dumps(receipt._asdict()))


def write_owned(path: Path, sources: Collection[str], text: str) -> None:
    """Like `owned_file`, for a short text. A file that already holds it is left untouched."""
    data = text.encode(errors="backslashreplace")
    if path.is_file() and path.read_bytes() == data:
        return
    with owned_file(path, sources) as partial:
        partial.write_bytes(data)


def _receipt_path(path: Path) -> Path:
    # A hash fits any file system, and is not caught by a search for the outputs themselves.
    name = hashlib.sha256(os.fsencode(os.path.normcase(path.name))).hexdigest()[:24]
    return path.parent / RECEIPTS / f"{name}.json"


def _read_receipt(path: Path) -> _Receipt | None:
    try:
        fields = json.loads(_receipt_path(path).read_bytes())
        return _Receipt(list(fields["sha256"]), list(fields["sources"]))
    except (OSError, ValueError, TypeError, KeyError):
        return None
