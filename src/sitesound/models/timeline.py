"""What a model says about one recording."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sitesound.names import UNKNOWN

if TYPE_CHECKING:
    import pandas as pd

SURE = 0.7  # A label with less confidence than this counts as unsure.


class Span(NamedTuple):
    start: float
    end: float
    label: str
    confidence: float


@dataclass(frozen=True)
class Timeline:
    """Windows that cover a recording without gaps. An `activity` indexes `labels`, so -1 is unknown."""

    classes: list[str]
    edges_s: np.ndarray
    activity: np.ndarray
    confidence: np.ndarray
    at_onsets: bool = False  # Each window is then an event of its own, such as one blow of a hammer.

    @property
    def labels(self) -> list[str]:
        return [*self.classes, UNKNOWN]

    @property
    def duration_s(self) -> float:
        return float(self.edges_s[-1])

    @property
    def unsure(self) -> np.ndarray:
        """Whether each window's label is unsure."""
        return self.confidence < SURE

    def table(self) -> "pd.DataFrame":
        """The spans, with the columns start, end, label and confidence."""
        import pandas as pd

        return pd.DataFrame(self.spans())

    def spans(self) -> list[Span]:
        """Unbroken stretches of one label, each with its mean confidence."""
        firsts = np.flatnonzero(self.at_onsets | (np.diff(self.activity, prepend=-2) != 0))
        confidence = np.add.reduceat(self.confidence, firsts) / np.diff(firsts, append=len(self.activity))
        edges = [*self.edges_s[firsts].tolist(), self.duration_s]
        names = self.labels
        labels = [names[index] for index in self.activity[firsts]]
        return list(map(Span, edges, edges[1:], labels, confidence.tolist()))
