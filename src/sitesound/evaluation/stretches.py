"""Accuracy by stretch: the small table from which seeds' scores and paired comparisons both follow."""

import pandas as pd

from sitesound.corpus.frames import run_numbers
from sitesound.evaluation.scores import scored_windows

PLACE = ["activity", "take", "recording", "start", "end"]


def stretch_scores(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each seed and unbroken stretch of one activity's test windows, from one method's predictions.

    `weight` is what that seed tested of the stretch, in windows or seconds, and `accuracy` the share of it
    that was right. The stretches are those of all seeds together.
    """
    tables = []
    for activity, own in scored_windows(predictions).groupby("label"):
        windows = own.groupby("window")[PLACE[1:]].first()
        stretches = windows.groupby(run_numbers(windows))
        windows = windows.assign(
            start=stretches["start"].transform("min"), end=stretches["end"].transform("max")
        )
        rows = own[["seed", "window", "weight"]].assign(activity=activity, right=own["hit"] * own["weight"])
        tables.append(rows.join(windows, on="window").groupby(["seed", *PLACE])[["weight", "right"]].sum())
    sums = pd.concat(tables)
    return sums.assign(accuracy=sums["right"] / sums["weight"]).drop(columns="right").reset_index()


def seed_scores(stretches: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Each activity's recall under each seed, for the rows of `stretch_scores` that share these keys."""
    rows = stretches.assign(right=stretches["accuracy"] * stretches["weight"])
    sums = rows.groupby([*keys, "activity", "seed"], sort=False)[["right", "weight"]].sum()
    return (sums["right"] / sums["weight"]).rename("accuracy").reset_index()
