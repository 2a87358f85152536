"""Label many recordings side by side. One that fails does not stop the others."""

import logging
import multiprocessing
import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from sitesound.activity.outputs import write_summaries, write_timeline
from sitesound.errors import NOTE_FORMAT, InputError, explain
from sitesound.files import check_writable
from sitesound.inputs.audio import AudioFile
from sitesound.models.model import Model
from sitesound.models.silence import Progress
from sitesound.models.timeline import Timeline

_BAR = "{percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"
_worker: dict[str, Any] = {}


class Labelled(NamedTuple):
    timeline: Timeline
    pictures: list[str]  # Spectrograms for the report, one an hour.
    caveat: str | None


@dataclass(frozen=True)
class Task:
    model: Model
    folder: Path
    channel: int | None = None
    report: bool = True
    onsets: bool = False

    def label(self, stem: str, path: Path, progress: Progress) -> Labelled | str:
        """The result, or what went wrong. `progress` gets shares of the file's size."""
        try:
            audio, pictures = AudioFile(path, self.channel), []
            bytes_per_s = _size(path) / audio.duration_s
            timeline = self.model.predict(
                audio, onsets=self.onsets, progress=lambda seconds: progress(seconds * bytes_per_s)
            )
            if self.report:
                from sitesound.activity.pictures import hourly_spectrograms

                pictures = hourly_spectrograms(audio, timeline)
            write_timeline(self.folder, stem, timeline)
        except (InputError, OSError) as error:
            return explain(error)
        return Labelled(timeline, pictures, self.model.caveat(audio))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _size(path: Path) -> int:
    return path.stat().st_size if os.access(path, os.R_OK) else 0


def _start_worker(task: Task, done: Any) -> None:
    logging.basicConfig(format=NOTE_FORMAT)
    _worker.update(task=task, done=done)


def _label_in_worker(stem: str, path: Path) -> Labelled | str:
    def progress(amount: float) -> None:
        with _worker["done"].get_lock():
            _worker["done"].value += amount

    return _worker["task"].label(stem, path, progress)


def _results(
    task: Task, files: Mapping[str, Path], jobs: int, progress: Progress
) -> Iterator[Labelled | str]:
    if jobs < 2:
        yield from (task.label(stem, path, progress) for stem, path in files.items())
        return
    done, shown = multiprocessing.Value("d", 0), 0.0
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(task, done))
    try:
        # The longest go first, so that no core is left with one at the end.
        longest_first = sorted(files.items(), key=lambda item: -_size(item[1]))
        futures = {stem: pool.submit(_label_in_worker, stem, path) for stem, path in longest_first}
        for stem, path in files.items():
            while not wait([futures[stem]], timeout=0.2).done:
                progress(-shown + (shown := done.value))
            try:
                yield futures[stem].result()
            except BrokenProcessPool:
                yield f"{path}: its process was killed, perhaps for lack of memory; try --jobs 1"
    finally:
        pool.shutdown(cancel_futures=True)


def label_files(
    task: Task, files: Mapping[str, Path], *, jobs: int | None = None, skipped: Iterable[str] = ()
) -> list[str]:
    """Write every output for files by stem, and return the problems: those `skipped`, and each failure."""
    check_writable(task.folder)
    labelled, problems, jobs = {}, list(skipped), min(len(files), jobs or usable_cores())
    tqdm.monitor_interval = 0  # Its thread would be running when the workers fork.
    with tqdm(total=sum(map(_size, files.values())), bar_format=_BAR, disable=None, leave=False) as bar:
        results = _results(task, files, jobs, lambda amount: bar.update(int(amount)))
        for number, (stem, result) in enumerate(zip(files, results, strict=True), 1):
            if isinstance(result, str):
                problems.append(result)
            else:
                labelled[stem] = result
            outcome = "done" if stem in labelled else "failed"
            bar.write(f"[{number}/{len(files)}] {files[stem]}: {outcome}")
    if labelled:
        write_summaries(task.folder, {stem: result.timeline for stem, result in labelled.items()})
    if labelled and task.report:
        from sitesound.activity.report import write_report

        write_report(task.folder / "report.html", task.model, labelled, problems)
    elif labelled and (task.folder / "report.html").exists():
        logging.getLogger(__name__).warning(f"{task.folder / 'report.html'}: is from an earlier call")
    return problems
