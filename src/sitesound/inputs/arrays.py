"""Audio and labels that come from Python, as arrays and lists, in place of files."""

import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from sitesound.errors import InputError
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.check import check_fit_to_train
from sitesound.inputs.intervals import Interval
from sitesound.inputs.labels import classify
from sitesound.inputs.machine import Machine, add_audio, cut_to_audio, unify_spellings
from sitesound.inputs.sheet import Recording
from sitesound.names import name_key, tidy
from sitesound.paths import Location
from sitesound.settings import Settings
from sitesound.sound import Samples, Sound

Audio = np.ndarray | Sound | Location
Labels = Any  # One label for a whole recording, rows of start, end and label, or a table with those columns.

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
MAX_PEAK = 16  # A recorder of floats may overshoot 1, but not by this much.
MAX_CHANNELS = 8  # The shorter axis of an array is its channels, if it is no longer than this.


def as_sound(audio: Audio, rate: int | None) -> Sound:
    """Channels are averaged, and integers are scaled as in a WAV file."""
    if isinstance(audio, Sound):
        return audio
    if isinstance(audio, str | PathLike):
        return AudioFile(audio)
    if rate is None:
        raise InputError("an array needs its sample rate: give rate=, in Hz")
    samples = np.asarray(audio)
    if samples.dtype.name in ("int16", "int32"):
        samples = samples / np.float32(-np.iinfo(samples.dtype).min)
    elif samples.dtype.kind != "f":
        raise InputError(f"samples must be floats from -1 to 1, int16 or int32; got {samples.dtype}")
    if samples.ndim == 2 and 0 < min(samples.shape) <= MAX_CHANNELS:
        samples = samples.mean(axis=int(np.argmin(samples.shape)))
    sound = Samples(samples, rate)
    if (peak := max(sound.samples.max(), -sound.samples.min())) > MAX_PEAK:
        raise InputError(
            f"floats must run from -1 to 1, and these reach {peak:g}; divide 16-bit values by 32768"
        )
    return sound


def is_one_recording(audio: Any) -> bool:
    """As opposed to several. A list or a pandas series of numbers is one too."""
    if isinstance(audio, np.ndarray):
        return audio.dtype.kind not in "OU"
    if isinstance(audio, Sound | str | PathLike):
        return True
    return (
        isinstance(audio, Sized) and isinstance(audio, Iterable) and isinstance(next(iter(audio), None), Real)
    )


def _is_blank(label: Any) -> bool:
    return label is None or str(label) in ("nan", "<NA>") or not tidy(str(label))


def as_intervals(labels: Labels, duration_s: float, where: str) -> list[Interval]:
    if isinstance(labels, PathLike) or (isinstance(labels, str) and labels.lower().endswith(TABLE_SUFFIXES)):
        raise InputError(f"{where}: give intervals or one label; a label file goes in a recordings sheet")
    if isinstance(labels, Mapping):
        raise InputError(f"{where}: give rows of (start, end, label), and not a dictionary")
    if hasattr(labels, "columns"):
        labels = labels.rename(columns=lambda name: name_key(str(name)))
        if missing := [name for name in Interval._fields if name not in labels.columns]:
            raise InputError(f"{where}: the table has no column {' or '.join(missing)}")
        labels = labels[list(Interval._fields)].itertuples(index=False, name=None)
    elif isinstance(labels, str) or not isinstance(labels, Iterable):
        labels = [(0, duration_s, labels)]
    return [_as_interval(row, where) for row in labels]


def _as_interval(row: Any, where: str) -> Interval:
    try:
        start, end, label = [row[name] for name in Interval._fields] if isinstance(row, Mapping) else row
        interval = Interval(float(start), float(end), tidy(str(label)))
    except (TypeError, ValueError, KeyError):
        raise InputError(f"{where}: {row!r:.60} is not (start, end, label), with times in seconds") from None
    if not 0 <= interval.start < interval.end < math.inf:
        raise InputError(f"{where}: {row!r:.60} must start at 0 or later, and end after it starts")
    if _is_blank(label):
        raise InputError(f"{where}: {row!r:.60} has no label")
    return interval


def machine_of_sounds(
    name: str, sounds: Sequence[Sound], labels: Sequence[Labels], settings: Settings
) -> Machine:
    """A machine that is fit to train on, with the same rules for its labels as in a sheet."""
    if len(sounds) != len(labels):
        raise InputError(f"there are {len(sounds)} recordings, and labels for {len(labels)}")
    machine = Machine(name, settings["window_s"])
    for index, (sound, own) in enumerate(zip(sounds, labels, strict=True)):
        row = Recording(name, getattr(sound, "path", Path(f"audio[{index}]")), Path(f"labels[{index}]"))
        intervals = as_intervals(own, sound.duration_s, str(row.labels))
        add_audio(
            machine,
            row,
            sound,
            classify(cut_to_audio(machine, row, intervals, sound), settings["activities"]),
        )
    unify_spellings(machine)
    check_fit_to_train(machine)
    machine.raise_problems()
    return machine
