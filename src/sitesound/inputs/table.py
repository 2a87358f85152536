"""The one table reader: CSV, TSV and xlsx files as numbered rows of text."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import charset_normalizer

from sitesound.errors import InputError
from sitesound.files import seconds_text, unguard_cell

MAX_ROWS = 200_000
MAX_COLUMNS = 256
MAX_MEGABYTES = 100  # For a workbook, unpacked.
MAX_TITLE_ROWS = 100
DELIMITERS = "\t;,|"  # Commas come late, because they may be decimal marks.


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """The rows that are not blank, from the recognised one on. A workbook has no delimiter."""

    path: Path
    rows: list[Row]
    above: list[Row]
    delimiter: str

    def error(self, row: Row, cause: str) -> InputError:
        return InputError(f"{self.path}, row {row.number}: {cause}")

    def columns(self, name_of: Callable[[str], str | None]) -> Mapping[str, int]:
        """The position of each heading of the first row that `name_of` knows."""
        found: dict[str, int] = {}
        for position, heading in enumerate(self.rows[0].cells):
            if (name := name_of(heading)) and found.setdefault(name, position) != position:
                other = self.rows[0].cells[found[name]]
                raise self.error(self.rows[0], f"'{other}' and '{heading}' both give the {name}; rename one")
        return found


def heading_words(heading: str) -> list[str]:
    """`Begin Time (s)`, `begin_time_s` and `BeginTime [s]` give the same words."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading).casefold())


def read_table(path: Path, *recognisers: Callable[[list[str]], bool], expected: str) -> Table:
    """Find the delimiter or worksheet, and the row, at which a recogniser sees the table begin.

    Recognisers are tried in order, so a header wins over a row that merely looks like data.
    """
    if not path.is_file():
        raise InputError(f"{path}: {'this is a folder' if path.is_dir() else 'no such file'}")
    _refuse_size(path, path.stat().st_size)
    readings = _worksheets(path) if zipfile.is_zipfile(path) else _delimited(path)
    for recognise in recognisers:
        for delimiter, read in readings:
            try:
                head = list(islice(read(), MAX_TITLE_ROWS))
            except csv.Error:
                continue
            first = next((index for index, row in enumerate(head) if recognise(row.cells)), None)
            if first is not None:
                try:
                    return Table(path, list(read())[first:], head[:first], delimiter)
                except csv.Error as error:
                    raise InputError(f"{path}: damaged table ({error})") from error
    raise InputError(f"{path}: found no {expected}")


Reading = tuple[str, Callable[[], Iterator[Row]]]


def _refuse_size(path: Path, n_bytes: int) -> None:
    if n_bytes > MAX_MEGABYTES * 1e6:
        raise InputError(f"{path}: holds {n_bytes / 1e6:.0f} MB; the limit for a table is {MAX_MEGABYTES} MB")


def _filled_rows(path: Path, rows: Iterable[Iterable[str]]) -> Iterator[Row]:
    for number, raw in enumerate(rows, 1):
        cells = [unguard_cell(cell.strip()) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            if number > MAX_ROWS or len(cells) > MAX_COLUMNS:
                raise InputError(f"{path}: past the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS} columns")
            yield Row(number, cells)


def _delimited(path: Path) -> list[Reading]:
    encodings = ["utf_8", "utf_16", "cp1252"]  # What Excel and editors save.
    decoded = charset_normalizer.from_path(path, cp_isolation=encodings, threshold=1.0).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(f"{path}: not a text table or an xlsx workbook; save it as xlsx or as CSV UTF-8")

    def split(delimiter: str) -> Iterator[Row]:
        lines = io.StringIO(text, newline="")
        for row in _filled_rows(path, csv.reader(lines, delimiter=delimiter, skipinitialspace=True)):
            if any("\n" in cell and cell.count(delimiter) >= 2 * cell.count("\n") for cell in row.cells):
                raise InputError(f"{path}, row {row.number}: a quotation mark is never closed")
            yield row

    return [(delimiter, partial(split, delimiter)) for delimiter in DELIMITERS]


def _worksheets(path: Path) -> list[Reading]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            _refuse_size(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which we do not use.
            book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parser through.
        raise InputError(f"{path}: not a readable workbook; save it as xlsx or as CSV") from error

    def read(sheet: Any) -> Iterator[Row]:
        sheet.reset_dimensions()  # Some programs record too small a range.
        try:
            yield from _filled_rows(path, (map(_cell_text, row) for row in sheet.iter_rows()))
        except (SyntaxError, ValueError, zipfile.BadZipFile) as error:
            raise InputError(f"{path}: the worksheet '{sheet.title}' is damaged") from error

    return [("", partial(read, sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _cell_text(cell: Any) -> str:
    """A cell as text that the time parser reads in one way only."""
    value = cell.value
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
        if minutes and not seconds and "s" not in cell.number_format.lower():
            return f"{clock} (h:mm)"
        return f"{clock}:{seconds:09.6f}"
    if isinstance(value, float):
        return seconds_text(value)
    return "" if value is None else str(value)
