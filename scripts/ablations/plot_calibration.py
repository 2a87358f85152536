"""How often held-out labels are right at each level of confidence."""

from pathlib import Path

import pandas as pd

from sitesound.evaluation.scores import calibration_error, reliability
from sitesound.figures.accuracy import reliability_chart
from sitesound.figures.style import save
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, write_frame


def main(origin: str, parts: list[Path], table: Path, figure: list[Path]) -> None:
    bins = reliability(pd.concat(map(read_frame, parts)))
    error = f"mean error {100 * calibration_error(bins):.1f} points"
    title = f"Calibration of foreground on test audio: {error}. {origin}"
    save(reliability_chart(title, bins), figure)
    write_frame(table, bins, decimals=4)


if __name__ == "__main__":
    job.run(main)
