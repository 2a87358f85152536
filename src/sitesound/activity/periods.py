"""The days, shifts and hours that a run touches."""

import math
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from sitesound.activity.runs import Run
from sitesound.activity.site_settings import Shift
from sitesound.inputs.clock.starts import clock_time, epoch_seconds

HOUR_S = 3600
ONE_DAY = timedelta(days=1)


class Period(NamedTuple):
    start_s: float
    end_s: float


def days(run: Run) -> Iterator[tuple[date, Period]]:
    """From midnight to midnight, which is 23 or 25 hours where daylight saving changes."""
    for day in _dates(run):
        if _touches(run, period := _period(run, day, time.min, time.min)):
            yield day, period


def shifts(run: Run, all_shifts: Sequence[Shift]) -> Iterator[tuple[date, Shift, Period]]:
    """A night shift has the date on which it begins."""
    for day in _dates(run):
        for shift in all_shifts:
            if _touches(run, period := _period(run, day, shift.begins, shift.ends)):
                yield day, shift, period


def hours(run: Run) -> Iterator[Period]:
    """Hours of the clock, or from the start of a file that has none."""
    if not run.has_clock:
        yield from hours_from_start(run.end_s)
        return
    first = clock_time(run.start_s, run.zone).replace(minute=0, second=0, microsecond=0)
    period = Period(epoch_seconds(first), epoch_seconds(first) + HOUR_S)
    while period.start_s < run.end_s:
        if _touches(run, period):
            yield period
        period = Period(period.end_s, period.end_s + HOUR_S)


def hours_from_start(duration_s: float) -> list[Period]:
    # A recorder's "one hour" often runs a moment over, which is no hour of its own.
    starts_s = [float(start) for start in range(0, max(1, math.ceil(duration_s - 1)), HOUR_S)]
    return list(map(Period, starts_s, [*starts_s[1:], duration_s]))


def _dates(run: Run) -> Iterator[date]:
    """From the day before it, on which a night shift may have begun."""
    day = clock_time(run.start_s, run.zone).date() - ONE_DAY
    while day <= clock_time(run.end_s, run.zone).date():
        yield day
        day += ONE_DAY


def _period(run: Run, day: date, begins: time, ends: time) -> Period:
    last_day = day if ends > begins else day + ONE_DAY
    return Period(
        epoch_seconds(datetime.combine(day, begins, run.zone)),
        epoch_seconds(datetime.combine(last_day, ends, run.zone)),
    )


def _touches(run: Run, period: Period) -> bool:
    return min(run.end_s, period.end_s) - max(run.start_s, period.start_s) > 1e-3
