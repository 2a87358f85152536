"""The rows of a label table as intervals. Any other row gets a note or an error."""

import re
from collections.abc import Iterator, Mapping

from sitesound.errors import InputError
from sitesound.inputs.clock.label_times import Form, table_form
from sitesound.inputs.clock.starts import epoch_seconds
from sitesound.inputs.clock.zones import ANY_DATE, parse_dated
from sitesound.inputs.intervals import Interval
from sitesound.inputs.label_columns import TIME_HEADINGS, Layout
from sitesound.inputs.rows import UNCOMPUTED, Row
from sitesound.inputs.table import Table, heading_key
from sitesound.inputs.times import HEADING_UNITS, TimeParser, looks_like_time
from sitesound.inputs.unheaded import AUDACITY_FREQUENCIES
from sitesound.names import name_key

TOTALS = re.compile(r"(grand |sub ?-?)?(totals?|sum)( time| duration)?:?")
_FLAGS = {"1": True, "x": True, "true": True, "yes": True, "": False, "0": False, "false": False, "no": False}


class LabelRows:
    def __init__(self, table: Table, layout: Layout, flag_columns: Mapping[str, str]) -> None:
        self.table = table
        self.layout = layout
        self.headings = table.header.cells if table.header else []
        self.keys = list(map(heading_key, self.headings))
        self.flags = {self._flag_column(heading): str(label) for heading, label in flag_columns.items()}
        self.rows = [row for row in table.rows if not self._is_markup(row)]
        cells = (self.cell(row, role) for row in self.rows for role in (*TIME_HEADINGS, "file offset"))
        self.parser = TimeParser(cells, delimiter=table.delimiter)

    def cell(self, row: Row, role: str) -> str:
        return row.cell(self.layout.columns.get(role))

    def under(self, row: Row, heading: str) -> str:
        return row.cell(self.keys.index(heading)) if heading in self.keys else ""

    def read(self) -> Iterator[tuple[Row, Interval]]:
        """Each interval with its row. The label is empty where the row has none."""
        for row in self.table.above:
            if self._is_timed(row):
                raise self.table.error(row, "has times, but stands above the header; move it below")
        totals = {row.number for row in self.rows if self._is_total(row)}
        timed = {row.number: row for row in self.rows if row.number not in totals and self._is_timed(row)}
        last_timed = max(timed, default=0)
        below_totals = False
        latest_s = 0.0
        labels = {self.cell(row, "label") for row in timed.values()}
        for row in self.rows:
            is_trailing = row.number > last_timed
            if row.number in totals:
                below_totals = is_trailing
                self.table.leave_out(row, "taken for totals")
            elif row.number not in timed and (
                self._is_remark(row, is_trailing) or (below_totals and self._is_sum(row, latest_s, labels))
            ):
                self.table.leave_out(row, "no start and end, so taken for a remark")
            else:
                try:
                    intervals = self._intervals(row)
                except ValueError as error:
                    raise self.table.error(row, str(error)) from None
                if not intervals:
                    self.table.leave_out(row, "no length")
                for interval in intervals:
                    latest_s = max(latest_s, interval.end)
                    yield row, interval

    def form(self, rows: list[Row]) -> Form:
        """How these rows, which gave intervals, write their times."""
        unit = self.layout.units.get("start", "")
        in_hours = HEADING_UNITS[unit].seconds == 3600
        cells = (self.cell(row, role) for row in rows for role in ("start", "end"))
        try:
            form = table_form(cells, in_hours=in_hours)
        except ValueError as error:
            raise InputError(f"{self.table.path}: {error}") from None
        # Under mm:ss, or beside a duration in seconds, 7:30 is no time of day.
        is_minutes = form is Form.TWO_FIELDS and (unit or "end" not in self.layout.columns)
        return Form.ELAPSED if is_minutes else form

    def _flag_column(self, heading: str) -> int:
        headings = list(map(name_key, self.headings))
        if name_key(heading) not in headings:
            first = self.table.header or self.table.rows[0]
            raise self.table.error(first, f"no column '{heading}', which flag_columns asks for")
        return headings.index(name_key(heading))

    def _is_markup(self, row: Row) -> bool:
        if header := self.table.header:
            return row.cells == header.cells or self.cell(row, "start") == self.cell(header, "start")
        return row.cells[0] == AUDACITY_FREQUENCIES

    def _extent(self, row: Row) -> str:
        return self.cell(row, "end") or self.cell(row, "duration")

    def _is_timed(self, row: Row) -> bool:
        return looks_like_time(self.cell(row, "start")) and looks_like_time(self._extent(row))

    def _is_total(self, row: Row) -> bool:
        label = self.cell(row, "label")
        if self._extent(row) in ("", "0") and name_key(label) == "end":
            return True
        cells = {row.cells[0], self.cell(row, "start"), label}
        captions = [name_key(cell) for cell in cells if cell[:1].isalpha()]
        if any(map(TOTALS.fullmatch, captions)):
            return True
        return any(caption.startswith("total ") for caption in captions) and not self._is_timed(row)

    def _is_remark(self, row: Row, is_trailing: bool) -> bool:
        """Among the intervals, a row with both a start and a label is never a remark, however mistyped."""
        start = self.cell(row, "start")
        if row.cells[0].startswith("#") and not any(map(looks_like_time, row.cells)):
            return UNCOMPUTED not in row.cells and (row.cells[0].startswith("# ") or len(row.cells) == 1)
        if re.match(r"\d|#", start):
            return False
        if sum(map(bool, row.cells)) == 1 or not (start or self.cell(row, "label")):
            return True
        return is_trailing and not re.match(r"\d|#", self._extent(row))

    def _is_sum(self, row: Row, latest_s: float, labels: set[str]) -> bool:
        """Whether a row under the totals is a figure such as `Rate,48`, and no unfinished interval."""
        start = self.cell(row, "start")
        if re.match(r"\d", start) and re.match(r"\d", self._extent(row)):
            return False
        try:
            start_s = self._seconds(row, "start")
        except ValueError:
            return True
        return start_s < latest_s if self.cell(row, "label") in labels else start_s != latest_s

    def _seconds(self, row: Row, role: str) -> float:
        text = row.value(self.layout.columns[role], "time")
        if not text:
            raise ValueError(f"the {role} is missing")
        if role != "duration" and ANY_DATE.match(text):
            return epoch_seconds(parse_dated(text))
        return self.parser.seconds(text, self.layout.units.get(role, ""))

    def _intervals(self, row: Row) -> list[Interval]:
        columns = self.layout.columns
        names = self._names(row)
        start = self._seconds(row, "start")
        if "duration" in columns and not self.cell(row, "end"):
            end = start + self._seconds(row, "duration")
        else:
            end = self._seconds(row, "end")
        if "file offset" in columns:  # Raven's other times run on through all the files that were open.
            length_s = end - start
            start = self._seconds(row, "file offset")
            end = start + length_s
        if end < start and ANY_DATE.match(self.cell(row, "start")):
            raise ValueError("ends before it starts; give the end a date too, or correct it")
        if start < 0 or end < start:
            raise ValueError(f"runs from {start:g} s to {end:g} s; a start lies between 0 and its end")
        if end == start:
            return []
        if not names:
            headings = " or ".join(f"'{self.headings[column]}'" for column in self.flags)
            raise ValueError(f"expected a 1 under {headings}, and 0 or nothing under the others")
        return [Interval(round(start, 6), round(end, 6), name) for name in names]

    def file_start_s(self, row: Row) -> float:
        """Where a row's file begins in Raven's sequence of files."""
        return self._seconds(row, "start") - self._seconds(row, "file offset")

    def _names(self, row: Row) -> list[str]:
        """The row's label, or the classes that it is flagged with."""
        label_column = self.layout.columns.get("label")
        width = len(self.headings) or max(self.layout.columns.values()) + 1
        surplus = row.cells[width:]
        if surplus and self.table.delimiter == " ":
            words = row.cells[width - 1 :]
            has_figure = looks_like_time(words[0]) or any(re.fullmatch(r"\d*[.,]\d+", word) for word in words)
            if label_column != width - 1 or has_figure:
                raise ValueError("more cells than columns; put commas or tabs between the cells")
            return [" ".join(words)]
        if surplus and self.table.delimiter == ",":
            raise ValueError("more cells than columns; put quotes around a label or number that has a comma")
        if not self.flags:
            return [row.value(label_column, "label")]
        marks = {column: _FLAGS.get(name_key(row.value(column, "flag"))) for column in self.flags}
        if None in marks.values():
            return []
        return [self.flags[column] for column, marked in marks.items() if marked]
