"""Score each method's predictions for one machine."""

from pathlib import Path

from sitesound.evaluation.scores import recalls
from sitesound.evaluation.stretches import stretch_scores
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, stacked, write_frame


def main(machine: str, origin: str, predictions: list[Path], scores: Path, stretches: Path) -> None:
    tables = {(machine, path.stem): read_frame(path) for path in predictions}
    by_activity = stacked({key: recalls(own) for key, own in tables.items()}, ["machine", "method"])
    by_stretch = stacked({key: stretch_scores(own) for key, own in tables.items()}, ["machine", "method"])
    write_frame(scores, by_activity.assign(origin=origin))
    write_frame(stretches, by_stretch.assign(origin=origin))


if __name__ == "__main__":
    job.run(main)
