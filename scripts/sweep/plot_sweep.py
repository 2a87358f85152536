"""Chart accuracy against the difficulty of the synthetic spectrograms."""

from pathlib import Path

import pandas as pd

from sitesound.figures.accuracy import sweep_chart
from sitesound.figures.style import save
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, write_frame

AXIS_LABELS = {
    "event_share": "Share of time that holds an event",
    "separation": "Class separation (fraction of the band)",
    "noise": "Noise (relative to a peak's height)",
    "background_drift_s": "Time over which the background drifts (s)",
}


def main(parts: list[Path], swept: list[str], values: list[float], table: Path, figure: list[Path]) -> None:
    """The three lists have an entry a point."""
    points = dict(zip(zip(swept, values, strict=True), map(read_frame, parts), strict=True))
    sweep = pd.concat(points, names=["setting", "value"]).reset_index(["setting", "value"])
    title = "Where each method breaks on synthetic spectrograms (95% intervals; chance is 50%)"
    save(sweep_chart(title, sweep, AXIS_LABELS), figure)
    write_frame(table, sweep)


if __name__ == "__main__":
    job.run(main)
