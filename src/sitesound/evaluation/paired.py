"""The difference between two methods' mean accuracies, with its interval and a paired test.

Windows of one stretch err together, and so do the stretches of one machine. So the units are stretches within
a machine, and machines where there are several. docs/paper.md states what each test can tell.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from sitesound.evaluation.scores import LEVEL, MIN_TAKES


class Difference(NamedTuple):
    """Of the first method over the second. With no degrees of freedom, nothing can be said of it."""

    value: float
    variance: float
    freedom: float
    n_units: int

    @property
    def interval(self) -> tuple[float, float]:
        if not self.freedom:
            return -1.0, 1.0
        reach = float(stdtrit(self.freedom, 0.5 + LEVEL / 2)) * self.variance**0.5
        return max(-1.0, self.value - reach), min(1.0, self.value + reach)

    @property
    def p_value(self) -> float:
        """Two-sided, by Student's t."""
        if not self.freedom:
            return 1.0
        return float(2 * stdtr(self.freedom, -abs(self.value) / self.variance**0.5))


def _units(rows: pd.DataFrame) -> np.ndarray:
    """A name for each row's unit, for one activity: its take if there are enough, or else its stretch.

    Two runs may cut the same labelled time differently, so stretches that overlap are one.
    """
    if rows["take"].nunique() >= MIN_TAKES:
        return ("take " + rows["take"].astype(str)).to_numpy()
    ordered = rows.sort_values(["recording", "start"])
    reached_s = ordered.groupby("recording")["end"].cummax().groupby(ordered["recording"]).shift()
    number = (~(ordered["start"] < reached_s)).cumsum()
    return (number.astype(str) + " of " + ordered["activity"]).reindex(rows.index).to_numpy()


def _influences(rows: pd.DataFrame) -> pd.DataFrame:
    """For one activity and both sides, a row a unit: its `share` of the time, and how far the difference in
    recall would move without it (the jackknife's `influence`)."""
    seed = rows.groupby(["side", "seed"])
    n_seeds = rows.groupby("side")["seed"].transform("nunique")
    share = rows["weight"] / seed["weight"].transform("sum") / n_seeds
    recall = (share * rows["accuracy"]).groupby(rows["side"]).transform("sum")
    parts = pd.DataFrame({"share": share, "residual": share * (rows["accuracy"] - recall)})
    sums = parts.groupby([_units(rows), rows["side"]]).sum()
    side = sums.index.get_level_values("side")
    influence = side * sums["residual"] / np.maximum(1 - sums["share"], 1e-9)
    return pd.DataFrame({"share": sums["share"] / 2, "influence": influence}).groupby(level=0).sum()


def _seeds_variance(by_seed: pd.Series) -> float:
    """What the choice of training audio adds. `by_seed` has mean accuracies by side and seed."""
    first = by_seed[1]
    second = by_seed[-1]
    samples = [first - second] if set(first.index) == set(second.index) else [first, second]
    return float(sum(values.var() / len(values) for values in samples if len(values) > 1))


def within_machine(first: pd.DataFrame, second: pd.DataFrame) -> Difference:
    """From two tables of `stretch_scores` that have the same activities."""
    rows = pd.concat([first.assign(side=1), second.assign(side=-1)], ignore_index=True)
    rows["right"] = rows["accuracy"] * rows["weight"]
    sums = rows.groupby(["side", "activity", "seed"])[["right", "weight"]].sum()
    recalls = sums["right"] / sums["weight"]
    means = recalls.groupby(["side", "activity"]).mean().groupby("side").mean()
    value = float(means[1] - means[-1])

    activities = [_influences(own) for _, own in rows.groupby("activity")]
    # A take that holds several activities is one unit for all of them.
    corrected = [own.assign(influence=own["influence"] * (1 - 1 / len(own)) ** 0.5) for own in activities]
    units = pd.concat(corrected).groupby(level=0).sum() / len(activities)
    if min(map(len, activities)) < 2:  # One stretch says nothing about the next.
        return Difference(value, 0, 0, len(units))

    # Kish's effective number of each activity's units, joined as by Welch and Satterthwaite.
    counts = np.array([1 / np.square(own["share"]).sum() for own in activities])
    freedom = np.sum(1 / counts) ** 2 / np.sum(1 / (counts**2 * np.maximum(counts - 1, 0.5)))
    variance = np.square(units["influence"]).sum() + _seeds_variance(recalls.groupby(["side", "seed"]).mean())
    # A few units may agree by luck. One imagined unit with no difference, and one imagined window that
    # differs, keep that from passing as proof.
    variance += (value * np.square(units["share"]).sum()) ** 2 + sums["weight"].mean() ** -2 / len(
        activities
    ) ** 2
    return Difference(value, float(variance), max(1.0, min(freedom, len(units) - 1)), len(units))


def across_machines(differences: Sequence[Difference]) -> Difference:
    """A paired t-test on independent machines, which is never surer than their own stretches allow."""
    if len(differences) == 1:
        return differences[0]
    values = np.array([difference.value for difference in differences])
    own_variance = np.mean([difference.variance for difference in differences])
    variance = max(values.var(ddof=1), own_variance) / len(values)
    freedom = len(values) - 1 if variance else 0
    return Difference(float(values.mean()), float(variance), freedom, len(values))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's (1979) correction for making all these tests."""
    order = np.argsort(p_values)
    corrected = np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(corrected, 1)
