"""The trained models of a run, and the recordings that each is to label, with a job for each day."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import soundfile as sf

from sitesound.activity.batch import Inputs
from sitesound.activity.parts import CONTEXT_S
from sitesound.errors import InputError
from sitesound.fingerprint import digest
from sitesound.inputs.clock.stamp import Stamp
from sitesound.inputs.clock.starts import Start, Zones, own_stamp
from sitesound.inputs.decoders.sndfile import read_header
from sitesound.inputs.recordings import gather_with_starts
from sitesound.names import slug
from sitesound.pipeline.plan import declared
from sitesound.settings import Settings
from sitesound.settings.site import Application

# For receipts. A run's tables follow its config, so they replace its earlier ones whatever those covered.
SOURCES = ["the workflow"]


class DayJob(NamedTuple):
    """One job: a day's files, or one file that has no clock."""

    model: str
    audio: Inputs
    inputs: list[str]
    digest: str  # Of all that the job depends on but Snakemake does not watch.
    notes: list[str]  # On the audio that was passed over.


def plan_applications(settings: Settings) -> dict[str, dict[str, DayJob]]:
    """For each entry of `apply`, by its slug, the jobs by the names of their folders."""
    zones = Zones.named(settings["clock"])
    return {slug(name): plan_jobs(entry, zones) for name, entry in settings["apply"].items()}


def plan_jobs(entry: Application, zones: Zones) -> dict[str, DayJob]:
    """A job plans its entry again, because a day's file names may not fit on a command line."""
    model = Path(entry["model"])
    notes: list[str] = []
    files, given, problems = gather_with_starts(map(Path, entry["audio"]), notes.append)
    problems += [f"{path}: no such file" for path in (model, *files.values()) if not path.is_file()]
    if problems:
        raise InputError("\n".join(problems))
    stamps = {path: _readable_stamp(path) or given.get(path) for path in files.values()}
    starts = {path: zones.start(stamp) for path, stamp in stamps.items() if stamp}
    groups: dict[str, dict[str, Path]] = defaultdict(dict)
    for stem, path in files.items():
        name = str(starts[path].after(0).date()) if path in starts else slug(stem)
        groups[name][stem] = path
    neighbours = _across_midnight(starts)
    jobs = {}
    for name, own in groups.items():
        own_starts = {path: given[path] for path in own.values() if path in given}
        audio = Inputs(own, own_starts, neighbours=neighbours.get(name, []))
        inputs, times = declared([model, *own.values(), *audio.neighbours])
        jobs[name] = DayJob(entry["model"], audio, inputs, digest([times, repr(audio)]), notes)
    return jobs


def _readable_stamp(path: Path) -> Stamp | None:
    with suppress(OSError):  # The file's job will name it.
        return own_stamp(path)
    return None


def _across_midnight(starts: Mapping[Path, Start]) -> dict[str, list[Path]]:
    """For each date, the files of other dates that its recording runs on from or into."""
    ordered = sorted(starts, key=lambda path: starts[path].epoch_s)
    dates = {path: str(start.after(0).date()) for path, start in starts.items()}
    neighbours: dict[str, list[Path]] = defaultdict(list)
    for last, first in pairwise(ordered):
        first_s = starts[first].epoch_s
        if dates[last] != dates[first] and starts[last].epoch_s + _listed_s(last) + CONTEXT_S >= first_s:
            near = [last, *(path for path in ordered if abs(starts[path].epoch_s - first_s) <= 2 * CONTEXT_S)]
            for own in (last, first):
                neighbours[dates[own]] += [path for path in dict.fromkeys(near) if dates[path] != dates[own]]
    return neighbours


def _listed_s(path: Path) -> float:
    """The length in a file's header. Measuring a video's would mean decoding it at each start of a run."""
    with suppress(sf.LibsndfileError, TypeError):
        header = read_header(path)
        return header.n_samples / header.rate
    return 0
