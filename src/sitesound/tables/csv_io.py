"""Data frames to and from the project's own CSV files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from sitesound.files import unguard_cell, write_csv

TEXT_COLUMNS = ("machine", "activity", "label", "predicted", "audio", "task", "method")


def write_frame(path: Path, frame: pd.DataFrame, *, decimals: int | None = 6) -> None:
    rounded = frame if decimals is None else frame.round(decimals)
    cells = rounded.astype(object).where(frame.notna(), "")
    write_csv(path, frame.columns, cells.itertuples(index=False))


def read_frame(path: Path) -> pd.DataFrame:
    """Names stay text, even `NA` or `007`."""
    converters = dict.fromkeys(TEXT_COLUMNS, unguard_cell)
    return pd.read_csv(path, converters=converters, keep_default_na=False)


def stacked(tables: Mapping[Any, pd.DataFrame], names: list[str]) -> pd.DataFrame:
    """One table of them all, whose first columns have these names and hold the keys."""
    return pd.concat(tables, names=names).reset_index(names).reset_index(drop=True)
