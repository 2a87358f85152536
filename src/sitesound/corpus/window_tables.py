"""Window tables: a row a window, with its recording, times and label."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from sitesound.inputs.audio import AudioFile
from sitesound.inputs.bandwidth import held_rate_hz
from sitesound.inputs.intervals import Interval
from sitesound.inputs.machine import Machine
from sitesound.inputs.windows import window_edges, window_labels
from sitesound.names import name_key
from sitesound.sound import RATES_HZ, Sound


def window_table(recordings: Iterable[tuple[float, Sequence[Interval]]], window_s: float) -> pd.DataFrame:
    """Columns recording, start, end, label and take, from each recording's duration and intervals."""
    rows = []
    for index, (duration_s, intervals) in enumerate(recordings):
        edges = window_edges(duration_s, window_s)
        rows += [
            (index, *row) for row in zip(edges[:-1], edges[1:], window_labels(edges, intervals), strict=True)
        ]
    table = pd.DataFrame(rows, columns=["recording", "start", "end", "label"])
    return table.assign(take=table["recording"])


def machine_windows(machine: Machine) -> pd.DataFrame:
    """A window table that also has each recording's audio, channel (0 for the average) and rates."""
    table = window_table(
        [(take.audio.duration_s, take.intervals) for take in machine.takes], machine.window_s
    )
    files = pd.DataFrame(
        {
            # A file is listed by its path, so that the table can pass between jobs.
            "audio": str(take.recording.audio) if isinstance(take.audio, AudioFile) else take.audio,
            "channel": getattr(take.audio, "channel", None) or 0,
            "rate_hz": take.audio.rate,
            "held_rate_hz": held_rate_hz(take.audio),
            "take": name_key(take.recording.take) or take.recording.audio,
        }
        for take in machine.takes
    )
    files["take"] = pd.factorize(files["take"])[0]
    return table.drop(columns="take").join(files, on="recording")


def common_rate_hz(table: pd.DataFrame) -> int:
    """The rate whose band all the audio has. Above it, a method would learn recorders and not activities.

    Upsampling is only estimated, so it counts where a twentieth of the time shows it, and not for
    a stray clip.
    """
    if "rate_hz" not in table:  # Frames that come from no file.
        return RATES_HZ[1]
    return int(min(table["rate_hz"].min(), table["held_rate_hz"].quantile(0.05, "higher")))


def listed_audio(table: pd.DataFrame, recording: int) -> Sound:
    """A recording of a window table that has the columns audio and channel."""
    row = table.iloc[table["recording"].searchsorted(recording)]
    if isinstance(row["audio"], Sound):
        return row["audio"]
    return AudioFile(Path(row["audio"]), int(row["channel"]) or None)
