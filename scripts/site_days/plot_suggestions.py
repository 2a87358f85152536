"""Chart what answers on suggested spans are worth against answers on random ones."""

from pathlib import Path

import pandas as pd

from sitesound.figures.style import save
from sitesound.figures.suggestions import suggestions_chart
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, write_frame


def main(origin: str, parts: list[Path], table: Path, figure: list[Path]) -> None:
    results = pd.concat(map(read_frame, parts))
    save(suggestions_chart(f"Suggested spans against random ones. {origin}", results), figure)
    write_frame(
        table, results.groupby(["case", "choice", "minutes"])["accuracy"].mean().reset_index(), decimals=4
    )


if __name__ == "__main__":
    job.run(main)
