"""Start times in the names that recorders, phones and cameras give their files."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime

from sitesound.inputs.clock.stamp import Stamp
from sitesound.inputs.clock.zones import hour_of_day, parse_zone

SOURCE = "the file's name"
# Four digits after a date are left alone: they are as often a counter as a time.
_FULL_YEAR = re.compile(
    r"""(?<!\d) (?P<year>20\d\d) (?P<mark>[-_.]?) (?P<month>\d\d) (?P=mark) (?P<day>\d\d)
    (?: [-_T$\ ]{0,3} | \ at\  )
    (?: (?P<packed>\d{6}) (?:\d{3})?
      | (?P<hour>\d\d?) (?P<colon>[-_.:h]) (?P<minute>\d\d) (?: (?:(?P=colon)|m) (?P<second>\d\d) s? )? )
    (?!\d) (?: \s? (?P<half>[AP]M) (?![a-z]) )?
    (?: (?P<zone> Z | [_\ ]?UTC(?:[-+]\d\d?(?::?\d\d)?)? | \+\d\d:?\d\d | (?<=T\d{6})-\d\d[03]0 )
        (?![a-z\d]) )?""",
    re.VERBOSE | re.IGNORECASE,
)
_SHORT_YEAR = re.compile(r"(?<!\d)(\d\d)(\d\d)(\d\d)[-_](\d\d)(\d\d)(\d\d)(?!\d)")  # As Zoom's recorders.
_FIRST_SHORT_YEAR = 2015


def name_stamp(stem: str) -> Stamp | None:
    """The time in a name, unless it holds several or its date can be read in two ways."""
    times = _full_year_times(stem) or _short_year_times(stem)
    if len(times) != 1:
        return None
    time = times.pop()
    # Google's phones name their videos in UTC, and do not say so.
    return Stamp(time.replace(tzinfo=UTC) if stem.startswith("PXL_") else time, SOURCE)


def without_time(stem: str) -> str:
    """The rest of a name, which tells one recorder from another."""
    return _SHORT_YEAR.sub("", _FULL_YEAR.sub("", stem))


def _full_year_times(stem: str) -> set[datetime]:
    times = set()
    for found in _FULL_YEAR.finditer(stem):
        if found["packed"]:
            hour, minute, second = map(int, re.findall("..", found["packed"]))
        elif found["second"] or (len(found["hour"]) == 2 and found["colon"] != "_"):
            hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
        else:
            continue  # Such as 2024-06-03_1_12, which may number a site and a take.
        year, month, day = (int(found[part]) for part in ("year", "month", "day"))
        with suppress(ValueError):
            zone = parse_zone(found["zone"].strip("_ ")) if found["zone"] else None
            times.add(datetime(year, month, day, hour_of_day(hour, found["half"]), minute, second, 0, zone))
    return times


def _short_year_times(stem: str) -> set[datetime]:
    """The year comes first, but that is trusted only if no other order gives another recent date."""
    times = set()
    for found in _SHORT_YEAR.finditer(stem):
        first, middle, last, hour, minute, second = map(int, found.groups())
        day = _recent_date(first, middle, last)
        others = {_recent_date(last, middle, first), _recent_date(last, first, middle)}
        if day and others <= {day, None}:
            with suppress(ValueError):
                times.add(datetime(day.year, day.month, day.day, hour, minute, second))
    return times


def _recent_date(short_year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        if _FIRST_SHORT_YEAR <= 2000 + short_year <= date.today().year:
            return date(2000 + short_year, month, day)
    return None
