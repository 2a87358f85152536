"""Label files: the intervals of each recording that a table covers."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sitesound.errors import InputError
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.clock.label_times import Form, by_the_clock
from sitesound.inputs.clock.stamp import Stamp
from sitesound.inputs.clock.starts import SHEET, Zones, own_stamp
from sitesound.inputs.clock.zones import ANY_DATE, parse_dated
from sitesound.inputs.intervals import Interval
from sitesound.inputs.label_columns import ADVICE, headed_layout, is_header, undecided
from sitesound.inputs.label_exports import (
    refuse_mixed_rows,
    refuse_other_time_formats,
    refuse_qualified_times,
)
from sitesound.inputs.label_rows import LabelRows
from sitesound.inputs.recording_names import FileKey, RecordingNames, file_key, is_audio_name, is_file_name
from sitesound.inputs.rows import Row, listing
from sitesound.inputs.table import read_table
from sitesound.inputs.unheaded import is_interval, unheaded_layout
from sitesound.names import name_key, usual_spellings
from sitesound.settings.site import ClockSettings

# Programs' own documents, and how to get a table from each.
_DOCUMENTS = {
    ".textgrid": "in Praat, choose Tabulate > Down to Table, and save that as a tab-separated file",
    ".eaf": "in ELAN, choose File > Export As > Tab-delimited Text",
    ".boris": "in BORIS, export the aggregated events as TSV",
}
_ONLY_TIMES = "A table of only times takes its class from 'label' in the sheet"


@dataclass
class Labels:
    """A recording's intervals in row order, and remarks on the rows that gave none."""

    intervals: list[Interval] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_labels(
    path: Path,
    *,
    recording: Path | None = None,
    label: str = "",
    activities: Mapping[str, list[str]] | None = None,
    flag_columns: Mapping[str, str] | None = None,
    label_columns: Mapping[str, str] | None = None,
    clock: ClockSettings | None = None,
) -> Labels:
    """Read one recording's labels. `recording` chooses it among several, and places clock times.

    `label` is the class of a table that has only times. The others are the settings of the same names.
    """
    table = LabelTable(path, flag_columns or {}, label_columns or {})
    if recording is None and len(table.names) > 1:
        raise InputError(
            f"{path}: names several recordings ({listing(table.names)}); "
            "choose one with --recording, or give each a row in a sheet"
        )
    name = table.name_of(recording) if recording else next(iter(table.names), "")
    labels = table.labels(name, label)
    if recording and recording.is_file() and table.form is not Form.ELAPSED:
        clocked = table.clock_intervals(labels.intervals, AudioFile(recording), "", Zones.named(clock or {}))
        labels.intervals = labels.intervals if clocked is None else clocked
    elif table.form in (Form.DATED, Form.ZONED):
        raise InputError(f"{path}: gives clock times; name their audio file with --recording")
    return Labels(classify(labels.intervals, activities or {}), table.notes + labels.notes)


def classify(intervals: list[Interval], activities: Mapping[str, list[str]]) -> list[Interval]:
    """Map names onto classes, and give each class one spelling."""
    classes = {name_key(str(name)): str(to) for to, names in activities.items() for name in (to, *names)}
    names = [classes.get(name_key(interval.label), interval.label) for interval in intervals]
    usual = usual_spellings(names)
    return [interval._replace(label=usual[name]) for interval, name in zip(intervals, names, strict=True)]


class LabelTable:
    """A label file, read once. `names` are the recordings that it names, if any."""

    def __init__(self, path: Path, flag_columns: Mapping[str, str], label_columns: Mapping[str, str]) -> None:
        self.path = path
        self._table = table = read_table(
            path,
            partial(is_header, named=label_columns),
            is_interval,
            expected="labels",
            advice=_DOCUMENTS.get(path.suffix.lower(), ADVICE),
        )
        layout = headed_layout(table, table.header, label_columns) if table.header else unheaded_layout(table)
        self._reader = reader = LabelRows(table, layout, flag_columns)
        refuse_other_time_formats(reader)
        timed = list(reader.read())
        refuse_mixed_rows(reader, [row for row, _ in timed])
        self.form = reader.form([row for row, _ in timed])
        self._rows = self._by_recording(timed)
        self.names = [name for name in self._rows if name]
        self._index = RecordingNames(self.names)
        refuse_qualified_times(reader, [row for row, _ in timed], self.form)
        self._dates = {reader.under(row, "date") for row, _ in timed} - {""}
        self.notes = layout.notes + table.notes()

    def _by_recording(self, timed: list[tuple[Row, Interval]]) -> dict[str, list[tuple[Row, Interval]]]:
        column = self._reader.layout.columns.get("recording")
        # A recording with no events may have a row that holds only its name.
        names = [row.cell(column) for row, _ in timed]
        names += filter(is_file_name, (row.cell(column) for row in self._table.above + self._table.rows))
        first_spellings: dict[FileKey, str] = {}
        usual = {
            name: first_spellings.setdefault(file_key(name), name) for name in dict.fromkeys(names) if name
        }
        groups: dict[str, list[tuple[Row, Interval]]] = {name: [] for name in usual.values()} or {"": []}
        for row, interval in timed:
            try:
                name = row.value(column, "recording")
            except ValueError as error:
                raise self._table.error(row, str(error)) from None
            if not name and len(groups) > 1:
                raise self._table.error(row, "the recording is missing, and the table names several")
            groups[usual[name] if name else next(iter(groups))].append((row, interval))
        return groups

    def name_of(self, audio: Path) -> str:
        """The table's name for an audio file, which is empty if it names no recordings."""
        if not self.names:
            return ""
        name = self._find(audio)
        if name is None and len(self.names) == 1 and not is_audio_name(self.names[0]):
            return self.names[0]  # A video or an observation, to which the sheet assigns this audio.
        if name is None:
            raise InputError(
                f"{self.path}: has no rows for {audio}, only for {listing(self.names)}; "
                "correct the name there, or list another label file"
            )
        return name

    def _find(self, audio: Path) -> str | None:
        try:
            return self._index.find(audio.absolute())
        except ValueError as error:
            raise InputError(f"{self.path}: {error}; give the folders as they are now") from None

    def refuse_shared_rows(self, audio_files: Sequence[Path]) -> None:
        """Recorders reuse names, so Monday's rows must not also go to Tuesday's file of that name."""
        users: dict[str, dict[tuple[str, ...], Path]] = defaultdict(dict)
        for audio in audio_files if self.names else []:
            users[self.name_of(audio)][file_key(str(audio.resolve())).parts] = audio
        for name, files in users.items():
            if len(files) > 1 and any(map(self._find, files.values())):
                raise InputError(
                    f"{self.path}: its rows for '{name}' would go to each of {listing(files.values())}; "
                    "name each recording there, with its folder"
                )

    def labels(self, name: str, label: str = "") -> Labels:
        """The intervals of a recording from `name_of`. `label` is the class of rows that have only times."""
        labels = Labels()
        blank = []
        for row, interval in self._rows[name]:
            if label and interval.label and name_key(label) != name_key(interval.label):
                cause = f"has the label '{interval.label}', but the sheet's label is '{label}'; keep only one"
                raise self._table.error(row, cause)
            if label or interval.label:
                labels.intervals.append(interval._replace(label=label or interval.label))
            else:
                self._refuse_blank_label(row)
                blank.append(row.number)
        if blank:
            rows = "rows" if len(blank) > 1 else "row"
            labels.notes.append(f"{self.path}, {rows} {listing(blank)}: left out (no label)")
        if not labels.intervals:
            labels.notes.append(f"{self.path}: has no intervals" + (f" for {name}" if name else ""))
        return labels

    def clock_intervals(
        self, intervals: list[Interval], audio: AudioFile, typed_start: str, zones: Zones
    ) -> list[Interval] | None:
        """If the table goes by the clock, its intervals during `audio`, in seconds from the audio's start.

        `typed_start` is the sheet's, for audio that carries none.
        """
        if self.form is Form.ELAPSED:
            return None
        try:
            stamp = own_stamp(audio.path)
            if not stamp and ANY_DATE.match(typed_start):
                stamp = Stamp(parse_dated(typed_start), SHEET)
            start = zones.start(stamp) if stamp else None
            clocked = by_the_clock(intervals, self.form, start, audio.duration_s)
        except ValueError as error:
            raise InputError(f"{self.path}, for {audio.path.name}: {error}") from None
        if clocked is None:
            return None
        dates = [
            parse_dated(f"{text[:10]} 12:00").date()
            for text in self._dates
            if re.match(r"\d{4}-\d\d-\d\d", text)
        ]
        if (
            start
            and len(dates) == 1
            and dates[0] not in (start.after(0).date(), start.after(audio.duration_s).date())
        ):
            return []
        # One table may cover a whole day of files, so what lies outside this one is no fault.
        cut = (Interval(max(0, start), min(end, audio.duration_s), label) for start, end, label in clocked)
        return [interval for interval in cut if interval.end > interval.start]

    def _refuse_blank_label(self, row: Row) -> None:
        layout = self._reader.layout
        if self._table.header and "label" not in layout.columns:
            cause = f"no column is known to hold the labels. {_ONLY_TIMES}"
            raise undecided(self._table, self._table.header, cause)
        if not layout.allows_blank_labels:
            raise self._table.error(row, f"the label is missing. {_ONLY_TIMES}")
