"""The tabs of an xlsx workbook as rows of text, as a spreadsheet shows them."""

import datetime
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import iterparse

from sitesound.errors import InputError
from sitesound.files import seconds_text
from sitesound.inputs.rows import UNCOMPUTED, Reading, Row, filled_rows, refuse_size

# The parts of a number format that show no part of a time: [$-en-US], [Red], "hrs" and \s, but not [ss].
_DECORATION = re.compile(r'\[(?![hms]+\])[^\]]*\]|"[^"]*"|[\\_*].')


class _Markup(NamedTuple):
    """What openpyxl leaves out when it streams a tab. Both are by row number, with columns from 0."""

    uncomputed: dict[int, list[int]]
    merged: dict[int, list[tuple[int, int]]]  # The column and last row of each range that starts there.


def worksheet_readings(path: Path) -> list[Reading]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            refuse_size(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which we do not use.
            book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parser through.
        raise InputError(f"{path}: not a readable workbook; save it as xlsx or as CSV") from error
    markup = cache(_markup)

    def rows(sheet: Any) -> Iterator[Row]:
        try:
            yield from filled_rows(path, _shown_rows(sheet, markup(sheet)))
        except InputError:
            raise
        except Exception as error:  # A tab is parsed only now, and damage can raise any kind of error.
            raise InputError(f"{path}: the worksheet '{sheet.title}' is damaged") from error

    visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
    return [Reading(partial(rows, sheet), tab=sheet.title) for sheet in visible]


def _markup(sheet: Any) -> _Markup:
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
    from openpyxl.xml.constants import SHEET_MAIN_NS

    cell, formula, value, row, merge = (
        f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("c", "f", "v", "row", "mergeCell")
    )
    markup = _Markup(defaultdict(list), defaultdict(list))
    # The public way to these is to load every cell as an object, which takes gigabytes at our limits.
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag == cell and element.find(formula) is not None:
                stored = element.findtext(value)
                gives_empty_text = stored == "" and element.get("t") == "str"
                if not stored and not gives_empty_text:
                    number, column = coordinate_to_tuple(element.get("r"))
                    markup.uncomputed[number].append(column - 1)
            elif element.tag == merge:
                column, first_row, _, last_row = range_boundaries(element.get("ref"))
                markup.merged[first_row].append((column - 1, last_row))
            elif element.tag == row:
                element.clear()
    return markup


def _shown_rows(sheet: Any, markup: _Markup) -> Iterator[list[str]]:
    """A merged cell holds for all its rows. It stays in one column, so that a title remains one cell."""
    sheet.reset_dimensions()  # Some programs record too small a range.
    held: dict[int, tuple[str, int]] = {}  # By column: the merged text, and its last row.
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = {column: text for column, cell in enumerate(row) if (text := _cell_text(cell))}
        cells |= dict.fromkeys(markup.uncomputed.get(number, []), UNCOMPUTED)
        if cells:
            cells |= {column: text for column, (text, last_row) in held.items() if number <= last_row}
        for column, last_row in markup.merged.get(number, []):
            held[column] = (cells.get(column, ""), last_row)
        yield [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]


def _cell_text(cell: Any) -> str:
    """A cell as text that the time parser reads in one way only."""
    value = cell.value
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        sign = "-" if value.total_seconds() < 0 else ""
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        clock = f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}"
        shows_seconds = "s" in _DECORATION.sub("", cell.number_format.lower())
        if minutes and not seconds and not shows_seconds:
            return f"{clock} (h:mm)"
        return f"{clock}:{seconds:09.6f}"
    if isinstance(value, float):
        return seconds_text(value)
    return "" if value is None else str(value)
