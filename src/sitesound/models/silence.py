"""Silence is no activity, whatever a method makes of it."""

from collections.abc import Callable, Iterator

import numpy as np

from sitesound.dsp.framing import stretches
from sitesound.methods.base import NO_ACTIVITY, Prediction
from sitesound.sound import Sound

SILENT_SWING = 4.5 * 2**-15  # From trough to peak: dither in 16-bit audio stays below it.
LONGEST_PAUSE_S = 5

Progress = Callable[[float], object]


class Metered(Sound):
    """Passes a sound on, finds its silent windows, and tells `progress` the seconds of each block."""

    def __init__(self, sound: Sound, edges_s: np.ndarray, progress: Progress | None = None) -> None:
        self.sound, self.rate, self.n_samples = sound, sound.rate, sound.n_samples
        self.edges, self.progress = np.round(edges_s * sound.rate).astype(int), progress
        self.silent = np.ones(len(edges_s) - 1, bool)

    def blocks(self) -> Iterator[np.ndarray]:
        at = 0
        for block in self.sound.blocks():
            first, stop = np.searchsorted(self.edges[:-1], [at + 1, at + len(block)])
            for window in range(first - 1, stop):
                part = block[max(0, self.edges[window] - at) : self.edges[window + 1] - at]
                if self.silent[window] and len(part):
                    self.silent[window] = np.ptp(part) < SILENT_SWING
            at += len(block)
            if self.progress:
                self.progress(len(block) / self.rate)
            yield block


def silenced(prediction: Prediction, silent: np.ndarray, edges_s: np.ndarray) -> Prediction:
    """Silent windows become unknown, but a short pause inside one activity keeps its label."""
    activity, confidence = prediction.activity.copy(), prediction.confidence.astype(float)
    for first, stop in stretches(silent):
        inside = first > 0 and stop < len(silent) and activity[first - 1] == activity[stop]
        if inside and edges_s[stop] - edges_s[first] <= LONGEST_PAUSE_S:
            activity[first:stop], confidence[first:stop] = activity[stop], confidence[[first - 1, stop]].min()
        else:
            activity[first:stop], confidence[first:stop] = NO_ACTIVITY, 1
    return Prediction(activity, confidence)
