"""What the network and the ridge regression learn from, out of labelled windows."""

import numpy as np

from sitesound.methods.base import Training
from sitesound.methods.foreground.copies import foreign_scenes
from sitesound.methods.foreground.events import Examples
from sitesound.methods.foreground.summaries import batches


def patch_examples(windows: list[np.ndarray], training: Training) -> Examples:
    """From the training windows, each of shape (patches, features)."""
    patches = np.concatenate(windows)
    lengths = list(map(len, windows))
    firsts = np.cumsum([0, *lengths])
    copies = [patches[:0]]
    origins = [firsts[:0]]
    for window, own_copies in enumerate(training.copies):
        for copy in own_copies:
            copies.append(copy)
            # A slower or faster copy has more or fewer patches than its window.
            origins.append(firsts[window] + np.arange(len(copy)) * lengths[window] // len(copy))
    scenes = foreign_scenes(training.rate_hz)
    return Examples(
        patches,
        np.repeat(training.activity, lengths),
        np.concatenate(copies),
        np.concatenate(origins),
        np.concatenate([*scenes.busy, *scenes.plain[::2]]),
    )


def summary_examples(
    windows: list[np.ndarray], training: Training, *, stride: int, reach: int
) -> tuple[np.ndarray, np.ndarray]:
    """Summaries, and the window that labels each. As in prediction, they run across changes of activity."""
    changes = np.diff(training.recording) != 0
    rows = []
    labelling = []
    for recording in np.split(np.arange(len(windows)), np.flatnonzero(changes) + 1):
        own = (windows[index] for index in recording)
        summaries = np.concatenate([batch.summaries for batch in batches(own, stride=stride, reach=reach)])
        chosen = _labelling_windows(training.activity[recording], stride)
        rows.append(summaries[chosen // stride])
        labelling.append(recording[chosen])
    return np.concatenate(rows), np.concatenate(labelling)


def _labelling_windows(activity: np.ndarray, stride: int) -> np.ndarray:
    """The middle window of each stride, and the first of each segment too short to have one of those."""
    middles = np.minimum(np.arange(0, len(activity), stride) + stride // 2, len(activity) - 1)
    is_first = np.diff(activity, prepend=-1) != 0
    segment = np.cumsum(is_first)
    return np.union1d(middles, np.flatnonzero(is_first & ~np.isin(segment, segment[middles])))
