"""How a machine spent a day, a shift, an hour or any other time."""

import heapq
import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, tzinfo
from typing import NamedTuple

import numpy as np

from sitesound.activity.periods import Period
from sitesound.activity.roles import IDLE, ROLES, STOPPED, WORKING
from sitesound.activity.track import Track
from sitesound.inputs.clock.starts import clock_time
from sitesound.inputs.intervals import Interval

N_SPELLS = 5
SHORTEST_RUNNING_S = 5  # A passing sound at night is not the day's first start.


class Cycles(NamedTuple):
    """Half of the cycles last between the two quartiles."""

    number: int
    per_hour: float  # Of unbroken work.
    lower_quartile_s: float
    median_s: float
    upper_quartile_s: float


class Usage:
    """Totals over the periods of tracks that are added to it."""

    def __init__(self, roles: Mapping[str, str]) -> None:
        self.roles = roles
        self.seconds = dict.fromkeys(roles, 0.0)  # By label, like the next two.
        self.unsure = dict.fromkeys(roles, 0.0)
        self.cycles_s: dict[str, list[float]] = defaultdict(list)
        self.longest: dict[str, list[Interval]] = {IDLE: [], STOPPED: []}
        self.heard = Period(math.inf, -math.inf)  # From the first audio to the last.
        self.running = Period(math.inf, -math.inf)  # From the first start to the last stop.
        self.zone: tzinfo | None = None
        self.parts: list[tuple[Track, Period]] = []

    def add(self, track: Track, period: Period) -> None:
        own, starts_s, ends_s = track.between(*period)
        if not len(starts_s):
            return
        self.parts.append((track, period))
        self.zone = track.run.zone
        self.heard = _widened(self.heard, float(starts_s[0]), float(ends_s[-1]))
        lengths_s = ends_s - starts_s
        for totals, weights in ((self.seconds, lengths_s), (self.unsure, lengths_s * track.unsure[own])):
            for label, seconds in zip(track.labels, np.bincount(track.activity[own], weights), strict=False):
                totals[label] += float(seconds)
        self._add_spells(track.spells, period)
        first, stop = (bisect_left(track.cycles, edge, key=lambda cycle: cycle.start) for edge in period)
        for cycle in track.cycles[first:stop]:
            if self.roles[cycle.label] == WORKING:
                self.cycles_s[cycle.label].append(cycle.end - cycle.start)

    def _add_spells(self, spells: list[Interval], period: Period) -> None:
        first = bisect_right(spells, period.start_s, key=lambda spell: spell.end)
        stop = bisect_left(spells, period.end_s, key=lambda spell: spell.start)
        cut = [
            Interval(max(a, period.start_s), min(b, period.end_s), role) for a, b, role in spells[first:stop]
        ]
        for role, longest in self.longest.items():
            rivals = longest + [spell for spell in cut if spell.label == role]
            self.longest[role] = heapq.nlargest(N_SPELLS, rivals, key=lambda spell: spell.end - spell.start)
        started_s = math.inf
        for spell in cut:
            started_s = math.inf if spell.label == STOPPED else min(started_s, spell.start)
            if spell.end - started_s >= SHORTEST_RUNNING_S:
                self.running = _widened(self.running, started_s, spell.end)

    @property
    def recorded_s(self) -> float:
        return sum(self.seconds.values())

    @property
    def not_recorded_s(self) -> float:
        """The gaps between the first audio and the last."""
        return max(0.0, self.heard.end_s - self.heard.start_s - self.recorded_s)

    @property
    def unsure_s(self) -> float:
        return sum(self.unsure.values())

    @property
    def by_role(self) -> dict[str, float]:
        return self._by_role(self.seconds)

    @property
    def unsure_by_role(self) -> dict[str, float]:
        return self._by_role(self.unsure)

    def _by_role(self, by_label: Mapping[str, float]) -> dict[str, float]:
        return {
            role: sum((by_label[name] for name in by_label if self.roles[name] == role), 0.0)
            for role in ROLES
        }

    @property
    def utilisation(self) -> float:
        return self.by_role[WORKING] / self.recorded_s

    @property
    def first_start(self) -> datetime | None:
        return self.time(self.running.start_s)

    @property
    def last_stop(self) -> datetime | None:
        return self.time(self.running.end_s)

    def time(self, epoch_s: float) -> datetime | None:
        return clock_time(epoch_s, self.zone) if math.isfinite(epoch_s) else None

    def longest_s(self, role: str) -> float:
        return max((spell.end - spell.start for spell in self.longest[role]), default=0.0)

    def cycles(self, activity: str | None) -> Cycles | None:
        if not (lengths_s := self.cycles_s.get(activity or "")):
            return None
        quartiles_s = np.percentile(lengths_s, [25, 50, 75]).tolist()
        return Cycles(len(lengths_s), 3600 * len(lengths_s) / sum(lengths_s), *quartiles_s)

    def leading_activity(self) -> str | None:
        """The activity by which the machine's cycles are counted: one that comes once in each.

        An excavator swings twice in a cycle, and moves on only now and then. So neither the most frequent
        activity will do, nor a rare one.
        """
        most = max(map(len, self.cycles_s.values()), default=0)
        medians_s = {name: np.median(own) for name, own in self.cycles_s.items() if len(own) >= 0.4 * most}
        slowest = [name for name in medians_s if medians_s[name] >= 0.8 * max(medians_s.values())]
        return max(slowest, key=lambda name: self.seconds[name], default=None)


def _widened(period: Period, start_s: float, end_s: float) -> Period:
    return Period(min(period.start_s, start_s), max(period.end_s, end_s))
