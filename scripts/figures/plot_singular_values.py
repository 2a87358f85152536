"""The singular values of one machine's training spectrogram, for the first seed."""

from pathlib import Path

from sitesound.figures.paper import singular_values
from sitesound.figures.style import save
from sitesound.pipeline import job
from sitesound.pipeline.stages import load_by_seed


def main(machine: str, svd: Path, figure: list[Path]) -> None:
    save(singular_values(machine, next(iter(load_by_seed(svd).values()))), figure)


if __name__ == "__main__":
    job.run(main)
