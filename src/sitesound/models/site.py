"""The models of the machines on one site, which label a recording together."""

from dataclasses import dataclass
from os import PathLike
from typing import Self

from sitesound.models.model import Model
from sitesound.models.silence import Progress
from sitesound.models.timeline import Timeline
from sitesound.sound import Sound


@dataclass(frozen=True, repr=False, eq=False)
class SiteModel:
    """Its models share a method, settings and channel. Any model file opens as one."""

    models: list[Model]

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls([Model.load(path)])

    @property
    def channel(self) -> int | None:
        return self.models[0].channel

    def caveat(self, sound: Sound) -> str | None:
        return self.models[0].caveat(sound)

    def predict(
        self, audio: Sound, *, onsets: bool = False, progress: Progress | None = None
    ) -> dict[str, Timeline]:
        """Each machine's timeline, by its name."""
        return {
            model.machine: model.predict(audio, onsets=onsets, progress=progress) for model in self.models
        }
