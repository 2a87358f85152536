"""How far audio is from the training audio.

Novelty is the logarithm of a distance to the nearest training example, over the distance that is usual
between one part of the training audio and the rest. So it is about 0 on more of the same.
"""

import numpy as np

from sitesound.methods.base import Arrays
from sitesound.methods.folds import balanced_sample, take_folds
from sitesound.methods.kernels import squared_distances

MAX_EXAMPLES = 400
FOLDS = 5
OVERLAPPING_ROWS = 2


def nearest_distance(rows: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """From each of (rows, features) to the nearest of (examples, features). It is never quite 0."""
    return np.sqrt(squared_distances(rows, examples).min(axis=1) + 1e-4)


def fit_novelty(rows: np.ndarray, activity: np.ndarray, take: np.ndarray) -> Arrays:
    """`rows` are in order of time, and scaled so that unrelated sounds are about 1 apart."""
    kept = balanced_sample(activity, MAX_EXAMPLES)
    examples = rows[kept].astype(np.float32)
    folds = take_folds(activity[kept], take[kept], FOLDS)
    # Rows next to each other describe much the same audio, whichever folds they are in.
    apart = (folds[:, None] != folds) & (np.abs(kept[:, None] - kept) > OVERLAPPING_ROWS)
    squared = np.where(apart, squared_distances(examples, examples), np.inf).min(axis=1)
    distances = np.where(apart.any(axis=1), np.sqrt(squared + 1e-4), 1)
    usual = np.empty(len(kept), np.float32)
    for members in (activity[kept] == value for value in np.unique(activity)):
        usual[members] = np.median(distances[members])
    return {"known_examples": examples, "known_usual": usual}


def judge_novelty(arrays: Arrays, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's distance to the training audio, and its novelty."""
    squared = squared_distances(rows, arrays["known_examples"])
    nearest = squared.argmin(axis=1)
    distance = np.sqrt(squared[np.arange(len(rows)), nearest] + 1e-4)
    return distance, np.log(distance / arrays["known_usual"][nearest])
