"""When things happen in a generated recording: labelled segments, and the events inside them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sitesound.inputs.intervals import Interval

ACTIVITIES = ("major", "minor")


def segments(
    labels: Sequence[str], rng: np.random.Generator, *, duration_s: float, length_s: Sequence[float]
) -> list[Interval]:
    """Back-to-back segments that fill at least `duration_s`. Each label is among the least used others."""
    schedule: list[Interval] = []
    uses: Counter[str] = Counter()
    end = 0.0
    label = ""
    while end < duration_s:
        fewest = min(uses[name] for name in labels if name != label)
        label = str(rng.choice([name for name in labels if name != label and uses[name] == fewest]))
        schedule.append(Interval(end, round(end + rng.uniform(length_s[0], length_s[1]), 1), label))
        uses[label] += 1
        end = schedule[-1].end
    return schedule


def events(
    segment: Interval,
    rate: float,
    rng: np.random.Generator,
    *,
    mean_gap_s: float,
    draw: Callable[[], np.ndarray],
) -> Iterator[tuple[int, np.ndarray]]:
    """Events from `draw` after exponential gaps, cut off at the segment's end, each with its first index."""
    at = int(segment.start * rate)
    stop = int(segment.end * rate)
    while (at := at + int(rng.exponential(mean_gap_s) * rate)) < stop:
        event = draw()[: stop - at]
        yield at, event
        at += len(event)


def mean_gap(length_s: Sequence[float], share: float) -> float:
    """The mean gap at which events of these lengths fill `share` of the time."""
    return float(np.mean(length_s)) * (1 - share) / share


def wander(n: int, correlation_steps: float, rng: np.random.Generator) -> np.ndarray:
    """A random curve of unit variance that forgets its past over about `correlation_steps`."""
    if correlation_steps <= 1:
        return rng.standard_normal(n)
    position = np.arange(n) / correlation_steps
    knots = rng.standard_normal(int(position[-1]) + 2)
    index = position.astype(int)
    angle = np.pi / 2 * (position - index)
    return knots[index] * np.cos(angle) + knots[index + 1] * np.sin(angle)
