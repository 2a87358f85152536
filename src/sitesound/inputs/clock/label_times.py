"""Label tables that give times by the clock, and not from the start of the audio."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from enum import Enum

from sitesound.inputs.clock.starts import Start, clock_time, epoch_seconds
from sitesound.inputs.clock.zones import ANY_DATE, parse_dated
from sitesound.inputs.intervals import Interval

DAY_S = 86400
SLACK_S = 60  # People note the clock to the minute.


class Form(Enum):
    """How a table writes its times. The two with colons may be times of day or elapsed times."""

    ELAPSED = "83.5"
    TWO_FIELDS = "7:30, read so far as minutes and seconds"
    HOURS = "7:30:00"
    DATED = "2024-06-03 07:30:00"
    ZONED = "2024-06-03T07:30:00+01:00"


def table_form(cells: Iterable[str], *, in_hours: bool) -> Form:
    """From the starts and ends. `in_hours` is whether their heading says hh:mm. Raises ValueError."""
    forms = {_cell_form(cell, in_hours) for cell in cells if cell}
    if len(forms) > 1 and forms & {Form.DATED, Form.ZONED}:
        raise ValueError("some times have a date or a zone and others do not; write them all alike")
    return forms.pop() if len(forms) == 1 else Form.ELAPSED


def _cell_form(cell: str, in_hours: bool) -> Form:
    if ANY_DATE.match(cell):
        return Form.ZONED if parse_dated(cell).tzinfo else Form.DATED
    if re.fullmatch(r"\d\d?:\d\d:\d\d([.,]\d+)?", cell):
        return Form.HOURS
    if re.fullmatch(r"\d\d?:\d\d", cell):
        return Form.HOURS if in_hours else Form.TWO_FIELDS
    return Form.ELAPSED


def by_the_clock(
    intervals: Sequence[Interval], form: Form, start: Start | None, duration_s: float
) -> list[Interval] | None:
    """The intervals in the audio's own seconds, or None if they are in those already. Raises ValueError."""
    if form in (Form.DATED, Form.ZONED):
        if not start:
            raise ValueError(
                "gives clock times, but the recording's start is not known; "
                "give it in the sheet, in a column 'start'"
            )
        return _mapped(intervals, lambda seconds: _dated_seconds(seconds, form, start))
    scale = 60 if form is Form.TWO_FIELDS else 1
    if form is Form.ELAPSED or not start or not intervals:
        return None
    if max(interval.end for interval in intervals) * scale > DAY_S:
        return None
    clocked = [_on_nearest_day(interval, scale, start, duration_s) for interval in intervals]
    if clocked == list(intervals):
        return None
    clock_fits = all(span.start >= -SLACK_S and span.end <= duration_s + SLACK_S for span in clocked)
    n_clocked = _count_inside(clocked, duration_s)
    n_elapsed = _count_inside(intervals, duration_s)
    if clock_fits and n_clocked == n_elapsed > 0:
        raise ValueError(
            "its times fit both as times of day and as times from the start of the audio; "
            "write them with their date, or in seconds"
        )
    is_clock = n_clocked > n_elapsed and (clock_fits or not n_elapsed)
    return clocked if is_clock else None


def _mapped(intervals: Sequence[Interval], seconds: Callable[[float], float]) -> list[Interval]:
    return [Interval(round(seconds(a), 3), round(seconds(b), 3), label) for a, b, label in intervals]


def _dated_seconds(epoch_s: float, form: Form, start: Start) -> float:
    if form is Form.DATED:
        return _wall_seconds(clock_time(epoch_s, None), start)
    if not start.zone:
        raise ValueError("its times have a zone and the recording's start has none; set clock.zone")
    return epoch_s - start.epoch_s


def _wall_seconds(wall: datetime, start: Start) -> float:
    return epoch_seconds(wall.replace(tzinfo=start.zone or UTC)) - start.epoch_s


def _on_nearest_day(interval: Interval, scale: int, start: Start, duration_s: float) -> Interval:
    """Times of day, on the date that puts them nearest to the audio, which may run past midnight."""
    midnight = datetime.combine(start.after(0).date(), datetime.min.time())

    def on_day(days: int) -> Interval:
        return _mapped([interval], lambda at: _wall_seconds(midnight + timedelta(days, at * scale), start))[0]

    return min(map(on_day, (0, 1)), key=lambda span: max(0, -span.end, span.start - duration_s))


def _count_inside(intervals: Sequence[Interval], duration_s: float) -> int:
    return sum(interval.end > 0 and interval.start < duration_s for interval in intervals)
