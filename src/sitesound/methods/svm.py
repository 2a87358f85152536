"""The support vector machine (section 3.4): trained by LIBSVM, and applied by matrix products."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import combinations, product

import numpy as np

from sitesound.methods.base import Arrays
from sitesound.methods.folds import balanced_sample, blocked_folds
from sitesound.settings.methods import SvmSettings

ROWS_PER_PRODUCT = 512


def squared_distances(a: np.ndarray, b: np.ndarray, b_norms: np.ndarray | None = None) -> np.ndarray:
    distances = (-2 * a) @ b.T
    distances += np.einsum("ij,ij->i", a, a)[:, None]
    distances += np.einsum("ij,ij->i", b, b) if b_norms is None else b_norms
    return np.maximum(distances, 0, out=distances)


def rbf(distances: np.ndarray, gamma: float) -> np.ndarray:
    return np.exp(np.maximum(distances * -gamma, -60))  # The floor avoids denormals, which are slow.


def _solve(kernel: np.ndarray, activity: np.ndarray, c: float) -> tuple[np.ndarray, np.ndarray]:
    """Weights (examples, pairs of classes) and intercepts. A positive margin favours a pair's first class."""
    from sklearn import config_context
    from sklearn.svm import SVC

    counts = np.bincount(activity)
    balance = len(activity) / (len(counts) * counts[activity])
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svc = SVC(C=c, kernel="precomputed", random_state=0).fit(kernel, activity, sample_weight=balance)
    weights = np.zeros((len(activity), len(svc.intercept_)))
    owner = activity[svc.support_]
    for pair, (i, j) in enumerate(combinations(range(len(counts)), 2)):
        weights[svc.support_[owner == i], pair] = svc.dual_coef_[j - 1, owner == i]
        weights[svc.support_[owner == j], pair] = svc.dual_coef_[i, owner == j]
    sign = -1 if len(counts) == 2 else 1  # scikit-learn flips LIBSVM's sign for two classes.
    return sign * weights, sign * svc.intercept_


def _vote(margins: np.ndarray, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """The class that wins most pairs, and its smallest margin over another."""
    table = np.full((len(margins), n_classes, n_classes), np.inf)
    first, second = np.triu_indices(n_classes, 1)
    table[:, first, second] = margins
    table[:, second, first] = -margins
    smallest = table.min(axis=2)
    winner = np.argmax((table > 0).sum(axis=2) + 0.4 * np.tanh(smallest), axis=1)
    return winner, smallest[np.arange(len(winner)), winner]


def _cross_validate(kernel: np.ndarray, activity: np.ndarray, folds: np.ndarray, c: float) -> float:
    """Mean recall over the classes."""
    counts = np.bincount(activity)
    correct = np.zeros(len(activity))
    for held in (folds == fold for fold in np.unique(folds)):
        classes, kept_activity = np.unique(activity[~held], return_inverse=True)
        if len(classes) > 1:
            columns = kernel[:, ~held]
            weights, intercepts = _solve(columns[~held], kept_activity, c)
            winner, _ = _vote(columns[held] @ weights + intercepts, len(classes))
            correct[held] = classes[winner] == activity[held]
    return float(np.mean(np.bincount(activity, correct) / counts))


def _search(
    score: Callable[[int, int], float], low: int, high: int, step: int, *, is_rbf: bool
) -> tuple[int, int]:
    """Exponents of C and gamma: the best of a coarse grid, then uphill through its neighbours."""
    coarse = range(low + step // 2, high + 1, step)
    middle = (low + high) / 2

    def rank(point: tuple[int, int]) -> tuple[float, float]:
        # Easy data ties over much of the grid, whose corners generalise worst.
        return round(score(*point), 9), -((point[0] - middle - 2) ** 2 + (point[1] - middle) ** 2)

    best = max(product(coarse, coarse if is_rbf else [0]), key=rank)
    previous = None
    while best != previous:
        c, gamma = (range(max(low, value - 1), min(high, value + 1) + 1) for value in best)
        previous = best
        best = max([best, *product(c, gamma if is_rbf else [0])], key=rank)
    return best


def fit_svm(
    features: np.ndarray,
    activity: np.ndarray,
    recording: np.ndarray,
    settings: SvmSettings,
    *,
    distance_unit: float = 1.0,
) -> Arrays:
    """Choose C and gamma by blocked cross-validation, then train. Gamma is relative to `distance_unit`."""
    is_rbf = settings["kernel"] == "rbf"
    kept = balanced_sample(activity, settings["train_size"])
    features = features[kept].astype(np.float64)
    activity = activity[kept]
    recording = recording[kept]
    base = (squared_distances(features, features) if is_rbf else features @ features.T) / distance_unit

    def kernel(values: np.ndarray, log2_gamma: int) -> np.ndarray:
        return rbf(values, 2.0**log2_gamma) if is_rbf else values

    sample = balanced_sample(activity, settings["search_size"])
    folds = blocked_folds(activity[sample], recording[sample], settings["folds"])
    sample_base = base[np.ix_(sample, sample)]

    @cache
    def score(log2_c: int, log2_gamma: int) -> float:
        return _cross_validate(kernel(sample_base, log2_gamma), activity[sample], folds, 2.0**log2_c)

    low, high = settings["log2_range"]
    log2_c, log2_gamma = _search(
        score, low, high, min(settings["coarse_step"], high - low + 1), is_rbf=is_rbf
    )
    weights, intercepts = _solve(kernel(base, log2_gamma), activity, 2.0**log2_c)
    support = weights.any(axis=1)
    return {
        "support_vectors": (features[support] / np.sqrt(distance_unit)).astype(np.float32),
        "input_scale": np.array(distance_unit**-0.5, np.float32),
        "weights": weights[support].astype(np.float32),
        "intercepts": intercepts.astype(np.float32),
        "is_rbf": np.array(is_rbf),
        "log2_c": np.array(log2_c),
        "log2_gamma": np.array(log2_gamma),
        "n_classes": np.array(activity.max() + 1),
        "search_accuracy": np.array(score(log2_c, log2_gamma)),
    }


class Svm:
    """Applies the arrays of `fit_svm`, with no need of scikit-learn."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.arrays = arrays
        self.vectors = arrays["support_vectors"]
        self.norms = np.einsum("ij,ij->i", self.vectors, self.vectors)
        self.n_classes = int(arrays["n_classes"])

    def _margins(self, features: np.ndarray) -> np.ndarray:
        scaled = features.astype(np.float32) * self.arrays["input_scale"]
        if self.arrays["is_rbf"]:
            gamma = 2.0 ** int(self.arrays["log2_gamma"])
            kernel = rbf(squared_distances(scaled, self.vectors, self.norms), gamma)
        else:
            kernel = scaled @ self.vectors.T
        return kernel @ self.arrays["weights"] + self.arrays["intercepts"]

    def classify(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The class of each row, and an uncalibrated confidence from 0 to 1."""
        starts = range(0, len(features), ROWS_PER_PRODUCT)
        margins = np.concatenate([self._margins(features[at : at + ROWS_PER_PRODUCT]) for at in starts])
        winner, margin = _vote(margins, self.n_classes)
        return winner, 0.5 + 0.5 * np.tanh(margin)
