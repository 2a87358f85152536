"""Label many recordings side by side. One that fails does not stop the others."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from sitesound.activity.labelling import Done, Failure, Labeller
from sitesound.activity.outputs import machine_folders, write_timelines
from sitesound.activity.parts import Part, plan_parts
from sitesound.activity.store import Labelled, Store, Strip, clip_key
from sitesound.activity.survey import Clip, continued_takes, overruled, started_at, survey
from sitesound.activity.workers import Died, Progress, side_by_side, usable_cores
from sitesound.errors import InputError, explain
from sitesound.files import check_writable
from sitesound.inputs.clock.stamp import Stamp
from sitesound.inputs.clock.starts import Zones
from sitesound.names import name_key

_BAR = "{desc} {percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inputs:
    files: Mapping[str, Path]  # By stem.
    starts: Mapping[Path, Stamp] = field(default_factory=dict)  # From a sheet.
    start: datetime | None = None  # Of the files that have no other.
    neighbours: Sequence[Path] = ()  # Heard as context, but not labelled.


class Batch:
    """Writes each file's timelines. `labelled` and `problems` then hold the outcome, in the order given."""

    def __init__(
        self, labeller: Labeller, inputs: Inputs, folder: Path, zones: Zones, jobs: int | None
    ) -> None:
        self.labeller = labeller
        self.inputs = inputs
        self.folder = folder
        self.zones = zones
        self.jobs = jobs or usable_cores()
        self.notes: list[str] = []
        self._store = Store(folder)
        self._folders = machine_folders(folder, [model.machine for model in labeller.site.models])
        self._stems = {path: stem for stem, path in inputs.files.items()}
        self._reserved = set(map(name_key, inputs.files))
        self._done: dict[Path, Labelled] = {}
        self._failures: dict[Path, str] = {}

    @property
    def labelled(self) -> list[Labelled]:
        return [self._done[path] for path in self._stems if path in self._done]

    @property
    def problems(self) -> list[str]:
        return [
            self._failures[path] for path in self._stems if path in self._failures and path not in self._done
        ]

    def run(self) -> None:
        check_writable(self.folder)
        clips = self._survey()
        self._reuse(clips)
        suspects: set[Path] = set()
        # A failure can leave its part's other files unlabelled, and they are then planned again without it.
        while wanted := self._stems.keys() - self._done.keys() - self._failures.keys():
            usable = [clip for path, clip in clips.items() if path not in self._failures]
            parts = [Part((clip,)) for clip in usable if clip.path in wanted and clip.path in suspects]
            parts += plan_parts((clip for clip in usable if clip.path not in suspects), wanted, self.zones)
            sizes = {part: sum(_size(clip.path) for clip in part.own) for part in parts}
            for part, result in self._side_by_side("Labelling", self.labeller.label, sizes):
                if isinstance(result, Died):
                    result = Failure(None, _explain_death(part.own[0].path, result))
                if isinstance(result, Done):
                    for index, labelled in enumerate(result.files):
                        self._write(labelled, [] if index else result.strips)
                elif result.path or part == Part(part.own[:1], elapsed_s=part.elapsed_s):
                    self._fail(result.path or part.own[0].path, result.message)
                else:
                    suspects.update(clip.path for clip in part.own)  # Alone, the culprit will show.

    def _survey(self) -> dict[Path, Clip]:
        sizes = {path: _size(path) for path in [*self._stems, *self.inputs.neighbours]}
        found = {}
        for path, result in self._side_by_side("Reading", partial(_surveyed, self.inputs), sizes):
            if isinstance(result, Clip):
                found[path] = result
            else:
                self._fail(path, _explain_death(path, result) if isinstance(result, Died) else result)
        clips = {path: found[path] for path in sizes if path in found}
        clips |= continued_takes(clips)
        if self.inputs.start:
            clips |= started_at(clips, self.inputs.start, self.zones, list(self._stems))
        self.notes = overruled(clips, self.inputs.starts, self.zones)
        for note in self.notes:
            log.warning(note)
        return clips

    def _reuse(self, clips: Mapping[Path, Clip]) -> None:
        """Take the labels that this folder already has. Outputs that are missing are written again."""
        keys = {path: clip_key(clip) for path, clip in clips.items() if path in self._stems}
        stored = self._store.load(keys.values())
        for path, key in keys.items():
            known = stored.get(key)
            if known and known.labeller == self.labeller.key and known.pictured >= self.labeller.pictures:
                self._write(replace(known, clip=clips[path]), None)
        if self._done:
            tqdm.write(f"{len(self._done)} file(s) were labelled before, and are not labelled again")

    def _write(self, labelled: Labelled, strips: list[Strip] | None) -> None:
        """`strips` is None for labels from an earlier call."""
        path = labelled.clip.path
        try:
            labelled.stems = write_timelines(
                self._folders, self._stems[path], labelled, self.zones, self._reserved
            )
        except (InputError, OSError) as error:
            self._fail(path, explain(error))
            return
        try:
            self._store.save(labelled, strips)
        except OSError as error:
            log.warning(f"{path}: a later call will not remember it, because of {explain(error)}")
        self._done[path] = labelled
        if strips is not None:
            for note in labelled.notes:
                log.warning(note)
            self._announce(path, "done")

    def _fail(self, path: Path, message: str) -> None:
        is_news = path in self._stems and path not in self._failures and path not in self._done
        self._failures[path] = message
        if is_news:
            self._announce(path, "failed")

    def _announce(self, path: Path, outcome: str) -> None:
        number = len(self._done) + len(self._failures)
        # In one piece, so that a worker's note cannot land inside the line.
        tqdm.write(f"[{number}/{len(self._stems)}] {path}: {outcome}\n", end="")

    def _side_by_side(
        self, title: str, work: Callable[[Any, Progress], Any], sizes: Mapping[Any, int]
    ) -> Iterator[tuple[Any, Any]]:
        """Each item of `sizes` with its result, under a progress bar."""
        # A batch's last item still gets a worker, in case it is the one that killed another.
        jobs = min(self.jobs, len(self._stems))
        # The longest go first, so that no core is left with one at the end.
        order = sorted(sizes, key=lambda item: -sizes[item]) if jobs > 1 else list(sizes)
        tqdm.monitor_interval = 0  # Its thread would be running when the workers fork.
        with (
            tqdm(desc=title, total=sum(sizes.values()), bar_format=_BAR, disable=None, leave=False) as bar,
            closing(side_by_side(work, order, jobs, lambda amount: bar.update(int(amount)))) as results,
        ):
            yield from results


def _surveyed(inputs: Inputs, path: Path, progress: Progress) -> Clip | str:
    try:
        return survey(path, inputs.starts.get(path), needs_length=inputs.start is not None)
    except (InputError, OSError) as error:
        return explain(error)
    finally:
        progress(_size(path))


def _explain_death(path: Path, death: Died) -> str:
    if death.exit_code == 1:  # Python's status after a traceback, which the worker has printed.
        return f"{path}: its process failed unexpectedly"
    return f"{path}: its process was killed, perhaps for lack of memory; try --jobs 1"


def _size(path: Path) -> int:
    return path.stat().st_size if os.access(path, os.R_OK) else 0
