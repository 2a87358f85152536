"""The text files that describe timelines."""

import csv
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from sitesound.activity.statistics import Total, hours, least_certain, totals
from sitesound.files import seconds_text, unguard_cell, write_csv, write_text
from sitesound.models.timeline import Span, Timeline

SUMMARIES = ("summary.csv", "hours.csv", "uncertain.csv")

log = logging.getLogger(__name__)


def _paths(folder: Path, stem: str) -> tuple[Path, Path]:
    return folder / f"{stem}.timeline.csv", folder / f"{stem}.labels.txt"


def _span_cells(span: Span) -> tuple[str, str, str, str]:
    return seconds_text(span.start), seconds_text(span.end), span.label, f"{span.confidence:.3f}"


def _track(rows: Iterable[Sequence[str]]) -> str:
    return "".join("\t".join(row[:3]) + "\n" for row in rows)


def _corrected(table: Path, track: Path) -> bool:
    """Whether someone has changed one of the two since they were written together."""
    if not track.exists():
        return False
    lines = table.read_text("utf-8", "replace").splitlines() if table.exists() else []
    written = _track([unguard_cell(cell) for cell in row] for row in csv.reader(lines[1:]))
    return track.read_text("utf-8", "replace") != written


def write_timeline(folder: Path, stem: str, timeline: Timeline) -> None:
    """Users correct the Audacity track, or the table, by hand. That work must outlive the next prediction."""
    wanted = stem
    while _corrected(*_paths(folder, stem)):
        stem += ".new"
    if stem != wanted:
        log.warning(
            f"{folder / wanted}.labels.txt: may hold your corrections, so the new labels are in {stem}.*"
        )
    (table, track), rows = _paths(folder, stem), list(map(_span_cells, timeline.spans()))
    track.unlink(missing_ok=True)  # An old track beside a new table would pass for a corrected one.
    write_csv(table, Span._fields, rows)
    write_text(track, _track(rows))


def _rounded(values: Iterable[object]) -> list[object]:
    return [seconds_text(round(value, 4) + 0.0) if isinstance(value, float) else value for value in values]


def write_summaries(folder: Path, timelines: Mapping[str, Timeline]) -> None:
    by_activity, by_hour, doubtful = (list[list[object]]() for _ in SUMMARIES)
    for stem, timeline in timelines.items():
        by_activity += [[stem, *_rounded(total)] for total in totals([timeline])]
        by_hour += [
            [stem, *_rounded([*hour[:3], *share])]
            for hour in hours(timeline)
            for share in hour.shares.items()
        ]
        doubtful += [[stem, *_span_cells(span)] for span in least_certain(timeline)]
    headers = (Total._fields, ("start", "end", "utilisation", "activity", "share"), Span._fields)
    for name, header, rows in zip(SUMMARIES, headers, (by_activity, by_hour, doubtful), strict=True):
        write_csv(folder / name, ["recording", *header], rows)
