"""Tables of mean accuracies and of paired comparisons."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from sitesound.evaluation.paired import Difference, across_machines, holm, within_machine
from sitesound.evaluation.scores import LEVEL, mean_interval
from sitesound.evaluation.stretches import seed_scores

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
    """The interval comes from the spread between machines. They may agree by luck, so one of them is imagined
    at the end of its own interval. With a single machine, that gives its own."""
    machines = pd.DataFrame(
        [mean_interval(own) for _, own in scores.groupby("machine")],
        index=machine_groups(scores).groupby(scores["machine"]).first(),
        columns=["accuracy", "ci_low", "ci_high"],
    )
    groups = machines.groupby(level=0).mean()
    means = groups.mean()
    spread = 0.0
    if len(groups) > 1:
        spread = stdtrit(len(groups) - 1, 0.5 + LEVEL / 2) * groups["accuracy"].sem()
    below = np.hypot(spread, (means["accuracy"] - means["ci_low"]) / len(groups))
    above = np.hypot(spread, (means["ci_high"] - means["accuracy"]) / len(groups))
    return means["accuracy"], max(0, means["accuracy"] - below), min(1, means["accuracy"] + above)


def _mean_accuracy(stretches: pd.DataFrame) -> float:
    """Over seeds, then activities, then machines."""
    recalls = seed_scores(stretches, ["machine"]).groupby(["machine", "activity"])["accuracy"].mean()
    return float(recalls.groupby("machine").mean().mean())


def _cells(first: pd.DataFrame, second: pd.DataFrame, difference: Difference, unit: str) -> dict[str, Any]:
    low, high = difference.interval
    return {
        "accuracy_a": _mean_accuracy(first),
        "accuracy_b": _mean_accuracy(second),
        "difference": difference.value,
        "ci_low": low,
        "ci_high": high,
        "p_value": difference.p_value,
        "unit": unit,
        "n_units": difference.n_units,
        "n_machines": first["machine"].nunique(),
    }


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
    return table.round(dict.fromkeys(MEASURES[:-1], 6))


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
