"""Time zones, and dates with times as people type them."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo

_OFFSET = re.compile(r"(?:UTC|GMT)? ?(?:([-+])(\d\d?)(?::?([0-5]\d))?)?", re.IGNORECASE)
_DATED = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?"
    r" ?([AP]M)? ?(Z|UTC|(?:UTC)?[-+]\d\d?(?::?\d\d)?)?",
    re.IGNORECASE,
)
ANY_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(T|,? +)\d\d?:\d\d")


def parse_zone(name: str) -> tzinfo:
    """`Europe/London`, `UTC`, `UTC+1` or `-03:30`. Raises ValueError."""
    if name.upper() == "Z":
        return UTC
    if (offset := _OFFSET.fullmatch(name)) and int(offset[2] or 0) <= 14:
        ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return timezone(-ahead if offset[1] == "-" else ahead)
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"'{name:.40}' is not a time zone; write it as Europe/London or UTC+1") from None


def parse_dated(text: str) -> datetime:
    """A date with the year first, a time and perhaps a zone. Raises ValueError.

    01/02/2024 is refused, because it is January in some countries and February in others.
    """
    advice = f"'{text:.40}' is not a clear date and time; write it as 2024-06-03 07:30:00"
    if not (found := _DATED.fullmatch(text.strip())):
        raise ValueError(advice)
    year, month, day, hour, minute = map(int, found.groups()[:5])
    seconds = float((found[6] or "0").replace(",", "."))
    if seconds >= 60 or not 1971 <= year <= 2200:
        raise ValueError(advice)
    try:
        zone = parse_zone(found[8]) if found[8] else None
        whole_minute = datetime(year, month, day, hour_of_day(hour, found[7]), minute, tzinfo=zone)
    except ValueError:
        raise ValueError(advice) from None
    return whole_minute + timedelta(seconds=seconds)


def hour_of_day(hour: int, half: str | None) -> int:
    """From 0 to 23. `half` is AM, PM or nothing."""
    if not half or hour > 12:
        return hour
    return hour % 12 + (12 if half.upper() == "PM" else 0)


def is_unclear(time: datetime) -> bool:
    """Whether a change of daylight saving skips this reading of the clock, or shows it twice."""
    return time.replace(fold=0).utcoffset() != time.replace(fold=1).utcoffset()
