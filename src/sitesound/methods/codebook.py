"""K-means on the SVD's features, and histograms of cluster membership (section 3.3)."""

import warnings
from collections.abc import Iterable

import numpy as np


def fit_codebook(features: np.ndarray, *, clusters: int, restarts: int, seed: int) -> np.ndarray:
    """Cluster centres, of shape (clusters, rank), the most populous first."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    kmeans = KMeans(min(clusters, len(features)), n_init=restarts, random_state=seed)
    with warnings.catch_warnings(
        action="ignore", category=ConvergenceWarning
    ):  # Silence has few distinct frames.
        kmeans.fit(features)
    sizes = np.bincount(kmeans.labels_, minlength=kmeans.n_clusters)
    return kmeans.cluster_centers_[np.argsort(-sizes, kind="stable")].astype(np.float32)


def nearest_cluster(features: np.ndarray, codebook: np.ndarray) -> np.ndarray:
    return np.argmax(features @ codebook.T - 0.5 * np.square(codebook).sum(axis=1), axis=1)


def histograms(windows: Iterable[np.ndarray], projection: np.ndarray, codebook: np.ndarray) -> np.ndarray:
    """The share of each window's frames in each cluster, of shape (windows, clusters)."""
    clusters = (nearest_cluster(frames @ projection, codebook) for frames in windows)
    return np.array([np.bincount(members, minlength=len(codebook)) / len(members) for members in clusters])
