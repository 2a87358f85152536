"""A table of text as CSV, Markdown and LaTeX. Users' names stay text in all three."""

import re
from collections.abc import Iterable
from pathlib import Path

from sitesound.files import write_text
from sitesound.tables.csv_io import write_frame
from sitesound.tables.latex import latex
from sitesound.tables.table import Table


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&$~]|(?<!\w)_|_(?!\w)", r"\\\g<0>", text)


def markdown(table: Table, caption: str) -> str:
    n_numbers = len(table.cells.columns) - table.n_text_columns
    rows = [
        list(map(_markdown_text, table.cells.columns)),
        ["---"] * table.n_text_columns + ["---:"] * n_numbers,
    ]
    for row, texts in enumerate(table.cells.to_numpy()):
        cells = enumerate(map(_markdown_text, texts))
        rows.append([f"**{text}**" if table.is_bold(row, column) else text for column, text in cells])
    return "\n".join([caption, "", *(f"| {' | '.join(row)} |" for row in rows)]) + "\n"


def write_table(paths: Iterable[Path], table: Table, caption: str) -> None:
    """Each path's suffix (.csv, .md or .tex) chooses its format. NAME.tex has the label tab:NAME."""
    for path in paths:
        if path.suffix == ".csv":
            write_frame(path, table.cells)
        elif path.suffix == ".md":
            write_text(path, markdown(table, caption))
        else:
            write_text(path, latex(table, caption, f"tab:{path.stem}"))
