"""The lecture's classifier: K nearest neighbours among scaled summaries of a window's features."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from sitesound.dsp.descriptors import descriptors, summarise
from sitesound.dsp.framing import FrameStream
from sitesound.methods.base import Arrays, Method, Prediction, Training
from sitesound.methods.folds import balanced_sample, held_out_masks
from sitesound.sound import Sound

MAX_EXAMPLES = 4000
VARIANCE_FLOOR = 1e-6


def fit_scaling(vectors: np.ndarray, activity: np.ndarray, kind: str) -> Arrays:
    """For vectors of shape (examples, features). A scaled vector is (vector - origin) * scale."""
    if kind == "range":
        ranges = MinMaxScaler().fit(vectors)
        return {"origin": ranges.data_min_, "scale": ranges.scale_}
    standard = StandardScaler().fit(vectors)
    scale = 1 / standard.scale_
    if kind == "separation":
        scores = standard.transform(vectors)
        between = np.zeros(vectors.shape[1])  # Of each feature's variance, the share between the classes.
        for value in np.unique(activity):
            is_member = activity == value
            between += is_member.mean() * scores[is_member].mean(axis=0) ** 2
        scale *= np.sqrt(between / (1.1 - between))  # Fisher's ratio, bounded for classes of few examples.
    return {"origin": standard.mean_, "scale": scale}


def _loud_features(frames: np.ndarray, range_db: float) -> np.ndarray:
    """The frames within `range_db` of the loudest, without their first column, which is the level."""
    level_db = frames[:, 0]
    return frames[level_db >= level_db.max() - range_db, 1:]


class Knn(Method):
    def full_band_rate_hz(self) -> int:
        return self.settings["knn"]["rate_hz"]

    def frames(self, sound: Sound) -> FrameStream:
        own = self.settings["knn"]
        framing = {key: own[key] for key in ("rate_hz", "window_samples", "hop_samples")}
        return descriptors(sound, ["level", *own["features"]], **framing)

    def vectors(self, windows: Iterable[np.ndarray]) -> np.ndarray:
        """A row a window, from its frames within `range_db` of the loudest."""
        own = self.settings["knn"]
        loud = (_loud_features(frames, own["range_db"]) for frames in windows)
        rows = np.array([summarise(frames, own["statistics"]) for frames in loud], float)
        # Variances span orders of magnitude, so on a linear scale a few clips would set it.
        is_variance = np.repeat(
            [name.endswith("variance") for name in own["statistics"]], rows.shape[1] // len(own["statistics"])
        )
        rows[:, is_variance] = np.log(rows[:, is_variance] + VARIANCE_FLOOR)
        return rows

    def _learn(self, vectors: np.ndarray, activity: np.ndarray) -> Arrays:
        scaling = fit_scaling(vectors, activity, self.settings["knn"]["scaling"])
        return scaling | {"examples": (vectors - scaling["origin"]) * scaling["scale"], "activity": activity}

    def _neighbours(self, arrays: Arrays, vectors: np.ndarray, k: int) -> np.ndarray:
        """The activities of each vector's nearest examples, the nearest first."""
        own = self.settings["knn"]
        search = NearestNeighbors(algorithm="brute", metric=own["distance"], p=own["p"]).fit(
            arrays["examples"]
        )
        scaled = (vectors - arrays["origin"]) * arrays["scale"]
        return arrays["activity"][search.kneighbors(scaled, min(k, len(arrays["activity"])), False)]

    def fit(self, training: Training) -> Self:
        kept = balanced_sample(training.activity, MAX_EXAMPLES)
        vectors = self.vectors(training.windows)[kept]
        activity = training.activity[kept]
        counts = np.bincount(activity)
        own = self.settings["knn"]
        # A larger K would let the other classes outvote the smallest wherever it lies.
        candidates = [k for k in sorted(own["k"]) if k < counts.min()] or [min(own["k"])]
        right = np.zeros((len(candidates), len(kept)))
        for held in held_out_masks(activity, training.recording[kept], own["folds"]):
            nearest = self._neighbours(
                self._learn(vectors[~held], activity[~held]), vectors[held], candidates[-1]
            )
            right[:, held] = [
                _vote(nearest[:, :k], len(counts)).activity == activity[held] for k in candidates
            ]
        accuracy = right @ (1 / (len(counts) * counts[activity]))
        self.arrays_ = self._learn(vectors, activity) | {
            "k": np.array(candidates[np.argmax(accuracy.round(9))]),
            "k_tried": np.array(candidates),
            "k_accuracy": accuracy,
        }
        return self

    def classify(self, vectors: np.ndarray) -> Prediction:
        nearest = self._neighbours(self.arrays_, vectors, int(self.arrays_["k"]))
        return _vote(nearest, int(self.arrays_["activity"].max()) + 1)

    def predict(self, windows: Iterable[np.ndarray]) -> Prediction:
        return self.classify(self.vectors(windows))


def _vote(nearest: np.ndarray, n_activities: int) -> Prediction:
    """The commonest activity in each row. A tie goes to the one with the nearest example."""
    rows = np.arange(len(nearest))
    votes = np.eye(n_activities)[nearest].sum(axis=1)
    winner = nearest[rows, np.argmax(votes[rows[:, None], nearest], axis=1)]
    return Prediction(winner, (votes[rows, winner] + 0.5) / (nearest.shape[1] + 1))
