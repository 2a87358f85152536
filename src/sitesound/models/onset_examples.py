"""Training examples that look like what `predict --onsets` classifies.

A segment is cut short by the next onset, and the sound before it still rings. Windows and single hits have
neither trait, and a method that learned from them alone misnames a quiet hit after a loud one.
"""

from collections.abc import Sequence

import numpy as np

from sitesound.dsp.onsets import detect_onsets, segments
from sitesound.inputs.machine import Machine
from sitesound.methods.base import Method, Training
from sitesound.methods.folds import balanced_sample
from sitesound.sound import Excerpt, Resampled, Samples

EXAMPLES_PER_ACTIVITY, MAX_EXAMPLES = 120, 1200
SPACING_S = (0.1, 0.6)
GAIN_DB = 4


def _labelled_segments(
    machine: Machine, classes: Sequence[str], rate_hz: int, quota: int
) -> list[list[np.ndarray]]:
    """For each activity, at most `quota` segments. An interval with no onset gives its start."""
    found, by_class = [], [list[np.ndarray]() for _ in classes]
    for number, take in enumerate(machine.takes):
        if intervals := [interval for interval in take.intervals if interval.label in classes]:
            onsets = detect_onsets(Excerpt(take.audio, 0, intervals[-1].end + 1))
            for start, end, label in intervals:
                inside = onsets[np.searchsorted(onsets, start) : np.searchsorted(onsets, end)].tolist() or [
                    start
                ]
                found += [
                    (number, *span, classes.index(label))
                    for span in zip(inside, [*inside[1:], end], strict=True)
                ]
    rows = np.array(found)
    rows = rows[balanced_sample(rows[:, 3], quota * len(classes))]
    for number in np.unique(rows[:, 0]):
        own = rows[rows[:, 0] == number]
        pieces = segments(machine.takes[int(number)].audio, own[:, 1], own[:, 2])
        for piece, activity in zip(pieces, own[:, 3], strict=True):
            by_class[int(activity)].append(Resampled(piece, rate_hz).read())
    return by_class


def onset_training(machine: Machine, classes: Sequence[str], method: Method, rate_hz: int) -> Training:
    rng, quota = (
        np.random.default_rng(method.seed),
        max(4, min(EXAMPLES_PER_ACTIVITY, MAX_EXAMPLES // len(classes))),
    )
    by_class, windows, sources = _labelled_segments(machine, classes, rate_hz, quota), [], []
    for own in by_class:
        for source in np.arange(quota) * len(own) // quota:
            length, delay = (rng.uniform(*SPACING_S, 2) * rate_hz).astype(int)
            earlier = by_class[rng.integers(len(classes))]
            ringing = earlier[rng.integers(len(earlier))][delay:] * (rng.random() < 0.7)
            mix = np.zeros(length if rng.random() < 0.7 else len(own[source]))
            for part in (own[source], ringing):
                mix[: len(part)] += part[: len(mix)] * 10 ** (rng.uniform(-GAIN_DB, GAIN_DB) / 20)
            windows.append(np.concatenate(list(method.frames(Samples(mix, rate_hz)).blocks)))
            sources.append(source)
    activity = np.repeat(np.arange(len(classes)), quota)
    return Training(windows, activity, activity * quota + sources, np.arange(len(windows)), rate_hz=rate_hz)
