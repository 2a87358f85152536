"""The truncated SVD of the spectrogram X = U Sigma V^T (section 3.2), from its Gram matrix."""

from collections.abc import Iterable

import numpy as np

from sitesound.methods.base import Arrays


def gram_matrix(windows: Iterable[np.ndarray]) -> np.ndarray:
    """X X^T, of shape (bins, bins), summed over windows of shape (frames, bins)."""
    gram = None
    for frames in windows:
        if gram is None:
            gram = np.zeros((frames.shape[1],) * 2)
        gram += frames.T @ frames
    assert gram is not None, "there are no training windows"
    return gram


def fit_basis(gram: np.ndarray, *, rank: int) -> Arrays:
    """All singular values, and `projection` = U inv(Sigma), of shape (bins, rank)."""
    eigenvalues, vectors = np.linalg.eigh(gram)
    singular_values = np.sqrt(np.maximum(eigenvalues[::-1], 0))
    basis = vectors[:, ::-1][:, :rank]
    basis = basis * np.sign(basis[np.abs(basis).argmax(axis=0), np.arange(basis.shape[1])])
    kept = singular_values[:rank]
    # Directions at the level of float32 rounding hold no sound, and must not be scaled up.
    inverse = np.divide(1, kept, out=np.zeros_like(kept), where=kept > max(kept[0] * 1e-4, 1e-12))
    return {"singular_values": singular_values, "projection": (basis * inverse).astype(np.float32)}


def project(windows: Iterable[np.ndarray], projection: np.ndarray) -> np.ndarray:
    """The rows of the truncated V, one a frame."""
    return np.concatenate([frames @ projection for frames in windows])
