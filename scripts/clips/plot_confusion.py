"""The confusion matrices of one machine's clips."""

from pathlib import Path

from sitesound.evaluation.scores import confusion
from sitesound.figures.accuracy import confusion_matrices
from sitesound.figures.style import save
from sitesound.methods import method_title
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame


def main(machine: str, predictions: list[Path], figure: list[Path]) -> None:
    matrices = {method_title(path.stem): confusion(read_frame(path)) for path in predictions}
    save(confusion_matrices(f"Confusion among clips: {machine}", matrices), figure)


if __name__ == "__main__":
    job.run(main)
