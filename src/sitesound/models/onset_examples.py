"""Training examples that look like what `predict --onsets` classifies.

A segment is cut short by the next onset, and the sound before it still rings. Windows and single hits have
neither trait, and a method that learned from them alone misnames a quiet hit after a loud one.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from sitesound.dsp.onsets import detect_onsets, segments
from sitesound.inputs.intervals import Interval
from sitesound.inputs.machine import Machine
from sitesound.methods.base import Method, Training
from sitesound.methods.folds import balanced_sample
from sitesound.sound import Excerpt, Resampled, Samples, Sound

EXAMPLES_PER_ACTIVITY = 120
MAX_EXAMPLES = 1200
APART_S = 30  # Labels further apart than this are read separately, where the file allows it.
SPACING_S = (0.1, 0.6)
GAIN_DB = 4


class _Segment(NamedTuple):
    excerpt: int
    start_s: float
    end_s: float
    activity: int


def _labelled_excerpts(machine: Machine, classes: Sequence[str]) -> Iterator[tuple[Sound, list[Interval]]]:
    """The parts of the recordings that have labels, each with its intervals on its own clock."""
    for take in machine.takes:
        groups: list[list[Interval]] = []
        for interval in (interval for interval in take.intervals if interval.label in classes):
            if not groups or (take.audio.seeks and interval.start - groups[-1][-1].end > APART_S):
                groups.append([])
            groups[-1].append(interval)
        for group in groups:
            from_s = max(0, group[0].start - 2) if take.audio.seeks else 0
            shifted = [Interval(start - from_s, end - from_s, label) for start, end, label in group]
            yield Excerpt(take.audio, from_s, group[-1].end + 1), shifted


def _labelled_segments(
    machine: Machine, classes: Sequence[str], rate_hz: int, quota: int
) -> list[list[np.ndarray]]:
    """For each activity, at most `quota` segments. An interval with no onset gives its start."""
    excerpts = list(_labelled_excerpts(machine, classes))
    found = []
    for number, (sound, intervals) in enumerate(excerpts):
        onsets = detect_onsets(sound)
        for start, end, label in intervals:
            starts = onsets[np.searchsorted(onsets, start) : np.searchsorted(onsets, end)].tolist() or [start]
            found += [_Segment(number, *span, classes.index(label)) for span in pairwise([*starts, end])]
    kept = balanced_sample(np.array([segment.activity for segment in found]), quota * len(classes))
    by_class: list[list[np.ndarray]] = [[] for _ in classes]
    for number, own in groupby((found[index] for index in kept), key=lambda segment: segment.excerpt):
        _, starts_s, ends_s, activities = map(np.array, zip(*own, strict=True))
        for piece, activity in zip(segments(excerpts[number][0], starts_s, ends_s), activities, strict=True):
            by_class[activity].append(Resampled(piece, rate_hz).read())
    return by_class


def _in_a_track(
    hit: np.ndarray, by_class: Sequence[Sequence[np.ndarray]], rate_hz: int, rng: np.random.Generator
) -> np.ndarray:
    """The hit, usually cut short by the next and over the tail of an earlier one."""
    length, delay = (rng.uniform(*SPACING_S, 2) * rate_hz).astype(int)
    earlier = by_class[int(rng.integers(len(by_class)))]
    ringing = earlier[int(rng.integers(len(earlier)))][delay:] * (rng.random() < 0.7)
    mix = np.zeros(length if rng.random() < 0.7 else len(hit))
    for part in (hit, ringing):
        mix[: len(part)] += part[: len(mix)] * 10 ** (rng.uniform(-GAIN_DB, GAIN_DB) / 20)
    return mix


def onset_training(machine: Machine, classes: Sequence[str], method: Method, rate_hz: int) -> Training:
    rng = np.random.default_rng(method.seed)
    quota = max(4, min(EXAMPLES_PER_ACTIVITY, MAX_EXAMPLES // len(classes)))
    by_class = _labelled_segments(machine, classes, rate_hz, quota)
    windows = []
    sources = []
    for own in by_class:
        for source in np.arange(quota) * len(own) // quota:
            mix = _in_a_track(own[source], by_class, rate_hz, rng)
            windows.append(np.concatenate(list(method.frames(Samples(mix, rate_hz)).blocks)))
            sources.append(source)
    activity = np.repeat(np.arange(len(classes)), quota)
    return Training(windows, activity, activity * quota + sources, np.arange(len(windows)), rate_hz=rate_hz)
