"""The interface that every method has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from sitesound.dsp.framing import FrameStream
from sitesound.methods.contract import checked_frames
from sitesound.settings import Settings
from sitesound.sound import RATES_HZ, Resampled, Samples, Sound

Arrays = dict[str, np.ndarray]
NO_ACTIVITY = -1


@dataclass(frozen=True)
class Training:
    """Labelled windows in order of time. The arrays have an entry a window."""

    windows: Iterable[np.ndarray]  # Each of shape (frames, features). Can be iterated more than once.
    activity: np.ndarray  # From 0, and every value up to the largest occurs.
    recording: np.ndarray
    run: np.ndarray  # Equal among windows that follow one another in one recording.
    take: np.ndarray | None = None  # Equal among windows of one sitting. By default, each recording is one.
    rate_hz: int = 48000  # The frames hold nothing above half of this.
    # For each window, the frames of its altered copies, if the method makes any. Some windows have none.
    copies: Iterable[Sequence[np.ndarray]] = ()
    has_neighbours: bool = False  # Whether the copies hold the site's other machines.

    @property
    def takes(self) -> np.ndarray:
        return self.recording if self.take is None else self.take

    @property
    def n_activities(self) -> int:
        return int(self.activity.max()) + 1


class Prediction(NamedTuple):
    """An entry a window. A method that labels single frames also gives each activity's share of them."""

    activity: np.ndarray
    confidence: np.ndarray
    frame_shares: np.ndarray | None = None
    # From 1, on audio like the training audio, towards 0. It scales the confidence after calibration,
    # because cross-validation hears only the training audio and cannot see this.
    familiarity: np.ndarray | None = None

    @classmethod
    def joined(cls, parts: Iterable["Prediction"]) -> "Prediction":
        columns = zip(*parts, strict=True)
        return cls._make(None if column[0] is None else np.concatenate(column) for column in columns)


class FrontEnd(ABC):
    """Turns sound into frames."""

    # Takes the place of `frames_within` for a caller that keeps frames from one training to the next.
    kept_frames: Callable[[Sound, int], FrameStream] | None = None

    def full_band_rate_hz(self) -> int:
        """The lowest sample rate that holds every frequency that the method listens to."""
        return RATES_HZ[1]

    @abstractmethod
    def frames(self, sound: Sound) -> FrameStream:
        """The front end. It learns nothing, so its output serves every split and seed."""

    def within(self, sound: Sound, rate_hz: int) -> Sound:
        """What a recorder at this rate would have heard, so that unlike rates compare."""
        narrower = rate_hz < min(sound.rate, self.full_band_rate_hz())
        return Resampled(sound, rate_hz) if narrower else sound

    def frames_within(self, sound: Sound, rate_hz: int) -> FrameStream:
        if self.kept_frames:
            return self.kept_frames(sound, rate_hz)
        return self.frames(self.within(sound, rate_hz))


class Method(FrontEnd):
    """Turns sound into frames, learns from labelled windows of them, and labels other windows.

    All that `fit` learns is in `arrays_`, which is what a model file stores.
    """

    arrays_: Arrays
    section = ""  # A user's method has its own settings under this key.

    def __init__(self, settings: Settings, *, seed: int = 0) -> None:
        self.settings = settings
        self.seed = seed

    @property
    def options(self) -> Any:
        """The settings that a user's method registered, with the config's changes."""
        return self.settings.get(self.section, {})

    def frames_within(self, sound: Sound, rate_hz: int) -> FrameStream:
        stream = super().frames_within(sound, rate_hz)
        return checked_frames(stream, sound.duration_s, type(self).__name__) if self.section else stream

    @property
    def alters_audio(self) -> bool:
        """Whether `fit` also learns from `altered_frames`."""
        return False

    def altered_frames(
        self, piece: Samples, neighbours: Sequence[Samples], rng: np.random.Generator
    ) -> list[FrameStream]:
        """The frames of altered copies of a short piece of training audio, each on the piece's own clock.

        `neighbours` are pieces of the other machines on the site.
        """
        return []

    @abstractmethod
    def fit(self, training: Training) -> Self: ...

    @abstractmethod
    def predict(self, windows: Iterable[np.ndarray]) -> Prediction:
        """Label windows that follow one another in one recording, in a single pass over them."""

    def predict_apart(self, windows: Iterable[np.ndarray]) -> Prediction:
        """Label each window on its own. Only a method that smooths over time needs to replace this."""
        return self.predict(windows)
