"""What a few minutes of answers are worth, on suggested spans and on random ones."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from sitesound.files import write_csv
from sitesound.generate.site_days import Day
from sitesound.inputs.audio import write_wav
from sitesound.inputs.intervals import Interval
from sitesound.inputs.sheet import Recording
from sitesound.labelling.answers import between, replaced
from sitesound.labelling.cache import Cache
from sitesound.labelling.sketch import SPAN_S
from sitesound.labelling.suggest import Suggestion, within_budget
from sitesound.labelling.survey import suggest
from sitesound.methods import DEFAULT_METHOD
from sitesound.models.site import SiteModel
from sitesound.models.training import train_site
from sitesound.scoring.timelines import overlay
from sitesound.settings import Settings

DAYS = ("train", "sparse", "same", "long_moved")
MINUTES = (1, 3)


class Experiment:
    """The answers come from the true labels. `folder` is for scratch files."""

    def __init__(self, days: Sequence[Day], folder: Path, settings: Settings) -> None:
        self.days = {day.name: day for day in days}
        self.folder = folder
        self.settings = settings
        self.cache = Cache(folder)
        self.rng = np.random.default_rng(settings["seeds"][0])
        for day in days:
            write_wav(folder / f"{day.name}.wav", day.audio)

    def results(self) -> Iterator[tuple[str, str, int, float]]:
        """The case, how the spans were chosen, their minutes, and the mean recall."""
        for choice, spans in self._choices("sparse", MINUTES[-1], None).items():
            site = self._trained({"sparse": self._answers("sparse", spans)})
            yield "no model", choice, MINUTES[-1], self._score(site, "same", [])
        known = {"train": self.days["train"].labels}
        first = self._trained(known)
        before = self._score(first, "long_moved", [])
        for choice, spans in self._choices("long_moved", MINUTES[-1], first).items():
            yield "moved", choice, 0, before
            for minutes in MINUTES:
                answered = within_budget(iter(spans), 60 * minutes)
                site = self._trained(known | {"long_moved": self._answers("long_moved", answered)})
                yield "moved", choice, minutes, self._score(site, "long_moved", answered)

    def _choices(self, name: str, minutes: int, site: SiteModel | None) -> dict[str, list[Suggestion]]:
        audio = self.days[name].audio
        starts = SPAN_S * self.rng.permutation(int(audio.duration_s / SPAN_S))
        at_random = within_budget((Suggestion(0, start, start + SPAN_S) for start in starts), 60 * minutes)
        return {"suggested": suggest([audio], minutes, site), "random": at_random}

    def _answers(self, name: str, spans: Sequence[Suggestion]) -> list[Interval]:
        return sorted(
            part for span in spans for part in between(self.days[name].labels, span.start, span.end)
        )

    def _trained(self, labels: Mapping[str, Sequence[Interval]]) -> SiteModel | None:
        """None if the answers hold only one activity."""
        if len({span.label for spans in labels.values() for span in spans}) < 2:
            return None
        for name, spans in labels.items():
            write_csv(self.folder / f"{name}.csv", Interval._fields, spans)
        rows = [
            Recording("machine", self.folder / f"{name}.wav", self.folder / f"{name}.csv") for name in labels
        ]
        return train_site([rows], DEFAULT_METHOD, self.settings, self.cache.patches)

    def _score(self, site: SiteModel | None, name: str, answered: Sequence[Suggestion]) -> float:
        """On the time that was not answered."""
        if site is None:
            return 0.0
        labels = self.days[name].labels
        for span in answered:
            labels = replaced(labels, span.start, span.end, [])
        table = overlay(site.models[0].predict(self.days[name].audio), labels)
        right_s = (table["weight"] * (table["label"] == table["predicted"])).groupby(table["label"]).sum()
        return float((right_s / table.groupby("label")["weight"].sum()).mean())
