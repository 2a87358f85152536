"""Making, labelling and saving figures."""

import logging
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.transforms import Bbox

from sitesound.files import whole_file
from sitesound.methods import METHODS, method_title

COLUMN_IN = 3.5
PAGE_IN = 7.2
TITLE_POINTS = 9
# Methods are told apart by marker as well, and avoid the first two activities' colours.
_METHOD_COLOURS = (
    "#999999",
    "#E69F00",
    "#000000",
    "#CC79A7",
    "#009E73",
    "#56B4E9",
    "#332288",
    "#882255",
    "#999933",
)
_METHOD_MARKERS = "v^osDPX<>*"

log = logging.getLogger(__name__)


def new_figure(title: str, width_in: float, height_in: float) -> Figure:
    """The title goes only on a PNG. In print, a caption takes its place."""
    matplotlib.style.use(Path(__file__).with_name("paper.mplstyle"))
    figure = Figure(figsize=(width_in, height_in), layout="constrained")
    figure.set_label(title)
    return figure


def method_styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A built-in method looks the same in every figure. Users' methods take the looks that follow."""
    names = list(names)
    built_in = [name for name, entry in METHODS.items() if not entry.own_class]
    order = list(dict.fromkeys([*built_in, *names]))
    looks = dict(zip(order, zip(cycle(_METHOD_COLOURS), cycle(_METHOD_MARKERS)), strict=False))
    return {
        name: {"color": looks[name][0], "marker": looks[name][1], "label": method_title(name)}
        for name in names
    }


def colour_legend(figure: Figure, colours: Mapping[str, str]) -> None:
    handles = [Patch(facecolor=colour, edgecolor="#555555", linewidth=0.3) for colour in colours.values()]
    figure.legend(handles, list(colours), loc="outside lower center", ncols=min(len(colours), 4))


def save(figure: Figure, paths: Iterable[Path]) -> None:
    with _noting_missing_glyphs():
        if engine := figure.get_layout_engine():
            engine.execute(figure)
            figure.set_layout_engine(None)  # The layout holds for every format, and is slow to find.
        for path in paths:
            with whole_file(path) as partial:
                if path.suffix == ".pdf":
                    figure.savefig(partial, metadata={"CreationDate": None, "Title": figure.get_label()})
                else:
                    _save_titled(figure, partial)


def _save_titled(figure: Figure, path: Path) -> None:
    """The picture grows upwards for the title, so that it has the same layout as the PDF."""
    width_in, height_in = figure.get_size_inches()
    lines = textwrap.wrap(str(figure.get_label()), int(width_in * 14))
    title = figure.text(0.5, 1, "\n".join(lines), ha="center", va="bottom", size=TITLE_POINTS)
    extent = Bbox.from_bounds(0, 0, width_in, height_in + (len(lines) + 0.5) * 1.25 * TITLE_POINTS / 72)
    figure.savefig(path, bbox_inches=extent, pil_kwargs={"compress_level": 3})
    title.remove()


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
