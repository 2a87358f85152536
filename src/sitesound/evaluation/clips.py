"""Cross-validation with one prediction a clip."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from sitesound.corpus.frames import training_corpus
from sitesound.corpus.window_tables import machine_windows
from sitesound.errors import InputError
from sitesound.evaluation.experiment import cross_validate
from sitesound.inputs.check import checked_machine
from sitesound.inputs.machine import Machine
from sitesound.inputs.sheet import Recording
from sitesound.methods import method_entry
from sitesound.methods.folds import blocked_folds
from sitesound.ownership import source_id
from sitesound.settings import Settings, merged

CLIP_WINDOW_S = 10.0  # A clip of up to 15 s is one window. The windows of a longer one vote.

log = logging.getLogger(__name__)


def open_clips(recordings: Sequence[Recording], settings: Settings) -> Machine:
    if timed := [row for row in recordings if row.labels]:
        raise InputError(
            f"{timed[0].audio}: has a label file, but crossval needs one label a clip, under 'label'; "
            "`sitesound train` cross-validates recordings with label files"
        )
    machine = checked_machine([replace(row, split="") for row in recordings], settings, "crossval")
    for note in machine.notes:
        log.warning(note)
    machine.takes = [take for take in machine.takes if take.intervals]
    return machine


def _clip_folds(machine: Machine, n_folds: int) -> np.ndarray:
    """The name of each clip's fold."""
    given = np.array([take.recording.fold for take in machine.takes])
    labels = np.array([take.intervals[0].label for take in machine.takes])
    where = f"'{machine.name}'"
    if not any(given):
        if few := [
            f"'{name}' has {count}" for name, count in Counter(labels.tolist()).items() if count < n_folds
        ]:
            raise InputError(
                f"{where}: some classes have fewer clips than the {n_folds} folds ({', '.join(few)}); "
                "add clips or ask for fewer --folds, or cross-validate long takes with `sitesound train`"
            )
        return (blocked_folds(labels, np.arange(len(labels)), n_folds) + 1).astype(str)
    if not all(given):
        raise InputError(f"{where}: only some rows have a fold; give all or none")
    for fold in np.unique(given):
        if len(others := set(labels[given != fold])) < 2:
            raise InputError(f"{where}: without fold {fold}, fewer than two classes are left to train on")
        for name in sorted(set(labels) - others):
            log.warning(f"every clip of '{name}' is in fold {fold}, so none can be classified correctly")
    return given


def classify_clips(recordings: Sequence[Recording], name: str, settings: Settings) -> pd.DataFrame:
    """A table of predictions with a row a clip, which also has the columns audio and fold."""
    settings = merged(settings, {"window_s": CLIP_WINDOW_S})
    method = method_entry(name).load()(settings, seed=settings["seeds"][0])
    machine = open_clips(recordings, settings)
    folds = _clip_folds(machine, settings["folds"])
    table = machine_windows(machine)
    corpus = training_corpus(table, method, np.ones(len(table), bool))
    fold_numbers, _ = pd.factorize(folds)
    windows = cross_validate(method, corpus, fold_numbers[table["recording"]])
    kept = {
        "seed": "first",
        "take": "first",
        "window": "first",
        "start": "min",
        "end": "max",
        "label": "first",
    }
    clips = windows.groupby("recording").agg(kept).join(clip_votes(windows))
    clips["audio"] = [take.recording.listed or str(take.recording.audio) for take in machine.takes]
    clips["fold"] = folds
    clips["source"] = [source_id(take.recording.audio) for take in machine.takes]
    return clips.reset_index()


def clip_votes(windows: pd.DataFrame) -> pd.DataFrame:
    """By recording, the columns predicted and confidence, when its windows vote with their own confidence."""
    votes = windows.groupby(["recording", "predicted"])["confidence"].sum().unstack(fill_value=0)
    confidence = votes.max(axis=1) / windows.groupby("recording").size()
    return pd.DataFrame({"predicted": votes.idxmax(axis=1), "confidence": confidence})
