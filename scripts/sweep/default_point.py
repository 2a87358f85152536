"""The sweep's point at the default difficulty, from the predictions of Table 1."""

from pathlib import Path

from sitesound.evaluation.scores import mean_intervals
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, write_frame


def main(predictions: list[Path], output: Path) -> None:
    write_frame(output, mean_intervals({path.stem: read_frame(path) for path in predictions}), decimals=4)


if __name__ == "__main__":
    job.run(main)
