"""The user's answers. They live in ordinary label files and a sheet, and nowhere else."""

import csv
import os
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import count
from pathlib import Path

from sitesound.errors import InputError
from sitesound.files import seconds_text, unguard_cell, write_csv
from sitesound.inputs.intervals import Interval
from sitesound.inputs.labels import Labels, read_labels
from sitesound.names import slug

HEADER = ["machine", "audio", "labels"]
FOLDER = "labels"


def replaced(
    intervals: Sequence[Interval], start: float, end: float, new: Sequence[Interval]
) -> list[Interval]:
    """The intervals, with `new` in place of whatever they had from `start` to `end`."""
    before = [old._replace(end=min(old.end, start)) for old in intervals if old.start < start]
    after = [old._replace(start=max(old.start, end)) for old in intervals if old.end > end]
    return sorted([*before, *new, *after])


def between(intervals: Sequence[Interval], start: float, end: float) -> list[Interval]:
    overlapping = (span for span in intervals if span.start < end and span.end > start)
    return [span._replace(start=max(span.start, start), end=min(span.end, end)) for span in overlapping]


class Answers:
    """Every call reads the files afresh, so changes made by hand or from another tab are kept."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sheet = folder / "recordings.csv"
        self._rows()  # A sheet of the user's own stops the command before it starts.

    def _rows(self) -> list[list[str]]:
        """Columns that the user has added after the first three are kept."""
        if not self.sheet.exists():
            return [HEADER]
        with self.sheet.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            rows = [list(map(unguard_cell, row)) for row in csv.reader(file) if row]
        if not rows or rows[0][:3] != HEADER or any(len(row) < 3 or "\ufffd" in "".join(row) for row in rows):
            raise InputError(
                f"{self.sheet}: is not a UTF-8 sheet that begins with {','.join(HEADER)}, so it is not "
                "changed; choose another folder"
            )
        return rows

    def files(self) -> dict[tuple[str, Path], Path]:
        """The page's own label files, by machine and audio. Other rows train, but are never written to."""
        return {
            (machine, _resolved(self.folder / audio)): self.folder / labels
            for machine, audio, labels, *_ in self._rows()[1:]
            if Path(labels).parent.as_posix() == f"{FOLDER}/{slug(machine)}"
        }

    def read(self, machine: str, audio: Path) -> list[Interval]:
        return read_file(self.files().get((machine, audio.resolve())))

    def write(self, machine: str, audio: Path, intervals: Sequence[Interval]) -> None:
        write_file(self.files().get((machine, audio.resolve())) or self._add_row(machine, audio), intervals)

    def _add_row(self, machine: str, audio: Path) -> Path:
        names = (f"{FOLDER}/{slug(machine)}/{slug(audio.stem)}{f'_{n}' * (n > 1)}.csv" for n in count(1))
        name = next(name for name in names if not (self.folder / name).exists())
        # The file comes first, so that a kill never leaves the sheet naming one that is missing.
        write_csv(self.folder / name, Interval._fields, [])
        header, *rows = self._rows()
        write_csv(self.sheet, header, [*rows, [machine, _relative(audio, self.folder), name]])
        return self.folder / name


def read_file(path: Path | None) -> list[Interval]:
    return sorted(_parsed(path, _version(path)).intervals) if path and path.exists() else []


def _version(path: Path) -> tuple[int, ...]:
    stat = path.stat()
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


@lru_cache(maxsize=10_000)
def _parsed(path: Path, version: tuple[int, ...]) -> Labels:
    """The page asks for every file each second, and few of them have changed."""
    return read_labels(path)


def refuse_losses(path: Path) -> None:
    """Writing the intervals back must not lose what someone has added by hand."""
    header, *lines = path.read_text("utf-8-sig", "replace").splitlines() or [""]
    if header != ",".join(Interval._fields) or sum(map(bool, lines)) != len(read_file(path)):
        raise InputError(
            f"{path}: has columns or rows of your own, which an answer would erase; move them out"
        )


def write_file(path: Path, intervals: Sequence[Interval]) -> None:
    if path.exists():
        refuse_losses(path)
    rows = [(seconds_text(start), seconds_text(end), label) for start, end, label in intervals]
    write_csv(path, Interval._fields, rows)


@cache
def _resolved(path: Path) -> Path:
    return path.resolve()


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # They are on different drives.
        return str(path.resolve())
