"""Making, labelling and saving figures."""

import textwrap
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from sitesound.files import whole_file
from sitesound.methods import METHODS

COLUMN_IN, PAGE_IN = 3.5, 7.2
# Methods are told apart by marker as well, and avoid the first two activities' colours.
_METHOD_COLOURS = ("#999999", "#E69F00", "#000000", "#CC79A7", "#009E73", "#56B4E9")


def new_figure(title: str, width_in: float, height_in: float) -> Figure:
    matplotlib.style.use(Path(__file__).with_name("paper.mplstyle"))
    figure = Figure(figsize=(width_in, height_in))
    figure.suptitle(textwrap.fill(title, int(width_in * 14)))
    return figure


def method_style(name: str) -> dict[str, Any]:
    index = list(METHODS).index(name) % len(_METHOD_COLOURS)
    return {"color": _METHOD_COLOURS[index], "marker": "v^osDP"[index], "label": METHODS[name].title}


def colour_legend(figure: Figure, colours: Mapping[str, str]) -> None:
    handles = [Patch(color=colour) for colour in colours.values()]
    figure.legend(handles, list(colours), loc="outside lower center", ncols=min(len(colours), 4))


def save(figure: Figure, paths: Iterable[Path]) -> None:
    for path in paths:
        with whole_file(path) as partial, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(partial, metadata={"CreationDate": None} if path.suffix == ".pdf" else None)
        figure.set_layout_engine("none")  # The layout holds for the next format, and is slow to find.
