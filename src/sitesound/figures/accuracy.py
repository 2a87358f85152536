"""Charts of accuracy: Table 1, sweeps of one setting, and confusion matrices."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sitesound.figures.style import COLUMN_IN, PAGE_IN, method_styles, new_figure

LOG_RATIO = 8  # Values that span this factor or more get a logarithmic axis.
PAGE_CHARACTERS = 105  # Of axis labels side by side, across a page.


def _slant(names: Iterable[str]) -> dict[str, Any]:
    return {"rotation": 40, "ha": "right"} if sum(map(len, names)) > 20 else {}


def accuracy_chart(accuracy: pd.DataFrame) -> Figure:
    """A row for each machine and activity, with each method's recall and interval."""
    rows = pd.MultiIndex.from_frame(accuracy[["machine", "activity"]].drop_duplicates())
    methods = accuracy["method"].unique()
    height_in = min(60, 1.2 + len(rows) * (0.1 + 0.06 * len(methods)))
    figure = new_figure("Accuracy by machine and activity, with 95% intervals", PAGE_IN, height_in)
    axes = figure.subplots()
    styles = method_styles(methods)
    for index, method in enumerate(methods):
        own = accuracy[accuracy["method"] == method]
        y = rows.get_indexer(pd.MultiIndex.from_frame(own[["machine", "activity"]]))
        errors = 100 * np.abs(own[["ci_low", "ci_high"]].to_numpy().T - own["accuracy"].to_numpy())
        offset = 0.8 * ((index + 0.5) / len(methods) - 0.5)
        axes.errorbar(100 * own["accuracy"], y + offset, xerr=errors, ls="", lw=0.7, **styles[method])
    for y in np.flatnonzero(pd.factorize(rows.get_level_values(0))[0] % 2):
        axes.axhspan(y - 0.5, y + 0.5, color="#F2F2F2", linewidth=0, zorder=0)
    axes.set_yticks(range(len(rows)), [f"{machine}: {activity}" for machine, activity in rows])
    axes.set(xlabel="Recall (%), with 95% intervals", xlim=(0, 102), ylim=(len(rows) - 0.5, -0.5))
    figure.legend(loc="outside lower center", ncols=min(len(methods), 5))
    return figure


def _place_values(axes: Axes, values: pd.Series) -> pd.Series:
    """Set up the x axis, and return where each value lies on it. Numbers lie to scale."""
    numbers = pd.to_numeric(values, errors="coerce")
    if numbers.isna().any():
        names = [str(value).replace("_", " ") for value in values.unique()]
        axes.set_xticks(range(len(names)), names, **_slant(names))
        axes.set_xlim(-0.4, len(names) - 0.6)
        return pd.Series(pd.factorize(values)[0], values.index)
    if numbers.min() > 0 and numbers.max() >= LOG_RATIO * numbers.min():
        axes.set_xscale("log")
        axes.minorticks_off()
    axes.set_xticks(numbers.unique(), [f"{number:g}" for number in numbers.unique()])
    return numbers


def sweep_chart(title: str, sweep: pd.DataFrame, axis_labels: Mapping[str, str]) -> Figure:
    """A panel a setting. `sweep` has the columns setting, value, method and accuracy.

    If it also has ci_low and ci_high, they are shown as bands.
    """
    settings = sweep["setting"].unique()
    styles = method_styles(sweep["method"].unique())
    n_columns = min(len(settings), 2 if len(settings) <= 4 else 3)
    n_rows = -(-len(settings) // n_columns)
    figure = new_figure(title, PAGE_IN if n_columns > 1 else 1.4 * COLUMN_IN, 0.6 + 1.9 * n_rows)
    panels = figure.subplots(n_rows, n_columns, sharey=True, squeeze=False).ravel()
    lines = {}
    for axes, setting in zip(panels, settings, strict=False):
        rows = sweep[sweep["setting"] == setting]
        rows = rows.assign(x=_place_values(axes, rows["value"])).sort_values("x", kind="stable")
        is_numeric = pd.to_numeric(rows["value"], errors="coerce").notna().all()
        for method, own in rows.groupby("method", sort=False):
            style = styles[method] | ({} if is_numeric else {"ls": ""})
            (lines[method],) = axes.plot(own["x"], 100 * own["accuracy"], **style)
            if "ci_low" in own:
                band = (100 * own["ci_low"], 100 * own["ci_high"])
                axes.fill_between(own["x"], *band, color=style["color"], alpha=0.15, linewidth=0)
        label = axis_labels[setting] + (", log scale" if axes.get_xscale() == "log" else "")
        axes.set_xlabel(textwrap.fill(label, PAGE_CHARACTERS // n_columns))
        axes.grid(axis="y", color="#E5E5E5")
    for axes in panels[len(settings) :]:
        axes.set_axis_off()
    figure.supylabel("Mean accuracy (%)")
    figure.legend(handles=list(lines.values()), loc="outside lower center", ncols=len(lines))
    return figure


def confusion_matrices(title: str, matrices: Mapping[str, pd.DataFrame]) -> Figure:
    """A panel for each titled matrix, with each true class's row in percent."""
    n_classes = max(len(matrix.columns) for matrix in matrices.values())
    n_columns = min(len(matrices), 3 if n_classes <= 4 else 2)
    n_rows = -(-len(matrices) // n_columns)
    side_in = min(12, 1.5 + 0.33 * n_classes)
    figure = new_figure(title, max(3.5, n_columns * (side_in + 0.3)), 0.5 + n_rows * side_in)
    panels = figure.subplots(n_rows, n_columns, squeeze=False).ravel()
    for axes, (heading, counts) in zip(panels, matrices.items(), strict=False):
        percent = 100 * counts.div(counts.sum(axis=1), axis=0).to_numpy()
        axes.imshow(percent, cmap="Greys", vmin=0, vmax=100, origin="upper")
        for (row, column), value in np.ndenumerate(percent):
            if n_classes <= 10 or value:
                axes.text(
                    column, row, f"{value:.0f}", ha="center", va="center", color="w" if value > 55 else "k"
                )
        axes.set_xticks(range(len(counts.columns)), counts.columns, **_slant(counts.columns))
        axes.set_yticks(range(len(counts)), counts.index)
        axes.set(title=heading, xlabel="Predicted (% of the row)", ylabel="True")
    for axes in panels[len(matrices) :]:
        axes.set_axis_off()
    return figure


def reliability_chart(title: str, bins: pd.DataFrame, unit: str = "windows") -> Figure:
    """Accuracy against confidence, above the amount of audio that each point stands for."""
    figure = new_figure(title, COLUMN_IN, 4)
    curve, amounts = figure.subplots(2, sharex=True, height_ratios=[4, 1])
    confidence = 100 * bins["confidence"].to_numpy()
    accuracy = 100 * bins["accuracy"].to_numpy()
    low = min([50, *confidence, *accuracy]) - 5
    curve.plot([low, 100], [low, 100], color="#999999", ls="--", marker="")
    curve.plot(confidence, accuracy, color="k", marker="o")
    curve.set_ylabel("Labels that are right (%)")
    amounts.bar(confidence, bins["n_windows"], width=2, color="#555555")
    amounts.set(xlabel="Confidence (%)", ylabel=unit.capitalize())
    figure.align_ylabels()
    return figure
