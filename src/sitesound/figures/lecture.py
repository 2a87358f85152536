"""The lecture's figures: a feature space, accuracy against K, and a transcription."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from sitesound.figures.palette import activity_colours
from sitesound.figures.style import COLUMN_IN, PAGE_IN, colour_legend, new_figure
from sitesound.methods.knn import Knn
from sitesound.models.timeline import Span
from sitesound.sound import Sound

GRID = 200
MARGIN = 0.06
WAVE_COLUMNS = 2000


def feature_space(title: str, knn: Knn, classes: Sequence[str]) -> Figure:
    """`knn` was trained on the mean zero-crossing rate and centroid, scaled to the range 0 to 1."""
    figure = new_figure(title, 1.3 * COLUMN_IN, 4.6 + 0.05 * len(classes))
    colours = activity_colours(classes)
    arrays = knn.arrays_
    axes = figure.subplots()
    palette = [colours[name] for name in classes]
    steps = np.linspace(-MARGIN, 1 + MARGIN, GRID)
    grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    regions = knn.classify(grid / arrays["scale"] + arrays["origin"]).activity.reshape(GRID, GRID)
    shading: dict[str, Any] = {"cmap": ListedColormap(palette), "vmin": -0.5, "vmax": len(classes) - 0.5}
    axes.imshow(regions, extent=(steps[0], steps[-1]) * 2, alpha=0.25, interpolation="nearest", **shading)
    x, y = arrays["examples"].T
    axes.scatter(x, y, c=arrays["activity"], s=16, edgecolors="k", linewidths=0.3, **shading)
    low, high = arrays["origin"], arrays["origin"] + 1 / arrays["scale"]
    axes.set_xlabel(f"Zero-crossing rate, scaled from {low[0]:.3f} to {high[0]:.3f} a sample")
    axes.set_ylabel(f"Spectral centroid, scaled from {low[1]:.0f} to {high[1]:.0f} Hz")
    colour_legend(figure, {name: colours[name] for name in classes})
    return figure


def accuracy_against_k(title: str, fitted: Mapping[str, Knn]) -> Figure:
    figure = new_figure(title, COLUMN_IN, 2.9)
    axes = figure.subplots()
    for (name, knn), marker, colour in zip(fitted.items(), "os", ("#CC79A7", "#000000"), strict=True):
        axes.plot(
            knn.arrays_["k_tried"], 100 * knn.arrays_["k_accuracy"], marker=marker, color=colour, label=name
        )
        axes.set_xticks(knn.arrays_["k_tried"])
    axes.set(xlabel="Neighbours, K", ylabel="Cross-validated accuracy (%)")
    axes.set_ylim(min(80, axes.get_ylim()[0]), 101)
    figure.legend(loc="outside lower center")
    return figure


def transcription(title: str, sound: Sound, spans: Sequence[Span], classes: Sequence[str]) -> Figure:
    figure = new_figure(title, PAGE_IN, 2.2 + 0.2 * len(classes))
    colours = activity_colours(classes)
    score, wave = figure.subplots(2, sharex=True, height_ratios=[len(classes), 7])
    samples = sound.read()
    firsts = np.unique(np.arange(WAVE_COLUMNS) * len(samples) // WAVE_COLUMNS)
    envelope = (extreme.reduceat(samples, firsts) for extreme in (np.minimum, np.maximum))
    wave.fill_between(firsts / sound.rate, *envelope, color="#555555", linewidth=0.3)
    for row, name in enumerate(classes):
        times = [span.start for span in spans if span.label == name]
        score.plot(times, [row] * len(times), ls="", marker="o", color=colours[name])
        wave.vlines(times, 0, 1, transform=wave.get_xaxis_transform(), color=colours[name], linewidth=0.6)
    score.set_yticks(range(len(classes)), classes)
    score.set_ylim(len(classes) - 0.4, -0.6)
    wave.set(xlabel="Time (s)", ylabel="Amplitude", xlim=(0, sound.duration_s))
    return figure
