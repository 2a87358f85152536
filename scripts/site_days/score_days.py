"""Train a model as `sitesound train` does, and score each test recording by time as `evaluate` does."""

from pathlib import Path

import pandas as pd

from sitesound.evaluation.scores import recalls
from sitesound.inputs.sheet import read_sheet
from sitesound.methods.plugins import load_plugins
from sitesound.models.training import train_site, training_rows
from sitesound.pipeline import job
from sitesound.scoring.timelines import compare
from sitesound.settings import Settings
from sitesound.tables.csv_io import write_frame


def main(settings: Settings, method: str, folder: Path, output: Path) -> None:
    load_plugins(settings["plugins"])
    sheet = read_sheet(folder / "recordings.csv")
    site = train_site(training_rows(sheet, None), method, settings)
    tables = {}
    for row in (row for row in sheet.recordings if row.split == "test"):
        (comparison,) = compare(site, {row.machine: [row]}, settings)
        scores = recalls(comparison.predictions)
        tables[f"{row.machine}, {row.take}", method] = scores.assign(origin="site_days", day=row.take)
    table = pd.concat(tables, names=["machine", "method"]).reset_index(["machine", "method"])
    write_frame(output, table, decimals=4)


if __name__ == "__main__":
    job.run(main)
