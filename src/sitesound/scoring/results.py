"""The tables and figures of `sitesound evaluate`."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from sitesound.evaluation.scores import confusion, recalls, reliability
from sitesound.files import write_csv
from sitesound.scoring.timelines import Comparison
from sitesound.tables.console import accuracy_lines
from sitesound.tables.csv_io import write_frame
from sitesound.tables.owned import write_owned


def class_table(comparison: Comparison) -> pd.DataFrame:
    """A row for each labelled activity: its recall by time, and the error in its total and its cycles."""
    predictions = comparison.predictions
    table = recalls(predictions).drop(columns="n_windows")
    activities = table["activity"]
    table["labelled_s"] = activities.map(predictions.groupby("label")["weight"].sum())
    table["predicted_s"] = activities.map(predictions.groupby("predicted")["weight"].sum()).fillna(0)
    table["total_error"] = table["predicted_s"] / table["labelled_s"] - 1
    for side, cycles in (
        ("labelled", comparison.labelled_cycles),
        ("predicted", comparison.predicted_cycles),
    ):
        table[f"{side}_cycles"] = activities.map(Counter(cycle.label for cycle in cycles))
    table["cycle_error"] = table["predicted_cycles"] / table["labelled_cycles"].replace(0, np.nan) - 1
    return table.assign(machine=comparison.model.machine)


def belief(predictions: pd.DataFrame) -> tuple[float, float] | None:
    """The mean confidence and the accuracy of the time that was named as an activity, if any was."""
    named = predictions[predictions["named"]]
    if named.empty:
        return None
    right = named["label"] == named["predicted"]
    return np.average(named["confidence"], weights=named["weight"]), np.average(
        right, weights=named["weight"]
    )


def summary(comparison: Comparison) -> str:
    """The lines for a terminal."""
    table = class_table(comparison)
    rows = table.assign(n_windows=table["labelled_s"].round().astype(int)).to_dict("records")
    lines = [accuracy_lines(rows, "s")]
    if believed := belief(comparison.predictions):
        lines.append(
            "  Where it named an activity, its confidence was {:.0%} and {:.0%} was right.".format(*believed)
        )
    if unlearned := [row["activity"] for row in rows if _never_right(row, comparison)]:
        lines.append(f"  The model was not trained on: {', '.join(unlearned)}.")
    if comparison.trained_files:
        names = ", ".join(path.name for path in comparison.trained_files[:5])
        more = ", ..." * (len(comparison.trained_files) > 5)
        lines.append(f"  The model was trained on some of this audio ({names}{more}), which flatters it.")
    return "\n".join(lines)


def _never_right(row: dict, comparison: Comparison) -> bool:
    return row["activity"] not in comparison.model.classes and not row["accuracy"]


def write_results(folder: Path, comparisons: Sequence[Comparison]) -> list[Path]:
    from sitesound.figures.accuracy import confusion_matrices, reliability_chart
    from sitesound.figures.style import save

    predictions = {comparison.model.machine: comparison.predictions for comparison in comparisons}
    matrices = {machine: confusion(table) for machine, table in predictions.items()}
    cells = [
        (machine, *names, round(seconds, 2))
        for machine, matrix in matrices.items()
        for names, seconds in matrix.stack().items()
    ]
    bins = reliability(pd.concat(predictions.values()).query("named"))
    title = (
        f"Confidence against accuracy: {', '.join(predictions)}"
        if len(bins)
        else "No time was named as an activity"
    )
    classes = pd.concat(map(class_table, comparisons))
    return write_owned(
        folder,
        set().union(*(comparison.sources for comparison in comparisons)),
        {
            "classes.csv": partial(write_frame, frame=classes, decimals=4),
            "confusion.csv": partial(
                write_csv, header=["machine", "label", "predicted", "seconds"], rows=cells
            ),
            "confusion.png": lambda path: save(confusion_matrices("Labelled time", matrices), [path]),
            "calibration.csv": partial(
                write_frame, frame=bins.rename(columns={"n_windows": "seconds"}), decimals=4
            ),
            "calibration.png": lambda path: save(reliability_chart(title, bins, "seconds"), [path]),
        },
    )
