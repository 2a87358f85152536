"""A table of text as CSV, Markdown and LaTeX. Users' names stay text in all three."""

import logging
import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import pandas as pd

from sitesound.files import write_text
from sitesound.tables.csv_io import write_frame
from sitesound.tables.latex_text import BY_CODE_DEFINITION, latex_text, needing_a_font

NAME_COLUMNS = ("Machine", "Activity", "Setting", "Value", "Method")

log = logging.getLogger(__name__)


def markdown(table: pd.DataFrame, caption: str) -> str:
    def line(cells: Iterable[str]) -> str:
        escaped = (re.sub(r"[\\`*\[\]<>|&$~]|(?<!\w)_|_(?!\w)", r"\\\g<0>", cell) for cell in cells)
        return f"| {' | '.join(escaped)} |"

    rule = line("---" if name in NAME_COLUMNS else "---:" for name in table.columns)
    return "\n".join([caption, "", line(table.columns), rule, *map(line, table.to_numpy())]) + "\n"


def latex(table: pd.DataFrame, caption: str) -> str:
    """A float that needs no package. Headings such as `SVM only, major` take two rows."""
    tops, bottoms = zip(*(name.partition(", ")[::2] for name in table.columns), strict=True)
    spans = [(latex_text(top), len(list(same))) for top, same in groupby(tops)]
    head = [[top if width == 1 else rf"\multicolumn{{{width}}}{{c}}{{{top}}}" for top, width in spans]]
    head += [list(map(latex_text, bottoms))] if any(bottoms) else []
    body = [list(map(latex_text, row)) for row in table.to_numpy()]
    alignment = "".join("l" if name in NAME_COLUMNS else "r" for name in table.columns)
    lines = []
    if rare := needing_a_font("".join([caption, *table.columns, *table.to_numpy().flat])):
        lines.append(BY_CODE_DEFINITION)
        log.warning(
            f"LaTeX tables show {' '.join(rare[:20])} as codes such as [U+{ord(rare[0]):04X}], "
            "unless XeLaTeX or LuaLaTeX compiles them with a font that has these characters"
        )
    lines += [r"\begin{table*}", r"\centering\footnotesize", rf"\caption{{{latex_text(caption)}}}"]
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
