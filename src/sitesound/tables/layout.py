"""Accuracy tables laid out as the paper's Table 1."""

import pandas as pd

from sitesound.methods import method_title
from sitesound.names import name_key
from sitesound.tables.table import Table


def mean_accuracies(accuracy: pd.DataFrame) -> pd.Series:
    """For each method, the mean over activities and then over machines."""
    by_machine = accuracy.groupby(["method", "machine"], sort=False)["accuracy"].mean()
    return by_machine.groupby("method", sort=False).mean()


def table1(accuracy: pd.DataFrame, *, decimals: int = 1, is_ours: bool = True) -> Table:
    """Percentages as text. Major and minor make columns; other activities make rows.

    A table with quoted figures gets no mean row and no bold, which would not be the paper's.
    """
    as_columns = set(map(name_key, accuracy["activity"])) <= {"major", "minor"}
    if as_columns:
        accuracy = accuracy.assign(activity=accuracy["activity"].map(name_key))
    means = _mean_rows(accuracy, by_activity=as_columns) if is_ours else accuracy.iloc[:0]
    rows = pd.concat([accuracy.assign(is_mean=False), means.assign(is_mean=True)], ignore_index=True)
    percent = (100 * rows["accuracy"]).map(f"{{:.{decimals}f}}".format)
    rivals = percent.astype(float).groupby([rows["is_mean"], rows["machine"], rows["activity"]])
    is_best = (percent.astype(float) == rivals.transform("max")) & (rivals.transform("size") > 1)
    heading = rows["method"].map(method_title).astype(str)
    if as_columns:
        heading += ", " + rows["activity"].astype(str)
    rows = rows.assign(percent=percent, is_best=is_best, heading=heading)

    keys = ["is_mean", "machine"] if as_columns else ["is_mean", "machine", "activity"]
    order = pd.MultiIndex.from_frame(rows[keys].drop_duplicates())
    cells, bold = (
        rows.pivot(index=keys, columns="heading", values=name).reindex(index=order, columns=heading.unique())
        for name in ("percent", "is_best")
    )
    cells = cells.fillna("").reset_index().rename(columns={key: key.capitalize() for key in keys[1:]})
    n_means = int(cells.pop("is_mean").sum())
    return Table(cells, len(keys) - 1, bold.eq(True).to_numpy() if is_ours else None, n_means)


def _mean_rows(accuracy: pd.DataFrame, *, by_activity: bool) -> pd.DataFrame:
    """The synthetic row is no machine, and only some methods have it, so it stays out."""
    machines = accuracy[accuracy["origin"] != "synthetic"]
    count = machines["machine"].nunique()
    if by_activity:
        means = machines.groupby(["method", "activity"], sort=False)["accuracy"].mean().reset_index()
    else:
        means = mean_accuracies(machines).reset_index().assign(activity="")
    return means.assign(machine=f"Mean of {count} machines" if count > 1 else "Mean")
