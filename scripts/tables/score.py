"""Score each method's predictions for one machine."""

from pathlib import Path

import pandas as pd

from sitesound.evaluation.scores import recalls
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, write_frame


def main(machine: str, origin: str, predictions: list[Path], output: Path) -> None:
    scores = pd.concat(
        {(machine, path.stem): recalls(read_frame(path)) for path in predictions}, names=["machine", "method"]
    )
    write_frame(output, scores.reset_index(["machine", "method"]).assign(origin=origin), decimals=4)


if __name__ == "__main__":
    job.run(main)
