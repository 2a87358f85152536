"""The text files that describe timelines."""

from collections.abc import Collection, Container, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from sitesound.activity.statistics import Total, hours, least_certain, totals
from sitesound.files import seconds_text, write_csv, write_text
from sitesound.models.timeline import Span, Timeline
from sitesound.ownership import free_path, free_stem, owned_file

TABLE = ".timeline.csv"
TRACK = ".labels.txt"


class Labelled(NamedTuple):
    """All that is kept of one recording."""

    timeline: Timeline
    source: str  # The recording's `source_id`.
    pictures: list[str]  # Spectrograms for the report, one an hour.
    caveat: str | None
    notes: list[str]


def _span_cells(span: Span) -> tuple[str, str, str, str]:
    return seconds_text(span.start), seconds_text(span.end), span.label, f"{span.confidence:.3f}"


def write_timeline(folder: Path, stem: str, labelled: Labelled, reserved: Container[str]) -> str:
    """Write the table and the Audacity track, and return the stem that was free for both."""
    sources = [labelled.source]
    stem = free_stem(folder, stem, (TABLE, TRACK), sources, reserved)
    rows = list(map(_span_cells, labelled.timeline.spans()))
    with owned_file(folder / f"{stem}{TABLE}", sources) as partial:
        write_csv(partial, Span._fields, rows)
    with owned_file(folder / f"{stem}{TRACK}", sources) as partial:
        write_text(partial, "".join("\t".join(row[:3]) + "\n" for row in rows))
    return stem


def _rounded(values: Iterable[object]) -> list[object]:
    return [seconds_text(round(value, 4) + 0.0) if isinstance(value, float) else value for value in values]


def write_summaries(folder: Path, timelines: Mapping[str, Timeline], sources: Collection[str]) -> Path:
    """Write the three tables that cover all recordings, and return where summary.csv went."""
    by_activity: list[list[object]] = []
    by_hour: list[list[object]] = []
    doubtful: list[list[object]] = []
    for stem, timeline in timelines.items():
        by_activity += [[stem, *_rounded(total)] for total in totals([timeline])]
        by_hour += [
            [stem, *_rounded([*hour[:3], *share])]
            for hour in hours(timeline)
            for share in hour.shares.items()
        ]
        doubtful += [[stem, *_span_cells(span)] for span in least_certain(timeline)]

    def write(name: str, header: Iterable[str], rows: list[list[object]]) -> Path:
        path = free_path(folder / name, sources)
        with owned_file(path, sources) as partial:
            write_csv(partial, ["recording", *header], rows)
        return path

    write("hours.csv", ("start", "end", "utilisation", "activity", "share"), by_hour)
    write("uncertain.csv", Span._fields, doubtful)
    return write("summary.csv", Total._fields, by_activity)
