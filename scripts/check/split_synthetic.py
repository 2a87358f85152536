"""Cut the synthetic spectrogram into windows, and choose those that train."""

from pathlib import Path

from sitesound.evaluation.splits import split_schedule
from sitesound.inputs.labels import read_labels
from sitesound.pipeline import job
from sitesound.settings import Settings
from sitesound.tables.csv_io import write_frame


def main(settings: Settings, labels: Path, windows: Path) -> None:
    write_frame(windows, split_schedule(read_labels(labels).intervals, settings))


if __name__ == "__main__":
    job.run(main)
