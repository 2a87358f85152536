"""Logistic regression on embeddings, with the smoothing and confidence of our own method."""

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from sitesound.dsp.framing import FrameStream, batched
from sitesound.dsp.spans import read_spans
from sitesound.errors import InputError
from sitesound.methods.base import Training
from sitesound.methods.decoding import softmax
from sitesound.methods.durations import fit_durations
from sitesound.methods.embedding.network import Network, open_network
from sitesound.methods.folds import balanced_sample
from sitesound.methods.novelty import fit_novelty, judge_novelty
from sitesound.methods.temporal import Evidence, TemporalMethod
from sitesound.sound import Resampled, Sound

FRAME_RATE = 8  # Frames are interpolated between embeddings, so that every window has its own.
MAX_EXAMPLES = 2000
INVERSE_PENALTY = 200.0  # scikit-learn's C, for examples at a distance of about 1 from their mean.
DOUBT = 0.02  # No single window rules an activity out.
WEIGHT_PER_S = 1.5
LONGEST_COUNTED_S = 3
NOVELTY_EVERY_S = 1.0


class Embedding(TemporalMethod[np.ndarray]):
    def full_band_rate_hz(self) -> int:
        return min(self.settings["embedding"]["rate_hz"], 44100)

    def _network(self) -> Network:
        path = self.settings["embedding"]["model"]
        network = open_network(path)
        trained_with = str(getattr(self, "arrays_", {}).get("network_sha256", network.sha256))
        if trained_with != network.sha256:
            raise InputError(
                f"{path}: is not the network that the model learned with (SHA-256 {trained_with})"
            )
        return network

    def frames(self, sound: Sound) -> FrameStream:
        return FrameStream(self._interpolated(sound, self._network()), FRAME_RATE)

    def _interpolated(self, sound: Sound, network: Network) -> Iterator[np.ndarray]:
        """Blocks of shape (frames, features), each for the time from one embedding's centre to the next."""
        own = self.settings["embedding"]
        length_s = min(network.n_samples / own["rate_hz"], sound.duration_s)
        room_s = sound.duration_s - length_s
        starts_s = np.linspace(0, room_s, 1 + int(np.ceil(room_s / own["hop_s"])))
        stops = np.ceil((starts_s + length_s / 2) * FRAME_RATE).astype(int)
        chunks = read_spans(sound, [(start_s, start_s + length_s) for start_s in starts_s])
        previous = None
        for chunk, n_frames in zip(chunks, np.diff(stops, prepend=0), strict=True):
            raw = network.embed(Resampled(chunk, own["rate_hz"]).read())
            embedding = np.sign(raw) * np.sqrt(np.abs(raw))  # A few large activations must not decide.
            yield np.linspace(
                embedding if previous is None else previous, embedding, n_frames, dtype=np.float32
            )
            previous = embedding
        yield embedding[None]  # It stands for the rest of the sound.

    def fit(self, training: Training) -> Self:
        from sklearn.linear_model import LogisticRegression

        window_s = self.settings["window_s"]
        rows = np.concatenate(list(self.batches(training.windows)))
        centre = rows.mean(axis=0)
        scale = 1 / (np.sqrt(rows.var(axis=0).sum()) + np.float32(1e-6))
        rows = (rows - centre) * scale
        kept = balanced_sample(training.activity, MAX_EXAMPLES)
        classifier = LogisticRegression(C=INVERSE_PENALTY, class_weight="balanced", max_iter=1000)
        classifier.fit(rows[kept], training.activity[kept])
        weights = np.column_stack([classifier.coef_, classifier.intercept_]).T  # (features + 1, activities)
        if training.n_activities == 2:  # scikit-learn then gives only the second one's log-odds.
            weights = weights * [-0.5, 0.5]
        spaced = balanced_sample(training.activity, int(len(rows) * window_s / NOVELTY_EVERY_S))
        self.arrays_ = {
            "network_sha256": np.array(self._network().sha256),
            "centre": centre,
            "scale": np.array(scale),
            "weights": weights.astype(np.float32),
            **fit_novelty(rows[spaced], training.activity[spaced], training.takes[spaced]),
            **fit_durations(training, window_s),
        }
        return self

    def batches(self, windows: Iterable[np.ndarray], *, apart: bool = False) -> Iterator[np.ndarray]:
        """Each has the shape (windows, features)."""
        return (np.array([frames.mean(axis=0) for frames in batch]) for batch in batched(windows, 256))

    def judge(self, batch: np.ndarray) -> Evidence:
        rows = (batch - self.arrays_["centre"]) * self.arrays_["scale"]
        chances = softmax(rows @ self.arrays_["weights"][:-1] + self.arrays_["weights"][-1])
        scores = WEIGHT_PER_S * min(self.settings["window_s"], LONGEST_COUNTED_S) * np.log(chances + DOUBT)
        _, novelty = judge_novelty(self.arrays_, rows)
        # It has no evidence of a stop, so it names an activity for any sound.
        return Evidence(scores, np.ones_like(scores), chances, novelty, np.zeros(len(rows)))
