"""Label many recordings side by side. One that fails does not stop the others."""

import logging
import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from sitesound.activity.outputs import Labelled, write_summaries, write_timeline
from sitesound.activity.statistics import unsure_warning
from sitesound.activity.workers import Died, Progress, side_by_side, usable_cores
from sitesound.errors import InputError, explain
from sitesound.files import check_writable
from sitesound.inputs.audio import AudioFile
from sitesound.models.model import Model
from sitesound.names import name_key
from sitesound.ownership import free_path, owned_file, source_id

_BAR = "{percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    model: Model
    folder: Path
    channel: int | None = None
    report: bool = True
    onsets: bool = False

    def label(self, path: Path, progress: Progress) -> Labelled | str:
        """The result, or what went wrong. `progress` gets shares of the file's size.

        It writes nothing, so a worker can be stopped at any moment.
        """
        try:
            audio = AudioFile(path, self.channel or self.model.channel, unless_mono=not self.channel)
            bytes_per_s = _size(path) / audio.duration_s
            timeline = self.model.predict(
                audio, onsets=self.onsets, progress=lambda seconds: progress(seconds * bytes_per_s)
            )
            pictures = []
            if self.report:
                from sitesound.activity.pictures import hourly_spectrograms

                pictures = hourly_spectrograms(audio, timeline)
            return Labelled(timeline, source_id(path), pictures, self.model.caveat(audio), audio.notes)
        except (InputError, OSError) as error:
            return explain(error)
        except MemoryError:
            return f"{path}: there was not enough memory for it; try fewer --jobs"


def label_files(
    task: Task,
    files: Mapping[str, Path],
    *,
    jobs: int | None = None,
    skipped: Iterable[str] = (),
    notes: Iterable[str] = (),
) -> list[str]:
    """Write every output for files by stem, and return the problems: those `skipped`, and each failure.

    `notes` go into the report, along with each recording's own.
    """
    check_writable(task.folder)
    labelled, failures = _write_timelines(task, files, min(len(files), jobs or usable_cores()))
    problems = [*skipped, *failures]
    if not labelled:
        return problems
    sources = {result.source for result in labelled.values()}
    timelines = {stem: result.timeline for stem, result in labelled.items()}
    for stem, timeline in timelines.items():
        if warning := unsure_warning(stem, timeline):
            log.warning(warning)
    written = write_summaries(task.folder, timelines, sources)
    if task.report:
        from sitesound.activity.report import write_report

        written = free_path(task.folder / "report.html", sources)
        with owned_file(written, sources) as partial:
            write_report(partial, task.model, labelled, problems, list(notes))
    elif (task.folder / "report.html").exists():
        log.warning(f"{task.folder / 'report.html'}: is not from this call")
    tqdm.write(f"Wrote {written}")
    return problems


def _write_timelines(
    task: Task, files: Mapping[str, Path], jobs: int
) -> tuple[dict[str, Labelled], list[str]]:
    """The results by the stems that they were written under, and the failures, both in the order given."""
    stems = {path: stem for stem, path in files.items()}
    sizes = {path: _size(path) for path in stems}
    # The longest go first, so that no core is left with one at the end.
    order = sorted(stems, key=lambda path: -sizes[path]) if jobs > 1 else list(stems)
    reserved = set(map(name_key, files))
    done: dict[Path, tuple[str, Labelled]] = {}
    failures: dict[Path, str] = {}
    tqdm.monitor_interval = 0  # Its thread would be running when the workers fork.
    with (
        tqdm(total=sum(sizes.values()), bar_format=_BAR, disable=None, leave=False) as bar,
        closing(side_by_side(task.label, order, jobs, lambda amount: bar.update(int(amount)))) as results,
    ):
        for number, (path, result) in enumerate(results, 1):
            if isinstance(result, Labelled):
                try:
                    done[path] = write_timeline(task.folder, stems[path], result, reserved), result
                except (InputError, OSError) as error:
                    failures[path] = explain(error)
            else:
                failures[path] = _explain_death(path, result) if isinstance(result, Died) else result
            outcome = "done" if path in done else "failed"
            # In one piece, so that a worker's note cannot land inside the line.
            bar.write(f"[{number}/{len(files)}] {path}: {outcome}\n", end="")
    labelled = dict(done[path] for path in stems if path in done)
    return labelled, [failures[path] for path in stems if path in failures]


def _explain_death(path: Path, death: Died) -> str:
    if death.exit_code == 1:  # Python's status after a traceback, which the worker has printed.
        return f"{path}: its process failed unexpectedly"
    return f"{path}: its process was killed, perhaps for lack of memory; try --jobs 1"


def _size(path: Path) -> int:
    return path.stat().st_size if os.access(path, os.R_OK) else 0
