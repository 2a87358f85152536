"""A shift's hours, as people type them."""

import re
from datetime import time

_HOURS = re.compile(r"([01]?\d|2[0-4])[:.]([0-5]\d) *(?:[-\u2013]|to) *([01]?\d|2[0-4])[:.]([0-5]\d)")


def parse_hours(text: str) -> tuple[time, time]:
    """When it begins and ends. Raises ValueError."""
    if not (found := _HOURS.fullmatch(text.strip())):
        raise ValueError(f"'{text}' is not of the form 07:00-17:00")
    first_hour, first_minute, last_hour, last_minute = map(int, found.groups())
    return time(first_hour % 24, first_minute), time(last_hour % 24, last_minute)
