"""A table of text as CSV, Markdown and LaTeX. Users' names stay text in all three."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import pandas as pd

from sitesound.files import write_text
from sitesound.tables.csv_io import write_frame

NAME_COLUMNS = ("Machine", "Activity", "Setting", "Value", "Method")
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # These would extend a preceding \\.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def markdown(table: pd.DataFrame, caption: str) -> str:
    def line(cells: Iterable[str]) -> str:
        escaped = (re.sub(r"[\\`*\[\]<>|&$~]|(?<!\w)_|_(?!\w)", r"\\\g<0>", cell) for cell in cells)
        return f"| {' | '.join(escaped)} |"

    rule = line("---" if name in NAME_COLUMNS else "---:" for name in table.columns)
    return "\n".join([caption, "", line(table.columns), rule, *map(line, table.to_numpy())]) + "\n"


def _tex(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))


def latex(table: pd.DataFrame, caption: str) -> str:
    """A float that needs no package. Headings such as `SVM only, major` take two rows."""
    tops, bottoms = zip(*(name.partition(", ")[::2] for name in table.columns), strict=True)
    spans = [(_tex(top), len(list(same))) for top, same in groupby(tops)]
    head = [[top if width == 1 else rf"\multicolumn{{{width}}}{{c}}{{{top}}}" for top, width in spans]]
    head += [list(map(_tex, bottoms))] if any(bottoms) else []
    body = [list(map(_tex, row)) for row in table.to_numpy()]
    alignment = "".join("l" if name in NAME_COLUMNS else "r" for name in table.columns)
    lines = [r"\begin{table*}", r"\centering\footnotesize", rf"\caption{{{_tex(caption)}}}"]
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\hline"]
    for rows in (head, body):
        lines += [" & ".join(row) + r" \\" for row in rows] + [r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", r"\end{table*}", ""])


def write_table(paths: Iterable[Path], table: pd.DataFrame, caption: str) -> None:
    """Each path's suffix (.csv, .md or .tex) chooses its format."""
    for path in paths:
        if path.suffix == ".csv":
            write_frame(path, table)
        else:
            write_text(path, {".md": markdown, ".tex": latex}[path.suffix](table, caption))
