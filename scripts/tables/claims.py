"""Hold the paper's claims against this run."""

from pathlib import Path

from sitesound.pipeline import job
from sitesound.tables.claims import claims
from sitesound.tables.csv_io import read_frame
from sitesound.tables.formats import write_table
from sitesound.tables.origins import origin_note
from sitesound.tables.table import Table


def main(accuracy: Path, comparison: Path, pauses: list[Path], table: list[Path]) -> None:
    scores = read_frame(accuracy)
    cells = claims(scores, read_frame(comparison), read_frame(pauses[0]) if pauses else None)
    caption = f"The paper's claims, and what this run found. {origin_note(scores['origin'])}"
    write_table(table, Table(cells, n_text_columns=3), caption)


if __name__ == "__main__":
    job.run(main)
