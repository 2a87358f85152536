"""Join the evidence of events and of whole windows, smooth it, and withhold labels where there is none."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Self

import numpy as np

from sitesound.dsp.framing import FrameStream
from sitesound.methods.base import NO_ACTIVITY, Method, Prediction, Training
from sitesound.methods.foreground import features
from sitesound.methods.foreground.events import fit_events, judge_patches
from sitesound.methods.foreground.network import softmax
from sitesound.methods.foreground.presence import LONGEST_COUNTED_S, absence, fit_presence
from sitesound.methods.foreground.spectra import FULL_BAND_RATE_HZ
from sitesound.methods.foreground.summary import fit_summary, judge_windows, summarise
from sitesound.methods.smoothing import fit_durations, smooth
from sitesound.sound import Sound

# Neighbouring patches and windows repeat one another, so their evidence counts for less than its sum.
EVENT_WEIGHT_PER_S, SUMMARY_WEIGHT_PER_S = 2.6, 0.3
WINDOWS_PER_BATCH = 64
SILENT_LEVEL = np.log(3e-11)  # A little over the dither of 16-bit audio.


def _batches(windows: Iterable[np.ndarray]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The patches of several windows, and the index of each window's first."""
    windows = iter(windows)
    while batch := list(islice(windows, WINDOWS_PER_BATCH)):
        yield np.concatenate(batch), np.cumsum([0, *map(len, batch[:-1])])


def _means(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return np.add.reduceat(values, starts) / np.diff(starts, append=len(values))[:, None].astype(np.float32)


class Foreground(Method):
    def full_band_rate_hz(self) -> int:
        return FULL_BAND_RATE_HZ

    def frames(self, sound: Sound) -> FrameStream:
        return features.patches(sound)

    def fit(self, training: Training) -> Self:
        parts, windows = self.settings["foreground"], list(training.windows)
        activity = np.repeat(training.activity, list(map(len, windows)))
        self.arrays_ = fit_events(np.concatenate(windows), activity, parts, self.seed)
        summaries = (summarise(*batch, parts) for batch in _batches(windows))
        groups = [np.concatenate(group) for group in zip(*summaries, strict=True)]
        self.arrays_ |= fit_summary(groups, training.activity, training.recording)
        self.arrays_ |= fit_durations(training, self.settings["window_s"])
        _, heard, spectra = self._listen(windows)
        swing = np.array([np.ptp(patches[:, features.GROUPS["salience"].start]) for patches in windows])
        self.arrays_ |= fit_presence(training, swing, heard, spectra)
        return self

    def _listen(self, windows: Iterable[np.ndarray]) -> list[np.ndarray]:
        """With a row a window: log-likelihoods, how clearly events are heard, and the background spectrum."""
        parts, rows = self.settings["foreground"], []
        counted_s = min(window_s := self.settings["window_s"], LONGEST_COUNTED_S)
        event_weight = parts["events"] * EVENT_WEIGHT_PER_S * counted_s
        # The longer a window, as with a whole clip, the more its summary has to go on.
        summary_weight = parts["summary"] * SUMMARY_WEIGHT_PER_S * counted_s * max(1, window_s)
        for patches, starts in _batches(windows):
            events, heard = judge_patches(self.arrays_, patches)
            summary = judge_windows(self.arrays_, summarise(patches, starts, parts))
            evidence = event_weight * _means(events, starts) + summary_weight * summary
            loudest = np.maximum.reduceat(patches[:, features.GROUPS["level"]].max(axis=1), starts)
            evidence[loudest < SILENT_LEVEL] = 0
            spectra = _means(patches[:, features.GROUPS["background"]], starts)
            rows.append((evidence, _means(heard, starts), spectra))
        return [np.concatenate(column) for column in zip(*rows, strict=True)]

    def predict(self, windows: Iterable[np.ndarray]) -> Prediction:
        parts, (evidence, heard, spectra) = self.settings["foreground"], self._listen(windows)
        durations = self.arrays_ | ({} if parts["durations"] else {"segment_phases": np.array(1)})
        chances = smooth(evidence, durations) if parts["smoothing"] else softmax(evidence)
        activity, confidence = chances.argmax(axis=1), chances.max(axis=1)
        if not parts["unknown"]:
            return Prediction(activity, confidence)
        absent = absence(self.arrays_, spectra, heard, activity, self.settings["window_s"])
        return Prediction(
            np.where(absent > 0.5, NO_ACTIVITY, activity),
            np.where(absent > 0.5, absent, confidence * (1 - absent)),
        )

    def predict_apart(self, windows: Iterable[np.ndarray]) -> Prediction:
        chances = softmax(self._listen(windows)[0])
        return Prediction(chances.argmax(axis=1), chances.max(axis=1))
