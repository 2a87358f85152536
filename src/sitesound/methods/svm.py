"""The support vector machine (section 3.4): trained by LIBSVM, and applied by matrix products."""

from functools import cache
from itertools import combinations

import numpy as np

from sitesound.methods.base import Arrays
from sitesound.methods.kernels import bounded_exp

ROWS_PER_PRODUCT = 512


def solve(kernel: np.ndarray, activity: np.ndarray, c: float) -> tuple[np.ndarray, np.ndarray]:
    """Weights (examples, pairs of classes) and intercepts. A positive margin favours a pair's first class.

    `kernel` is float64, of shape (examples, examples). The classes weigh equally.
    """
    from sklearn import config_context
    from sklearn.svm import SVC

    counts = np.bincount(activity)
    balance = len(activity) / (len(counts) * counts[activity])
    with config_context(assume_finite=True):
        svc = SVC(C=c, kernel="precomputed", random_state=0).fit(kernel, activity, sample_weight=balance)
    sign = -1 if len(counts) == 2 else 1  # scikit-learn flips LIBSVM's sign for two classes.
    support = svc.support_
    coefficients = sign * svc.dual_coef_
    intercepts = sign * svc.intercept_
    weights = np.zeros((len(activity), len(intercepts)))
    owner = activity[support]
    for pair, (first, second) in enumerate(combinations(range(len(counts)), 2)):
        weights[support[owner == first], pair] = coefficients[second - 1, owner == first]
        weights[support[owner == second], pair] = coefficients[first, owner == second]
    return weights, intercepts


@cache
def _pairs(n_classes: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(n_classes, 1)


def vote(margins: np.ndarray, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """For margins of shape (rows, pairs): the class that wins most pairs, and its smallest margin."""
    table = np.full((len(margins), n_classes, n_classes), np.inf)
    first, second = _pairs(n_classes)
    table[:, first, second] = margins
    table[:, second, first] = -margins
    smallest = table.min(axis=2)
    wins = (table > 0).sum(axis=2)
    winner = np.argmax(wins + 0.4 * np.tanh(smallest), axis=1)  # The margin only breaks ties.
    return winner, smallest[np.arange(len(winner)), winner]


class Svm:
    """Applies the arrays of `fit_svm`, with no need of scikit-learn."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.n_classes = int(arrays["n_classes"])
        self.vectors = arrays["support_vectors"]  # (vectors, features)
        if arrays["is_rbf"]:
            # With these two more columns, one product gives -gamma |x - v|^2 = gamma (2 x.v - x.x - v.v).
            norms = np.einsum("ij,ij->i", self.vectors, self.vectors)
            gamma = 2.0 ** int(arrays["log2_gamma"])
            self.vectors = gamma * np.column_stack([2 * self.vectors, -np.ones_like(norms), -norms])

    def _margins(self, features: np.ndarray) -> np.ndarray:
        scaled = features.astype(np.float32) * self.arrays["input_scale"]
        if self.arrays["is_rbf"]:
            norms = np.einsum("ij,ij->i", scaled, scaled)
            kernel = bounded_exp(np.column_stack([scaled, norms, np.ones_like(norms)]) @ self.vectors.T)
        else:
            kernel = scaled @ self.vectors.T
        return kernel @ self.arrays["weights"] + self.arrays["intercepts"]

    def classify(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The class of each row, and an uncalibrated confidence from 0 to 1."""
        starts = range(0, len(features), ROWS_PER_PRODUCT)
        margins = np.concatenate([self._margins(features[at : at + ROWS_PER_PRODUCT]) for at in starts])
        winner, margin = vote(margins, self.n_classes)
        return winner, 0.5 + 0.5 * np.tanh(margin)
