"""The registry of methods. It names modules without importing them, so that start-up stays quick."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sitesound.errors import InputError

if TYPE_CHECKING:
    from sitesound.methods.base import Method


class Entry(NamedTuple):
    module: str
    class_name: str
    title: str
    sections: tuple[str, ...]  # The keys of config.yaml that the method reads.
    model_window_s: float | None = None  # Its models' default, if it can resolve less than a second.
    # The rest is for a user's own method.
    own_class: "type[Method] | None" = None
    defaults: Mapping[str, Any] = {}  # Of the section that has the method's name.
    plugin: str = ""  # The file or module that was loaded for it.
    files: tuple[Path, ...] = ()  # Its source: that of the class, and of the plugin.

    def load(self) -> "type[Method]":
        return self.own_class or getattr(import_module(self.module), self.class_name)


DEFAULT_METHOD = "foreground"
PAPERS_METHODS = ("svm_only", "svm_filtered", "cluster_histogram")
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


def method_entry(name: str) -> Entry:
    if name not in METHODS:
        raise InputError(
            f"'{name}' is not one of the methods {', '.join(METHODS)}; for one of your own, "
            "name its file with --plugin, or under plugins in the config"
        )
    return METHODS[name]


def method_title(name: str) -> str:
    """A user's method is shown by its name, so tables and figures need not import it."""
    return METHODS[name].title if name in METHODS else title_from_name(name)


def title_from_name(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")
