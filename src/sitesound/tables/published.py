"""Table 1 of Cheng, Anderson, Davenport and Rashidi, quoted. None of it was measured by this project."""

import re

import pandas as pd

CAPTION = (
    "Quoted, not measured here: accuracy in percent from Table 1 of Cheng, Anderson, Davenport and Rashidi, "
    "Audio Classification Based on Weakly Labeled Data."
)
COLUMNS = [
    (method, activity)
    for method in ("svm_only", "svm_filtered", "cluster_histogram")
    for activity in ("major", "minor")
]
PERCENT = {
    "Synthetic Data": (59.12, 60.39, 64.45, 67.69, 98.12, 99.0),
    "JD333E": (69.12, 75.47, 82.12, 78.24, 80.03, 83.55),
    "JD50D": (70.76, 56.78, 84.28, 59.87, 79.79, 76.74),
    "IR Compactor": (68.45, 5.28, 80.55, 30.01, 82.47, 76.26),
    "CAT320E": (64.67, 36.88, 78.24, 71.02, 80.36, 78.29),
    "Komatsu PC200": (63.17, 57.41, 79.64, 69.81, 81.24, 77.48),
    "JD700J": (69.98, 64.07, 81.33, 72.15, 80.06, 79.91),
    "Hitachi 50U": (65.38, 52.93, 79.71, 54.96, 81.62, 78.88),
    "Concrete Mixer": (62.49, 52.29, 77.82, 60.57, 80.16, 80.08),
}
# The names that section 4.1 gives the same machines.
LONG_NAMES = {
    "synthetic": "Synthetic Data",
    "JD333E Compact Loader": "JD333E",
    "JD50D Compact Backhoe": "JD50D",
    "Ingersoll Rand Compactor": "IR Compactor",
    "CAT 320E Excavator": "CAT320E",
    "Komatsu PC200 Excavator": "Komatsu PC200",
    "JD 700J Dozer": "JD700J",
    "Hitachi 50U Excavator": "Hitachi 50U",
}


def published() -> pd.DataFrame:
    """Columns machine, method, activity and accuracy (0 to 1)."""
    rows = [
        (machine, *column, value / 100)
        for machine, values in PERCENT.items()
        for column, value in zip(COLUMNS, values, strict=True)
    ]
    return pd.DataFrame(rows, columns=["machine", "method", "activity", "accuracy"])


def _compact(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def beside_published(accuracy: pd.DataFrame) -> pd.DataFrame:
    """Our rows for the paper's machines, each followed by the quoted row."""
    names = {_compact(name): LONG_NAMES.get(name, name) for name in (*PERCENT, *LONG_NAMES)}
    quoted = published()
    parts = []
    for machine, ours in accuracy.groupby("machine", sort=False):
        if name := names.get(_compact(machine)):
            theirs = quoted[(quoted["machine"] == name) & quoted["method"].isin(ours["method"])]
            parts.append(ours[quoted.columns].assign(machine=f"{machine} (this run)"))
            parts.append(theirs.assign(machine=f"{name} (quoted from the paper)"))
    return pd.concat(parts) if parts else quoted.iloc[:0]
