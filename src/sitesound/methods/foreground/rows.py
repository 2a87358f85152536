"""Small operations on arrays that have a row for each moment."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def padded(rows: np.ndarray, before: int, after: int) -> np.ndarray:
    """With the first and the last row repeated."""
    return np.concatenate([rows[:1].repeat(before, axis=0), rows, rows[-1:].repeat(after, axis=0)])


def delayed(rows: np.ndarray, lag: int) -> np.ndarray:
    return padded(rows, lag, 0)[: len(rows)] if lag else rows


def around(rows: np.ndarray, width: int) -> np.ndarray:
    """A view with a last axis of each row's `width` neighbours."""
    return sliding_window_view(padded(rows, width // 2, width // 2), width, axis=0)


def running_mean(rows: np.ndarray, width: int) -> np.ndarray:
    longer = padded(rows, width // 2, width // 2)
    first, *shifted = (longer[at : at + len(rows)] for at in range(width))
    return sum(shifted, first) / width


@cache
def pooling(length: int, width: int) -> np.ndarray:
    """The matrix, of shape (length, length / width), that averages each `width` neighbours."""
    return np.repeat(np.eye(length // width, dtype=np.float32) / width, width, axis=0)


def pool_columns(rows: np.ndarray, width: int) -> np.ndarray:
    """Means of neighbouring columns. A matrix product is several times as fast as `mean` here."""
    return rows @ pooling(rows.shape[1], width)


@cache
def detail(length: int, width: int) -> np.ndarray:
    """The matrix that takes the mean of its neighbours from each column."""
    near = np.abs(np.subtract.outer(np.arange(length), np.arange(length))) <= width // 2
    return (np.eye(length) - near / near.sum(axis=0)).astype(np.float32)


@cache
def range_means(edges: tuple[int, ...], length: int) -> np.ndarray:
    """The matrix, of shape (length, ranges), that averages the columns from each edge to the next."""
    inside = np.digitize(np.arange(length), edges)[:, None] == np.arange(1, len(edges))
    return (inside / inside.sum(axis=0)).astype(np.float32)
