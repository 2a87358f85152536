"""Compile Table 1, and the paper's own for comparison."""

from pathlib import Path

import pandas as pd

from sitesound.evaluation.comparison import mean_table
from sitesound.methods import PAPERS_METHODS
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, write_frame
from sitesound.tables.formats import write_table
from sitesound.tables.layout import table1
from sitesound.tables.origins import origin_note
from sitesound.tables.published import CAPTION, beside_published, published


def main(
    scores: list[Path],
    accuracy: Path,
    means: Path,
    ours: list[Path],
    three: list[Path],
    quoted: list[Path],
    both: list[Path],
) -> None:
    results = pd.concat(map(read_frame, scores), ignore_index=True)
    note = origin_note(results["origin"])
    caption = f"Accuracy in percent: each activity's recall on held-out audio, with the best in bold. {note}"
    write_table(ours, table1(results), caption)
    if three:
        of_the_paper = pd.concat(results[results["method"] == name] for name in PAPERS_METHODS)
        write_table(three, table1(of_the_paper), f"The paper's methods. {caption}")
    write_table(quoted, table1(published(), decimals=2, is_ours=False), CAPTION)
    side_by_side = table1(beside_published(results), is_ours=False)
    overlap = "" if len(side_by_side.cells) else " This run has none of its machines and methods."
    write_table(both, side_by_side, f"Accuracy in percent, beside figures quoted from the paper.{overlap}")
    write_frame(means, mean_table(results))
    write_frame(accuracy, results, decimals=4)


if __name__ == "__main__":
    job.run(main)
