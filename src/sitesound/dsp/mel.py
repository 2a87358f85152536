"""Mel bands and cosine transforms, as matrices that multiply spectra from the right."""

import numpy as np


def mel_filters(frequencies_hz: np.ndarray, *, bands: int, low_hz: float, top_hz: float) -> np.ndarray:
    """Triangles of height 1 on HTK's mel scale, of shape (bins, bands)."""
    edges = 700 * np.expm1(np.linspace(np.log1p(low_hz / 700), np.log1p(top_hz / 700), bands + 2))
    triangles = [np.interp(frequencies_hz, edges[band : band + 3], [0, 1, 0]) for band in range(bands)]
    return np.array(triangles, np.float32).T


def cosines(length: int) -> np.ndarray:
    """The orthonormal DCT-II, of shape (length, coefficients)."""
    basis = np.cos(np.outer(np.arange(length) + 0.5, np.arange(length)) * np.pi / length)
    return (basis / np.linalg.norm(basis, axis=0)).astype(np.float32)
