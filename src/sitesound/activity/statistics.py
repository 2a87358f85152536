"""Time, shares, work cycles, utilisation and doubt, from a timeline."""

from typing import NamedTuple

import numpy as np

from sitesound.methods.base import NO_ACTIVITY
from sitesound.models.timeline import Span, Timeline

HOUR_S = 3600
MUCH_UNSURE = 0.25  # The share of a recording from which its unsure labels get a warning.
DOUBT_SPAN_S, N_DOUBTS = 10, 10


class Total(NamedTuple):
    """A work cycle is one unbroken span of an activity."""

    activity: str
    seconds: float
    share: float
    cycles: int
    mean_cycle_s: float
    median_cycle_s: float
    longest_cycle_s: float


class Hour(NamedTuple):
    """Counted from the start of the recording. Utilisation is the share of it that is not unknown."""

    start: float
    end: float
    utilisation: float
    shares: dict[str, float]


def totals(timelines: list[Timeline]) -> list[Total]:
    """A row for every label, whether or not it occurs."""
    lengths: dict[str, list[float]] = {label: [] for label in timelines[0].labels}
    for span in (span for timeline in timelines for span in timeline.spans()):
        lengths[span.label].append(span.end - span.start)
    whole_s, rows = sum(timeline.duration_s for timeline in timelines), []
    for label, own in lengths.items():
        typical = (float(measure(own or [0])) for measure in (np.mean, np.median, np.max))
        rows.append(Total(label, sum(own), sum(own) / whole_s, len(own), *typical))
    return rows


def hours(timeline: Timeline) -> list[Hour]:
    # A recorder's "one hour" often runs a moment over, which is no hour of its own.
    bounds = np.append(np.arange(0, max(1, timeline.duration_s - 1), HOUR_S), timeline.duration_s)
    shares = {}
    for activity in [*range(len(timeline.classes)), NO_ACTIVITY]:
        elapsed = np.cumsum(np.append(0, np.diff(timeline.edges_s) * (timeline.activity == activity)))
        shares[timeline.labels[activity]] = np.diff(np.interp(bounds, timeline.edges_s, elapsed)) / np.diff(
            bounds
        )
    return [
        Hour(start, end, 1 - row[NO_ACTIVITY], dict(zip(shares, row, strict=True)))
        for start, end, *row in np.column_stack([bounds[:-1], bounds[1:], *shares.values()]).tolist()
    ]


def least_certain(timeline: Timeline) -> list[Span]:
    """The short stretches of lowest mean confidence, each with its commonest label, the worst first."""
    firsts = np.flatnonzero(np.diff(timeline.edges_s[:-1] // DOUBT_SPAN_S, prepend=-1))
    stops = np.append(firsts[1:], len(timeline.activity))
    confidence, spans = np.add.reduceat(timeline.confidence, firsts) / (stops - firsts), []
    for index in np.argsort(confidence, kind="stable")[:N_DOUBTS]:
        activities, counts = np.unique(timeline.activity[firsts[index] : stops[index]], return_counts=True)
        start, end = timeline.edges_s[[firsts[index], stops[index]]].tolist()
        spans.append(Span(start, end, timeline.labels[activities[counts.argmax()]], float(confidence[index])))
    return spans


def unsure_warning(name: str, timeline: Timeline) -> str | None:
    share = np.diff(timeline.edges_s)[timeline.unsure].sum() / timeline.duration_s
    if share < MUCH_UNSURE:
        return None
    return (
        f"{name}: the model is unsure of {share:.0%} of it, so its totals may be wrong; "
        "label a few minutes of this recording and train again"
    )
