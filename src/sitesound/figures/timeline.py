"""True and predicted labels over a machine's spectrogram."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from sitesound.figures.palette import activity_colours
from sitesound.figures.style import PAGE_IN, colour_legend, new_figure
from sitesound.methods import method_title

STRIP_PIXELS = 2400


def labels_over_spectrogram(
    machine: str,
    windows: pd.DataFrame,
    predictions: Mapping[str, pd.DataFrame],
    levels: np.ndarray,
    frequency_axis: tuple[float, str],
) -> Figure:
    """The recordings are laid end to end. `frequency_axis` is the top of `levels`, and its label."""
    ends = np.cumsum((windows["end"] - windows["start"]).to_numpy())
    is_labelled = windows["label"] != ""
    strips = {"True label": windows["label"]}
    for method, table in predictions.items():
        predicted = table.set_index("window")["predicted"].reindex(windows.index, fill_value="")
        # A window at a change of label is predicted but never scored. Amid training it would be a sliver.
        strips[method_title(method)] = predicted.where(is_labelled, "")
    colours = activity_colours(windows["label"])
    rgb = {name: to_rgb(colour) for name, colour in (colours | {"": "white"}).items()}
    sampled = np.searchsorted(ends, (np.arange(STRIP_PIXELS) + 0.5) * ends[-1] / STRIP_PIXELS)
    image = np.array([[rgb[name] for name in strip.to_numpy()[sampled]] for strip in strips.values()])

    figure = new_figure(f"True and predicted labels: {machine}", PAGE_IN, 2.6 + 0.2 * len(strips))
    above, below = figure.subplots(2, sharex=True, height_ratios=[len(strips), 8])
    above.imshow(image, extent=(0, ends[-1], len(strips), 0), origin="upper", interpolation="nearest")
    above.hlines(range(1, len(strips)), 0, ends[-1], color="white", linewidth=2)
    above.set_yticks(np.arange(len(strips)) + 0.5, list(strips))
    low, high = np.percentile(levels, [20, 99.9])
    picture = below.imshow(
        levels, extent=(0, ends[-1], 0, frequency_axis[0]), vmin=max(low, high - 70), vmax=high
    )
    below.set(xlabel="Time (s)", ylabel=frequency_axis[1])
    figure.colorbar(picture, ax=below, label="Level (dB)", pad=0.015, aspect=14)
    shown = set().union(*strips.values())
    legend = {name: colour for name, colour in colours.items() if name in shown}
    colour_legend(figure, legend | {"trained on, or unlabelled": "white"})
    return figure
