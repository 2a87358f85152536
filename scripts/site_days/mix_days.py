"""Mix one task's training recording and its other days from a folder of clips, and write their sheet."""

import zlib
from pathlib import Path

import numpy as np

from sitesound.files import write_csv
from sitesound.generate.site_days import site_days
from sitesound.inputs.audio import write_wav
from sitesound.inputs.intervals import Interval
from sitesound.pipeline import job
from sitesound.settings import Settings


def main(settings: Settings, machine: str, repository: Path, folder: Path) -> None:
    own = settings["site_days"]
    rng = np.random.default_rng([own["seed"], zlib.crc32(machine.encode())])
    rows = []
    for day in site_days(repository, **own["tasks"][machine], background=own["background"], rng=rng):
        write_wav(folder / f"{day.name}.wav", day.audio, "PCM_16")
        write_csv(folder / f"{day.name}.csv", Interval._fields, day.labels)
        split = "train" if day.name == "train" else "test"
        rows.append((machine, f"{day.name}.wav", f"{day.name}.csv", split, day.name))
    write_csv(folder / "recordings.csv", ["machine", "audio", "labels", "split", "take"], rows)


if __name__ == "__main__":
    job.run(main)
