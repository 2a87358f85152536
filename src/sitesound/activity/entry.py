"""`predict`, as Python and the command call it."""

import logging
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from sitesound.errors import InputError
from sitesound.models.model import Model

Location = str | PathLike[str]

log = logging.getLogger(__name__)


def predict(
    model: Model | Location,
    audio: Location | Iterable[Location],
    folder: Location,
    *,
    report: bool = True,
    onsets: bool = False,
    channel: int | None = None,
    jobs: int | None = 1,
) -> None:
    """Write timelines, summaries and a report for files and folders. `jobs=None` uses all cores.

    If some inputs fail, the rest are finished, and then one InputError names them all.
    """
    from sitesound.activity.batch import Task, label_files
    from sitesound.inputs.recordings import gather

    task = Task(
        model if isinstance(model, Model) else Model.load(model), Path(folder), channel, report, onsets
    )
    notes: list[str] = []
    files, problems = gather(map(Path, [audio] if isinstance(audio, str | PathLike) else audio), notes.append)
    for note in notes:
        log.warning(note)
    if problems := label_files(task, files, jobs=jobs, skipped=problems, notes=notes):
        raise InputError("\n  ".join([f"{len(problems)} input(s) failed:", *problems]))
