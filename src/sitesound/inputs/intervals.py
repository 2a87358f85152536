"""Labelled intervals, and the rules for those that overlap."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple


class Interval(NamedTuple):
    start: float
    end: float
    label: str


def resolve_overlaps(intervals: Iterable[Interval]) -> tuple[list[Interval], float]:
    """Merge overlaps within a class, and leave out time that has two classes.

    Returns disjoint intervals in order, and the seconds left out. Intervals that only touch stay apart.
    """
    edges = sorted(edge for a, b, label in intervals if b > a for edge in ((a, 1, label), (b, -1, label)))
    resolved: list[Interval] = []
    active: Counter[str] = Counter()
    contested_s = before = 0.0
    continuing = False
    for time, changes in groupby(edges, key=lambda edge: edge[0]):
        if len(active) == 1:
            resolved.append(Interval(resolved.pop().start if continuing else before, time, *active))
        elif active:
            contested_s += time - before
        continuing = len(active) == 1
        for _, step, label in changes:  # Ends sort before starts.
            active[label] += step
            if not active[label]:
                del active[label]
                continuing = False
        before = time
    return resolved, contested_s
