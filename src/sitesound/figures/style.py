"""Making, labelling and saving figures."""

import logging
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from sitesound.files import whole_file
from sitesound.methods import METHODS, method_title

COLUMN_IN = 3.5
PAGE_IN = 7.2
# Methods are told apart by marker as well, and avoid the first two activities' colours.
_METHOD_COLOURS = ("#999999", "#E69F00", "#000000", "#CC79A7", "#009E73", "#56B4E9")

log = logging.getLogger(__name__)


def new_figure(title: str, width_in: float, height_in: float) -> Figure:
    matplotlib.style.use(Path(__file__).with_name("paper.mplstyle"))
    figure = Figure(figsize=(width_in, height_in))
    figure.suptitle(textwrap.fill(title, int(width_in * 14)))
    return figure


def method_style(name: str) -> dict[str, Any]:
    index = list(METHODS).index(name) % len(_METHOD_COLOURS)
    return {"color": _METHOD_COLOURS[index], "marker": "v^osDP"[index], "label": method_title(name)}


def colour_legend(figure: Figure, colours: Mapping[str, str]) -> None:
    handles = [Patch(color=colour) for colour in colours.values()]
    figure.legend(handles, list(colours), loc="outside lower center", ncols=min(len(colours), 4))


def save(figure: Figure, paths: Iterable[Path]) -> None:
    with _noting_missing_glyphs():
        for path in paths:
            with whole_file(path) as partial:
                figure.savefig(partial, metadata={"CreationDate": None} if path.suffix == ".pdf" else None)
            figure.set_layout_engine("none")  # The layout holds for the next format, and is slow to find.


@contextmanager
def _noting_missing_glyphs() -> Iterator[None]:
    """Turn matplotlib's warning for each character into one note, which reaches the user from a job's log."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    missing = set()
    for warning in caught:
        if glyph := re.match(r"Glyph (\d+) .* missing", str(warning.message)):
            missing.add(chr(int(glyph[1])))
        else:
            warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)
    if missing:
        log.warning(
            f"figures show boxes for {' '.join(sorted(missing))}, which their font lacks; "
            "add a font that has them to font.family in your matplotlibrc, or use other names"
        )
