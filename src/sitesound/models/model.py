"""A trained method with its classes, ready to label recordings."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from sitesound.dsp.framing import cut_windows
from sitesound.dsp.onsets import detect_onsets, segments
from sitesound.errors import InputError
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.bandwidth import held_rate_hz
from sitesound.inputs.windows import window_edges
from sitesound.methods import METHODS
from sitesound.methods.base import NO_ACTIVITY, Arrays, Method, Prediction
from sitesound.methods.contract import checked_prediction
from sitesound.methods.plugins import own_code_digest
from sitesound.methods.temporal import predict_together
from sitesound.models.calibration import calibrated
from sitesound.models.silence import Metered, Progress, silenced
from sitesound.models.storage import ONSETS, Stored, read_models, write_models
from sitesound.models.timeline import Timeline
from sitesound.paths import Location
from sitesound.settings import Settings
from sitesound.sound import Sound

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    method: str
    machine: str
    classes: list[str]
    settings: Settings
    rate_hz: int  # The lowest among the training recordings.
    calibration: list[float]
    validation: list[dict[str, Any]]  # For each activity: accuracy, ci_low, ci_high and n_windows.
    arrays: Arrays
    channel: int | None = None  # The one channel that all its training audio used, if there is one.
    one_take: Sequence[str] = ()  # The activities whose validation comes from a single take.
    trained_on: list[str] = field(default_factory=list)  # The `source_id` of each training recording.
    own_code: str = ""  # For a user's method, the digest of its files when the model was trained.

    def __repr__(self) -> str:
        return f"<Model of {self.machine!r} by {self.method}: {', '.join(self.classes)}>"

    @property
    def untested(self) -> list[str]:
        """The activities that had too little audio to cross-validate."""
        return [name for name in self.classes if all(row["activity"] != name for row in self.validation)]

    def stored(self) -> Stored:
        description = {
            field.name: getattr(self, field.name) for field in fields(self) if field.name != "arrays"
        }
        return Stored(description, self.arrays)

    def save(self, path: Location) -> None:
        write_models(Path(path), [self.stored()])

    @classmethod
    def load(cls, path: Location) -> Self:
        (description, arrays), *others = read_models(Path(path))
        if others:
            raise InputError(f"{path}: holds several machines; open it with SiteModel.load")
        return cls(**description, arrays=arrays)

    def fitted_method(self, *, onsets: bool = False) -> Method:
        method = METHODS[self.method].load()(self.settings)
        method.arrays_ = {
            name.removeprefix(ONSETS): array
            for name, array in self.arrays.items()
            if name.startswith(ONSETS) == onsets
        }
        return method

    def open(self, audio: Sound | Location) -> Sound:
        """A file is read on the channel that the model learned from, unless it has only one."""
        if isinstance(audio, np.ndarray):
            raise InputError("an array needs its rate: give Samples(array, rate), or use sitesound.predict")
        return audio if isinstance(audio, Sound) else AudioFile(audio, self.channel, unless_mono=True)

    def caveat(self, sound: Sound) -> str | None:
        """Why the labels of this sound cannot be trusted, if its rate is too low or the method was edited."""
        if self.own_code and own_code_digest(self.method) not in ("", self.own_code):
            return (
                f"the method '{self.method}' has been edited since this model was trained, so train it again"
            )
        needed_hz = min(self.rate_hz, self.fitted_method().full_band_rate_hz())
        if (held_hz := held_rate_hz(sound)) >= needed_hz:
            return None
        rate = (
            f"its rate is {held_hz} Hz"
            if held_hz == sound.rate
            else f"it sounds as if recorded at {held_hz} Hz"
        )
        return (
            f"{getattr(sound, 'path', 'the audio')}: {rate} and the model needs {needed_hz}, so the labels "
            "are unreliable; train again with a recording at this rate"
        )

    def predict(
        self, audio: Sound | Location, *, onsets: bool = False, progress: Progress | None = None
    ) -> Timeline:
        """Label a file or a sound in a stream, by windows or from each onset to the next.

        `progress` is called with the seconds of each block read.
        """
        return timelines([self], audio, onsets=onsets, progress=progress)[0]

    def timeline(self, prediction: Prediction, edges_s: np.ndarray, silent: np.ndarray) -> Timeline:
        """What the model makes of its method's prediction. `silent` has an entry a window."""
        class_name = METHODS[self.method].load().__name__
        prediction = checked_prediction(prediction, len(silent), len(self.classes), class_name)
        activity, confidence = silenced(prediction.activity, self._believed(prediction), silent, edges_s)
        return Timeline(self.classes, edges_s, activity, confidence)

    def _believed(self, prediction: Prediction) -> np.ndarray:
        """The chance that each label is right."""
        familiarity = 1 if prediction.familiarity is None else prediction.familiarity
        named = calibrated(prediction.confidence, self.calibration) * familiarity
        return np.where(prediction.activity == NO_ACTIVITY, prediction.confidence, named)


def timelines(
    models: Sequence[Model], audio: Sound | Location, *, onsets: bool, progress: Progress | None
) -> list[Timeline]:
    """One for each of some models that share a method, settings and rate. The features are computed once."""
    first = models[0]
    sound = first.open(audio)
    if caveat := first.caveat(sound):
        log.warning(caveat)
    edges_s = window_edges(sound.duration_s, first.settings["window_s"])
    metered = Metered(sound, edges_s, progress)
    if onsets:
        onsets_s = detect_onsets(metered)
        return [_at_onsets(model, sound, onsets_s) for model in models]
    methods = [model.fitted_method() for model in models]
    windows = cut_windows(methods[0].frames_within(metered, first.rate_hz), edges_s)
    predictions = predict_together(methods, windows)
    return [
        model.timeline(prediction, edges_s, metered.silent)
        for model, prediction in zip(models, predictions, strict=True)
    ]


def _at_onsets(model: Model, sound: Sound, onsets_s: np.ndarray) -> Timeline:
    edges_s = np.append(onsets_s, sound.duration_s)
    named = Prediction(np.zeros(0, int), np.zeros(0))
    if len(onsets_s):
        method = model.fitted_method(onsets=True)
        streams = (
            method.frames_within(piece, model.rate_hz) for piece in segments(sound, onsets_s, edges_s[1:])
        )
        named = method.predict_apart(np.concatenate(list(stream.blocks)) for stream in streams)
    if edges_s[0] > 0:  # Nothing happens before the first onset.
        edges_s = np.append(0, edges_s)
        named = Prediction(np.append(NO_ACTIVITY, named.activity), np.append(1, named.confidence))
    return Timeline(model.classes, edges_s, named.activity, named.confidence, at_onsets=True)
