"""Which column of a label table holds what: the known exports and headings, in order of preference.

A heading that is not listed here has no meaning, unless the setting `label_columns` gives it one.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sitesound.errors import InputError
from sitesound.inputs.recording_names import is_file_name
from sitesound.inputs.rows import Row, listing
from sitesound.inputs.table import Table, heading_key, heading_words
from sitesound.inputs.times import HEADING_UNITS, UNCLEAR_UNITS, looks_like_time
from sitesound.names import name_key

ADVICE = (
    "head the columns start, end and label, or name them in the config, "
    "as in `label_columns: {start: Cue in, end: Cue out, label: Remark}`"
)


def _with_endings(names: str, *endings: str) -> tuple[str, ...]:
    return tuple(name + ending for name in names.split(", ") for ending in ("", *endings))


TIME_HEADINGS = {
    "start": ("start", "begin", "beginning", "onset", "from", "tmin"),
    "end": ("end", "stop", "finish", "offset", "to", "until", "tmax"),
    "duration": ("duration", "dur", "length", "lapse", "delta"),
}
_UNITS = {*HEADING_UNITS, *UNCLEAR_UNITS}
_FILLER = {"time", "t", "at", "in", "event"}  # As in `Event start time in s`.
LABEL_HEADINGS = (
    *_with_endings("label, activity, activities, class, classes, annotation", "s", " label", " name"),
    "event label",
    *_with_endings("behavior, behaviour, common name, species", "s"),
    *_with_endings("activity type, event type, event, category, action, state, tag, task", "s", " name"),
)
# These often head remarks, so they hold the labels only where no other column could.
VAGUE_HEADINGS = ("name", "type", "description", "text")
RECORDING_HEADINGS = (
    *("begin path", "begin file", "in file", "notated path", "source file", "media file name", "media file"),
    *_with_endings("audio file, audio, sound file, wav file, wav", "s", " path", " name", " filename", " id"),
    *_with_endings("file, recording, clip, video", " path", "path", " name", "name", " file", " id"),
    *_with_endings("recording, take, file, clip", " no", " nr", " number"),
    *("path", "fname", "observation id"),
)
SUBJECT_HEADINGS = ("tier",)
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "x"}  # As under `video`, for whether there is one.


class Export(NamedTuple):
    """A program's table, which is known by having all the headings in `marks`."""

    name: str
    marks: set[str]
    label: tuple[str, ...] = LABEL_HEADINGS
    subject: tuple[str, ...] = SUBJECT_HEADINGS


AUDITION = Export("Audition", {"name", "start", "duration", "time format"}, label=("name",))
BORIS = Export("BORIS", {"observation id", "behavior"}, label=("behavior",), subject=("subject",))
RAVEN = Export("Raven", {"selection", "begin time s"})
PRAAT = Export("Praat", {"tmin", "tmax", "text"}, label=("text",))
ELAN = Export("ELAN", set())  # Known by the form of its time headings. Its other columns are tiers.
EXPORTS = (AUDITION, BORIS, RAVEN, PRAAT)
BORIS_OFFSET = "time offset s"
_ELAN_HEADING = re.compile(r"(Begin Time|End Time|Duration) - .+", re.IGNORECASE)


@dataclass
class Layout:
    """A table's columns by role: start, end, duration, label, recording, subject and file offset.

    A subject is what the labels are about, such as a tier of ELAN. `units` are keys of HEADING_UNITS.
    """

    columns: dict[str, int]
    units: dict[str, str] = field(default_factory=dict)
    export: Export | None = None
    allows_blank_labels: bool = False
    notes: list[str] = field(default_factory=list)


def _name_and_unit(heading: str) -> tuple[str, str]:
    """`Begin Time - ss.msec` gives `begin` and `ss msec`. A unit counts only as a whole, at the end."""
    words = heading_words(heading)
    cut = next((at for at in range(1, len(words)) if " ".join(words[at:]) in _UNITS), len(words))
    name = " ".join(word for word in words[:cut] if word not in _FILLER)
    return name.removesuffix("time"), " ".join(words[cut:])


def _named_columns(headings: list[str], named: Mapping[str, str]) -> dict[str, int]:
    keys = list(map(name_key, headings))
    return {role: keys.index(name_key(name)) for role, name in named.items() if name_key(name) in keys}


def is_header(cells: list[str], named: Mapping[str, str]) -> bool:
    names = {_name_and_unit(cell)[0] for cell in cells}
    roles = {role for role, known in TIME_HEADINGS.items() if names.intersection(known)}
    roles.update(_named_columns(cells, named))
    return "start" in roles and bool(roles & {"end", "duration"}) and not any(map(looks_like_time, cells[:3]))


def undecided(table: Table, header: Row, cause: str) -> InputError:
    columns = listing((repr(cell) for cell in header.cells if cell), most=30)
    return table.error(header, f"{cause}. The columns are {columns}; {ADVICE}")


def headed_layout(table: Table, header: Row, named: Mapping[str, str]) -> Layout:
    """The columns that the config names come first, then an export's own, then the known headings."""
    finder = _Finder(table, header, _named_columns(header.cells, named))
    export = finder.export()
    columns = finder.columns
    # One config serves all of a sheet's tables, so a table may well lack a heading that it names.
    notes = [
        f"{table.path}: has no column '{heading}', which label_columns names as the {role}"
        for role, heading in named.items()
        if role not in columns
    ]
    for role in TIME_HEADINGS:
        if role != "end" or "duration" not in columns:
            finder.find_time(role, export)
    if "start" not in columns or not columns.keys() & {"end", "duration"}:
        raise undecided(table, header, "it needs one column for the start, and another for the end")
    finder.find("file offset", ["file offset s", "file offset"])
    finder.find("label", export.label if export else LABEL_HEADINGS)
    finder.find("subject", export.subject if export else SUBJECT_HEADINGS)
    finder.find_recording()
    finder.find_sole_label(export)
    units = _time_units(table, header, columns)
    return Layout(columns, units, export, allows_blank_labels=export is not None, notes=notes)


def _time_units(table: Table, header: Row, columns: Mapping[str, int]) -> dict[str, str]:
    headings = {role: header.cells[columns[role]] for role in TIME_HEADINGS if role in columns}
    units = {role: _name_and_unit(heading)[1] for role, heading in headings.items()}
    # Beside `Start (min)`, a bare `End` may be in minutes too.
    all_seconds = all(HEADING_UNITS[unit].seconds == 1 for unit in units.values() if unit in HEADING_UNITS)
    for role, unit in units.items():
        is_spare = role == "duration" and "end" in columns
        if unit in UNCLEAR_UNITS or not (unit or all_seconds or is_spare):
            raise table.error(header, f"the unit of '{headings[role]}' is unclear; use (s), (ms) or (min)")
    return units


class _Finder:
    """Gives each role a column that has no role yet."""

    def __init__(self, table: Table, header: Row, columns: dict[str, int]) -> None:
        self.table = table
        self.header = header
        self.columns = columns
        self.keys = list(map(heading_key, header.cells))

    def export(self) -> Export | None:
        if any(map(_ELAN_HEADING.fullmatch, self.header.cells)):
            return ELAN
        return next((export for export in EXPORTS if export.marks.issubset(self.keys)), None)

    def _free(self) -> list[int]:
        return [column for column in range(len(self.keys)) if column not in self.columns.values()]

    def _assign(self, role: str, candidates: list[int]) -> None:
        if role in self.columns or not candidates:
            return
        if len(candidates) > 1:
            first, second = (self.header.cells[column] for column in candidates[:2])
            raise undecided(self.table, self.header, f"'{first}' and '{second}' both give the {role}")
        self.columns[role] = candidates[0]

    def find(self, role: str, headings: Iterable[str], among: list[int] | None = None) -> None:
        free = self._free() if among is None else among
        for heading in headings:
            self._assign(role, [column for column in free if self.keys[column] == heading])

    def find_time(self, role: str, export: Export | None) -> None:
        parsed = {column: _name_and_unit(self.header.cells[column]) for column in self._free()}
        found = [column for column, (name, _) in parsed.items() if name in TIME_HEADINGS[role]]
        if export is BORIS:
            found = [column for column in found if self.keys[column] != BORIS_OFFSET]  # It is no end.
        usable = [column for column in found if parsed[column][1] not in UNCLEAR_UNITS]
        if export is ELAN:
            usable = usable[:1]  # It gives each time in several formats.
        if role == "duration" and "end" in self.columns and len(usable) != 1:
            return  # Beside an end, a duration is only a spare.
        self._assign(role, usable or found)

    def find_recording(self) -> None:
        """A column of file names names the recordings under any heading."""
        cells = {column: {row.cell(column) for row in self.table.rows} - {""} for column in self._free()}
        filled = [column for column in cells if not set(map(name_key, cells[column])) <= _YES_OR_NO]
        files = [
            column for column in filled if 2 * sum(map(is_file_name, cells[column])) >= len(cells[column])
        ]
        self.find("recording", RECORDING_HEADINGS, among=files or filled)
        self._assign("recording", files[:1])

    def find_sole_label(self, export: Export | None) -> None:
        others = [column for column in self._free() if self.keys[column]]
        if export is ELAN:
            tiers = [
                column
                for column in others
                if not _ELAN_HEADING.fullmatch(self.header.cells[column])
                and self.keys[column] not in RECORDING_HEADINGS
            ]
            self._assign("label", tiers)
        elif len(others) == 1:
            self.find("label", VAGUE_HEADINGS)
