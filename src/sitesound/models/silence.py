"""Silence is no activity, whatever a method makes of it."""

from collections.abc import Callable, Iterator

import numpy as np

from sitesound.dsp.framing import stretches
from sitesound.methods.base import NO_ACTIVITY
from sitesound.sound import SILENT_SWING, Sound

LONGEST_PAUSE_S = 5
SHORTEST_SILENCE_S = 1
GLANCE_STRIDE = 61

Progress = Callable[[float], object]


class Metered(Sound):
    """Passes a sound on, finds its silent windows, and tells `progress` the seconds of each block."""

    def __init__(self, sound: Sound, edges_s: np.ndarray, progress: Progress | None = None) -> None:
        self.sound = sound
        self.rate = sound.rate
        self.n_samples = sound.n_samples
        self.progress = progress
        self.starts = np.round(edges_s[:-1] * sound.rate).astype(int)
        self.silent = np.ones(len(self.starts), bool)

    def blocks(self) -> Iterator[np.ndarray]:
        at = 0
        for block in self.sound.blocks():
            if len(block):
                self._listen(block, at)
            at += len(block)
            if self.progress:
                self.progress(len(block) / self.rate)
            yield block

    def _listen(self, block: np.ndarray, at: int) -> None:
        first, stop = np.searchsorted(self.starts, [at + 1, at + len(block)])
        cuts = np.maximum(self.starts[first - 1 : stop] - at, 0)
        # A few samples of each window nearly always show that it is not silent.
        for stride in (GLANCE_STRIDE, 1):
            heard = block[::stride]
            own_cuts = np.minimum(-(-cuts // stride), len(heard) - 1)
            quiet = np.maximum.reduceat(heard, own_cuts) - np.minimum.reduceat(heard, own_cuts) < SILENT_SWING
            if not quiet.any():
                break
        self.silent[first - 1 : stop] &= quiet


def silent_windows(sound: Sound, edges_s: np.ndarray) -> np.ndarray:
    """Whether each window is silent, for a caller that does not read the sound itself."""
    metered = Metered(sound, edges_s)
    for _ in metered.blocks():
        pass
    return metered.silent


def silenced(
    activity: np.ndarray, confidence: np.ndarray, silent: np.ndarray, edges_s: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Silent windows become unknown. A mere gap, or a short pause inside one activity, keeps its label.

    The arrays have an entry a window, and `edges_s` one more.
    """
    activity = activity.copy()
    confidence = confidence.astype(float)
    for first, stop in stretches(silent):
        length_s = edges_s[stop] - edges_s[first]
        inside = first > 0 and stop < len(silent) and activity[first - 1] == activity[stop]
        if inside and length_s <= LONGEST_PAUSE_S:
            activity[first:stop] = activity[stop]
            confidence[first:stop] = confidence[[first - 1, stop]].min()
        elif length_s > SHORTEST_SILENCE_S - 1e-6 or stop - first == len(silent):
            activity[first:stop] = NO_ACTIVITY
            confidence[first:stop] = 1
    return activity, confidence
