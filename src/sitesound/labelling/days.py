"""The overview: recordings laid along each day, with predictions and answers in a fixed number of columns."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sitesound.inputs.audio import AudioFile
from sitesound.inputs.clock.starts import Zones, own_stamp
from sitesound.models.timeline import Timeline

COLUMNS = 1000
OVERLAP_S = 2  # Recorders round their start times.


class Day(NamedTuple):
    """A date's recordings, or one that has no clock. Times count from midnight, or else from its start."""

    name: str
    has_clock: bool
    files: list[tuple[int, float, float]]  # Each recording's number, start and end, in order.


def lay_out(recordings: Sequence[AudioFile], zones: Zones) -> list[Day]:
    by_date = defaultdict(list)
    unclocked = []
    for number, audio in enumerate(recordings):
        if stamp := own_stamp(audio.path):
            time = zones.start(stamp).after(0)
            start_s = 3600.0 * time.hour + 60 * time.minute + time.second
            by_date[str(time.date())].append((number, start_s, start_s + audio.duration_s))
        else:
            unclocked.append(Day(audio.path.name, False, [(number, 0, audio.duration_s)]))
    return [day for date in sorted(by_date) for day in _rows(date, by_date[date])] + unclocked


def _rows(date: str, files: list[tuple[int, float, float]]) -> list[Day]:
    """A second recorder gets a row of its own, so that every moment can be reached."""
    rows: list[Day] = []
    for number, start_s, end_s in sorted(files, key=lambda file: file[1]):
        row = next((row for row in rows if row.files[-1][2] <= start_s + OVERLAP_S), None)
        if row is None:
            title = f"{date} ({len(rows) + 1})" if rows else date
            row = Day(title, True, [])
            rows.append(row)
        row.files.append((number, start_s, end_s))
    return rows


def columns(day: Day, timelines: Sequence[Timeline], start_s: float, end_s: float) -> dict[str, Any]:
    """The predicted label and confidence at the middle of each column, where there is one."""
    times = start_s + (np.arange(COLUMNS) + 0.5) * (end_s - start_s) / COLUMNS
    labels = np.full(COLUMNS, "", object)
    confidence = np.zeros(COLUMNS)
    for number, first_s, last_s in day.files if timelines else []:
        if (inside := (times >= first_s) & (times < last_s)).any():
            timeline = timelines[number]
            window = np.searchsorted(timeline.edges_s[1:-1], times[inside] - first_s)
            labels[inside] = np.array(timeline.labels, object)[timeline.activity[window]]
            confidence[inside] = timeline.confidence[window]
    return {"labels": labels.tolist(), "confidence": confidence.round(2).tolist()}
