"""Which windows train. Every other labelled window tests."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sitesound.corpus.window_tables import machine_windows, window_table
from sitesound.inputs.intervals import Interval
from sitesound.inputs.machine import Machine
from sitesound.methods.folds import take_folds
from sitesound.settings import Settings

MAX_BRIDGED_WINDOWS = 3
GOLDEN_RATIO = (5**0.5 - 1) / 2


def blocked_split(table: pd.DataFrame, *, train_s: float, seed: int) -> np.ndarray:
    """Train on one stretch of each activity: `train_s` long, or half of it if that is less.

    The stretch wraps around at the end. Multiples of the golden ratio spread the seeds' starts evenly.
    """
    train = np.zeros(len(table), bool)
    for _, rows in table[table["label"] != ""].groupby("label"):
        order = np.roll(np.arange(len(rows)), -int(seed * GOLDEN_RATIO % 1 * len(rows)))
        seconds = np.cumsum((rows["end"] - rows["start"]).to_numpy()[order])
        count = max(1, np.sum(seconds <= min(train_s, seconds[-1] / 2) + 1e-6))
        train[rows.index[order[:count]]] = True
    return train


def time_folds(table: pd.DataFrame, usable: np.ndarray, n_folds: int) -> np.ndarray:
    """Folds of whole takes, or else blocks of time, for the usable, labelled windows. Others have -1.

    The unlabelled window at a change of activity joins the fold before it. Left out, it would restart the
    smoothing at exactly the right time.
    """
    labelled = table[usable & (table["label"] != "")]
    folds = take_folds(labelled["label"].to_numpy(), labelled["take"].to_numpy(), n_folds)
    by_recording = pd.Series(folds, labelled.index).reindex(table.index).groupby(table["recording"])
    bridged = by_recording.ffill(limit=MAX_BRIDGED_WINDOWS).where(usable | (table["label"] == ""))
    return bridged.fillna(-1).to_numpy(int)


def with_roles(
    table: pd.DataFrame, splits: Sequence[str], *, train_s: float, seeds: Sequence[int]
) -> pd.DataFrame:
    """Add a column `seed_N` for each seed, holding train, test or unused. `splits` has an entry a recording.

    Unlabelled windows are never scored. Those marked test are still predicted, so that the test labels
    cannot change what a method sees.
    """
    roles = {}
    for seed in seeds:
        if any(splits):
            held_out = np.array(splits)[table["recording"]] == "test"
            role = np.where(held_out, "test", np.where(table["label"] == "", "unused", "train"))
        else:
            role = np.where(blocked_split(table, train_s=train_s, seed=seed), "train", "test")
        roles[f"seed_{seed}"] = role
    return table.assign(**roles)


def split_schedule(schedule: Sequence[Interval], settings: Settings) -> pd.DataFrame:
    """The window table, with roles, of one recording that ends with its last interval."""
    table = window_table([(schedule[-1].end, schedule)], settings["window_s"])
    return with_roles(table, [""], train_s=settings["train_s"], seeds=settings["seeds"])


def split_machine(machine: Machine, *, train_s: float, seeds: Sequence[int]) -> pd.DataFrame:
    splits = [take.recording.split for take in machine.takes]
    return with_roles(machine_windows(machine), splits, train_s=train_s, seeds=seeds)
