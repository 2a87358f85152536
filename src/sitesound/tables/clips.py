"""The files that `sitesound crossval` writes."""

from functools import partial
from pathlib import Path

import pandas as pd

from sitesound.evaluation.scores import confusion, recalls
from sitesound.figures.accuracy import confusion_matrices
from sitesound.figures.style import save
from sitesound.files import write_csv
from sitesound.methods import method_title
from sitesound.tables.csv_io import write_frame
from sitesound.tables.owned import write_owned

CLIP_FILES = ("predictions.csv", "classes.csv", "confusion.csv", "confusion.png", "confusion.pdf")


def write_clip_results(folder: Path, method: str, predictions: pd.DataFrame) -> list[Path]:
    counts = confusion(predictions).astype(int)
    classes = recalls(predictions)
    right = classes["accuracy"] * classes["n_windows"]
    claimed = counts.sum()[classes["activity"]].to_numpy()
    classes = classes.assign(precision=right / claimed, f1=2 * right / (claimed + classes["n_windows"]))
    accuracy = f"{right.sum() / len(predictions):.1%} of {len(predictions)} clips"
    figure = confusion_matrices(f"Cross-validated accuracy: {accuracy}", {method_title(method): counts})
    listed = predictions[["audio", "label", "predicted", "fold", "confidence"]]
    writers = (
        partial(write_frame, frame=listed, decimals=3),
        partial(write_frame, frame=classes.rename(columns={"n_windows": "n_clips"}), decimals=4),
        partial(write_csv, header=["true \\ predicted", *counts.columns], rows=counts.itertuples()),
        lambda path: save(figure, [path]),
        lambda path: save(figure, [path]),
    )
    return write_owned(folder, set(predictions["source"]), dict(zip(CLIP_FILES, writers, strict=True)))
