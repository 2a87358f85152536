"""The models of the machines on one site, which label a recording together."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sitesound.models.model import Model, timelines
from sitesound.models.silence import Progress
from sitesound.models.storage import read_models, write_models
from sitesound.models.timeline import Timeline
from sitesound.paths import Location
from sitesound.sound import Sound


@dataclass(frozen=True, eq=False)
class SiteModel:
    """Its models share a method, settings, rate and channel. Any model file opens as one."""

    models: list[Model]

    @classmethod
    def load(cls, path: Location) -> Self:
        return cls([Model(**description, arrays=arrays) for description, arrays in read_models(Path(path))])

    def save(self, path: Location) -> None:
        write_models(Path(path), [model.stored() for model in self.models])

    @property
    def channel(self) -> int | None:
        return self.models[0].channel

    def caveat(self, sound: Sound) -> str | None:
        return self.models[0].caveat(sound)

    def predict(
        self, audio: Sound | Location, *, onsets: bool = False, progress: Progress | None = None
    ) -> dict[str, Timeline]:
        """Each machine's timeline, by its name."""
        results = timelines(self.models, audio, onsets=onsets, progress=progress)
        return {model.machine: timeline for model, timeline in zip(self.models, results, strict=True)}
