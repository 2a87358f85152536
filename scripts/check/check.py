"""Check one machine's recordings and labels, cut them into windows, and choose those that train."""

import logging
from pathlib import Path

from sitesound.evaluation.splits import split_machine
from sitesound.files import write_text
from sitesound.inputs.check import checked_machine
from sitesound.inputs.sheet import read_sheet
from sitesound.pipeline import job
from sitesound.settings import Settings
from sitesound.tables.csv_io import write_frame


def main(settings: Settings, sheet: Path, machine: str, windows: Path, summary: Path) -> None:
    opened = checked_machine(read_sheet(sheet).machines()[machine], settings)
    for note in opened.notes:
        logging.warning(note)
    write_frame(windows, split_machine(opened, train_s=settings["train_s"], seeds=settings["seeds"]))
    write_text(summary, opened.summary() + "\n")


if __name__ == "__main__":
    job.run(main)
