"""Cutting timelines, and keeping them small."""

from dataclasses import replace

import numpy as np

from sitesound.models.timeline import Span, Timeline

SLIVER_S = 1e-3  # A cut this near to a window's edge is taken to be on it.


def excerpt(timeline: Timeline, start_s: float, length_s: float) -> Timeline:
    """A part of a timeline, with times from the part's start."""
    edges_s = timeline.edges_s
    first = int(np.searchsorted(edges_s[1:-1], start_s + SLIVER_S, side="right"))
    stop = max(first, int(np.searchsorted(edges_s[1:-1], start_s + length_s - SLIVER_S))) + 1
    return replace(
        timeline,
        edges_s=np.concatenate([[0], np.round(edges_s[first + 1 : stop] - start_s, 6), [length_s]]),
        activity=timeline.activity[first:stop],
        confidence=timeline.confidence[first:stop],
    )


def condensed(timeline: Timeline) -> Timeline:
    """One window for each stretch of one label that is all sure or all unsure. Every total stays the same."""
    changes = (np.diff(timeline.activity) != 0) | np.diff(timeline.unsure) | timeline.at_onsets
    firsts = np.flatnonzero(np.append(True, changes))
    # Rounding must not carry a mean over the limit of sureness.
    lowest = np.minimum.reduceat(timeline.confidence, firsts)
    highest = np.maximum.reduceat(timeline.confidence, firsts)
    return replace(
        timeline,
        edges_s=np.append(timeline.edges_s[firsts], timeline.duration_s),
        activity=timeline.activity[firsts],
        confidence=np.clip(_mean_confidence(timeline, firsts), lowest, highest).astype(float),
    )


def timed_spans(timeline: Timeline) -> list[Span]:
    """Spans with their confidence averaged over time, as windows of unequal length need."""
    spans = timeline.spans()
    firsts = np.searchsorted(timeline.edges_s, [span.start for span in spans])
    means = _mean_confidence(timeline, firsts).tolist()
    return [span._replace(confidence=mean) for span, mean in zip(spans, means, strict=True)]


def _mean_confidence(timeline: Timeline, firsts: np.ndarray) -> np.ndarray:
    """For the groups of windows that begin at these indices."""
    lengths_s = np.maximum(np.diff(timeline.edges_s), 1e-9)
    return np.add.reduceat(timeline.confidence * lengths_s, firsts) / np.add.reduceat(lengths_s, firsts)
