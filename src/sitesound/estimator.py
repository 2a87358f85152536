"""Any method as a scikit-learn classifier of clips."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from sitesound.config import Changes, load_settings, read_changes
from sitesound.corpus.frames import training_corpus
from sitesound.corpus.window_tables import machine_windows
from sitesound.dsp.framing import cut_windows
from sitesound.errors import InputError
from sitesound.evaluation.clips import CLIP_WINDOW_S, clip_votes
from sitesound.inputs.arrays import as_sound, machine_of_sounds
from sitesound.inputs.windows import window_edges
from sitesound.methods import DEFAULT_METHOD, METHODS, method_entry
from sitesound.methods.base import NO_ACTIVITY, Prediction
from sitesound.methods.contract import checked_prediction
from sitesound.settings import Settings, merged
from sitesound.sound import Sound


def _without_effect() -> set[str]:
    """A search over these would try the same classifier again and again. A clip's window is fixed."""
    of_methods = {key for entry in METHODS.values() for key in entry.sections} - {"window_s"}
    return set(Settings.__annotations__) - of_methods - {"plugins"}


class ClipClassifier(ClassifierMixin, BaseEstimator):
    """Gives each clip one of the training classes, and never `unknown`.

    X has an entry a clip: a path, a Sound, or an array of samples at `rate` Hz. Lengths may differ.
    `config` changes the default settings. `set_params` also takes single ones, such as `kmeans__clusters`.
    """

    def __init__(
        self, method: str = DEFAULT_METHOD, *, rate: int | None = None, config: Changes = None, seed: int = 0
    ) -> None:
        self.method = method
        self.rate = rate
        self.config = config
        self.seed = seed

    def set_params(self, **params: Any) -> Self:
        """Names that are no arguments of `__init__` go into `config`, and `fit` checks them."""
        own = self.get_params(deep=False)
        super().set_params(**{name: value for name, value in params.items() if name in own})
        for name in (name for name in params if name not in own):
            keys = name.removeprefix("config__").split("__")
            if keys[0] in _without_effect():
                raise ValueError(f"{name} is no setting of a method, so it has no effect on ClipClassifier")
            change = params[name]
            for key in reversed(keys):
                change = {key: change}
            self.config = merged(read_changes(self.config), change)
        return self

    def fit(self, X: Iterable[Any], y: Any) -> Self:
        settings = merged(load_settings(self.config), {"window_s": CLIP_WINDOW_S})
        settings["activities"] = {}
        method = method_entry(self.method).load()(settings, seed=self.seed)
        check_classification_targets(y)
        classes, numbers = np.unique(column_or_1d(y), return_inverse=True)
        # As names, the classes' numbers keep their order, and none can be taken for another or for `unknown`.
        names = [f"class {number:06}" for number in numbers]
        table = machine_windows(machine_of_sounds("clips", self._sounds(X), names, settings))
        every = np.ones(len(table), bool)
        _, training = training_corpus(table, method, every).training(every)
        method.fit(training)
        self.classes_ = classes
        self.method_ = method
        self.rate_hz_ = training.rate_hz
        return self

    def predict(self, X: Iterable[Any]) -> np.ndarray:
        check_is_fitted(self)
        recording = []
        parts = []
        for number, sound in enumerate(self._sounds(X)):
            frames = self.method_.frames_within(sound, self.rate_hz_)
            own = list(cut_windows(frames, window_edges(sound.duration_s, CLIP_WINDOW_S)))
            given = self.method_.predict_apart(own)
            parts.append(checked_prediction(given, len(own), len(self.classes_), type(self.method_).__name__))
            recording += [number] * len(own)
        named = Prediction.joined(parts)
        if (named.activity == NO_ACTIVITY).any():
            raise InputError(f"the method '{self.method}' gave no class for a clip, and a classifier must")
        votes = pd.DataFrame(
            {"recording": recording, "predicted": named.activity, "confidence": named.confidence}
        )
        return self.classes_[clip_votes(votes)["predicted"].to_numpy()]

    def _sounds(self, X: Iterable[Any]) -> list[Sound]:
        if isinstance(X, pd.DataFrame):  # A column of paths, or a row of samples a clip.
            X = X.iloc[:, 0] if X.shape[1] == 1 else X.to_numpy()
        sounds = [as_sound(clip, self.rate) for clip in X]
        if not sounds:
            raise InputError("X holds no clip")
        return sounds
