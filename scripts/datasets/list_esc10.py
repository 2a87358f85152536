"""Write the sheet of ESC-10, where a clip's name starts with its fold."""

import os
from pathlib import Path

from sitesound.errors import InputError
from sitesound.files import write_csv
from sitesound.inputs.folders import audio_files
from sitesound.pipeline import job


def main(repository: Path, machine: str, sheet: Path) -> None:
    rows = [
        (machine, os.path.relpath(clip, sheet.parent), clip.parent.name.partition(" - ")[2], clip.name[0])
        for clip in audio_files(repository)
        if " - " in clip.parent.name and clip.name[0].isdigit()
    ]
    if not rows:
        raise InputError(
            f"{repository}: has no clips such as '001 - Dog bark/1-100032-A.ogg'; check fetch.source"
        )
    write_csv(sheet, ["machine", "audio", "label", "fold"], rows)


if __name__ == "__main__":
    job.run(main)
