"""A trained method with its classes, ready to label recordings."""

import logging
from dataclasses import dataclass, fields
from os import PathLike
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
from sitesound.methods.base import NO_ACTIVITY, Arrays, Method
from sitesound.models.archive import read_archive, write_archive
from sitesound.models.calibration import calibrated
from sitesound.models.silence import Metered, Progress, silenced
from sitesound.models.timeline import Timeline
from sitesound.sound import Sound

ONSETS = "onsets/"  # Before the names of the arrays that the method learned from segments.

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    method: str
    machine: str
    classes: list[str]
    settings: dict[str, Any]
    rate_hz: int  # The lowest among the training recordings.
    calibration: list[float]
    validation: list[dict[str, Any]]  # For each activity: accuracy, ci_low, ci_high and n_windows.
    arrays: Arrays
    channel: int | None = None  # The one channel that all its training audio used, if there is one.
    one_take: tuple[str, ...] = ()  # The activities whose validation comes from a single take.

    @property
    def untested(self) -> list[str]:
        """The activities that had too little audio to cross-validate."""
        return [name for name in self.classes if all(row["activity"] != name for row in self.validation)]

    def save(self, path: str | PathLike[str]) -> None:
        description = {field.name: getattr(self, field.name) for field in fields(self)}
        write_archive(Path(path), description, description.pop("arrays"))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        description, arrays = read_archive(Path(path))
        if description["method"] not in METHODS:
            raise InputError(f"{path}: its method '{description['method']}' needs a newer sitesound")
        description["one_take"] = tuple(description.get("one_take", ()))
        return cls(**description, arrays=arrays)

    def fitted_method(self, *, onsets: bool = False) -> Method:
        method = METHODS[self.method].load()(self.settings)
        method.arrays_ = {
            name.removeprefix(ONSETS): array
            for name, array in self.arrays.items()
            if name.startswith(ONSETS) == onsets
        }
        return method

    def caveat(self, sound: Sound) -> str | None:
        """Why the labels of this sound cannot be trusted, if its rate is too low."""
        if held_rate_hz(sound) >= (needed_hz := min(self.rate_hz, self.fitted_method().full_band_rate_hz())):
            return None
        return (
            f"{getattr(sound, 'path', 'the audio')}: its rate is {held_rate_hz(sound)} Hz and the model "
            f"needs {needed_hz}, so the labels are unreliable; train again with a recording at this rate"
        )

    def predict(
        self, audio: Sound | str | PathLike[str], *, onsets: bool = False, progress: Progress | None = None
    ) -> Timeline:
        """Label a file or a sound in a stream, by windows or from each onset to the next.

        `progress` is called with the seconds of each block read.
        """
        sound, method = audio if isinstance(audio, Sound) else AudioFile(audio), self.fitted_method()
        if caveat := self.caveat(sound):
            log.warning(caveat)
        edges_s = window_edges(sound.duration_s, self.settings["window_s"])
        metered = Metered(sound, edges_s, progress)
        if onsets:
            return self._predict_onsets(sound, detect_onsets(metered))
        prediction = method.predict(cut_windows(method.frames_within(metered, self.rate_hz), edges_s))
        activity, confidence, _ = silenced(prediction, metered.silent, edges_s)
        confidence = np.where(activity == NO_ACTIVITY, confidence, calibrated(confidence, self.calibration))
        return Timeline(self.classes, edges_s, activity, confidence)

    def _predict_onsets(self, sound: Sound, onsets_s: np.ndarray) -> Timeline:
        edges_s, activity, confidence = np.append(onsets_s, sound.duration_s), np.zeros(0, int), np.zeros(0)
        if len(onsets_s):
            method = self.fitted_method(onsets=True)
            streams = (
                method.frames_within(piece, self.rate_hz) for piece in segments(sound, onsets_s, edges_s[1:])
            )
            activity, confidence, _ = method.predict_apart(
                np.concatenate(list(stream.blocks)) for stream in streams
            )
        if edges_s[0] > 0:
            edges_s, activity, confidence = (
                np.append(0, edges_s),
                np.append(NO_ACTIVITY, activity),
                np.append(1, confidence),
            )
        return Timeline(self.classes, edges_s, activity, confidence, at_onsets=True)
