"""What the readers of text tables and of workbooks share: rows of text, and their limits."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sitesound.errors import InputError
from sitesound.files import unguard_cell

MAX_COLUMNS = 256
MAX_MEGABYTES = 100  # For a workbook, unpacked.
UNCOMPUTED = "#UNCOMPUTED!"  # Stands for a formula whose value the workbook does not hold.
# What spreadsheets show for a failed formula, also in other languages: #N/A, #NV, #REF!, #WERT!, #NAME?
_FORMULA_ERROR = re.compile(r"#(N/?[ABDV]|[^\sa-z]+[!?]|##+)|Err:\d{3}")


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def value(self, column: int | None, what: str) -> str:
        """A cell that is about to be used. Raises ValueError if it holds a failed formula."""
        text = self.cell(column)
        if text == UNCOMPUTED:
            raise ValueError(f"the {what} is a formula with no stored value; open the workbook and save it")
        if _FORMULA_ERROR.fullmatch(text):
            raise ValueError(f"'{text}' is not a {what}, but a failed formula; mend it")
        return text


class Reading(NamedTuple):
    """One way to get rows from a file: by a delimiter, or from a workbook's tab."""

    rows: Callable[[], Iterator[Row]]
    delimiter: str = ""
    tab: str = ""


def filled_rows(path: Path, rows: Iterable[Iterable[str]]) -> Iterator[Row]:
    for number, raw in enumerate(rows, 1):
        cells = [unguard_cell(cell.strip()) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"{path}, row {number}: past the limit of {MAX_COLUMNS} columns")
        if "".join(cells).strip("-"):  # A row of dashes is a rule, as blank as an empty one.
            yield Row(number, cells)


def refuse_size(path: Path, n_bytes: int) -> None:
    if n_bytes > MAX_MEGABYTES * 1e6:
        raise InputError(f"{path}: holds {n_bytes / 1e6:.0f} MB; the limit for a table is {MAX_MEGABYTES} MB")


def listing(items: Iterable[object], most: int = 10) -> str:
    """A list that is short enough for a message."""
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest
