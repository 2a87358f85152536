"""One machine's usage by day, shift, hour and week, from which the tables and the report are made."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial

from sitesound.activity import periods
from sitesound.activity.periods import Period
from sitesound.activity.roles import assign_roles
from sitesound.activity.runs import Run
from sitesound.activity.site_settings import SiteSettings
from sitesound.activity.track import Track
from sitesound.activity.usage import Usage
from sitesound.inputs.rows import listing
from sitesound.models.model import Model
from sitesound.names import UNKNOWN

MUCH_UNSURE = 0.25  # The share of a day or a recording from which its unsure labels get a warning.
ALL_UNHEARD = 0.98


class Logbook:
    """Each dictionary is in the order of time."""

    def __init__(self, model: Model, runs: Sequence[Run], settings: SiteSettings) -> None:
        self.model = model
        self.machine = model.machine
        self.roles = assign_roles(model.classes, settings.roles)
        self.tracks = [Track(run, self.machine, self.roles) for run in runs]
        new_usage = partial(Usage, self.roles)
        self.overall = new_usage()
        self.days: dict[date, Usage] = defaultdict(new_usage)
        self.weeks: dict[date, Usage] = defaultdict(new_usage)  # By their Mondays.
        self.shifts: dict[tuple[date, str], Usage] = defaultdict(new_usage)
        self.hours: dict[Period, Usage] = defaultdict(new_usage)
        # Of the files with no clock, by stem.
        self.undated: dict[str, Usage] = defaultdict(new_usage)
        self.undated_hours: dict[tuple[str, Period], Usage] = defaultdict(new_usage)
        for track in self.tracks:
            self.overall.add(track, Period(track.run.start_s, track.run.end_s))
            if track.run.has_clock:
                self._add_dated(track, settings)
            else:
                self._add_undated(track)
        # A period may touch a run only in the moment between two of its files.
        for usages in (self.days, self.weeks, self.shifts, self.hours):
            for key in [key for key, usage in usages.items() if not usage.parts]:
                del usages[key]  # type: ignore[arg-type]
        self.leading_activity = self.overall.leading_activity()

    def _add_dated(self, track: Track, settings: SiteSettings) -> None:
        for day, period in periods.days(track.run):
            self.days[day].add(track, period)
            self.weeks[day - timedelta(days=day.weekday())].add(track, period)
        for day, shift, period in periods.shifts(track.run, settings.shifts):
            self.shifts[day, shift.name].add(track, period)
        for period in periods.hours(track.run):
            self.hours[period].add(track, period)

    def _add_undated(self, track: Track) -> None:
        stem = track.run.files[0].file.stems[self.machine]
        self.undated[stem].add(track, Period(0, track.run.end_s))
        for period in periods.hours(track.run):
            self.undated_hours[stem, period].add(track, period)

    def unheard_warning(self) -> str | None:
        """A day with no activity at all may be a day off, or a sound that the model does not know."""
        named = {str(day): usage for day, usage in self.days.items()} | self.undated
        unheard = [
            name for name, usage in named.items() if usage.seconds[UNKNOWN] >= ALL_UNHEARD * usage.recorded_s
        ]
        if not unheard:
            return None
        return (
            f"{self.machine}: none of its activities is heard in {listing(unheard)}, which counts as "
            "stopped; if it did run, label a few minutes of that audio and train again"
        )

    def unsure_warning(self) -> str | None:
        named = {str(day): usage for day, usage in self.days.items()} | self.undated
        shares = {name: usage.unsure_s / usage.recorded_s for name, usage in named.items()}
        worst = sorted(
            (name for name in shares if shares[name] >= MUCH_UNSURE), key=lambda name: -shares[name]
        )
        if not worst:
            return None
        named_shares = listing(f"{shares[name]:.0%} of {name}" for name in worst)
        return (
            f"{self.machine}: the model is unsure of {named_shares}, so those totals may be wrong; "
            "label a few minutes of that audio and train again"
        )
