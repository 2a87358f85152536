"""Each method's mean accuracy on each kind of day, and the share of stopped time that it found."""

from pathlib import Path

from sitesound.generate.site_days import STOPPED
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, write_frame
from sitesound.tables.layout import mean_accuracies


def main(accuracy: Path, output: Path) -> None:
    scores = read_frame(accuracy)
    scores["day"] = scores["day"].mask(scores["activity"] == STOPPED, "stops")
    means = scores.groupby("day", sort=False).apply(mean_accuracies, include_groups=False)
    write_frame(output, means.T.reset_index(), decimals=4)


if __name__ == "__main__":
    job.run(main)
