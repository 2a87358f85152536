"""Window tables: a row a window, with its recording, times and label."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from sitesound.inputs.audio import AudioFile
from sitesound.inputs.check import Machine
from sitesound.inputs.intervals import Interval
from sitesound.inputs.windows import window_edges, window_labels


def window_table(recordings: Iterable[tuple[float, Sequence[Interval]]], window_s: float) -> pd.DataFrame:
    """Columns recording, start, end and label, from each recording's duration and intervals."""
    rows = []
    for index, (duration_s, intervals) in enumerate(recordings):
        edges = window_edges(duration_s, window_s)
        rows += [
            (index, *row) for row in zip(edges[:-1], edges[1:], window_labels(edges, intervals), strict=True)
        ]
    return pd.DataFrame(rows, columns=["recording", "start", "end", "label"])


def machine_windows(machine: Machine) -> pd.DataFrame:
    """A window table that also has each recording's audio, channel (0 for the average) and rate_hz."""
    table = window_table(
        [(take.audio.duration_s, take.intervals) for take in machine.takes], machine.window_s
    )
    files = [(str(take.audio.path), take.audio.channel or 0, take.audio.rate) for take in machine.takes]
    return table.join(pd.DataFrame(files, columns=["audio", "channel", "rate_hz"]), on="recording")


def listed_audio(table: pd.DataFrame, recording: int) -> AudioFile:
    """A recording of a window table that has the columns audio and channel."""
    row = table.iloc[table["recording"].searchsorted(recording)]
    return AudioFile(Path(row["audio"]), int(row["channel"]) or None)
