"""Compile Table 1, and the paper's own for comparison."""

from pathlib import Path

import pandas as pd

from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, write_frame
from sitesound.tables.formats import write_table
from sitesound.tables.layout import mean_accuracies, table1
from sitesound.tables.origins import origin_note
from sitesound.tables.published import CAPTION, beside_published, published


def main(
    scores: list[Path], accuracy: Path, means: Path, ours: list[Path], quoted: list[Path], both: list[Path]
) -> None:
    results = pd.concat(map(read_frame, scores), ignore_index=True)
    note = origin_note(results["origin"])
    caption = f"Accuracy in percent: each activity's recall on held-out audio. {note}"
    write_table(ours, table1(results), caption)
    write_table(quoted, table1(published(), decimals=2), CAPTION)
    write_table(
        both, table1(beside_published(results)), "Accuracy in percent, beside figures quoted from the paper."
    )
    by_origin = {origin: mean_accuracies(rows) for origin, rows in results.groupby("origin", sort=False)}
    write_frame(means, pd.concat(by_origin, names=["origin"]).reset_index(), decimals=4)
    write_frame(accuracy, results)


if __name__ == "__main__":
    job.run(main)
