"""Data frames to and from the project's own CSV files."""

from pathlib import Path

import pandas as pd

from sitesound.files import unguard_cell, write_csv

TEXT_COLUMNS = ("machine", "activity", "label", "predicted", "audio")


def write_frame(path: Path, frame: pd.DataFrame, *, decimals: int = 6) -> None:
    cells = frame.round(decimals).astype(object).where(frame.notna(), "")
    write_csv(path, frame.columns, cells.itertuples(index=False))


def read_frame(path: Path) -> pd.DataFrame:
    """Names stay text, even `NA` or `007`."""
    converters = dict.fromkeys(TEXT_COLUMNS, unguard_cell)
    return pd.read_csv(path, converters=converters, keep_default_na=False)
