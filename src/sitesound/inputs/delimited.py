"""Text files as rows, split at each delimiter that they may have."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import charset_normalizer

from sitesound.errors import InputError
from sitesound.inputs.rows import Reading, Row, filled_rows

DELIMITERS = "\t;,| "  # Commas come late, because they may be decimal marks.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # What Excel and editors save.
_AUDACITY_TIMES = re.compile(r"\d+[.,]\d{6}\t\d+[.,]\d{6}\t")


def text_readings(path: Path) -> list[Reading]:
    # With no sample to judge, the first encoding that fits wins: a byte-order mark's, UTF-8, Windows-1252.
    # Judged by its looks, valid UTF-8 with a few symbols would lose to Windows-1252.
    decoded = charset_normalizer.from_path(
        path, cp_isolation=ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(f"{path}: not a text table or an xlsx workbook; save it as xlsx or as CSV UTF-8")
    tabs_are_quoted = cache(partial(_tabs_are_quoted, text))

    def rows(delimiter: str) -> Iterator[Row]:
        lines = io.StringIO(text, newline="")
        quoted = delimiter != "\t" or tabs_are_quoted()
        reader = csv.reader(
            (line.replace("\t", " ") for line in lines) if delimiter == " " else lines,
            delimiter=delimiter,
            skipinitialspace=True,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        )
        for row in filled_rows(path, reader):
            if delimiter != " " and _swallows_rows(row.cells, delimiter):
                raise InputError(f"{path}, row {row.number}: a quotation mark is never closed")
            yield row

    return [Reading(partial(rows, delimiter), delimiter) for delimiter in DELIMITERS]


def _swallows_rows(cells: list[str], delimiter: str) -> bool:
    """A remark may have line breaks, but not a row's worth of delimiters for each."""
    return any("\n" in cell and cell.count(delimiter) >= 2 * cell.count("\n") for cell in cells)


def _tabs_are_quoted(text: str) -> bool:
    """Spreadsheets quote cells as in CSV. For Audacity, Raven and ELAN, a quotation mark is text."""
    if '"' not in text or _AUDACITY_TIMES.match(text):
        return False
    rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t", skipinitialspace=True, strict=True)
    try:
        return not any(_swallows_rows(cells, "\t") for cells in rows)
    except csv.Error:
        return False
