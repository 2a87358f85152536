"""Times as people type them, in seconds."""

import re
from collections.abc import Iterable

UNITS_S = {
    **dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), 60.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600.0),
}
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d(?:[.,]\d+)?)")
_NUMBER = re.compile(r"([-+]?)(\d[\d.,' ]*|[.,]\d+)(e[-+]?\d{1,2})? ?([a-z]*)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d*)?")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1,234 may be a thousand or one.


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("\u2212", "-").replace("\u2019", "'").split())


def looks_like_time(text: str) -> bool:
    number = _NUMBER.fullmatch(_plain(text))
    return number[4] in ("", *UNITS_S) if number else bool(re.match(r"\d+:\d", text))


class TimeParser:
    """Reads the time cells of one table, which together show its decimal mark."""

    def __init__(self, cells: Iterable[str] = (), *, delimiter: str = ",") -> None:
        self.decimal_marks: set[str] = set()
        self.grouping_marks: set[str] = set()
        for number in filter(None, (_NUMBER.fullmatch(_plain(cell)) for cell in cells)):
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

    def seconds(self, text: str, *, unit_s: float = 1.0, hours_first: bool = False) -> float:
        """`83.5`, `83,5`, `83.5 s`, `1:23.5` and `0:01:23.5` all give 83.5. Raises ValueError."""
        plain = _plain(text)
        if plain.endswith("(h:mm)"):
            raise ValueError(
                f"Excel stored '{plain.split()[0]}' as hours and minutes, which may not be meant; "
                "type it as seconds, or in a cell formatted as h:mm:ss"
            )
        if clock := _CLOCK.fullmatch(plain.removeprefix("-")):
            if clock[1] and int(clock[2]) > 59:
                raise ValueError(f"'{text}' has more than 59 minutes")
            value = int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
            value *= 60 if hours_first and not clock[1] else 1
            return -value if plain.startswith("-") else value
        number = _NUMBER.fullmatch(plain)
        if number and number[4] in ("", *UNITS_S):
            digits = self._ungrouped(number[2].strip())
            if re.fullmatch(r"\d{0,12}\.?\d*", digits):
                return float(number[1] + digits + (number[3] or "")) * UNITS_S.get(number[4], unit_s)
        raise ValueError(f"'{text}' is not a time; write seconds (83.5) or minutes:seconds (1:23.5)")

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
