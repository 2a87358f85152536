"""Accuracy tables laid out as the paper's Table 1."""

import pandas as pd

from sitesound.methods import method_title
from sitesound.names import name_key


def mean_accuracies(accuracy: pd.DataFrame) -> pd.Series:
    """For each method, the mean over activities and then over machines."""
    by_machine = accuracy.groupby(["method", "machine"], sort=False)["accuracy"].mean()
    return by_machine.groupby("method", sort=False).mean()


def table1(accuracy: pd.DataFrame, *, decimals: int = 1) -> pd.DataFrame:
    """Percentages as text. Major and minor make columns; other activities make rows."""
    cells = accuracy.assign(
        text=[f"{100 * value:.{decimals}f}" for value in accuracy["accuracy"]],
        heading=[method_title(name) for name in accuracy["method"]],
    )
    keys = ["machine", "activity"]
    if set(map(name_key, accuracy["activity"])) <= {"major", "minor"}:
        cells["heading"] = [
            f"{a}, {name_key(b)}" for a, b in zip(cells["heading"], cells["activity"], strict=True)
        ]
        keys.pop()
    wide = cells.pivot(index=keys, columns="heading", values="text")[cells["heading"].unique()]
    table = cells[keys].drop_duplicates().join(wide, on=keys).fillna("")
    return table.rename(columns={key: key.capitalize() for key in keys})
