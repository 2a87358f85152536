"""Totals by activity, and the least certain spans, of timelines."""

from collections.abc import Mapping, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from sitesound.activity.cycles import work_cycles
from sitesound.activity.roles import assign_roles
from sitesound.inputs.intervals import Interval
from sitesound.models.timeline import Span, Timeline

DOUBT_SPAN_S = 10
N_DOUBTS = 10


class Total(NamedTuple):
    """A span is an unbroken time of the activity. A cycle runs from one start of it to the next."""

    activity: str
    seconds: float
    share: float
    cycles: int
    mean_cycle_s: float
    median_cycle_s: float
    longest_cycle_s: float
    spans: int
    mean_span_s: float
    median_span_s: float
    longest_span_s: float
    unsure_s: float
    role: str


def totals(
    timelines: Sequence[Timeline],
    roles: Mapping[str, str] | None = None,
    cycles: Sequence[Interval] | None = None,
) -> list[Total]:
    """A row for every label, whether or not it occurs. Give `cycles` if they run on into other files."""
    labels = timelines[0].labels
    roles = roles or assign_roles(labels)
    if cycles is None:
        cycles = [
            cycle for own in timelines for cycle in work_cycles(own.spans(), roles, events=own.at_onsets)
        ]
    spans = [span for timeline in timelines for span in timeline.spans()]
    whole_s = sum(timeline.duration_s for timeline in timelines)
    unsure_s = sum(
        np.bincount(own.activity % len(labels), np.diff(own.edges_s) * own.unsure, len(labels))
        for own in timelines
    )
    rows = []
    for label, own_unsure_s in zip(labels, np.asarray(unsure_s).tolist(), strict=True):
        spans_s = [span.end - span.start for span in spans if span.label == label]
        cycles_s = [cycle.end - cycle.start for cycle in cycles if cycle.label == label]
        seconds = sum(spans_s)
        figures = (*_count_and_lengths(cycles_s), *_count_and_lengths(spans_s))
        rows.append(Total(label, seconds, seconds / whole_s, *figures, own_unsure_s, roles[label]))
    return rows


def _count_and_lengths(lengths_s: list[float]) -> tuple[int, float, float, float]:
    """Their number, mean, median and maximum."""
    if not lengths_s:
        return 0, 0.0, 0.0, 0.0
    return len(lengths_s), fmean(lengths_s), median(lengths_s), max(lengths_s)


def least_certain(timeline: Timeline) -> list[Span]:
    """The short stretches of lowest mean confidence, each with its commonest label, the worst first."""
    firsts = np.flatnonzero(np.diff(timeline.edges_s[:-1] // DOUBT_SPAN_S, prepend=-1))
    stops = np.append(firsts[1:], len(timeline.activity))
    confidence = np.add.reduceat(timeline.confidence, firsts) / (stops - firsts)
    spans = []
    for index in np.argsort(confidence, kind="stable")[:N_DOUBTS]:
        # Unknown is -1, so all move up by one to be counted.
        commonest = np.bincount(timeline.activity[firsts[index] : stops[index]] + 1).argmax() - 1
        start, end = timeline.edges_s[[firsts[index], stops[index]]].tolist()
        spans.append(Span(start, end, timeline.labels[commonest], float(confidence[index])))
    return spans
