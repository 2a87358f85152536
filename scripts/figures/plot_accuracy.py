"""Chart Table 1."""

from pathlib import Path

from sitesound.figures.accuracy import accuracy_chart
from sitesound.figures.style import save
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame


def main(accuracy: Path, figure: list[Path]) -> None:
    save(accuracy_chart(read_frame(accuracy)), figure)


if __name__ == "__main__":
    job.run(main)
