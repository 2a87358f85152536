"""Cross-validation folds made of whole files or blocks of time, never of shuffled frames."""

from collections.abc import Iterator

import numpy as np


def blocked_folds(activity: np.ndarray, recording: np.ndarray, n_folds: int) -> np.ndarray:
    """The fold of each example, for examples in order of time.

    Each activity is cut into consecutive blocks. The cuts fall between files where it has enough of them.
    """
    folds = np.zeros(len(activity), int)
    for members in (np.flatnonzero(activity == value) for value in np.unique(activity)):
        files, file_rank = np.unique(recording[members], return_inverse=True)
        rank = file_rank if len(files) >= n_folds else np.arange(len(members))
        folds[members] = rank * min(n_folds, rank.max() + 1) // (rank.max() + 1)
    return folds


def held_out_masks(activity: np.ndarray, recording: np.ndarray, n_folds: int) -> Iterator[np.ndarray]:
    """The mask of each blocked fold that leaves some examples to train on."""
    folds = blocked_folds(activity, recording, n_folds)
    return (held for fold in np.unique(folds) if not (held := folds == fold).all())


def balanced_sample(activity: np.ndarray, size: int) -> np.ndarray:
    """Sorted indices of at most `size` examples: as many for each activity, spread evenly over it."""
    if len(activity) <= size:
        return np.arange(len(activity))
    groups = [np.flatnonzero(activity == value) for value in np.unique(activity)]
    quota = max(2, size // len(groups))
    spread = [group[np.linspace(0, len(group) - 1, min(quota, len(group))).astype(int)] for group in groups]
    return np.sort(np.concatenate(spread))
