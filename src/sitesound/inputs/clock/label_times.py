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
EARLY_S = 240  # A table that opens before 4:00 counts minutes, since no shift begins at that hour.
CLEAR_LEAD = 0.25  # How much more of the labelled time one reading must place within the audio.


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
    return clocked if clocked != list(intervals) and _is_clock(intervals, clocked, duration_s) else None


def _is_clock(elapsed: Sequence[Interval], clocked: Sequence[Interval], duration_s: float) -> bool:
    """Which of a table's two readings is meant, by how well each fits the audio. Raises ValueError."""
    elapsed_share = _share_inside(elapsed, duration_s)
    clock_share = _share_inside(clocked, duration_s)
    if not (clock_share and elapsed_share):
        return clock_share > 0
    if clock_share > elapsed_share + CLEAR_LEAD:
        return True
    if min(span.start for span in elapsed) < EARLY_S and min(span.start for span in clocked) < -SLACK_S:
        return False
    # Little of a whole day's table falls within any one file, but it covers that file.
    covers_more = (
        _seconds_inside(clocked, duration_s) - _seconds_inside(elapsed, duration_s) > CLEAR_LEAD * duration_s
    )
    if elapsed_share > max(1 - CLEAR_LEAD, clock_share + CLEAR_LEAD) and not covers_more:
        return False
    raise ValueError(
        "its times fit both as times of day and as times from the start of the audio; "
        "write them with their date, or in seconds"
    )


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


def _seconds_inside(intervals: Sequence[Interval], duration_s: float) -> float:
    return sum(max(0, min(end, duration_s) - max(start, 0)) for start, end, _ in intervals)


def _share_inside(intervals: Sequence[Interval], duration_s: float) -> float:
    inside_s = _seconds_inside(intervals, duration_s)
    return inside_s and inside_s / sum(end - start for start, end, _ in intervals)
