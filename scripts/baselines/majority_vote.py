"""The second baseline: the majority of the frame SVM's labels in each window."""

from pathlib import Path

from sitesound.evaluation.filtering import filtered
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, write_frame


def main(frames: Path, predictions: Path) -> None:
    write_frame(predictions, filtered(read_frame(frames)))


if __name__ == "__main__":
    job.run(main)
