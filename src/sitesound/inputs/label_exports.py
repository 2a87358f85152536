"""Exports whose rows can be read, but would not give one machine's times in its audio."""

import re
from collections import defaultdict

from sitesound.errors import InputError
from sitesound.inputs.clock.label_times import Form
from sitesound.inputs.label_columns import AUDITION, BORIS, BORIS_OFFSET, RAVEN
from sitesound.inputs.label_rows import LabelRows
from sitesound.inputs.rows import Row, listing
from sitesound.inputs.times import HEADING_UNITS
from sitesound.names import name_key

SAME_FILE_S = 0.01  # Raven rounds its times to four decimals or more.


def refuse_other_time_formats(reader: LabelRows) -> None:
    """Audition's samples look like seconds, and its CD frames like hours, minutes and seconds."""
    if reader.layout.export is AUDITION:
        for row in reader.rows:
            if name_key(time_format := reader.under(row, "time format")) not in ("", "decimal"):
                cause = f"the time format is '{time_format}'; show decimal time in Audition, and export again"
                raise reader.table.error(row, cause)


def refuse_mixed_rows(reader: LabelRows, rows: list[Row]) -> None:
    """Check the rows that gave intervals."""
    _refuse_several_subjects(reader, rows)
    if reader.layout.export is BORIS:
        _refuse_boris_clock(reader, rows)
    if "file offset" in reader.layout.columns:
        _refuse_unnamed_files(reader, rows)
    elif reader.layout.export is RAVEN and len({reader.cell(row, "recording") for row in rows} - {""}) > 1:
        cause = "names several recordings, and its times run on through them; add File Offset in Raven"
        raise reader.table.error(rows[0], cause)


def _refuse_several_subjects(reader: LabelRows, rows: list[Row]) -> None:
    first_subjects: dict[str, str] = {}
    for row in rows:
        subject = reader.cell(row, "subject")
        first = first_subjects.setdefault(reader.cell(row, "recording"), subject)
        if subject != first:
            cause = f"mixes the tiers or subjects '{first}' and '{subject}'; export one at a time"
            raise reader.table.error(row, cause)


def _refuse_boris_clock(reader: LabelRows, rows: list[Row]) -> None:
    files: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        if re.search("[1-9]", offset := reader.under(row, BORIS_OFFSET)):
            raise reader.table.error(
                row,
                f"the observation has a time offset of {offset} s, so its times may not be the audio's; "
                "delete that column, and give any shift under 'offset' in the sheet",
            )
        observed = files[reader.under(row, "observation id")]
        observed.add(reader.cell(row, "recording"))
        if len(observed - {""}) > 1:
            cause = "the observation's times run on through several recordings; make one for each in BORIS"
            raise reader.table.error(row, cause)


def _refuse_unnamed_files(reader: LabelRows, rows: list[Row]) -> None:
    if "recording" not in reader.layout.columns:
        for row in rows:
            if abs(reader.file_start_s(row) - reader.file_start_s(rows[0])) > SAME_FILE_S:
                cause = "covers several recordings, but does not name them; add Begin File in Raven"
                raise reader.table.error(row, cause)


def refuse_qualified_times(reader: LabelRows, rows: list[Row], form: Form) -> None:
    """A column of units or of dates changes what the times beside it mean."""
    path = reader.table.path
    units = {
        name_key(reader.under(row, heading)) for row in rows for heading in ("unit", "units", "time unit")
    }
    if other := [unit for unit in units if unit in HEADING_UNITS and HEADING_UNITS[unit].seconds != 1]:
        raise InputError(
            f"{path}: a column gives the unit '{other[0]}'; put it in the headings, as in Start ({other[0]})"
        )
    dates = {reader.under(row, heading) for row in rows for heading in ("date", "day")} - {""}
    if len(dates) > 1 and "recording" not in reader.layout.columns and form not in (Form.DATED, Form.ZONED):
        raise InputError(
            f"{path}: has rows for several days ({listing(sorted(dates))}); write each time with its date, "
            "as in 2024-06-03 07:30:00, or add a column that names each row's recording"
        )
