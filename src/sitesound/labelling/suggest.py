"""The spans most worth hearing: unlike one another, unlike what is labelled, and in doubt."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sitesound.labelling.sketch import Sketch
from sitesound.methods.kernels import squared_distances

# Beyond this distance a span is simply new. Without the limit, every freak noise would come before the work.
NEW_DISTANCE = 1.5
LEAST_DOUBT = 0.05  # So that a sure but unheard sound still gets its turn.
N_RIVALS = 16  # Of the worthiest spans, the one that stands for most others is taken.
MAX_COMPARED = 2000
ROWS_AT_ONCE = 4096


class Suggestion(NamedTuple):
    recording: int
    start: float
    end: float


def suggestions(
    sketches: Sequence[Sketch], *, doubt: np.ndarray | None = None, heard: np.ndarray | None = None
) -> Iterator[Suggestion]:
    """The best first. `doubt` and the mask `heard` have an entry for each span of all the sketches."""
    rows = np.concatenate([sketch.rows for sketch in sketches])
    recording = np.repeat(np.arange(len(sketches)), [len(sketch.rows) for sketch in sketches])
    starts = np.concatenate([sketch.edges_s[:-1] for sketch in sketches])
    ends = np.concatenate([sketch.edges_s[1:] for sketch in sketches])
    weight = np.ones(len(rows)) if doubt is None else doubt + LEAST_DOUBT
    is_open = np.ones(len(rows), bool) if heard is None else ~heard
    gap = _squared_gap(rows, rows[~is_open][-MAX_COMPARED:])
    while is_open.any():
        chosen = _most_telling(rows, np.where(is_open, weight * gap, -1), weight, gap)
        yield Suggestion(int(recording[chosen]), float(starts[chosen]), float(ends[chosen]))
        is_open[chosen] = False
        gap = np.minimum(gap, _squared_gap(rows, rows[[chosen]]))


def _squared_gap(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From each row to the nearest of the others, up to NEW_DISTANCE."""
    others = others.astype(np.float32)
    parts = (
        rows[first : first + ROWS_AT_ONCE].astype(np.float32) for first in range(0, len(rows), ROWS_AT_ONCE)
    )
    return np.concatenate(
        [squared_distances(part, others).min(axis=1, initial=NEW_DISTANCE**2) for part in parts]
    )


def _most_telling(rows: np.ndarray, worth: np.ndarray, weight: np.ndarray, gap: np.ndarray) -> int:
    """Among the worthiest spans, the one whose label would tell most about the others."""
    threshold = max(0, np.sort(worth)[-min(N_RIVALS, len(worth))])
    worthiest = np.flatnonzero(worth >= threshold)
    rivals = worthiest[:: max(1, len(worthiest) // N_RIVALS)]  # At first, all are equally new.
    compared = slice(None, None, max(1, len(rows) // MAX_COMPARED))
    distances = squared_distances(rows[rivals].astype(np.float32), rows[compared].astype(np.float32))
    gains = np.maximum(gap[compared] - distances, 0) @ weight[compared]
    return int(rivals[gains.argmax()])


def within_budget(ranked: Iterator[Suggestion], seconds: float) -> list[Suggestion]:
    """The first ones, with the last cut short to fit."""
    kept = []
    while seconds > 1e-6 and (span := next(ranked, None)):
        kept.append(span._replace(end=min(span.end, span.start + seconds)))
        seconds -= span.end - span.start
    return kept
