"""Tell what a construction machine is doing from its sound. docs/python.md shows these names in use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sitesound import api
    from sitesound.api import (
        AudioFile,
        FrameStream,
        InputError,
        Method,
        Model,
        Prediction,
        Samples,
        SiteModel,
        Sound,
        Span,
        Timeline,
        Training,
        compare,
        crossval,
        descriptors,
        evaluate,
        predict,
        register,
        spectrogram,
        train,
    )
    from sitesound.estimator import ClipClassifier

__all__ = [
    "AudioFile",
    "ClipClassifier",
    "FrameStream",
    "InputError",
    "Method",
    "Model",
    "Prediction",
    "Samples",
    "SiteModel",
    "Sound",
    "Span",
    "Timeline",
    "Training",
    "api",
    "compare",
    "crossval",
    "descriptors",
    "evaluate",
    "predict",
    "register",
    "spectrogram",
    "train",
]


def __getattr__(name: str) -> Any:
    """A name is imported when it is first used, so that the command and the jobs start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'sitesound' has no attribute '{name}'")
    if name == "ClipClassifier":
        return import_module("sitesound.estimator").ClipClassifier
    module = import_module("sitesound.api")
    return module if name == "api" else getattr(module, name)


def __dir__() -> list[str]:
    return sorted(__all__)
