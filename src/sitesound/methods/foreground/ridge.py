"""Evidence from summaries, by kernel ridge regression. It carries steady sounds and clips."""

import numpy as np

from sitesound.methods.base import Arrays
from sitesound.methods.decoding import softmax
from sitesound.methods.folds import balanced_sample, take_folds
from sitesound.methods.kernels import rbf, squared_distances

RIDGE = 1.0
# On another take some features are far off for reasons that have nothing to do with the activity. Limiting
# each, in standard deviations, and comparing only directions keeps those few from deciding.
LIMIT = 2.0
MAX_EXAMPLES = 1000
FOLDS = 5
SHARPNESS_GRID = np.array([0, *np.geomspace(0.5, 24, 16)])
UNTESTED_SHARPNESS = 8.0


def _embedded(arrays: Arrays, summaries: np.ndarray) -> np.ndarray:
    scaled = (summaries[:, : len(arrays["summary_centre"])] - arrays["summary_centre"]) * arrays[
        "summary_scale"
    ]
    limited = np.clip(scaled, -arrays["summary_limit"], arrays["summary_limit"])
    if not arrays["summary_by_direction"]:
        return limited
    return limited / (np.linalg.norm(limited, axis=1, keepdims=True) + 1e-6)


def _kernel(rows: np.ndarray, examples: np.ndarray) -> np.ndarray:
    return rbf(squared_distances(rows, examples), 1)


def _solve(kernel: np.ndarray, activity: np.ndarray, n_activities: int) -> np.ndarray:
    """Dual weights, of shape (examples, activities), with every activity weighing the same."""
    counts = np.bincount(activity)[activity]
    targets = np.eye(n_activities)[activity] - 1 / n_activities
    return np.linalg.solve(kernel + np.diag(RIDGE * counts / counts.mean()), targets)


def _sharpness(kernel: np.ndarray, activity: np.ndarray, folds: np.ndarray) -> float:
    """The factor that makes held-out scores the likeliest log-probabilities: 0 if they are at chance.

    `kernel` is (examples, examples).
    """
    counts = np.bincount(activity)
    if counts.min() < FOLDS:  # There is nothing to hold out, and nothing speaks against the summary.
        return UNTESTED_SHARPNESS
    scores = np.zeros((len(activity), len(counts)))
    for held in (folds == fold for fold in np.unique(folds)):
        if not held.all():
            weights = _solve(kernel[np.ix_(~held, ~held)], activity[~held], len(counts))
            scores[held] = kernel[np.ix_(held, ~held)] @ weights
    rows = np.arange(len(activity))
    fits = [
        np.log(softmax(factor * scores)[rows, activity] + 1e-2) @ (1 / counts[activity])
        for factor in SHARPNESS_GRID
    ]
    return float(SHARPNESS_GRID[np.argmax(fits)])


def fit_ridge(summaries: np.ndarray, activity: np.ndarray, take: np.ndarray, weights: np.ndarray) -> Arrays:
    """`summaries` are in order of time, and `weights` has an entry for each of their first columns."""
    kept = balanced_sample(activity, MAX_EXAMPLES)
    rows = summaries[kept, : len(weights)]
    activity = activity[kept]
    arrays = {
        "summary_centre": rows.mean(axis=0),
        "summary_scale": weights / (rows.std(axis=0) + np.float32(1e-2)),
        "summary_limit": LIMIT * weights,
        "summary_by_direction": np.array(True),
    }
    examples = _embedded(arrays, rows)
    kernel = _kernel(examples, examples).astype(np.float64)
    sharpness = _sharpness(kernel, activity, take_folds(activity, take[kept], FOLDS))
    dual = sharpness * _solve(kernel, activity, int(activity.max()) + 1)
    return arrays | {"summary_examples": examples, "summary_weights": dual.astype(np.float32)}


def judge_summaries(arrays: Arrays, summaries: np.ndarray) -> np.ndarray:
    """Log-likelihoods of shape (summaries, activities)."""
    return _kernel(_embedded(arrays, summaries), arrays["summary_examples"]) @ arrays["summary_weights"]
