"""Tell what a construction machine is doing from its sound. docs/python.md shows these names in use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sitesound.api import *  # noqa: F403
    from sitesound.estimator import ClipClassifier as ClipClassifier

_HOMES = {
    "api": ("compare", "crossval", "evaluate", "predict", "train"),
    "dsp.descriptors": ("descriptors",),
    "dsp.framing": ("FrameStream",),
    "dsp.stft": ("spectrogram",),
    "errors": ("InputError",),
    "estimator": ("ClipClassifier",),
    "inputs.audio": ("AudioFile",),
    "methods.base": ("Method", "Prediction", "Training"),
    "methods.plugins": ("register",),
    "models.model": ("Model",),
    "models.site": ("SiteModel",),
    "models.timeline": ("Span", "Timeline"),
    "sound": ("Samples", "Sound"),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    """A name is imported when it is first used, so that the command and the jobs start quickly."""
    if name == "api":
        return import_module("sitesound.api")
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"sitesound.{module}"), name)
    raise AttributeError(f"module 'sitesound' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted(__all__)
