"""A table as LaTeX floats that need no package, and fit the page whatever its names and methods."""

import logging
from collections.abc import Iterator, Sequence
from itertools import groupby

from sitesound.tables.latex_text import BY_CODE_DEFINITION, latex_text, needing_a_font
from sitesound.tables.table import Table

# Widths are in em. An `article` page, the narrowest in common use, has 40.
NUMBER_EM = 2.7  # That of 100.0 in bold.
HEADING_EM = 5.4  # That of a word such as Foreground.
PADDING_EM = 0.2  # On each side of a column.
LETTER_EM = 0.55
MAX_NUMBERS_EM = 31.5  # More columns than fit in this go into a further float.
MAX_LINES = 40
LETTERS_PER_LINE = 15  # Of a name, at the narrowest.
END_OF_ROW = r" \tabularnewline"

log = logging.getLogger(__name__)


def latex(table: Table, caption: str, label: str) -> str:
    cells = table.cells
    lines = []
    if rare := needing_a_font("".join([caption, *cells.columns, *cells.to_numpy().flat])):
        lines.append(BY_CODE_DEFINITION)
        log.warning(
            f"LaTeX tables show {' '.join(rare[:20])} as codes such as [U+{ord(rare[0]):04X}], "
            "unless XeLaTeX or LuaLaTeX compiles them with a font that has these characters"
        )
    heading = rf"\caption{{{latex_text(caption)}}}\label{{{label}}}"
    for groups in _column_parts(table):
        for rows in _row_parts(table):
            lines += [r"\begin{table*}", r"\centering\footnotesize\renewcommand{\arraystretch}{1.15}", heading, r"\smallskip"]
            lines += [*_tabular(table, groups, rows), r"\end{table*}"]
            heading = rf"{{\normalsize Table~\ref{{{label}}}, continued.\par}}"
    return "\n".join([*lines, ""])


def _column_parts(table: Table) -> Iterator[list[list[int]]]:
    """For each float, its columns of numbers by group."""
    names = table.cells.columns
    numbers = range(table.n_text_columns, len(names))
    part: list[list[int]] = []
    for _, same in groupby(numbers, key=lambda column: names[column].partition(", ")[0]):
        group = list(same)
        if _width_em([*part, group]) > MAX_NUMBERS_EM:
            yield part
            part = []
        part.append(group)
    yield part


def _row_parts(table: Table) -> Iterator[range]:
    """For each float, its rows. A float cannot break across pages."""
    first = 0
    n_lines = 0
    has_numbers = table.n_text_columns < len(table.cells.columns)
    for row, texts in enumerate(table.cells.iloc[:, : table.n_text_columns].to_numpy()):
        own_lines = 1 + max(map(len, texts)) // LETTERS_PER_LINE if has_numbers else 1
        if n_lines + own_lines > MAX_LINES and row > first:
            yield range(first, row)
            first = row
            n_lines = 0
        n_lines += own_lines
    yield range(first, len(table.cells))


def _column_em(group: Sequence[int]) -> float:
    return max(NUMBER_EM, HEADING_EM / len(group))


def _width_em(groups: Sequence[Sequence[int]]) -> float:
    return sum(len(group) * (_column_em(group) + 2 * PADDING_EM) for group in groups)


def _cell(text: str, alignment: str) -> str:
    """The empty space lets a first word be hyphenated, and a long name may break at an underscore."""
    source = latex_text(text).replace(r"\_", r"\_\allowbreak{}")
    return rf"\{alignment}\hspace{{0pt}}{source}"


def _text_widths(table: Table, numbers_em: float) -> tuple[list[str], list[str]]:
    """Lines that work out the room for text, which wraps if the page is narrow, and each column's width."""
    texts = table.cells.iloc[:, : table.n_text_columns]
    longest = [max(map(len, [name, *texts[name]])) for name in texts]
    weights = [length**0.5 for length in longest]  # Short columns cannot wrap, so they give up less.
    wanted_em = LETTER_EM * max(longest) * sum(weights) / max(weights)
    taken_em = numbers_em + 2 * PADDING_EM * len(longest)
    lines = [
        rf"\setlength{{\tabcolsep}}{{{PADDING_EM}em}}",
        rf"\dimen0=\dimexpr\linewidth-{taken_em + 0.05:.2f}em\relax",
        rf"\ifdim\dimen0>{min(wanted_em, 100):.1f}em \dimen0={min(wanted_em, 100):.1f}em\fi",
        r"\edef\sitesoundroom{\the\dimen0}",
    ]
    shares = [int(1000 * weight / sum(weights)) for weight in weights]
    return lines, [rf"p{{\dimexpr\sitesoundroom*{share}/1000\relax}}" for share in shares]


def _headings(table: Table, groups: Sequence[Sequence[int]]) -> list[list[str]]:
    """One row, or two where groups have columns of their own."""
    names = table.cells.columns
    top = [_cell(name, "raggedright") for name in names[: table.n_text_columns]]
    bottom = [""] * table.n_text_columns
    for group in groups:
        title = _cell(names[group[0]].partition(", ")[0], "raggedleft")
        width_em = _width_em([group]) - 2 * PADDING_EM
        top.append(rf"\multicolumn{{{len(group)}}}{{p{{{width_em:.2f}em}}}}{{{title}}}")
        bottom += [_cell(names[column].partition(", ")[2], "raggedleft") for column in group]
    return [top, bottom] if any(", " in name for name in names) else [top]


def _tabular(table: Table, groups: Sequence[Sequence[int]], rows: range) -> list[str]:
    lines, formats = _text_widths(table, _width_em(groups))
    formats += [f"p{{{_column_em(group)}em}}" for group in groups for _ in group]
    lines += [rf"\begin{{tabular}}{{{''.join(formats)}}}", r"\hline"]
    lines += [" & ".join(cells) + END_OF_ROW for cells in _headings(table, groups)]
    for row in rows:
        if row in (rows.start, len(table.cells) - table.n_summary_rows) or not groups:
            lines.append(r"\hline")
        texts = table.cells.iloc[row].tolist()
        cells = [_cell(text, "raggedright") for text in texts[: table.n_text_columns]]
        for column in (column for group in groups for column in group):
            number = rf"\textbf{{{texts[column]}}}" if table.is_bold(row, column) else texts[column]
            cells.append(rf"\hfill {number}")
        lines.append(" & ".join(cells) + END_OF_ROW)
    return [*lines, r"\hline", r"\end{tabular}"]
