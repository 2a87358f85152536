"""Gather every problem of a machine before any long job."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from sitesound.errors import InputError
from sitesound.files import file_sha256
from sitesound.inputs.labels import LabelTable
from sitesound.inputs.machine import Machine, open_machine
from sitesound.inputs.rows import listing
from sitesound.inputs.sheet import Recording
from sitesound.settings import Settings
from sitesound.sound import is_silent

WIDE_RATE_HZ = 16000  # Below this, the default method hears less than it could.

Purpose = Literal["train", "crossval", "workflow", "check"]


def checked_machine(
    recordings: Sequence[Recording], settings: Settings, purpose: Purpose = "workflow"
) -> Machine:
    """A machine that is fit for a purpose, or an error with all its problems."""
    machine = survey_machine(recordings, settings, purpose)
    machine.raise_problems()
    return machine


def survey_machine(
    recordings: Sequence[Recording],
    settings: Settings,
    purpose: Purpose,
    tables: dict[Path, LabelTable] | None = None,
) -> Machine:
    """Open a machine, and add the problems and notes that count for a purpose.

    Every purpose needs enough to train on. Those that report accuracy also need a fair test.
    """
    machine = open_machine(recordings, settings, tables)
    if purpose in ("workflow", "check"):
        _decode(machine)
    check_fit_to_train(machine)
    if purpose == "train":
        machine.notes += repeated_audio(machine)
    elif purpose == "crossval":
        machine.problems += repeated_audio(machine)
    elif purpose == "workflow":
        machine.problems += repeated_audio(machine) + _split_faults(machine, recordings)
    else:
        unfair: list[str] = []
        for rows in _same_audio(machine):
            faults = machine.problems if _tests_on_training_audio(rows) else unfair
            faults.extend(_repetition_faults(rows))
        unfair += _split_faults(machine, recordings)
        machine.notes += [f"the workflow would refuse this, though `train` does not: {why}" for why in unfair]
    return machine


def check_fit_to_train(machine: Machine) -> None:
    check_training(machine)
    _check_sound(machine)


def _decode(machine: Machine) -> None:
    """Damage inside a file shows only when it is decoded."""
    for take in machine.takes:
        try:
            deque(take.audio.blocks(), maxlen=0)
        except InputError as error:
            machine.problems.append(str(error))


def _check_sound(machine: Machine) -> None:
    """A dead microphone gives a file of the right length."""
    if machine.problems:
        return
    silent = [take.recording.audio for take in machine.takes if is_silent(take.audio)]
    if len(silent) == len(machine.takes):
        machine.problems.append(
            f"machine '{machine.name}': all its audio is silent; check the channel and the recorder"
        )
    elif silent:
        machine.notes.append(f"these hold only silence, so their labels teach nothing: {listing(silent)}")
    if len(rates := {take.audio.rate for take in machine.takes}) > 1 and min(rates) < WIDE_RATE_HZ:
        machine.notes.append(
            f"some audio is at {min(rates)} Hz, so all of it is heard only up to {min(rates) // 2} Hz"
        )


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


def _split_faults(machine: Machine, recordings: Sequence[Recording]) -> list[str]:
    """What would keep the machine from being trained and then tested."""
    splits = {recording.split for recording in recordings}
    where = f"machine '{machine.name}'"
    if "" in splits and len(splits) > 1:
        return [f"{where}: only some rows have a split; give all or none"]
    if machine.problems:  # With a file missing, the counts would mislead.
        return []
    if splits == {""}:
        cause = "fills one window, too little to both train and test; label more, or map it onto a class"
        return [
            f"{where}: '{name}' {cause}" for name, count in machine.window_counts("").items() if count < 2
        ]
    if not machine.window_counts("test"):
        return [f"{where}: has no labelled window in rows marked test"]
    return []


def repeated_audio(machine: Machine) -> list[str]:
    """Audio that could both train and test, whether one file is listed twice or copied under another name."""
    return [fault for rows in _same_audio(machine) for fault in _repetition_faults(rows)]


def _same_audio(machine: Machine) -> Iterator[list[Recording]]:
    """Each group of two or more rows whose files have the same content."""
    by_size = defaultdict(list)
    for take in machine.takes:
        by_size[take.recording.audio.stat().st_size].append(take.recording)
    for rows in (rows for rows in by_size.values() if len(rows) > 1):
        digests = {path: file_sha256(path) for path in {row.audio for row in rows}}
        by_content = defaultdict(list)
        for row in rows:
            by_content[digests[row.audio]].append(row)
        yield from (same for same in by_content.values() if len(same) > 1)


def _tests_on_training_audio(rows: list[Recording]) -> bool:
    trained = {row.channel for row in rows if row.split == "train"}
    return any(row.channel in trained for row in rows if row.split == "test")


def _repetition_faults(rows: list[Recording]) -> list[str]:
    names = listing(dict.fromkeys(row.audio for row in rows))
    # Microphones at one place hear the same events, so another channel is no fair test either.
    channels = " (on different channels)" if len({row.channel for row in rows}) == len(rows) else ""
    splits = {row.split for row in rows}
    folds = {row.fold for row in rows}
    if {"train", "test"} <= splits:
        return [f"{names}: the same audio is listed under both train and test{channels}"]
    if "" in splits and (len(folds) > 1 or folds == {""}):
        return [f"{names}: the same audio is listed twice{channels}, so it could both train and test"]
    return []
