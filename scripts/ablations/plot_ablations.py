"""Average the ablations over machines, as a table and a figure."""

from pathlib import Path

import pandas as pd

from sitesound.figures.accuracy import sweep_chart
from sitesound.figures.style import save
from sitesound.methods import method_title
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, write_frame
from sitesound.tables.formats import write_table
from sitesound.tables.table import Table

AXIS_LABELS = {
    "denoise": "Denoiser",
    "rank": "Singular vectors, R",
    "clusters": "Clusters, K",
    "kernel": "SVM kernel",
    "window_s": "Window (s)",
    "train_s": "Most training audio an activity (s)",
    "smoothing_weight": "Weight in our smoothing (0: none)",
    "without": "Part left out",
}


def main(origin: str, parts: list[Path], accuracy: Path, table: list[Path], figure: list[Path]) -> None:
    rows = pd.concat(read_frame(part).astype({"value": str}) for part in parts)
    rows["value"] = rows["value"].replace({"True": "on", "False": "off"}).str.removesuffix(".0")
    means = (
        rows.groupby(["setting", "value", "method"], sort=False)["accuracy"]
        .agg(accuracy="mean", machines="size")
        .reset_index()
    )
    save(sweep_chart(f"Ablations. {origin}", means, AXIS_LABELS), figure)
    shown = {
        "Setting": means["setting"].map(AXIS_LABELS),
        "Value": means["value"],
        "Method": means["method"].map(method_title),
        "Machines": means["machines"].astype(str),
        "Accuracy": [f"{100 * value:.1f}" for value in means["accuracy"]],
    }
    write_table(
        table,
        Table(pd.DataFrame(shown), n_text_columns=3),
        f"Mean accuracy in percent as one setting changes. {origin}",
    )
    write_frame(accuracy, means, decimals=4)


if __name__ == "__main__":
    job.run(main)
