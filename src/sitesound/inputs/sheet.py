"""Recordings sheets, and folders with a sub-folder a class."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path

from sitesound.errors import InputError
from sitesound.inputs.folders import AUDIO_SUFFIXES, audio_files, is_litter
from sitesound.inputs.rows import UNCOMPUTED, Row
from sitesound.inputs.table import Table, heading_key, read_table
from sitesound.inputs.times import TimeParser
from sitesound.inputs.typed_paths import Locator
from sitesound.names import name_key, tidy, usual_spellings

_COLUMNS = ("machine", "audio", "labels", "label", "split", "fold", "offset", "channel", "take", "start")
_HEADINGS = {
    **{name: name for name in _COLUMNS},
    **dict.fromkeys(("audio file", "audio path", "file", "filename", "file name"), "audio"),
    **dict.fromkeys(("label file", "labels file"), "labels"),
    **dict.fromkeys(("offset s", "offset sec", "offset seconds"), "offset"),
    **dict.fromkeys(("start time", "started", "clock"), "start"),
}
_SPLITS = {"": "", "train": "train", "training": "train", "test": "test", "testing": "test"}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recording:
    """One row of a sheet. Its `label` holds for all the audio, or for the times in its file of `labels`."""

    machine: str
    audio: Path
    labels: Path | None = None
    label: str = ""
    split: str = ""
    fold: str = ""
    offset_s: float = 0.0
    channel: int | None = None
    take: str = ""  # Rows with the same take come from one sitting.
    start: str = ""  # The date and time at which the audio begins, as typed.
    listed: str = field(default="", compare=False)  # The audio's path as the sheet has it.


@dataclass
class Sheet:
    """The rows that could be read, and what is wrong with the others."""

    recordings: list[Recording] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def machines(self) -> dict[str, list[Recording]]:
        machines: dict[str, list[Recording]] = {}
        for recording in self.recordings:
            machines.setdefault(recording.machine, []).append(recording)
        return machines

    def one_machine(self, name: str | None) -> list[Recording]:
        """The rows of the named machine. The name may be left out if there is only one."""
        machines = self.machines()
        chosen = [rows for key, rows in machines.items() if name is None or name_key(key) == name_key(name)]
        if len(chosen) != 1:
            cause = "has several machines" if name is None else f"has no machine '{name}'"
            raise InputError(f"the sheet {cause}; choose with --machine from: {', '.join(machines)}")
        return chosen[0]


def read_sheet(path: Path) -> Sheet:
    """Read a sheet or folder, and raise all its problems at once."""
    sheet = survey_sheet(path)
    for note in sheet.notes:
        log.warning(note)
    if sheet.problems:
        raise InputError("\n".join(sheet.problems))
    return sheet


def survey_sheet(path: Path) -> Sheet:
    sheet = _class_folders(path) if path.is_dir() else _listed_rows(path)
    if not sheet.recordings and not sheet.problems:
        raise InputError(f"{path}: lists no recordings")
    usual = usual_spellings(recording.machine for recording in sheet.recordings)
    sheet.recordings = [replace(row, machine=usual[row.machine]) for row in sheet.recordings]
    return sheet


def _class_folders(root: Path) -> Sheet:
    sheet = Sheet()
    machine = root.resolve().name
    for entry in sorted(entry for entry in root.iterdir() if not is_litter(entry.name)):
        if entry.is_dir():
            clips = audio_files(entry)
            sheet.recordings += [Recording(machine, clip, label=tidy(entry.name)) for clip in clips]
            if not clips:
                sheet.problems.append(f"{entry}: this class folder is empty of audio files")
        elif entry.is_symlink() and not entry.exists():
            sheet.problems.append(f"{entry}: links to something that is not there")
        elif entry.suffix.lower() in AUDIO_SUFFIXES:
            sheet.problems.append(f"{entry}: is in no class folder; move it into one, or use a sheet")
    return sheet


def column_name(heading: str) -> str | None:
    return _HEADINGS.get(heading_key(heading))


def _is_header(cells: list[str]) -> bool:
    names = set(map(column_name, cells))
    return "audio" in names and bool(names & {"label", "labels"})


def sheet_columns(table: Table, header: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    for position, heading in enumerate(header.cells):
        if (name := column_name(heading)) and columns.setdefault(name, position) != position:
            other = header.cells[columns[name]]
            raise table.error(header, f"'{other}' and '{heading}' both give the {name}; rename one")
    return columns


def _misspelt_headings(table: Table, header: Row, columns: Mapping[str, int]) -> list[str]:
    """A mistyped `split` that passed as a column of remarks would put test audio into training."""
    # Ordinary headings such as `make` and `state` are as close to `take` and `start` as a slip is.
    absent = sorted(set(_COLUMNS) - set(columns) - {"take", "start"})
    return [
        str(table.error(header, f"rename '{heading}'; is it '{close}'?"))
        for heading in header.cells
        if not column_name(heading)
        for close in get_close_matches(name_key(heading), absent, 1, 0.75)
    ]


def _listed_rows(path: Path) -> Sheet:
    advice = "a sheet needs the columns 'audio', and 'labels' or 'label'"
    table = read_table(path, _is_header, expected="header", advice=advice)
    header = table.header
    assert header  # A table is read without one only on request.
    columns = sheet_columns(table, header)
    sheet = Sheet(problems=_misspelt_headings(table, header, columns))
    rows = []
    for row in table.rows:
        if _is_remark(row) and UNCOMPUTED not in row.cells:
            table.leave_out(row, "no audio file, so taken for a remark")
        elif row.cell(columns["audio"]) != header.cell(columns["audio"]):  # Joined sheets repeat the header.
            rows.append(row)
    parser = TimeParser((row.cell(columns.get("offset")) for row in rows), delimiter=table.delimiter)
    locator = Locator(path.parent)
    names_machines = any(row.cell(columns.get("machine")) for row in rows)
    for row in rows:
        try:
            if table.delimiter == "," and len(row.cells) > len(header.cells):
                raise ValueError("more cells than columns; put quotes around a cell that has a comma")
            cells = {name: row.value(column, f"row's {name}") for name, column in columns.items()}
            if not names_machines:
                cells["machine"] = path.stem
            sheet.recordings.append(_recording(cells, locator, parser))
        except ValueError as error:
            sheet.problems.append(str(table.error(row, str(error))))
    sheet.notes = table.notes()
    return sheet


def _is_remark(row: Row) -> bool:
    """A comment, a footnote or a total: such a row names no file."""
    if any(Path(cell).suffix.lower() in AUDIO_SUFFIXES for cell in row.cells):
        return False
    return sum(map(bool, row.cells)) == 1 or name_key(row.cells[0]).startswith(("total", "# "))


def _recording(cells: Mapping[str, str], locator: Locator, parser: TimeParser) -> Recording:
    labels, label, split, channel = (cells.get(name, "") for name in ("labels", "label", "split", "channel"))
    for name in ("machine", "audio"):
        if not cells[name]:
            raise ValueError(f"the {name} is missing")
    if not labels and not label:
        raise ValueError("give either a label file under 'labels', or one activity under 'label'")
    if Path(label).suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx"):
        raise ValueError(f"'{label}' is a file; head its column 'labels', not 'label'")
    if name_key(split) not in _SPLITS:
        raise ValueError(f"the split is '{split}'; it must be train or test")
    channel = {"left": "1", "right": "2"}.get(name_key(channel), channel).removesuffix(".0")
    if channel and not (channel.isdecimal() and int(channel) > 0):
        raise ValueError(f"the channel is '{channel}'; channels count from 1")
    return Recording(
        machine=cells["machine"],
        audio=locator.locate(cells["audio"]),
        labels=locator.locate(labels) if labels else None,
        label=tidy(label),
        split=_SPLITS[name_key(split)],
        fold=name_key(cells.get("fold", "")).removesuffix(".0"),
        offset_s=parser.seconds(cells.get("offset") or "0"),
        channel=int(channel) if channel else None,
        take=name_key(cells.get("take", "")).removesuffix(".0"),
        start=cells.get("start", ""),
        listed=cells["audio"],
    )
