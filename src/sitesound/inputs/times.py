"""Times as people type them, in seconds."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sitesound.inputs.clock.zones import ANY_DATE

UNITS_S = {
    **dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), 60.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600.0),
}


class Unit(NamedTuple):
    """What a heading says of its cells: the seconds in a plain number, and whether it asks for colons."""

    seconds: float
    is_clock: bool = False


_CLOCK_FORMS = ("mm ss", "m ss", "m s", "min s", "min sec", "hh mm ss", "h mm ss", "h m s", "hms")
# By the words of a heading's unit.
HEADING_UNITS = {
    "": Unit(1),
    **{name: Unit(seconds) for name, seconds in UNITS_S.items()},
    **dict.fromkeys(("ss", "ss msec", "ss ms", "ss sss", "s ms"), Unit(1)),
    **{form + fraction: Unit(1, True) for form in _CLOCK_FORMS for fraction in ("", " ms", " s", " sss")},
    **dict.fromkeys(("hh mm", "h mm", "h m", "h min"), Unit(3600, True)),
}
# These would be misread as seconds. An `m` may be minutes, metres or a slip for `ms`.
UNCLEAR_UNITS = ("m", "mm", "us", "\u03bcs", "ns", "sample", "samples", "frame", "frames", "hh mm ss ff")
_CLOCK = re.compile(r"(?:(\d{1,9}):)?(\d{1,9}):([0-5]\d(?:[.,]\d+)?)")
_NUMBER = re.compile(r"([-+]?)(\d[\d.,' ]*|[.,]\d+)(e[-+]?\d{1,2})? ?([a-z]*)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d*)?")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1,234 may be a thousand or one.
# The full-width forms of East Asian keyboards, and a typesetter's minus and apostrophe.
_AS_ASCII = {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)} | {0x2212: "-", 0x2019: "'"}


def _plain(text: str) -> str:
    return " ".join(text.translate(_AS_ASCII).casefold().split())


def looks_like_time(text: str) -> bool:
    if ANY_DATE.match(text):
        return True
    plain = _plain(text)
    number = _NUMBER.fullmatch(plain)
    return number[4] in ("", *UNITS_S) if number else bool(re.match(r"\d+:\d", plain))


class TimeParser:
    """Reads the time cells of one table, which together show its decimal mark."""

    def __init__(self, cells: Iterable[str] = (), *, delimiter: str = ",") -> None:
        self.decimal_marks: set[str] = set()
        self.grouping_marks: set[str] = set()
        texts = [_plain(cell) for cell in cells if cell]
        self.has_clocks = any(":" in text for text in texts)
        for number in filter(None, map(_NUMBER.fullmatch, texts)):
            digits = number[2].strip()
            if _EITHER.fullmatch(digits):
                continue
            if grouped := _GROUPED.fullmatch(digits):
                self.grouping_marks.add(grouped[1])
                self.decimal_marks.update(grouped[2] or "")
            else:
                self.decimal_marks.update(set(digits) & set(".,"))
        if not self.decimal_marks and delimiter == ";":
            self.decimal_marks = {",", "."} - self.grouping_marks

    def seconds(self, text: str, heading_unit: str = "") -> float:
        """`83.5`, `83,5`, `83.5 s`, `1:23.5` and `0:01:23.5` all give 83.5. Raises ValueError."""
        plain = _plain(text)
        unit = HEADING_UNITS[heading_unit]
        in_hours = unit.seconds == 3600
        if plain.endswith("(h:mm)"):
            raise ValueError(
                f"Excel stored '{plain.split()[0]}' as hours and minutes, which may not be meant; "
                "type it as seconds, or in a cell formatted as h:mm:ss"
            )
        if clock := _CLOCK.fullmatch(plain.removeprefix("-")):
            if clock[1] and int(clock[2]) > 59:
                raise ValueError(f"'{text}' has more than 59 minutes")
            value = int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
            value *= 60 if in_hours and not clock[1] else 1
            return -value if plain.startswith("-") else value
        number = _NUMBER.fullmatch(plain)
        if number and number[4] in ("", *UNITS_S):
            digits = self._ungrouped(number[2].strip())
            if re.fullmatch(r"\d{0,12}(\.\d*)?", digits):
                value = float(number[1] + digits + (number[3] or ""))
                # Under mm:ss, 1.30 may be a minute and a half, typed with a point.
                is_unclear = in_hours or not (value.is_integer() or self.has_clocks)
                if unit.is_clock and is_unclear and value and not number[4]:
                    raise ValueError(f"'{text}' has no colon, but its heading asks for one; write it as 1:30")
                return value * UNITS_S.get(number[4], unit.seconds)
        raise ValueError(f"'{text:.40}' is not a time; write seconds (83.5) or minutes:seconds (1:23.5)")

    def _ungrouped(self, digits: str) -> str:
        if _EITHER.fullmatch(digits):
            mark = digits[-4]
            if mark in self.grouping_marks:
                return digits.replace(mark, "")
            if mark not in (self.decimal_marks or {"."}):
                whole, decimal = digits.replace(mark, ""), digits.replace(mark, ".")
                raise ValueError(f"'{digits}' may mean {whole} or {decimal}; write {whole} or {decimal}0")
        elif grouped := _GROUPED.fullmatch(digits):
            digits = digits.replace(grouped[1], "")
        return digits.replace(",", ".")
