"""Apply a trained model to one recording."""

from pathlib import Path

from sitesound.activity.batch import Task, label_files
from sitesound.errors import InputError
from sitesound.models.model import Model
from sitesound.pipeline import job


def main(model: Path, audio: Path, stem: str, folder: Path) -> None:
    if problems := label_files(Task(Model.load(model), folder), {stem: audio}):
        raise InputError("\n".join(problems))


if __name__ == "__main__":
    job.run(main)
