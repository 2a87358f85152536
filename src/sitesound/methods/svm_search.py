"""Choose the SVM's C and gamma by cross-validation, and train it (section 3.4)."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from sitesound.methods.base import Arrays
from sitesound.methods.folds import balanced_sample, blocked_folds
from sitesound.methods.kernels import rbf, squared_distances
from sitesound.methods.svm import solve, vote
from sitesound.settings.methods import SvmSettings

TIE_DECIMALS = 9


class Point(NamedTuple):
    log2_c: int
    log2_gamma: int


def _kernel(base: np.ndarray, log2_gamma: int, settings: SvmSettings) -> np.ndarray:
    """`base` holds squared distances for the RBF kernel, and products for the linear one."""
    return rbf(base, 2.0**log2_gamma) if settings["kernel"] == "rbf" else base


class _Search:
    """The best of a coarse grid, then uphill through its neighbours. `base` is (examples, examples)."""

    def __init__(
        self, base: np.ndarray, activity: np.ndarray, folds: np.ndarray, settings: SvmSettings
    ) -> None:
        self.activity = activity
        self.held_masks = [folds == fold for fold in np.unique(folds)]
        self.kernel = lru_cache(3)(lambda log2_gamma: _kernel(base, log2_gamma, settings).astype(np.float32))
        self.settings = settings
        self.low, self.high = settings["log2_range"]
        self.scores: dict[Point, float] = {}

    def best(self) -> Point:
        step = min(self.settings["coarse_step"], self.high - self.low + 1)
        coarse = range(self.low + step // 2, self.high + 1, step)
        best = self._best_of(self._grid(coarse, coarse))
        while True:
            neighbours = self._grid(self._around(best.log2_c), self._around(best.log2_gamma))
            better = self._best_of([best, *neighbours])
            if better == best:
                return best
            best = better

    def _around(self, exponent: int) -> range:
        return range(max(self.low, exponent - 1), min(self.high, exponent + 1) + 1)

    def _grid(self, log2_c: Iterable[int], log2_gamma: Iterable[int]) -> list[Point]:
        is_rbf = self.settings["kernel"] == "rbf"
        return [Point(*point) for point in product(log2_c, log2_gamma if is_rbf else [0])]

    def _remoteness(self, point: Point) -> float:
        """Easy data ties over much of the grid, whose corners generalise worst."""
        middle = (self.low + self.high) / 2
        return (point.log2_c - middle - 2) ** 2 + (point.log2_gamma - middle) ** 2

    def _best_of(self, points: list[Point]) -> Point:
        """Of equals, the least remote. Those come first, so each later one must do better to count."""
        ordered = sorted(points, key=self._remoteness)
        for point in ordered:
            if point not in self.scores:
                rivals = [other for other in self.scores if self._remoteness(other) < self._remoteness(point)]
                to_beat = max((self.scores[rival] for rival in rivals), default=-1)
                to_match = max(self.scores.values(), default=-1)
                self.scores[point] = self._score(point, to_beat, to_match)
        return max(ordered, key=self.scores.__getitem__)

    def _score(self, point: Point, to_beat: float, to_match: float) -> float:
        """Mean recall over the classes, or -1 as soon as the errors so far rule the point out."""
        kernel = self.kernel(point.log2_gamma)
        counts = np.bincount(self.activity)
        cost = 1 / (len(counts) * counts[self.activity])  # Of an error on each example.
        reachable = 1.0
        for held in self.held_masks:
            if round(reachable, TIE_DECIMALS) <= to_beat or round(reachable, TIE_DECIMALS) < to_match:
                return -1
            is_wrong = self._predicted(kernel, held, 2.0**point.log2_c) != self.activity[held]
            reachable -= float(cost[held] @ is_wrong)
        return round(reachable, TIE_DECIMALS)

    def _predicted(self, kernel: np.ndarray, held: np.ndarray, c: float) -> np.ndarray:
        """The classes of the held examples. With one class left to train on, none is right."""
        from sitesound.methods.svm_trial import trial_margins

        counts = np.bincount(self.activity[~held], minlength=self.activity.max() + 1)
        classes = np.flatnonzero(counts)
        if len(classes) < 2:
            return np.full(held.sum(), -1)
        balance = counts.sum() / (len(classes) * np.maximum(counts, 1))  # So that the classes weigh equally.
        limit = np.where(held, 0, c * balance[self.activity])
        margins = []
        for first, second in combinations(classes, 2):
            in_pair = (self.activity == first) | (self.activity == second)
            used = in_pair | held
            own_kernel = kernel if used.all() else kernel[np.ix_(used, used)]
            sign = np.where(self.activity[used] == first, 1.0, -1.0)
            margins.append(trial_margins(own_kernel, sign, (limit * in_pair)[used])[held[used]])
        winner, _ = vote(np.transpose(margins), len(classes))
        return classes[winner]


def fit_svm(
    features: np.ndarray,
    activity: np.ndarray,
    recording: np.ndarray,
    settings: SvmSettings,
    *,
    distance_unit: float = 1.0,
) -> Arrays:
    """The arrays of an `Svm`, from features of shape (examples, features) in order of time.

    Gamma is relative to `distance_unit`.
    """
    is_rbf = settings["kernel"] == "rbf"
    kept = balanced_sample(activity, settings["train_size"])
    features = features[kept].astype(np.float64)
    activity = activity[kept]
    base = squared_distances(features, features) if is_rbf else features @ features.T
    base /= distance_unit

    sample = balanced_sample(activity, settings["search_size"])
    folds = blocked_folds(activity[sample], recording[kept][sample], settings["folds"])
    search = _Search(base[np.ix_(sample, sample)], activity[sample], folds, settings)
    best = search.best()

    weights, intercepts = solve(_kernel(base, best.log2_gamma, settings), activity, 2.0**best.log2_c)
    is_support = weights.any(axis=1)
    return {
        "support_vectors": (features[is_support] / np.sqrt(distance_unit)).astype(np.float32),
        "input_scale": np.array(distance_unit**-0.5, np.float32),
        "weights": weights[is_support].astype(np.float32),
        "intercepts": intercepts.astype(np.float32),
        "is_rbf": np.array(is_rbf),
        "log2_c": np.array(best.log2_c),
        "log2_gamma": np.array(best.log2_gamma),
        "n_classes": np.array(activity.max() + 1),
        "search_accuracy": np.array(search.scores[best]),
    }
