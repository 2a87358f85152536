"""The registry of methods. It names modules without importing them, so that start-up stays quick."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sitesound.methods.base import Method


class Entry(NamedTuple):
    module: str
    class_name: str
    title: str
    sections: tuple[str, ...]  # The keys of config.yaml that the method reads.
    model_window_s: float | None = None  # Its models' default, if it can resolve less than a second.

    def load(self) -> "type[Method]":
        return getattr(import_module(self.module), self.class_name)


DEFAULT_METHOD = "foreground"
_FRAME_SVM = ("denoise", "stft", "svm", "frame_svm")

METHODS = {
    "svm_only": Entry("sitesound.methods.frame_svm", "SvmOnly", "SVM only", _FRAME_SVM),
    "svm_filtered": Entry("sitesound.methods.frame_svm", "SvmFiltered", "SVM with filtering", _FRAME_SVM),
    "cluster_histogram": Entry(
        "sitesound.methods.cluster_histogram",
        "ClusterHistogram",
        "Cluster histogram",
        ("denoise", "stft", "svd", "kmeans", "svm"),
    ),
    "knn": Entry("sitesound.methods.knn", "Knn", "KNN", ("knn",)),
    "foreground": Entry(
        "sitesound.methods.foreground.method",
        "Foreground",
        "Foreground (ours)",
        ("window_s", "foreground"),
        0.25,
    ),
    "embedding": Entry(
        "sitesound.methods.embedding.method",
        "Embedding",
        "Pretrained embedding",
        ("window_s", "embedding"),
        0.25,
    ),
}
