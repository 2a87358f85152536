"""Compare the results folders of two or more runs of the workflow."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from sitesound.errors import InputError
from sitesound.evaluation.comparison import COUNTS, MEASURES, compared, finished
from sitesound.evaluation.stretches import PLACE
from sitesound.inputs.rows import listing
from sitesound.tables.csv_io import read_frame

STRETCHES = "tables/stretches.csv"
SETTINGS = "tables/settings.json"
UNUSED = "(not set)"

log = logging.getLogger(__name__)


class Run(NamedTuple):
    name: str
    stretches: pd.DataFrame
    settings: dict[str, Any]  # Those that its tables depend on.


class RunComparison(NamedTuple):
    methods: pd.DataFrame  # As comparison.csv, with the columns run_a and run_b.
    settings: pd.DataFrame  # A row for each setting that differs, and a column a run.


def read_run(folder: Path) -> Run:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder; name the results folder of a run")
    for name in (STRETCHES, SETTINGS):
        if not (folder / name).is_file():
            raise InputError(
                f"{folder}: has no {name}; name the results folder of a finished run of the workflow, "
                "or repeat that run to make the file"
            )
    try:
        stretches = read_frame(folder / STRETCHES)
        if missing := {"origin", "machine", "method", "seed", *PLACE, "weight", "accuracy"} - set(stretches):
            raise ValueError(f"{STRETCHES} lacks {listing(sorted(missing))}")
        stretches = stretches.astype(dict.fromkeys(["start", "end", "weight", "accuracy"], float))
        return Run(str(folder), stretches, json.loads((folder / SETTINGS).read_bytes()))
    except ValueError as error:
        raise InputError(
            f"{folder}: its tables were changed ({error}); delete them and repeat the run"
        ) from error


def _dotted(value: Any, key: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        for name, item in value.items():
            yield from _dotted(item, f"{key}.{name}")
    else:
        yield key, value


def compare_runs(folders: Sequence[Path]) -> RunComparison:
    if len({folder.resolve() for folder in folders}) < max(2, len(folders)):
        raise InputError("name two or more different results folders")
    runs = list(map(read_run, folders))
    rows = [row for first, second in combinations(runs, 2) for row in _rows(first, second)]
    if not rows:
        raise InputError("these runs have no machine with the same activities, so they cannot be compared")
    names = ["origin", "run_a", "method_a", "run_b", "method_b"]
    table = pd.DataFrame(rows, columns=[*names, *MEASURES, *COUNTS])
    return RunComparison(finished(table, ["origin"]), _differing_settings(runs))


def _rows(first: Run, second: Run) -> Iterator[dict[str, Any]]:
    """Each method against itself. One that only one run has meets all those of the other."""
    shared = _shared_machines(first, second)
    ours, theirs = (run.stretches[run.stretches["machine"].isin(shared)] for run in (first, second))
    for origin, own in ours.groupby("origin", sort=False):
        firsts = dict(iter(own.groupby("method", sort=False)))
        seconds = dict(iter(theirs[theirs["machine"].isin(own["machine"])].groupby("method", sort=False)))
        for method_a, method_b in product(firsts, seconds):
            if method_a == method_b or method_a not in seconds or method_b not in firsts:
                *_, overall = compared(firsts[method_a], seconds[method_b])
                names = {
                    "run_a": first.name,
                    "method_a": method_a,
                    "run_b": second.name,
                    "method_b": method_b,
                }
                yield {"origin": origin} | names | overall


def _shared_machines(first: Run, second: Run) -> list[str]:
    """Those that have the same activities in both. A mean over others would not be the same measure."""
    ours, theirs = (
        run.stretches.groupby("machine")["activity"].agg(set).to_dict() for run in (first, second)
    )
    shared = [machine for machine in ours if ours[machine] == theirs.get(machine)]
    if shared and (others := sorted({*ours, *theirs} - set(shared))):
        log.warning(f"not in both {first.name} and {second.name} with the same activities: {listing(others)}")
    return shared


def _differing_settings(runs: Sequence[Run]) -> pd.DataFrame:
    """The sections of a method that only one run has are no difference of their own."""
    rows = {}
    for section in dict.fromkeys(section for run in runs for section in run.settings):
        by_run = [
            dict(_dotted(run.settings[section], section)) if section in run.settings else None for run in runs
        ]
        in_use = [own for own in by_run if own is not None]
        for key in dict.fromkeys(key for own in in_use for key in own):
            if any(own.get(key) != in_use[0].get(key) for own in in_use):
                rows[key] = [(own or {}).get(key, UNUSED) for own in by_run]
    table = pd.DataFrame(list(rows.values()), list(rows), [run.name for run in runs], dtype=object)
    return table.rename_axis("setting")
