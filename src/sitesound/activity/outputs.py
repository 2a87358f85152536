"""Each audio file's own outputs: its timeline and its Audacity track."""

import io
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

from sitesound.activity.store import Labelled
from sitesound.activity.timelines import timed_spans
from sitesound.files import print_csv, seconds_text
from sitesound.inputs.clock.starts import Zones, iso_text
from sitesound.models.timeline import Span
from sitesound.names import folder_name
from sitesound.ownership import free_stem, write_owned

TABLE = ".timeline.csv"
TRACK = ".labels.txt"


def machine_folders(folder: Path, machines: Sequence[str]) -> dict[str, Path]:
    return {machine: folder / folder_name(machine) if len(machines) > 1 else folder for machine in machines}


def span_cells(span: Span) -> list[str]:
    return [seconds_text(span.start), seconds_text(span.end), span.label, f"{span.confidence:.3f}"]


def write_timelines(
    folders: Mapping[str, Path], stem: str, labelled: Labelled, zones: Zones, reserved: Container[str]
) -> dict[str, str]:
    """Write each machine's table and track, and return for each the stem that was free for both."""
    sources = [labelled.clip.source]
    start = zones.start(labelled.clip.stamp) if labelled.clip.stamp else None
    header = [*Span._fields, "clock"] if start else Span._fields
    stems = {}
    for machine, folder in folders.items():
        spans = timed_spans(labelled.timelines[machine])
        rows = [span_cells(span) + ([iso_text(start.after(span.start))] if start else []) for span in spans]
        print_csv(table := io.StringIO(), header, rows)
        track = "".join("\t".join(row[:3]) + "\n" for row in rows)
        stems[machine] = free_stem(folder, stem, (TABLE, TRACK), sources, reserved)
        write_owned(folder / f"{stems[machine]}{TABLE}", sources, table.getvalue())
        write_owned(folder / f"{stems[machine]}{TRACK}", sources, track)
    return stems


def timeline_paths(folder: Path, labelled: Labelled) -> set[Path]:
    """Where a file's timelines were written."""
    folders = machine_folders(folder, list(labelled.stems))
    return {folders[machine] / f"{stem}{TABLE}" for machine, stem in labelled.stems.items()}
