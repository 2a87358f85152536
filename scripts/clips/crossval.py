"""Cross-validate one method on one machine's clips."""

from pathlib import Path

from sitesound.evaluation.clips import classify_clips
from sitesound.inputs.sheet import read_sheet
from sitesound.methods.plugins import load_plugins
from sitesound.pipeline import job
from sitesound.settings import Settings
from sitesound.tables.csv_io import write_frame


def main(settings: Settings, sheet: Path, machine: str, method: str, predictions: Path) -> None:
    load_plugins(settings["plugins"])
    write_frame(predictions, classify_clips(read_sheet(sheet).machines()[machine], method, settings))


if __name__ == "__main__":
    job.run(main)
