"""Mix weakly labelled recordings from a folder of clips, and write their sheet."""

from pathlib import Path

from sitesound.files import write_csv
from sitesound.generate.mixtures import mixtures
from sitesound.inputs.audio import write_wav
from sitesound.inputs.intervals import Interval
from sitesound.names import slug
from sitesound.pipeline import job
from sitesound.settings import Settings


def main(settings: Settings, repository: Path, folder: Path, sheet: Path) -> None:
    rows = []
    for task, split, sound, schedule in mixtures(repository, **settings["mixtures"]):
        audio, labels = (f"{folder.name}/{slug(task)}_{split}.{suffix}" for suffix in ("wav", "csv"))
        write_wav(sheet.parent / audio, sound, "PCM_16")
        write_csv(sheet.parent / labels, Interval._fields, schedule)
        rows.append((task, audio, labels, split))
    write_csv(sheet, ["machine", "audio", "labels", "split"], rows)


if __name__ == "__main__":
    job.run(main)
