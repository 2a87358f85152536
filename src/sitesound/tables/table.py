"""A table for people to read, before it is given a format."""

from typing import NamedTuple

import numpy as np
import pandas as pd


class Table(NamedTuple):
    cells: pd.DataFrame  # Of text. A heading such as `SVM only, major` names a group and a column in it.
    n_text_columns: int  # These come first, and the rest hold numbers.
    bold: np.ndarray | None = None  # Of shape (rows, columns of numbers).
    n_summary_rows: int = 0  # These come last.

    def is_bold(self, row: int, column: int) -> bool:
        number = column - self.n_text_columns
        return self.bold is not None and number >= 0 and bool(self.bold[row, number])
