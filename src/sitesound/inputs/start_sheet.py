"""A sheet that lists recordings for `predict`, with the start times of those that carry none."""

from pathlib import Path

from sitesound.errors import InputError
from sitesound.inputs.clock.stamp import Stamp
from sitesound.inputs.clock.starts import SHEET
from sitesound.inputs.clock.zones import parse_dated
from sitesound.inputs.sheet import column_name, sheet_columns
from sitesound.inputs.table import read_table
from sitesound.inputs.typed_paths import Locator


def read_starts(path: Path) -> dict[Path, Stamp | None]:
    """Each listed recording, with its start if the sheet gives one."""
    table = read_table(
        path,
        lambda cells: {"audio", "start"} <= set(map(column_name, cells)),
        expected="header",
        advice="a sheet for predict needs the columns 'audio' and 'start'",
    )
    assert table.header  # A table is read without one only on request.
    columns = sheet_columns(table, table.header)
    locator = Locator(path.parent)
    starts: dict[Path, Stamp | None] = {}
    for row in table.rows:
        if row.cells == table.header.cells or row.cells[0].startswith("# "):
            continue
        try:
            audio = row.value(columns["audio"], "recording")
            if not audio:
                raise ValueError("the audio is missing")
            text = row.value(columns["start"], "start")
            stamp = Stamp(parse_dated(text), SHEET) if text else None
            if starts.setdefault(locator.locate(audio), stamp) != stamp:
                raise ValueError(f"{audio} has another start in an earlier row")
        except ValueError as error:
            raise table.error(row, str(error)) from None
    if not starts:
        raise InputError(f"{path}: lists no recordings")
    return starts
