"""The grid of windows over a recording, and the label of each."""

from collections.abc import Sequence

import numpy as np

from sitesound.inputs.intervals import Interval

ROUNDING_S = 0.005  # A label may miss this much of a window, as when a duration is typed to 0.01 s.


def window_edges(duration_s: float, window_s: float) -> np.ndarray:
    """Edges in seconds. A last piece under half a window joins the one before; there is always one window."""
    count = max(1, int(duration_s / window_s + 0.5))
    return np.append(np.round(np.arange(count) * window_s, 6), duration_s)


def window_labels(edges_s: np.ndarray, intervals: Sequence[Interval]) -> list[str]:
    """The label that covers the whole of each window, or "". The intervals are disjoint and in order."""
    spans: list[Interval] = []
    for interval in intervals:
        if spans and spans[-1].label == interval.label and interval.start - spans[-1].end <= ROUNDING_S:
            interval = interval._replace(start=spans.pop().start)
        spans.append(interval)
    labels = [""] * (len(edges_s) - 1)
    for start, end, label in spans:
        first = int(np.searchsorted(edges_s, start - ROUNDING_S))
        stop = max(first, int(np.searchsorted(edges_s, end + ROUNDING_S, side="right")) - 1)
        labels[first:stop] = [label] * (stop - first)
    return labels
