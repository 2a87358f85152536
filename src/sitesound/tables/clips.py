"""The files that `sitesound crossval` writes."""

from pathlib import Path

import pandas as pd

from sitesound.evaluation.scores import confusion, recalls
from sitesound.figures.accuracy import confusion_matrices
from sitesound.figures.style import save
from sitesound.files import write_csv
from sitesound.tables.csv_io import write_frame

CLIP_FILES = ("predictions.csv", "classes.csv", "confusion.csv", "confusion.png", "confusion.pdf")


def write_clip_results(folder: Path, method: str, predictions: pd.DataFrame) -> None:
    listed, by_class, matrix, *pictures = (folder / name for name in CLIP_FILES)
    counts, classes = confusion(predictions).astype(int), recalls(predictions)
    right, claimed = classes["accuracy"] * classes["n_windows"], counts.sum()[classes["activity"]].to_numpy()
    classes = classes.assign(precision=right / claimed, f1=2 * right / (claimed + classes["n_windows"]))
    accuracy = f"{right.sum() / len(predictions):.1%} of {len(predictions)} clips"
    save(confusion_matrices(f"Cross-validated accuracy: {accuracy}", {method: counts}), pictures)
    write_csv(matrix, ["true \\ predicted", *counts.columns], counts.itertuples())
    write_frame(by_class, classes.rename(columns={"n_windows": "n_clips"}), decimals=4)
    write_frame(listed, predictions[["audio", "label", "predicted", "fold", "confidence"]], decimals=3)
