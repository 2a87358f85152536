"""Write the recordings sheet of the Utah data set, which has a folder a machine."""

import os
from pathlib import Path

from sitesound.errors import InputError
from sitesound.files import write_csv
from sitesound.inputs.folders import is_litter
from sitesound.pipeline import job
from sitesound.settings import Settings


def main(settings: Settings, repository: Path, sheet: Path) -> None:
    rows = []
    for machine, entry in settings["utah"]["machines"].items():
        folder = repository / machine
        books = [path for path in folder.glob("*.xlsx") if not is_litter(path.name) and path.name[0] != "~"]
        if len(books) != 1:
            raise InputError(f"{folder}: expected one xlsx label sheet, and found {len(books)}")
        audio, labels = (os.path.relpath(path, sheet.parent) for path in (folder / entry["audio"], books[0]))
        rows.append((machine, audio, labels, entry.get("offset_s", 0)))
    write_csv(sheet, ["machine", "audio", "labels", "offset"], rows)


if __name__ == "__main__":
    job.run(main)
