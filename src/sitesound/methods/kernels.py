"""Distances between rows, and the radial basis function of them."""

import numpy as np

LOWEST_EXPONENT = -60  # Below this a kernel's values would be denormal, which is slow.


def squared_distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Of shape (rows, others)."""
    distances = rows @ others.T
    distances *= -2
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", others, others)
    return np.maximum(distances, 0, out=distances)


def bounded_exp(exponents: np.ndarray) -> np.ndarray:
    """An RBF kernel's values from their exponents, in place."""
    np.clip(exponents, LOWEST_EXPONENT, 0, out=exponents)
    return np.exp(exponents, out=exponents)


def rbf(squared: np.ndarray, gamma: float) -> np.ndarray:
    return bounded_exp(squared * -gamma)
