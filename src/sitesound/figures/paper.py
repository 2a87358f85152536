"""Figures 1 to 3 of the paper, and the singular values that choose R."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sitesound.dsp.overview import TOP_HZ, overview
from sitesound.figures.palette import GREY, activity_colours
from sitesound.figures.style import COLUMN_IN, PAGE_IN, colour_legend, new_figure
from sitesound.sound import Sound

SPECIFIC_SHARE = 0.8
MAX_NUMBERED = 14  # Of a panel's clusters, the largest.


def denoising(machine: str, original: Sound, denoised: Sound) -> Figure:
    figure = new_figure(f"Spectrogram before and after denoising: {machine}", COLUMN_IN * 1.4, 3.6)
    panels = figure.subplots(2, sharex=True, sharey=True)
    levels = [overview(sound, columns=900) for sound in (original, denoised)]
    top = np.percentile(levels[0], 99.9)
    for axes, title, image in zip(panels, ("Original", "Denoised"), levels, strict=True):
        shown = axes.imshow(image, extent=(0, original.duration_s, 0, TOP_HZ / 1000), vmin=top - 65, vmax=top)
        axes.set(title=title, ylabel="Frequency (kHz)")
    panels[1].set_xlabel("Time (s)")
    figure.colorbar(shown, ax=panels, label="Level (dB full scale)")
    return figure


def _principal_plane(features: np.ndarray, cluster: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Frames as points of shape (frames, 2), and the share of the variance between clusters along each axis.

    The plane that spreads the clusters' centres most shows them better than any two singular vectors.
    """
    centred = features - features.mean(axis=0)
    spread = [centred[cluster == k].mean(axis=0) * np.sqrt(np.sum(cluster == k)) for k in np.unique(cluster)]
    _, strengths, directions = np.linalg.svd(spread, full_matrices=False)
    missing = max(0, 2 - len(strengths))
    points = np.pad(centred @ directions[:2].T, ((0, 0), (0, missing)))
    shares = np.pad(np.square(strengths[:2]) / (np.square(strengths).sum() or 1), (0, missing))
    return points / np.maximum(points.std(axis=0), 1e-30), shares


def _number_clusters(axes: Axes, centres: Mapping[int, np.ndarray]) -> None:
    """Numbers stand in the margin, with a line to each centre, so that they hide no frame."""
    by_height = sorted(centres, key=lambda k: centres[k][1])
    heights = (np.arange(len(centres)) + 0.5) / len(centres)
    leader = {"arrowstyle": "-", "linewidth": 0.4, "color": "#444444", "shrinkB": 0, "relpos": (0, 0.5)}
    for k, height in zip(by_height, heights, strict=True):
        axes.plot(*centres[k], marker="+", color="black", markeredgewidth=0.7)
        axes.annotate(
            str(k + 1),
            tuple(centres[k]),
            (1.02, height),
            textcoords="axes fraction",
            va="center",
            arrowprops=leader,
        )


def clusters(machine: str, features: np.ndarray, cluster: np.ndarray, labels: np.ndarray) -> Figure:
    """Training frames in a panel an activity. The arguments have an entry a frame."""
    colours = activity_colours(labels)
    names = [name for name in colours if name in labels]
    counts = np.array([np.bincount(cluster[labels == name], minlength=cluster.max() + 1) for name in names])
    shares = counts / counts.sum(axis=1, keepdims=True)  # (activities, clusters)
    is_specific = shares.max(axis=0) >= SPECIFIC_SHARE * shares.sum(axis=0)
    owners_colours = np.array([colours[name] for name in names])[shares.argmax(axis=0)]
    cluster_colours = np.where(is_specific, owners_colours, GREY)
    points, explained = _principal_plane(features, cluster)

    n_columns = min(len(names), 3)
    n_rows = -(-len(names) // n_columns)
    figure = new_figure(f"Shared and class-specific clusters: {machine}", PAGE_IN, 0.9 + 2.4 * n_rows)
    panels = figure.subplots(n_rows, n_columns, sharex=True, sharey=True, squeeze=False).ravel()
    for axes, name, own in zip(panels, names, shares, strict=False):
        shown = np.flatnonzero(labels == name)[:: max(1, len(labels) // 8000)]
        axes.scatter(*points[shown].T, c=cluster_colours[cluster[shown]], s=3, linewidths=0, rasterized=True)
        numbered = [k for k in np.argsort(-own)[:MAX_NUMBERED].tolist() if own[k] >= 0.01]
        _number_clusters(axes, {k: points[cluster == k].mean(axis=0) for k in numbered})
        axes.set_title(f"Frames labelled {name}")
    for axes in panels[len(names) :]:
        axes.set_axis_off()
    across, up = (
        f"Principal axis {number} of the cluster centres\n({share:.0%} of their variance), in frames' SD"
        for number, share in enumerate(explained, 1)
    )
    figure.supylabel(up, ha="left", multialignment="center")
    for axes in panels[len(names) - n_columns : len(names)]:
        axes.set_xlabel(across)
    colour_legend(figure, {"shared cluster": GREY} | {f"specific to {name}": colours[name] for name in names})
    return figure


def training_histograms(machine: str, vectors: np.ndarray, labels: Sequence[str]) -> Figure:
    """Each activity's mean histogram as bars, with the single training windows as dots."""
    colours = {name: colour for name, colour in activity_colours(labels).items() if name in labels}
    figure = new_figure(f"Training histograms: {machine}", COLUMN_IN * 1.4, 0.9 + 1.1 * len(colours))
    panels = figure.subplots(len(colours), sharex=True, sharey=True)
    numbers = np.arange(vectors.shape[1]) + 1
    for axes, (name, colour) in zip(panels, colours.items(), strict=True):
        own = vectors[np.array(labels) == name]
        axes.bar(numbers, own.mean(axis=0), color=colour)
        some = own[:: max(1, len(own) // 40)]
        axes.scatter(
            numbers + np.linspace(-0.3, 0.3, len(some))[:, None], some, s=2, color="black", linewidths=0
        )
        axes.set_title(f"{name}: mean of {len(own)} windows (bars), and single windows (dots)")
    panels[-1].set(xlabel="Cluster", xticks=numbers[:: -(-len(numbers) // 16)])
    figure.supylabel("Share of a window's frames")
    return figure


def singular_values(machine: str, basis: Mapping[str, np.ndarray]) -> Figure:
    values = basis["singular_values"]
    rank = basis["projection"].shape[1]
    shown = values[: max(60, 2 * rank)] / (values[0] or 1)
    kept = np.square(values[:rank]).sum() / (np.square(values).sum() or 1)
    figure = new_figure(f"Singular values: {machine}", COLUMN_IN, 2.3)
    axes = figure.subplots()
    axes.plot(np.arange(len(shown)) + 1, 20 * np.log10(shown + 1e-6), ".-", color="black")
    axes.axvline(rank + 0.5, color=GREY, linestyle="--", label=f"R = {rank} keeps {kept:.0%} of the energy")
    axes.set(xlabel="Index", ylabel="Relative to the first (dB)")
    axes.legend()
    return figure
