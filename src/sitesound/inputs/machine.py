"""A machine's recordings, opened and joined with their labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sitesound.errors import InputError, explain
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.clock.label_times import Form
from sitesound.inputs.clock.starts import Zones
from sitesound.inputs.intervals import Interval, resolve_overlaps
from sitesound.inputs.labels import LabelTable, classify
from sitesound.inputs.predicted import is_unchanged_prediction
from sitesound.inputs.sheet import Recording
from sitesound.inputs.windows import window_edges, window_labels
from sitesound.names import UNKNOWN, name_key, usual_spellings
from sitesound.settings import Settings
from sitesound.sound import Sound


@dataclass
class LabelledAudio:
    """A recording with disjoint intervals, in the audio's own time."""

    recording: Recording
    audio: Sound
    intervals: list[Interval]


@dataclass
class Machine:
    """A machine's usable recordings. Problems stop a run; notes do not."""

    name: str
    window_s: float
    takes: list[LabelledAudio] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    contested_s: float = 0.0

    def raise_problems(self) -> None:
        if self.problems:
            raise InputError("\n".join(self.problems))

    def window_counts(self, *splits: str) -> Counter[str]:
        """Whole windows of each activity, in the rows of these splits."""
        return Counter(
            label
            for take in self.takes
            if take.recording.split in splits
            for label in window_labels(window_edges(take.audio.duration_s, self.window_s), take.intervals)
            if label
        )

    def summary(self) -> str:
        seconds: dict[str, float] = {}
        for start, end, label in (interval for take in self.takes for interval in take.intervals):
            seconds[label] = seconds.get(label, 0) + end - start
        total_s = sum(take.audio.duration_s for take in self.takes)
        windows = self.window_counts("", "train", "test")
        rows = [(seconds[name], f"{name} ({windows[name]} whole windows)") for name in sorted(seconds)]
        rows.append((max(0, total_s - sum(seconds.values()) - self.contested_s), "unlabelled, left out"))
        rows.append((self.contested_s, "under two different labels, left out"))
        lines = [f"{self.name}: {len(self.takes)} recording(s), {total_s:.1f} s"]
        lines += [f"  {value:9.1f} s  {text}" for value, text in rows]
        return "\n".join(lines + [f"  note: {note}" for note in self.notes])


def open_machine(
    recordings: Sequence[Recording], settings: Settings, tables: dict[Path, LabelTable] | None = None
) -> Machine:
    """Read the labels and audio headers, with `window_s` and the settings of LABEL_KEYS.

    `tables` keeps the label files that have been read, for machines that share them.
    """
    machine = Machine(recordings[0].machine, settings["window_s"])
    tables = {} if tables is None else tables
    labelled = _read_label_files(machine, recordings, settings, tables)
    zones = Zones.named(settings.get("clock", {}))
    for rows in _rows_by_audio(recordings):
        try:
            audio = AudioFile(rows[0].audio, rows[0].channel)
        except (InputError, OSError) as error:
            machine.problems.append(explain(error))
            continue
        if not rows[0].labels:
            intervals = [Interval(0, audio.duration_s, rows[0].label)]
        else:
            intervals = []
            for row in rows:
                if row.labels and labelled[row]:
                    timed = _in_audio_time(machine, row, labelled[row], tables[row.labels], audio, zones)
                    intervals += cut_to_audio(machine, row, timed, audio)
        add_audio(machine, rows[0], audio, classify(intervals, settings["activities"]))
    unify_spellings(machine)
    machine.problems = list(dict.fromkeys(machine.problems))
    machine.notes = list(dict.fromkeys(machine.notes))
    return machine


def unify_spellings(machine: Machine) -> None:
    usual = usual_spellings(interval.label for take in machine.takes for interval in take.intervals)
    for take in machine.takes:
        take.intervals = [interval._replace(label=usual[interval.label]) for interval in take.intervals]


def _read_label_files(
    machine: Machine,
    recordings: Sequence[Recording],
    settings: Settings,
    tables: dict[Path, LabelTable],
) -> dict[Recording, list[Interval]]:
    """Each row's intervals, in the label file's own time. A row with a problem has none."""
    rows_by_file = defaultdict(list)
    for row in recordings:
        if row.labels:
            rows_by_file[row.labels].append(row)
    labelled: dict[Recording, list[Interval]] = defaultdict(list)
    for path, rows in rows_by_file.items():
        try:
            if path not in tables:
                tables[path] = LabelTable(path, settings["flag_columns"], settings["label_columns"])
        except (InputError, OSError) as error:
            machine.problems.append(explain(error))
            continue
        table = tables[path]
        machine.notes += table.notes
        if is_unchanged_prediction(path):
            machine.notes.append(
                f"{path}: is a model's prediction that nobody has changed, so it would teach that model's "
                "mistakes; keep only the labels that you have checked"
            )
        if not table.names and table.form is Form.ELAPSED and len(files := {row.audio for row in rows}) > 1:
            machine.notes.append(
                f"{path}: names no recordings, so all its rows go to each of {len(files)} files; "
                "if a column names them, head it 'recording'"
            )
        for row in rows:
            try:
                labels = table.labels(table.name_of(row.audio), row.label)
            except InputError as error:
                machine.problems.append(str(error))
                continue
            machine.notes += labels.notes
            labelled[row] = labels.intervals
        try:
            table.refuse_shared_rows([row.audio for row in rows if row in labelled])
        except InputError as error:
            machine.problems.append(str(error))
    return labelled


def _rows_by_audio(recordings: Sequence[Recording]) -> list[list[Recording]]:
    """Rows that each bring one class's times for the same audio are one recording. Other rows stand alone."""
    groups: dict[Recording | int, list[Recording]] = defaultdict(list)
    for index, row in enumerate(recordings):
        key = replace(row, labels=None, label="", offset_s=0) if row.labels and row.label else index
        groups[key].append(row)
    return list(groups.values())


def _in_audio_time(
    machine: Machine,
    row: Recording,
    intervals: list[Interval],
    table: LabelTable,
    audio: AudioFile,
    zones: Zones,
) -> list[Interval]:
    fits_with_offset = all(0 <= span.start + row.offset_s < audio.duration_s for span in intervals)
    if row.offset_s and fits_with_offset and table.form in (Form.TWO_FIELDS, Form.HOURS):
        return intervals  # The offset was chosen for times from the start of something else, such as a video.
    try:
        clocked = table.clock_intervals(intervals, audio, row.start, zones)
    except InputError as error:
        machine.problems.append(str(error))
        return []
    if clocked is None:
        return intervals
    if clocked:
        machine.notes.append(f"{row.labels}: its times are read as clock times")
    else:
        machine.notes.append(f"{row.labels}: none of its clock times fall within {row.audio.name}")
    return clocked


def cut_to_audio(machine: Machine, row: Recording, intervals: list[Interval], audio: Sound) -> list[Interval]:
    shifted = [Interval(start + row.offset_s, end + row.offset_s, label) for start, end, label in intervals]
    inside = [Interval(max(start, 0), min(end, audio.duration_s), label) for start, end, label in shifted]
    n_outside = sum(end <= start for start, end, _ in inside)
    last_s = max((interval.end for interval in shifted), default=0)
    if last_s > audio.duration_s + 0.01 or n_outside:
        extent = f"{row.labels}: the labels end at {last_s:g} s and the audio at {audio.duration_s:g} s"
        if n_outside == len(inside) or (n_outside and last_s > 30 * audio.duration_s):
            machine.problems.append(f"{extent}; check the times' unit, the offset and {row.audio}")
            return []
        machine.notes.append(f"{extent}; labels outside {row.audio.name} are cut off")
    return inside


def add_audio(machine: Machine, row: Recording, audio: Sound, intervals: list[Interval]) -> None:
    resolved, contested_s = resolve_overlaps(intervals)
    machine.contested_s += contested_s
    known = [interval for interval in resolved if name_key(interval.label) != UNKNOWN]
    if len(known) < len(resolved):
        machine.notes.append(f"{row.labels or row.audio}: '{UNKNOWN}' counts as unlabelled")
    machine.takes.append(LabelledAudio(row, audio, known))
