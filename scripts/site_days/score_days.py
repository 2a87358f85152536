"""Train a model as `sitesound train` does, and score each test recording by time as `evaluate` does."""

from pathlib import Path

from sitesound.evaluation.scores import recalls
from sitesound.evaluation.stretches import stretch_scores
from sitesound.inputs.sheet import read_sheet
from sitesound.methods.plugins import load_plugins
from sitesound.models.training import train_site, training_rows
from sitesound.pipeline import job
from sitesound.scoring.timelines import compare
from sitesound.settings import Settings
from sitesound.tables.csv_io import stacked, write_frame


def main(settings: Settings, method: str, folder: Path, scores: Path, stretches: Path) -> None:
    load_plugins(settings["plugins"])
    sheet = read_sheet(folder / "recordings.csv")
    site = train_site(training_rows(sheet, None), method, settings)
    by_activity = {}
    by_stretch = {}
    for row in (row for row in sheet.recordings if row.split == "test"):
        (comparison,) = compare(site, {row.machine: [row]}, settings)
        key = (f"{row.machine}, {row.take}", method)
        columns = {"origin": "site_days", "day": row.take, "task": row.machine}
        by_activity[key] = recalls(comparison.predictions).assign(**columns)
        by_stretch[key] = stretch_scores(comparison.predictions).assign(**columns)
    write_frame(scores, stacked(by_activity, ["machine", "method"]))
    write_frame(stretches, stacked(by_stretch, ["machine", "method"]))


if __name__ == "__main__":
    job.run(main)
