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


def take_folds(activity: np.ndarray, take: np.ndarray, n_folds: int) -> np.ndarray:
    """The fold of each example. An activity with several takes has each take whole in one fold.

    A take that holds several activities is in the same fold for all of them. An activity with one take is
    cut into blocks of time.
    """
    folds = blocked_folds(activity, np.zeros(len(activity), int), n_folds)
    members = [np.flatnonzero(activity == value) for value in np.unique(activity)]
    fold_of_take: dict[int, int] = {}
    # The activities with the fewest takes choose first, since they can least afford two in one fold.
    for own in sorted(members, key=lambda own: len(np.unique(take[own]))):
        takes, position, sizes = np.unique(take[own], return_inverse=True, return_counts=True)
        if len(takes) == 1:
            continue
        assigned = np.array([fold_of_take.get(number, -1) for number in takes.tolist()])
        filled = np.bincount(assigned[assigned >= 0], sizes[assigned >= 0], n_folds)
        for index in np.flatnonzero(assigned < 0):
            assigned[index] = fold_of_take[int(takes[index])] = int(filled.argmin())
            filled[assigned[index]] += sizes[index]
        folds[own] = assigned[position]
    return folds


def held_out_masks(activity: np.ndarray, recording: np.ndarray, n_folds: int) -> Iterator[np.ndarray]:
    """The mask of each blocked fold that leaves some examples to train on."""
    folds = blocked_folds(activity, recording, n_folds)
    for fold in np.unique(folds):
        held = folds == fold
        if not held.all():
            yield held


def balanced_sample(activity: np.ndarray, size: int) -> np.ndarray:
    """Sorted indices of at most `size` examples: as many for each activity, spread evenly over it."""
    if len(activity) <= size:
        return np.arange(len(activity))
    groups = [np.flatnonzero(activity == value) for value in np.unique(activity)]
    quota = max(2, size // len(groups))
    spread = [group[np.linspace(0, len(group) - 1, min(quota, len(group))).astype(int)] for group in groups]
    return np.sort(np.concatenate(spread))
