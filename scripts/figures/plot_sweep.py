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


def main(parts: list[Path], table: Path, figure: list[Path]) -> None:
    sweep = pd.concat(map(read_frame, parts))
    save(
        sweep_chart(
            "Where each method breaks on synthetic spectrograms (95% intervals; chance is 50%)",
            sweep,
            AXIS_LABELS,
        ),
        figure,
    )
    write_frame(table, sweep)


if __name__ == "__main__":
    job.run(main)
