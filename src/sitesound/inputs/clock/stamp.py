"""What a file says about when it began."""

from datetime import datetime
from typing import NamedTuple

FIRST_YEAR = 2001  # A clock that was never set starts in 1904, 1970, 1980 or 2000.
LAST_YEAR = 2099


class Stamp(NamedTuple):
    time: datetime  # It has a zone only if the file states one.
    source: str  # Where it was found, worded for the report.
    recorder: str = ""  # A serial number or a model.
    timecode_s: float = 0  # BWF's count from midnight, which runs on through the files of a split take.
