"""Unbroken recordings, laid out along the clock so that no moment counts twice."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import NamedTuple

from sitesound.activity.chains import Chain, chains
from sitesound.activity.store import Labelled
from sitesound.inputs.clock.starts import Zones

ROUNDING_S = 1  # Stamps are whole seconds, so a file that is nearer than this to the last one touches it.


class Laid(NamedTuple):
    """A file on the clock. It counts from `counted_from_s`, which is later where another file overlaps."""

    file: Labelled
    start_s: float
    counted_from_s: float
    end_s: float


@dataclass(frozen=True)
class Run:
    """Consecutive files. Times are seconds since 1970, or from the start of a lone file with no clock."""

    files: list[Laid]
    has_clock: bool
    zone: tzinfo | None = None

    @property
    def start_s(self) -> float:
        return self.files[0].counted_from_s

    @property
    def end_s(self) -> float:
        return self.files[-1].end_s


class Layout(NamedTuple):
    runs: list[Run]  # Those with a clock come first, in order.
    overlapped: list[tuple[Labelled, float]]  # Files, with their seconds that another recorder covers.


def lay_out(files: Sequence[Labelled], zones: Zones) -> Layout:
    """Where recorders overlap, the one that was already running counts."""
    by_clip = {id(file.clip): file for file in files}
    layout = Layout([], [])
    covered_s = -math.inf
    found = chains((file.clip for file in files), zones)
    for chain in sorted(found, key=lambda chain: (chain[0].start.epoch_s, -chain[-1].end_s)):
        others_end_s = covered_s
        laid = []
        for placed, start_s in zip(chain, _touching_starts(chain), strict=True):
            file = by_clip[id(placed.clip)]
            end_s = start_s + placed.clip.duration_s
            if (hidden_s := min(end_s, others_end_s) - start_s) > ROUNDING_S:
                layout.overlapped.append((file, hidden_s))
            if end_s > covered_s + 1e-3:
                laid.append(Laid(file, start_s, max(start_s, covered_s), end_s))
                covered_s = end_s
        if laid:
            layout.runs.append(Run(laid, has_clock=True, zone=chain[0].start.zone))
    for file in files:
        if not file.clip.stamp:
            duration_s = next(iter(file.timelines.values())).duration_s
            layout.runs.append(Run([Laid(file, 0, 0, duration_s)], has_clock=False))
    return layout


def _touching_starts(chain: Chain) -> Iterable[float]:
    """Each file begins where the last one ended, until drift has carried that away from its stamp."""
    end_s = -math.inf
    for placed in chain:
        start_s = end_s if abs(placed.start.epoch_s - end_s) < ROUNDING_S else placed.start.epoch_s
        yield start_s
        end_s = start_s + placed.clip.duration_s
