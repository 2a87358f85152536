"""Tables of mean accuracies and of paired comparisons."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from sitesound.evaluation.paired import Difference, across_machines, holm, within_machine
from sitesound.evaluation.scores import LEVEL, MIN_TAKES, mean_interval

MEASURES = ["accuracy_a", "accuracy_b", "difference", "ci_low", "ci_high", "p_value"]
COUNTS = ["unit", "n_units", "n_machines"]


def machine_groups(table: pd.DataFrame) -> pd.Series:
    """What may be taken as independent. The days of one task share a model, so they count as one machine."""
    return table.get("task", table["machine"])


def mean_table(accuracy: pd.DataFrame) -> pd.DataFrame:
    """For each origin and method of accuracy.csv, the mean accuracy and its 95% interval."""
    rows = [
        (origin, method, *_mean_over_machines(own), own["machine"].nunique())
        for (origin, method), own in accuracy.groupby(["origin", "method"], sort=False)
    ]
    return pd.DataFrame(rows, columns=["origin", "method", "accuracy", "ci_low", "ci_high", "n_machines"])


def _mean_over_machines(scores: pd.DataFrame) -> tuple[float, float, float]:
    """The interval comes from the spread between machines. A few may agree by luck, so theirs is no narrower
    than their own intervals make it."""
    machines = pd.DataFrame(
        [mean_interval(own) for _, own in scores.groupby("machine")],
        index=machine_groups(scores).groupby(scores["machine"]).first(),
        columns=["accuracy", "ci_low", "ci_high"],
    )
    groups = machines.groupby(level=0).mean()
    mean, low, high = mean_interval(groups)
    reach = 0.0
    if len(groups) > 1:
        reach = stdtrit(len(groups) - 1, 0.5 + LEVEL / 2) * groups["accuracy"].sem()
    if len(groups) >= MIN_TAKES and reach > 0:
        low = high = mean
    return mean, max(0, min(low, mean - reach)), min(1, max(high, mean + reach))


def _mean_accuracy(stretches: pd.DataFrame) -> float:
    """Over seeds, then activities, then machines."""
    rows = stretches.assign(right=stretches["accuracy"] * stretches["weight"])
    sums = rows.groupby(["machine", "activity", "seed"])[["right", "weight"]].sum()
    recalls = (sums["right"] / sums["weight"]).groupby(["machine", "activity"]).mean()
    return float(recalls.groupby("machine").mean().mean())


def _cells(first: pd.DataFrame, second: pd.DataFrame, difference: Difference, unit: str) -> dict[str, Any]:
    measures = [_mean_accuracy(first), _mean_accuracy(second), difference.value, *difference.interval]
    counts = [unit, difference.n_units, first["machine"].nunique()]
    return dict(zip(MEASURES + COUNTS, [*measures, difference.p_value, *counts], strict=True))


def compared(first: pd.DataFrame, second: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """A row for each machine of two tables of stretches, and then one for all, whose machine is None.

    Both tables have one method, and the same machines and activities.
    """
    seconds = dict(iter(second.groupby("machine")))
    by_group: dict[str, list[Difference]] = {}
    for machine, own in first.groupby("machine", sort=False):
        difference = within_machine(own, seconds[machine])
        by_group.setdefault(machine_groups(own).iloc[0], []).append(difference)
        yield {"machine": machine} | _cells(own, seconds[machine], difference, "stretch or take")
    groups = [_as_one(differences) for differences in by_group.values()]
    unit = "machine" if len(groups) > 1 else "stretch or take"
    yield {"machine": None} | _cells(first, second, across_machines(groups), unit)


def _as_one(days: list[Difference]) -> Difference:
    """The mean of days that share a model, which is no surer than one of them."""
    values, variances, freedoms, n_units = np.array(days).T
    return Difference(values.mean(), variances.mean(), freedoms.min(), int(n_units.sum()))


def finished(table: pd.DataFrame, families: list[str]) -> pd.DataFrame:
    """Add `p_holm`, which allows for all the tests among the rows that share these columns, and round."""
    table = table.copy()
    corrected = table.groupby(families)["p_value"].transform(lambda values: holm(values.to_numpy()))
    table.insert(table.columns.get_loc("p_value") + 1, "p_holm", corrected)
    for name in ("p_value", "p_holm"):  # A fixed number of decimals would make a small one 0.
        table[name] = table[name].map("{:.3g}".format).astype(float)
    return table.round(dict.fromkeys(MEASURES[:-1], 4))


def method_comparisons(stretches: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each pair of a run's methods: over all machines of one origin, and on each machine."""
    rows = []
    for origin, own in stretches.groupby("origin", sort=False):
        by_method = dict(iter(own.groupby("method", sort=False)))
        # The later method comes first, since it is usually the one on trial.
        for second, first in combinations(by_method, 2):
            names = {"origin": origin, "method_a": first, "method_b": second}
            rows += [names | cells for cells in compared(by_method[first], by_method[second])]
    table = pd.DataFrame(rows, columns=["origin", "machine", "method_a", "method_b", *MEASURES, *COUNTS])
    is_overall = table["machine"].isna()
    overall = finished(table[is_overall].drop(columns="machine"), ["origin"])
    return overall, finished(table[~is_overall].drop(columns=["unit", "n_machines"]), ["origin"])
