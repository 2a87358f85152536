"""The difference between two methods' mean accuracies, with its interval and a paired test.

Windows of one stretch err together, and so do the stretches of one machine. So the units are stretches within
a machine, and machines where there are several. docs/comparing.md states what each test can tell.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from sitesound.evaluation.scores import LEVEL, MIN_TAKES
from sitesound.evaluation.stretches import seed_scores

# The two sides of a comparison, as their signs in the difference.
FIRST = 1
SECOND = -1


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
    latest_end_s = ordered.groupby("recording")["end"].cummax()
    earlier_end_s = latest_end_s.groupby(ordered["recording"]).shift()
    overlaps_earlier = ordered["start"] < earlier_end_s
    number = (~overlaps_earlier).cumsum()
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
    sign = sums.index.get_level_values("side")
    influence = sign * sums["residual"] / np.maximum(1 - sums["share"], 1e-9)
    units = pd.DataFrame({"share": sums["share"] / 2, "influence": influence}).groupby(level=0).sum()
    units["influence"] *= np.sqrt(1 - 1 / len(units))  # So that their squares add up to the variance.
    return units


def _seeds_variance(recalls: pd.DataFrame) -> float:
    """What the choice of training audio adds, from a table of `seed_scores` by side."""
    means = recalls.groupby(["side", "seed"])["accuracy"].mean()
    first = means.loc[FIRST]
    second = means.loc[SECOND]
    samples = [first - second] if set(first.index) == set(second.index) else [first, second]
    return float(sum(values.var() / len(values) for values in samples if len(values) > 1))


def _freedom(shares_by_activity: Sequence[pd.Series]) -> float:
    """Each activity's effective number of units (Kish), joined as by Welch and Satterthwaite."""
    if min(map(len, shares_by_activity)) < 2:  # One stretch says nothing about the next.
        return 0
    counts = np.array([1 / np.square(shares).sum() for shares in shares_by_activity])
    own_freedom = np.maximum(counts - 1, 0.5)  # One long unit and a sliver would otherwise have none.
    variances = 1 / counts
    return max(1.0, variances.sum() ** 2 / np.sum(variances**2 / own_freedom))


def within_machine(first: pd.DataFrame, second: pd.DataFrame) -> Difference:
    """From two tables of `stretch_scores` that have the same activities."""
    rows = pd.concat([first.assign(side=FIRST), second.assign(side=SECOND)], ignore_index=True)
    recalls = seed_scores(rows, ["side"])
    means = recalls.groupby(["side", "activity"])["accuracy"].mean().groupby("side").mean()
    value = float(means.loc[FIRST] - means.loc[SECOND])

    activities = [_influences(own) for _, own in rows.groupby("activity")]
    # A take that holds several activities is one unit for all of them.
    units = pd.concat(activities).groupby(level=0).sum() / len(activities)
    variance = np.square(units["influence"]).sum() + _seeds_variance(recalls)

    # A few units may agree by luck. One imagined unit with no difference, and one imagined window that
    # differs, keep that from passing as proof.
    one_unit = value * np.square(units["share"]).sum()
    one_window = 1 / rows.groupby(["side", "seed"])["weight"].sum().mean()
    variance += one_unit**2 + one_window**2
    freedom = min(_freedom([own["share"] for own in activities]), len(units) - 1)
    return Difference(value, float(variance), freedom, len(units))


def across_machines(differences: Sequence[Difference]) -> Difference:
    """A paired t-test on independent machines, which is never surer than their own stretches allow."""
    if len(differences) == 1:
        return differences[0]
    values = np.array([difference.value for difference in differences])
    own_variance = np.mean([difference.variance for difference in differences])
    variance = max(values.var(ddof=1), own_variance) / len(values)
    return Difference(float(values.mean()), float(variance), len(values) - 1, len(values))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's (1979) correction for making all these tests."""
    order = np.argsort(p_values)
    corrected = np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(corrected, 1)
