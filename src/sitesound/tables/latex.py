"""A table as LaTeX floats that need no package, and fit the page whatever its names and methods."""

import logging
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from sitesound.tables.latex_text import BY_CODE, BY_CODE_DEFINITION, latex_text, needing_a_font
from sitesound.tables.table import Table

# Widths are in em.
PAGE_EM = 40  # That of `article`, the narrowest page in common use.
NUMBER_EM = 2.7  # That of 100.0 in bold.
HEADING_EM = 5.4  # That of a word such as Foreground.
PADDING_EM = 0.2  # On each side of a column.
LETTER_EM = 0.55
MIN_TEXT_EM = 8.5  # For each column of text. Numbers that leave it less go into a further float.
MAX_LINES = 38
STYLE = r"\centering\footnotesize\renewcommand{\arraystretch}{1.15}"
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
        for rows in _row_parts(table, groups):
            lines += [r"\begin{table*}", STYLE, heading, r"\smallskip"]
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
        if part and _width_em([*part, group]) > PAGE_EM - MIN_TEXT_EM * table.n_text_columns:
            yield part
            part = []
        part.append(group)
    yield part


def _row_parts(table: Table, groups: Sequence[Sequence[int]]) -> Iterator[range]:
    """For each float, its rows. A float cannot break across pages."""
    room_em = PAGE_EM - _width_em(groups) - 2 * PADDING_EM * table.n_text_columns
    letters = [max(1, int(share * room_em / LETTER_EM)) for share in _text_shares(table)]
    first = 0
    n_lines = 0
    for row, texts in enumerate(table.cells.to_numpy()):
        wrapped = map(textwrap.wrap, map(_as_printed, texts), letters)
        own_lines = max(1, *map(len, wrapped))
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
    """The empty space lets a first word be hyphenated. A name may also break at an underscore or a code."""
    source = latex_text(text).replace(r"\_", r"\_\allowbreak{}").replace(BY_CODE, r"\allowbreak" + BY_CODE)
    return rf"\{alignment}\hspace{{0pt}}{source}"


def _as_printed(text: str) -> str:
    """For measuring. A character that the font lacks becomes a word of its own."""
    return text.translate({ord(character): "[U+0000] " for character in needing_a_font(text)})


def _text_lengths(table: Table) -> list[int]:
    texts = table.cells.iloc[:, : table.n_text_columns]
    return [max(len(_as_printed(text)) for text in [name, *texts[name]]) for name in texts]


def _text_shares(table: Table) -> list[float]:
    """Each text column's share of their room. Short ones cannot wrap, so they give up less."""
    weights = [length**0.5 for length in _text_lengths(table)]
    return [weight / sum(weights) for weight in weights]


def _text_widths(table: Table, numbers_em: float) -> tuple[list[str], list[str]]:
    """Lines that work out the room for text, which wraps if the page is narrow, and each column's format."""
    shares = _text_shares(table)
    wanted_em = min(100, LETTER_EM * max(_text_lengths(table)) / max(shares))
    taken_em = numbers_em + 2 * PADDING_EM * len(shares)
    lines = [
        rf"\setlength{{\tabcolsep}}{{{PADDING_EM}em}}",
        rf"\dimen0=\dimexpr\linewidth-{taken_em + 0.05:.2f}em\relax",
        rf"\ifdim\dimen0>{wanted_em:.1f}em \dimen0={wanted_em:.1f}em\fi",
        r"\edef\sitesoundroom{\the\dimen0}",
    ]
    return lines, [rf"p{{\dimexpr\sitesoundroom*{int(1000 * share)}/1000\relax}}" for share in shares]


def _headings(table: Table, groups: Sequence[Sequence[int]]) -> list[list[str]]:
    """One row, or two where groups have columns of their own."""
    names = table.cells.columns
    top = [_cell(name, "raggedright") for name in names[: table.n_text_columns]]
    bottom = [""] * table.n_text_columns
    for group in groups:
        title = _cell(names[group[0]].partition(", ")[0], "centering" if len(group) > 1 else "raggedleft")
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
