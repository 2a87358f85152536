"""Join the evidence of single patches and of summaries."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import numpy as np

from sitesound.dsp.framing import FrameStream
from sitesound.methods.base import Arrays, Training
from sitesound.methods.decoding import softmax
from sitesound.methods.durations import Chain, activity_chain, fit_durations, shortest_activity_s
from sitesound.methods.foreground import features, summaries
from sitesound.methods.foreground.bursts import activity_kinds
from sitesound.methods.foreground.copies import altered_patches
from sitesound.methods.foreground.events import fit_events, judge_patches
from sitesound.methods.foreground.examples import patch_examples, summary_examples
from sitesound.methods.foreground.likeness import fit_likeness, judge_likeness
from sitesound.methods.foreground.presence import (
    event_presence,
    fit_event_rates,
    presence,
    steady_presence,
)
from sitesound.methods.foreground.ridge import fit_ridge, judge_summaries
from sitesound.methods.foreground.spectra import FULL_BAND_RATE_HZ, HOP_S, STEP_FRAMES
from sitesound.methods.temporal import Evidence, TemporalMethod
from sitesound.sound import Samples, Sound

# Neighbouring patches and summaries repeat one another, so their evidence counts for less than its sum.
# Each pair is for long steady sounds, and for bursts or brief activities, which a summary blurs.
EVENT_WEIGHT_PER_S = (1.5, 4.5)
SUMMARY_WEIGHT_PER_S = (1.5, 0.1)
BRIEF_S = (3, 9)  # One and three times a summary's span.
LONGEST_COUNTED_S = 3  # A longer window is no surer, since it may be mostly pause.
SUMMARY_EVERY_S = 1.0
SILENT_LEVEL = np.log(3e-11)  # A little over the dither of 16-bit audio.


class Foreground(TemporalMethod[summaries.Batch]):
    def full_band_rate_hz(self) -> int:
        return FULL_BAND_RATE_HZ

    def frames(self, sound: Sound) -> FrameStream:
        return features.patches(sound)

    @property
    def alters_audio(self) -> bool:
        return self.settings["foreground"]["altered_copies"]

    def altered_frames(
        self, piece: Samples, neighbours: Sequence[Samples], rng: np.random.Generator
    ) -> list[FrameStream]:
        return altered_patches(piece, neighbours, rng)

    def fit(self, training: Training) -> Self:
        parts = self.settings["foreground"]
        window_s = self.settings["window_s"]
        windows = list(training.windows)
        examples = patch_examples(windows, training)
        kinds = activity_kinds(
            examples.patches, examples.activity, np.repeat(training.recording, list(map(len, windows)))
        )
        groups = features.SPECTRAL + (features.TEXTURE + features.FAST_TEXTURE) * parts["texture"]
        self.arrays_ = fit_events(examples, kinds.shared * parts["background_class"], groups, self.seed)
        self.arrays_ |= fit_event_rates(
            self.arrays_, examples, kinds.intermittent, has_neighbours=training.has_neighbours
        )
        self.arrays_ |= self._fit_summaries(windows, training)
        self.arrays_ |= fit_durations(training, window_s)
        brevity = np.interp(shortest_activity_s(training, window_s), BRIEF_S, (1, 0))
        haste = max(kinds.shared.mean(), brevity)
        self.arrays_ |= evidence_weights(
            window_s,
            parts["events"] * np.interp(haste, (0, 1), EVENT_WEIGHT_PER_S),
            parts["summary"] * np.interp(haste, (0, 1), SUMMARY_WEIGHT_PER_S),
        )
        return self

    def _fit_summaries(self, windows: list[np.ndarray], training: Training) -> Arrays:
        window_s = self.settings["window_s"]
        stride = max(1, round(SUMMARY_EVERY_S / window_s))
        reach = int(window_s < 2 * SUMMARY_EVERY_S)
        rows, window = summary_examples(windows, training, stride=stride, reach=reach)
        activity = training.activity[window]
        take = training.takes[window]
        names = summaries.COLUMNS if self.settings["foreground"]["texture"] else summaries.WITHOUT_TEXTURE
        weights = summaries.group_weights(names)
        span_steps = span_in_steps(window_s * stride * (1 + 2 * reach))
        return {
            "summary_stride": np.array(stride),
            "summary_reach": np.array(reach),
            **fit_ridge(rows, activity, take, weights),
            **fit_likeness(
                rows, activity, take, weights=weights, rate_hz=training.rate_hz, span_steps=span_steps
            ),
        }

    def batches(self, windows: Iterable[np.ndarray], *, apart: bool = False) -> Iterator[summaries.Batch]:
        if apart:
            return summaries.batches(windows, stride=1, reach=0)
        stride = int(self.arrays_["summary_stride"])
        return summaries.batches(windows, stride=stride, reach=int(self.arrays_["summary_reach"]))

    def judge(self, batch: summaries.Batch) -> Evidence:
        arrays = self.arrays_
        patch_scores, events, sounds, foreign = map(batch.window_means, judge_patches(arrays, batch.patches))
        summary_scores = judge_summaries(arrays, batch.summaries)[batch.summary_of]
        scores = arrays["event_weight"] * patch_scores + arrays["summary_weight"] * summary_scores
        loudest = np.maximum.reduceat(batch.patches[:, features.GROUPS["level"]].max(axis=1), batch.starts)
        plainness, novelty = (values[batch.summary_of] for values in judge_likeness(arrays, batch.summaries))
        heard = presence(
            arrays["intermittent"],
            event_presence(arrays, events, sounds),
            steady_presence(foreign[:, 0], plainness, novelty),
        )
        is_silent = loudest < SILENT_LEVEL  # It says nothing about the sound on either side.
        scores[is_silent] = 0
        heard[is_silent] = 0
        counted_s = min(self.settings["window_s"], LONGEST_COUNTED_S) * self.settings["foreground"]["unknown"]
        return Evidence(scores, counted_s * heard, softmax(summary_scores), novelty, foreign[:, 0])

    def chain(self) -> Chain | None:
        parts = self.settings["foreground"]
        if not parts["smoothing"]:
            return None
        return super().chain() if parts["durations"] else activity_chain(self.arrays_["segment_windows"], 1)


def span_in_steps(seconds: float) -> int:
    return max(1, round(seconds / (HOP_S * STEP_FRAMES)))


def evidence_weights(window_s: float, events_per_s: float, summary_per_s: float) -> Arrays:
    counted_s = min(window_s, LONGEST_COUNTED_S)
    return {
        "event_weight": np.array(events_per_s * counted_s),
        # The longer a window, as with a whole clip, the more its summary has to go on.
        "summary_weight": np.array(summary_per_s * counted_s * max(1, window_s)),
    }
