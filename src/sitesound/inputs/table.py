"""The one table reader: CSV, TSV and xlsx files as numbered rows of text."""

import csv
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from sitesound.errors import InputError
from sitesound.inputs.delimited import text_readings
from sitesound.inputs.rows import Reading, Row, listing, refuse_size
from sitesound.inputs.workbook import worksheet_readings

MAX_ROWS = 200_000  # Not counting the header, the rows above it and blank rows.
MAX_TITLE_ROWS = 100

Recogniser = Callable[[list[str]], bool]


@dataclass
class Table:
    """The rows that are not blank, under the header if there is one. A workbook has no delimiter."""

    path: Path
    delimiter: str
    above: list[Row]
    header: Row | None
    rows: list[Row]
    unread_tabs: list[str] = field(default_factory=list)
    _left_out: dict[str, list[int]] = field(default_factory=dict)

    def error(self, row: Row, cause: str) -> InputError:
        return InputError(f"{self.path}, row {row.number}: {cause}")

    def leave_out(self, row: Row, cause: str) -> None:
        self._left_out.setdefault(cause, []).append(row.number)

    def notes(self) -> list[str]:
        """What was not read, with one note for each cause."""
        left_out = {"above the table": [row.number for row in self.above]} | self._left_out
        notes = [
            f"{self.path}, {'rows' if len(numbers) > 1 else 'row'} {listing(numbers)}: left out ({cause})"
            for cause, numbers in left_out.items()
            if numbers
        ]
        if self.unread_tabs:
            notes.append(
                f"{self.path}: only the first table is read, not that on {listing(self.unread_tabs)}"
            )
        return notes


def heading_words(heading: str) -> list[str]:
    """`Begin Time (s)`, `begin_time_s` and `BeginTime [s]` give the same words."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading).casefold())


def heading_key(heading: str) -> str:
    return " ".join(heading_words(heading))


def read_table(
    path: Path, is_header: Recogniser, is_data: Recogniser | None = None, *, expected: str, advice: str
) -> Table:
    """Find the delimiter or worksheet, and the row, at which the table begins.

    A header wins over a row that merely looks like data. Without `is_data`, the table needs a header.
    """
    if not path.is_file():
        raise InputError(f"{path}: {'this is a folder' if path.is_dir() else 'no such file'}")
    refuse_size(path, path.stat().st_size)
    readings = worksheet_readings(path) if zipfile.is_zipfile(path) else text_readings(path)
    marked = [reading for reading in readings if reading.delimiter != " "]
    attempts = [(marked, is_header)]
    if is_data:
        # Spaces come last, because they split any sentence into cells.
        spaced = [reading for reading in readings if reading.delimiter == " "]
        attempts += [(marked, is_data), (spaced, is_header), (spaced, is_data)]
    for candidates, recognise in attempts:
        starts = ((reading, _first_row(reading, recognise)) for reading in candidates)
        found = ((reading, first) for reading, first in starts if first is not None)
        for reading, first in found:
            table = _table(path, reading, first, has_header=recognise is is_header)
            if reading.tab:
                table.unread_tabs = [f"the tab '{other.tab}'" for other, _ in found]
            return table
    if not any(any(_head(reading)) for reading in readings):
        raise InputError(f"{path}: found no {expected}, because the file is empty")
    raise InputError(f"{path}: found no {expected}{_likely_columns(marked)}; {advice}")


def _head(reading: Reading) -> Iterable[Row]:
    try:
        yield from islice(reading.rows(), MAX_TITLE_ROWS + 1)
    except csv.Error:  # The wrong delimiter can make one cell of the whole file.
        return


def _first_row(reading: Reading, recognise: Recogniser) -> int | None:
    return next((index for index, row in enumerate(_head(reading)) if recognise(row.cells)), None)


def _table(path: Path, reading: Reading, first: int, *, has_header: bool) -> Table:
    body = first + has_header
    try:
        rows = list(islice(reading.rows(), body + MAX_ROWS + 1))
    except csv.Error as error:
        raise InputError(f"{path}: damaged table ({error})") from error
    if len(rows) - body > MAX_ROWS:
        raise InputError(f"{path}: past the limit of {MAX_ROWS:,} rows")
    return Table(path, reading.delimiter, rows[:first], rows[first] if has_header else None, rows[body:])


def _likely_columns(readings: Sequence[Reading]) -> str:
    """The first of the fullest rows, which is the header in most tables."""
    rows = (list(filter(None, row.cells)) for reading in readings for row in islice(_head(reading), 10))
    fullest: list[str] = max(rows, key=len, default=[])
    return f" among the columns {listing(map(repr, fullest), most=30)}" if len(fullest) > 1 else ""
