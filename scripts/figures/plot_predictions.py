"""One machine's confusion matrices, and its true and predicted labels over its spectrogram."""

from pathlib import Path

import numpy as np
import pandas as pd

from sitesound.corpus.window_tables import listed_audio
from sitesound.dsp.overview import TOP_HZ, overview, pool_decibels
from sitesound.evaluation.scores import confusion
from sitesound.figures.accuracy import confusion_matrices
from sitesound.figures.style import save
from sitesound.figures.timeline import labels_over_spectrogram
from sitesound.methods import method_title
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame

COLUMNS = 1200


def audio_levels(table: pd.DataFrame) -> np.ndarray:
    """The recordings end to end, each as wide as its share of the time."""
    durations = table.groupby("recording")["end"].max()
    widths = np.diff(np.round(durations.cumsum() / durations.sum() * COLUMNS), prepend=0).astype(int)
    parts = []
    for recording in np.flatnonzero(widths).tolist():
        levels = overview(listed_audio(table, recording), columns=widths[recording])
        parts.append(levels[:, np.arange(widths[recording]) * levels.shape[1] // widths[recording]])
    return np.hstack(parts)


def main(
    machine: str,
    windows: Path,
    spectrogram: list[Path],
    predictions: list[Path],
    matrices: list[Path],
    timeline: list[Path],
) -> None:
    table = read_frame(windows)
    results = {path.stem: read_frame(path) for path in predictions}
    counts = {method_title(name): confusion(rows) for name, rows in results.items()}
    save(confusion_matrices(f"Confusion: {machine}", counts), matrices)
    if spectrogram:
        magnitudes = np.load(spectrogram[0])
        levels = pool_decibels([magnitudes], n_frames=len(magnitudes), columns=COLUMNS)
        axis = (1.0, "Frequency (share of band)")
    else:
        levels = audio_levels(table)
        axis = (TOP_HZ / 1000, "Frequency (kHz)")
    first_seed = {name: rows[rows["seed"] == rows["seed"].iloc[0]] for name, rows in results.items()}
    save(labels_over_spectrogram(machine, table, first_seed, levels, axis), timeline)


if __name__ == "__main__":
    job.run(main)
