"""Label files: tables of intervals, Audacity label tracks and Raven selection tables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sitesound.errors import InputError
from sitesound.inputs.intervals import Interval
from sitesound.inputs.table import Row, Table, heading_words, read_table
from sitesound.inputs.times import UNITS_S, TimeParser, looks_like_time
from sitesound.names import name_key, usual_spellings

_TIME_HEADINGS = {
    **dict.fromkeys(("start", "begin", "beginning", "onset", "from", "tmin"), "start"),
    **dict.fromkeys(("end", "stop", "finish", "offset", "to", "until", "tmax"), "end"),
    **dict.fromkeys(("duration", "dur", "length", "lapse", "delta"), "duration"),
}
_FILLER = {"time", "t", "at", "in", "event", "mm", "ss", "hh", "m", *UNITS_S}
# Where a table has several of these, the earliest in this list holds the labels.
_LABEL_HEADINGS = ("label", "activity", "class", "annotation", "event", "category", "action", "state", "tag")
_LAST_RESORT_HEADINGS = ("type", "task", "species", "name", "description", "text")
_SOURCE_HEADINGS = {"file", "filename", "file name", "audio", "recording", "begin file", "begin path"}
_TOTALS = re.compile(r"(grand |sub ?-?)?(totals?|sum)( time| duration)?:?")
_FLAGS = {"1": True, "x": True, "true": True, "yes": True, "": False, "0": False, "false": False, "no": False}


@dataclass
class Labels:
    """A file's intervals in row order, and remarks on the rows that gave none."""

    intervals: list[Interval] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_labels(
    path: Path,
    *,
    activities: Mapping[str, list[str]] | None = None,
    flag_columns: Mapping[str, str] | None = None,
) -> Labels:
    """Read a label file.

    `activities` maps a class to the names that it stands for. `flag_columns` maps a heading to the
    class of the rows that have a 1 under it, and takes the place of the label column.
    """
    table = read_table(
        path,
        _is_header,
        _is_interval,
        expected="labels; expected columns for start, end (or duration) and label",
    )
    labels = _LabelTable(table, flag_columns or {}).read()
    if not labels.intervals:
        raise InputError(f"{path}: has no intervals of any length")
    labels.intervals = classify(labels.intervals, activities or {})
    return labels


def classify(intervals: list[Interval], activities: Mapping[str, list[str]]) -> list[Interval]:
    """Map names onto classes, and give each class one spelling."""
    classes = {name_key(str(name)): str(to) for to, names in activities.items() for name in (to, *names)}
    names = [classes.get(name_key(interval.label), interval.label) for interval in intervals]
    usual = usual_spellings(names)
    return [interval._replace(label=usual[name]) for interval, name in zip(intervals, names, strict=True)]


def _time_role(heading: str) -> str | None:
    words = [word for word in heading_words(heading) if word not in _FILLER]
    return _TIME_HEADINGS.get(words[0].removesuffix("time")) if len(words) == 1 else None


def _label_role(heading: str) -> str | None:
    words = [word.removesuffix("s") if word != "class" else word for word in heading_words(heading)]
    if len(words) == 2 and words[1] in ("name", "label", "type"):
        words.pop()
    return words[0] if len(words) == 1 and words[0] in _LABEL_HEADINGS + _LAST_RESORT_HEADINGS else None


def _is_header(cells: list[str]) -> bool:
    roles = set(map(_time_role, cells))
    return "start" in roles and bool(roles & {"end", "duration"}) and not any(map(looks_like_time, cells[:3]))


def _is_interval(cells: list[str]) -> bool:
    return len(cells) >= 3 and sum(map(looks_like_time, cells[:3])) >= 2 and looks_like_time(cells[1])


class _LabelTable:
    def __init__(self, table: Table, flag_columns: Mapping[str, str]) -> None:
        self.table = table
        self.header = table.rows[0].cells if _is_header(table.rows[0].cells) else []
        # Audacity puts a label's frequency range on a row of its own, after a backslash.
        self.rows = [row for row in table.rows[bool(self.header) :] if row.cells[0] != "\\"]
        if self.header:
            self.times = table.columns(_time_role)
            self._refuse_several_recordings()
        else:
            self.times, self.label = self._unheaded_columns()
        self.flags = {self._flag_column(heading): str(label) for heading, label in flag_columns.items()}
        if self.header:
            self.label = self._label_column()
        cells = (row.cell(column) for row in self.rows for column in self.times.values())
        self.parser = TimeParser(cells, delimiter=table.delimiter)

    def _unheaded_columns(self) -> tuple[Mapping[str, int], int]:
        first = self.rows[0]
        for row in self.table.above:
            if len(row.cells) >= 3 or any(map(looks_like_time, row.cells[:2])):
                raise self.table.error(row, "neither an interval nor known headings; use start, end, label")
        if len(first.cells) > 3 or (
            all(map(looks_like_time, first.cells)) and not first.cells[2].isdecimal()
        ):
            raise self.table.error(first, "the columns are unclear; add a header such as start, end, label")
        return ({"start": 0, "end": 1}, 2) if looks_like_time(first.cells[0]) else ({"start": 1, "end": 2}, 0)

    def _label_column(self) -> int:
        found = self.table.columns(_label_role)
        for name in _LABEL_HEADINGS + _LAST_RESORT_HEADINGS:
            if name in found:
                return found[name]
        others = [at for at, heading in enumerate(self.header) if heading and at not in self.times.values()]
        if len(others) == 1 or self.flags:
            return others[0]
        raise self.table.error(self.table.rows[0], "no column is headed 'label' or 'activity'")

    def _flag_column(self, heading: str) -> int:
        headings = list(map(name_key, self.header))
        if name_key(heading) not in headings:
            raise self.table.error(self.table.rows[0], f"no column '{heading}', which flag_columns asks for")
        return headings.index(name_key(heading))

    def _refuse_several_recordings(self) -> None:
        for column, heading in enumerate(self.header):
            if " ".join(heading_words(heading)) in _SOURCE_HEADINGS:
                timed = (row for row in self.rows if looks_like_time(row.cell(self.times["start"])))
                if len({row.cell(column) for row in timed} - {""}) > 1:
                    cause = f"the column '{heading}' names several recordings; give each its own label file"
                    raise self.table.error(self.table.rows[0], cause)

    def read(self) -> Labels:
        labels, below_totals = Labels(), False
        for row in self.rows:
            start, label = row.cell(self.times["start"]), row.cell(self.label)
            extent = next(filter(None, (row.cell(self.times.get(role)) for role in ("end", "duration"))), "")
            where = f"{self.table.path}, row {row.number}"
            is_timed = looks_like_time(start) and looks_like_time(extent)
            is_comment = row.cells[0].startswith("# ") and not any(map(looks_like_time, row.cells))
            if name_key(label) == "end" and extent in ("", "0"):
                below_totals = True
            elif any(_TOTALS.fullmatch(name_key(cell)) for cell in (row.cells[0], start, label)):
                below_totals = True
                if looks_like_time(start) and extent:
                    labels.notes.append(f"{where}: taken for totals, and left out")
            elif (
                row.cells == self.header
                or is_comment
                or not (start or label)
                or (below_totals and not is_timed)
            ):
                continue
            elif sum(map(bool, row.cells)) == 1 and not re.match(r"\d", start):
                labels.notes.append(f"{where}: '{row.cells[-1]}' has no times, and is left out")
            else:
                try:
                    intervals = self._intervals(row)
                except ValueError as error:
                    raise self.table.error(row, str(error)) from None
                if not intervals:
                    labels.notes.append(f"{where}: has no length, and is left out")
                labels.intervals += intervals

        return labels

    def _seconds(self, row: Row, role: str) -> float:
        column = self.times[role]
        if not row.cell(column):
            raise ValueError(f"the {role} is missing")
        words = heading_words(self.header[column]) if self.header else []
        units = [UNITS_S[word] for word in words if word in UNITS_S]
        hours_first = "mm" in words and "ss" not in words and bool({"h", "hh"} & set(words))
        unit_s = units[0] if len(units) == 1 and "mm" not in words else 1.0
        return self.parser.seconds(row.cell(column), unit_s=unit_s, hours_first=hours_first)

    def _intervals(self, row: Row) -> list[Interval]:
        if self.table.delimiter == "," and len(row.cells) > (len(self.header) or 3):
            raise ValueError("more cells than columns; put quotes around a label or number that has a comma")
        start = self._seconds(row, "start")
        if "duration" in self.times and not row.cell(self.times.get("end")):
            end = start + self._seconds(row, "duration")
        else:
            end = self._seconds(row, "end")
        if start < 0 or end < start:
            raise ValueError(f"runs from {start:g} s to {end:g} s; a start lies between 0 and its end")
        return (
            [Interval(round(start, 6), round(end, 6), name) for name in self._names(row)]
            if end > start
            else []
        )

    def _names(self, row: Row) -> list[str]:
        if not self.flags:
            if not row.cell(self.label):
                raise ValueError("the label is missing")
            return [row.cell(self.label)]
        marks = {column: _FLAGS.get(name_key(row.cell(column))) for column in self.flags}
        if None in marks.values() or not any(marks.values()):
            headings = " or ".join(f"'{self.header[column]}'" for column in self.flags)
            raise ValueError(f"expected a 1 under {headings}, and 0 or nothing under the others")
        return [self.flags[column] for column, marked in marks.items() if marked]
