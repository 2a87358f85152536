"""Work cycles: from one start of an activity to its next, within a working stretch."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sitesound.activity.roles import WORKING
from sitesound.inputs.intervals import Interval

# A longer time without work ends a working stretch. A shorter one is a hesitation inside a cycle.
LONGEST_PAUSE_S = 5


def work_cycles(
    spans: Iterable[Sequence[Any]], roles: Mapping[str, str], *, events: bool = False
) -> list[Interval]:
    """Every whole cycle, labelled with the activity that opens and closes it, in the order of their ends.

    `spans` begin with start, end and label, and are disjoint and in order. Time between them is a pause.
    An activity that goes on after a pause has not started again. Spans that are `events`, such as a
    hammer's blows, already run from one onset to the next, so each is a cycle.
    """
    intervals = [Interval(*span[:3]) for span in spans]
    if events:
        return intervals
    cycles = []
    last_starts: dict[str, float] = {}  # Of each activity, in the present stretch.
    previous: Interval | None = None
    for span in intervals:
        if roles[span.label] != WORKING:
            continue
        if previous and span.start - previous.end > LONGEST_PAUSE_S:
            last_starts.clear()
            previous = None
        if not previous or previous.label != span.label:
            if span.label in last_starts:
                cycles.append(Interval(last_starts[span.label], span.start, span.label))
            last_starts[span.label] = span.start
        previous = span
    return cycles
