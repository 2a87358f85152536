"""Label tables with no header, which are known by the kinds of cell in their first row."""

import re

from sitesound.inputs.label_columns import ADVICE, Layout, undecided
from sitesound.inputs.recording_names import is_file_name
from sitesound.inputs.table import Table
from sitesound.inputs.times import looks_like_time

AUDACITY_FREQUENCIES = "\\"  # Starts the row that gives the frequency range of the label above it.

# A row's shape has a letter for each cell:
#   i  whole number   d  decimal number   c  time as 00:01:23.500   t  any other time
#   f  file name      x  other text       _  blank
_TIMES = "(?P<start>[idct])(?P<end>[idct])"
_LABEL = "(?P<label>[xi_]?)"


def _elan(time: str, duration: str) -> str:
    """Tier, participant, begin, end, duration and annotation. Each time comes in every chosen format."""
    return f"(?P<subject>[xi])[x_]?(?P<start>{time})(?P<end>{time}){duration}{_LABEL}(?P<recording>f+)?"


SHAPES = (
    f"{_TIMES}{_LABEL}",  # Audacity, and DCASE's lists for one recording.
    f"(?P<label>x){_TIMES}",
    f"(?P<recording>f)[x_]?{_TIMES}{_LABEL}",  # DCASE: file, perhaps scene, onset, offset, event.
    f"(?P<recording>f)[x_]{_TIMES}(?P<label>[xi])[xi]+",  # DCASE, followed by source and identifier.
    *(_elan(time, f"(?:{time})?") for time in ("c[di]i", "c[di]", "c")),
    # Plain numbers could be anyone's, so they count as ELAN's only with its duration or blank participant.
    *(_elan(time, time) for time in ("di", "d")),
    f"(?P<subject>x)_(?P<start>d)(?P<end>d){_LABEL}",
)
_KINDS = {"_": "", "i": r"\d+", "d": r"\d+[.,]\d+", "c": r"\d\d:\d\d:\d\d\.\d{3}"}


def _kind(cell: str) -> str:
    for letter, pattern in _KINDS.items():
        if re.fullmatch(pattern, cell):
            return letter
    if looks_like_time(cell):
        return "t"
    return "f" if is_file_name(cell) else "x"


def is_interval(cells: list[str]) -> bool:
    return cells[0] != AUDACITY_FREQUENCIES and sum(map(looks_like_time, cells)) >= 2


def unheaded_layout(table: Table) -> Layout:
    first = table.rows[0]
    for row in table.above:
        lists_a_file = len(row.cells) <= 2 and is_file_name(row.cells[0])  # DCASE's row for no events.
        could_be_header = sum(map(bool, row.cells)) >= min(3, sum(map(bool, first.cells)))
        if not lists_a_file and (could_be_header or any(map(looks_like_time, row.cells[:2]))):
            raise undecided(table, row, "neither an interval nor known headings")
    shape = "".join(map(_kind, first.cells))
    if table.delimiter == " ":
        shape = re.sub("(?<=[idct]x)[xi]+$", "", shape)  # The further words of a label.
    for pattern in SHAPES:
        if match := re.fullmatch(f"_*{pattern}", shape):
            columns = {
                role: match.start(role) for role, kind in match.groupdict().items() if kind is not None
            }
            return Layout(columns, allows_blank_labels=table.delimiter == "\t")
    raise table.error(first, f"the columns are unclear, and have no header; {ADVICE}")
