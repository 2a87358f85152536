"""One machine's labels along one run, across the joins of its files."""

from collections.abc import Mapping

import numpy as np

from sitesound.activity.cycles import work_cycles
from sitesound.activity.roles import ROLES
from sitesound.activity.runs import Run
from sitesound.inputs.intervals import Interval

WHOLE_SHARE = 0.8  # An opening span that is shorter than this much of a usual one began before the audio.


class Track:
    """Pieces of time in order, as arrays of shape (pieces,). There may be a second or two between them."""

    def __init__(self, run: Run, machine: str, roles: Mapping[str, str]) -> None:
        self.run = run
        timelines = [laid.file.timelines[machine] for laid in run.files]
        self.labels = timelines[0].labels
        edges_s = [
            np.maximum(laid.start_s + timeline.edges_s, laid.counted_from_s)
            for laid, timeline in zip(run.files, timelines, strict=True)
        ]
        starts_s = np.concatenate([edges[:-1] for edges in edges_s])
        ends_s = np.concatenate([edges[1:] for edges in edges_s])
        counted = ends_s > starts_s
        self.starts_s = starts_s[counted]
        self.ends_s = ends_s[counted]
        # Indices of `labels` and of ROLES.
        self.activity = np.concatenate([own.activity for own in timelines])[counted] % len(self.labels)
        self.role = np.array([ROLES.index(roles[label]) for label in self.labels])[self.activity]
        self.unsure = np.concatenate([own.unsure for own in timelines])[counted]
        self.spells = self._merged(np.diff(self.role) != 0, [ROLES[index] for index in self.role])
        self.cycles = self._cycles(roles, events=timelines[0].at_onsets)

    def between(self, start_s: float, end_s: float) -> tuple[slice, np.ndarray, np.ndarray]:
        """The pieces that touch a period, with their starts and ends cut to it."""
        own = slice(
            np.searchsorted(self.ends_s, start_s, side="right"), np.searchsorted(self.starts_s, end_s)
        )
        return own, np.maximum(self.starts_s[own], start_s), np.minimum(self.ends_s[own], end_s)

    def _merged(self, breaks: np.ndarray, names: list[str]) -> list[Interval]:
        """Pieces joined, but where `breaks` is true. It has one value for each two neighbours."""
        firsts = np.flatnonzero(np.append(True, breaks))
        lasts = np.append(firsts[1:], len(names)) - 1
        labels = [names[first] for first in firsts]
        return list(map(Interval, self.starts_s[firsts].tolist(), self.ends_s[lasts].tolist(), labels))

    def _cycles(self, roles: Mapping[str, str], *, events: bool) -> list[Interval]:
        """In the order of their starts."""
        breaks = np.diff(self.activity) != 0
        if events:  # Every piece is an event, but for the rest of one that a join cut.
            breaks |= ~np.isin(self.starts_s[1:], [laid.counted_from_s for laid in self.run.files])
        spans = self._merged(breaks, [self.labels[index] for index in self.activity])
        opening, *rest = spans
        usual_s = [span.end - span.start for span in rest if span.label == opening.label]
        if usual_s and not events and opening.end - opening.start < WHOLE_SHARE * np.median(usual_s):
            spans = rest
        return sorted(work_cycles(spans, roles, events=events))
