"""Open a machine's recordings and labels, and gather every problem before any long job."""

from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from sitesound.errors import InputError, explain
from sitesound.files import file_sha256
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.intervals import Interval, resolve_overlaps
from sitesound.inputs.labels import classify, read_labels
from sitesound.inputs.sheet import Recording
from sitesound.inputs.windows import window_edges, window_labels
from sitesound.names import UNKNOWN, name_key, usual_spellings


@dataclass
class LabelledAudio:
    """A recording with disjoint intervals, in the audio's own time."""

    recording: Recording
    audio: AudioFile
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


def open_machine(recordings: Sequence[Recording], settings: Mapping[str, Any]) -> Machine:
    """Read the labels and audio headers, with the settings `window_s`, `activities` and `flag_columns`."""
    machine = Machine(recordings[0].machine, settings["window_s"])
    for recording in recordings:
        _open_take(machine, recording, settings)
    usual = usual_spellings(interval.label for take in machine.takes for interval in take.intervals)
    for take in machine.takes:
        take.intervals = [interval._replace(label=usual[interval.label]) for interval in take.intervals]
    return machine


def _open_take(machine: Machine, recording: Recording, settings: Mapping[str, Any]) -> None:
    audio, intervals = None, []
    try:
        audio = AudioFile(recording.audio, recording.channel)
    except (InputError, OSError) as error:
        machine.problems.append(explain(error))
    if recording.labels:
        try:
            options = {key: settings[key] for key in ("activities", "flag_columns")}
            labels = read_labels(recording.labels, **options)
        except (InputError, OSError) as error:
            machine.problems.append(explain(error))
            return
        machine.notes += labels.notes
        intervals = [
            Interval(a + recording.offset_s, b + recording.offset_s, c) for a, b, c in labels.intervals
        ]
    if audio is None:
        return
    if not recording.labels:
        intervals = classify([Interval(0, audio.duration_s, recording.label)], settings["activities"])
    inside = [Interval(max(a, 0), min(b, audio.duration_s), label) for a, b, label in intervals]
    outside = sum(b <= a for a, b, _ in inside)
    if (last_s := max(interval.end for interval in intervals)) > audio.duration_s + 0.01 or outside:
        extent = f"{recording.labels}: the labels end at {last_s:g} s and the audio at {audio.duration_s:g} s"
        if outside == len(inside) or (outside and last_s > 30 * audio.duration_s):
            machine.problems.append(f"{extent}; check the times' unit, the offset and the audio file")
            return
        machine.notes.append(f"{extent}; labels outside the audio are cut off")
    resolved, contested_s = resolve_overlaps(inside)
    machine.contested_s += contested_s
    known = [interval for interval in resolved if name_key(interval.label) != UNKNOWN]
    if len(known) < len(resolved):
        machine.notes.append(f"{recording.labels or recording.audio}: '{UNKNOWN}' counts as unlabelled")
    machine.takes.append(LabelledAudio(recording, audio, known))


def check_training(machine: Machine) -> None:
    """Add the problems that would keep a model from being trained."""
    if machine.problems:  # With a file missing, the counts would mislead.
        return
    trained = machine.window_counts("", "train")
    labelled = {interval.label for take in machine.takes for interval in take.intervals}
    for name in sorted(labelled - set(trained)):
        machine.notes.append(f"'{name}' has no whole {machine.window_s:g} s window to train on")
    if len(trained) < 2:
        found = f"only one class, '{next(iter(trained))}'," if trained else "no labelled window"
        hint = f", and labels count only over whole {machine.window_s:g} s windows" * (len(labelled) > 1)
        machine.problems.append(
            f"machine '{machine.name}': has {found} to train on; it needs two or more{hint}"
        )


def check_evaluation(machine: Machine, recordings: Sequence[Recording]) -> None:
    """Add the problems that would keep the machine from being trained and then tested fairly."""
    for take in machine.takes:
        try:
            deque(take.audio.blocks(), maxlen=0)  # Damage inside a file shows only when it is decoded.
        except InputError as error:
            machine.problems.append(str(error))
    check_training(machine)
    machine.problems += repeated_audio(machine)
    splits, where = {recording.split for recording in recordings}, f"machine '{machine.name}'"
    if splits == {""}:
        scarce = [name for name, count in machine.window_counts("").items() if count < 2]
        if scarce and not machine.problems:
            cause = "fills one window, too little to both train and test; label more, or map it onto a class"
            machine.problems += [f"{where}: '{name}' {cause}" for name in scarce]
    elif "" in splits:
        machine.problems.append(f"{where}: only some rows have a split; give all or none")
    elif not machine.problems and not machine.window_counts("test"):
        machine.problems.append(f"{where}: has no labelled window in rows marked test")


def checked_machine(recordings: Sequence[Recording], settings: Mapping[str, Any]) -> Machine:
    """A machine that is fit to evaluate, or an error with all its problems."""
    machine = open_machine(recordings, settings)
    check_evaluation(machine, recordings)
    machine.raise_problems()
    return machine


def repeated_audio(machine: Machine) -> list[str]:
    """Audio that could both train and test, whether one file is listed twice or copied under another name."""
    problems, by_size = [], defaultdict(list)
    for take in machine.takes:
        by_size[take.audio.path.stat().st_size].append(take)
    for takes in by_size.values():
        by_content = defaultdict(list)
        for take in takes if len(takes) > 1 else []:
            by_content[file_sha256(take.audio.path)].append(take.recording)
        for first, second in (pair for same in by_content.values() for pair in pairwise(same)):
            names = " and ".join(dict.fromkeys(map(str, (first.audio, second.audio))))
            if {first.split, second.split} == {"train", "test"}:
                problems.append(f"{names}: the same audio is listed under both train and test")
            elif not first.split and (first.fold != second.fold or not first.fold):
                problems.append(f"{names}: the same audio is listed twice, so it could both train and test")
    return problems
