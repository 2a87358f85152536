"""Lay a model's timelines over the labels of a sheet."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from sitesound.activity.cycles import work_cycles
from sitesound.activity.roles import STOPPED, assign_roles
from sitesound.errors import InputError
from sitesound.inputs.intervals import Interval
from sitesound.inputs.machine import LabelledAudio, open_machine
from sitesound.inputs.sheet import Recording, Sheet
from sitesound.models.model import Model
from sitesound.models.site import SiteModel
from sitesound.models.timeline import Timeline
from sitesound.names import UNKNOWN, name_key
from sitesound.ownership import source_id
from sitesound.settings import Settings
from sitesound.settings.site import Roles

log = logging.getLogger(__name__)


@dataclass
class Comparison:
    """One machine's predictions for labelled time, and the work cycles that each side has in that time."""

    model: Model
    parts: list[pd.DataFrame] = field(default_factory=list)
    labelled_cycles: list[Interval] = field(default_factory=list)
    predicted_cycles: list[Interval] = field(default_factory=list)
    trained_files: list[Path] = field(default_factory=list)  # Those that the model learned from.
    sources: set[str] = field(default_factory=set)

    @property
    def predictions(self) -> pd.DataFrame:
        """A row for each piece of a window under one label. Its `weight` is its length in seconds."""
        table = pd.concat(self.parts, ignore_index=True)
        # Consecutive numbers mean one stretch, so a number is skipped wherever time is.
        skips = (table["start"] - table["end"].shift()).abs() > 1e-6
        return table.assign(seed=0, window=table.index + skips.cumsum(), take=pd.factorize(table["take"])[0])


def rows_to_score(site: SiteModel, sheet: Sheet, machine: str | None = None) -> dict[str, list[Recording]]:
    """The rows of each of the model's machines. Where some are marked test, only those count."""
    listed = {name_key(name): rows for name, rows in sheet.machines().items()}
    if machine:
        listed = {name_key(machine): sheet.one_machine(machine)}
    if len(listed) == len(site.models) == 1:  # With one on each side, names do not matter.
        if name_key(site.models[0].machine) not in listed and (
            named := next(iter(listed.values()))[0].machine
        ):
            log.warning(
                f"the model is of '{site.models[0].machine}' and the sheet of '{named}', yet it is scored"
            )
        listed = {name_key(site.models[0].machine): next(iter(listed.values()))}
    names = [model.machine for model in site.models]
    found = {name: listed.pop(name_key(name)) for name in names if name_key(name) in listed}
    if not found:
        raise InputError(
            f"the model knows {', '.join(names)} and the sheet has {', '.join(sheet.machines())}; "
            "use the model's names in the sheet's column 'machine'"
        )
    for rows in listed.values():
        log.warning(f"the model does not know the machine '{rows[0].machine}', so its rows are not scored")
    return {name: [row for row in rows if row.split == "test"] or rows for name, rows in found.items()}


def compare(
    site: SiteModel, rows_by_machine: Mapping[str, Sequence[Recording]], settings: Settings
) -> list[Comparison]:
    """Each file is labelled once, however many machines it has labels for."""
    comparisons = {
        model.machine: Comparison(model) for model in site.models if model.machine in rows_by_machine
    }
    by_file = defaultdict(list)
    for name, rows in rows_by_machine.items():
        machine = open_machine(rows, settings)
        machine.raise_problems()
        for note in machine.notes:
            log.warning(note)
        if not any(take.intervals for take in machine.takes):
            raise InputError(f"machine '{name}': has no labelled time to score")
        for take in (take for take in machine.takes if take.intervals):
            by_file[take.recording.audio, take.recording.channel].append((name, take))
    for (path, channel), takes in by_file.items():
        audio = takes[0][1].audio if channel or not site.channel else path
        timelines = site.predict(audio)
        source = source_id(path)
        for name, take in takes:
            _add(comparisons[name], take, timelines[name], settings["roles"])
            comparisons[name].sources.add(source)
            if source in comparisons[name].model.trained_on:
                comparisons[name].trained_files.append(path)
    return list(comparisons.values())


def _add(comparison: Comparison, take: LabelledAudio, timeline: Timeline, chosen: Roles) -> None:
    spellings = {name_key(name): name for name in timeline.classes}
    intervals = [
        span._replace(label=spellings.get(name_key(span.label), span.label)) for span in take.intervals
    ]
    roles = assign_roles({*timeline.classes, *(span.label for span in intervals)}, chosen)
    part = overlay(timeline, intervals)
    # A stop is found whether the model calls it unknown or gives it a name of its own for a stop.
    is_found_stop = (part["label"].map(roles) == STOPPED) & (part["predicted"].map(roles) == STOPPED)
    is_found_stop &= (part["predicted"] == UNKNOWN) | ~part["label"].isin(timeline.classes)
    part["named"] = part["predicted"] != UNKNOWN
    part["predicted"] = part["predicted"].mask(is_found_stop, part["label"])
    sitting = name_key(take.recording.take) or str(take.recording.audio)
    comparison.parts.append(part.assign(recording=len(comparison.parts), take=sitting))
    comparison.labelled_cycles += work_cycles(intervals, roles)
    comparison.predicted_cycles += work_cycles(part[["start", "end", "predicted"]].to_numpy().tolist(), roles)


def overlay(timeline: Timeline, intervals: Sequence[Interval]) -> pd.DataFrame:
    """The labelled time, cut wherever a window or an interval ends. Intervals are disjoint and in order."""
    starts, ends, labels = map(np.array, zip(*intervals, strict=True))
    edges = np.unique(np.concatenate([timeline.edges_s, starts, ends]).round(6))
    middles = (edges[:-1] + edges[1:]) / 2
    interval = np.searchsorted(starts, middles) - 1
    is_labelled = (interval >= 0) & (middles < ends[interval])
    window = np.searchsorted(timeline.edges_s[1:-1], middles)
    table = pd.DataFrame(
        {
            "start": edges[:-1],
            "end": edges[1:],
            "weight": np.diff(edges),
            "label": labels[interval],
            "predicted": np.array(timeline.labels)[timeline.activity[window]],
            "confidence": timeline.confidence[window],
        }
    )
    return table[is_labelled].copy()
