"""A recording as a row of features for each short span, small enough to hold a week of them."""

from functools import cache
from typing import NamedTuple

import numpy as np

from sitesound.dsp.framing import FrameStream, cut_windows
from sitesound.inputs.windows import window_edges
from sitesound.methods.base import Arrays
from sitesound.methods.foreground import summaries
from sitesound.methods.foreground.likeness import likeness_scale, scaled
from sitesound.methods.foreground.method import span_in_steps
from sitesound.methods.foreground.spectra import FULL_BAND_RATE_HZ
from sitesound.models.timeline import Timeline

SPAN_S = 5.0  # The median length of a real activity.


class Sketch(NamedTuple):
    edges_s: np.ndarray  # (spans + 1,)
    rows: np.ndarray  # (spans, features). Unrelated sounds are about 1 apart.

    def doubt(self, timeline: Timeline) -> np.ndarray:
        """For each span, 1 minus its mean confidence."""
        elapsed = np.append(0, np.cumsum((1 - timeline.confidence) * np.diff(timeline.edges_s)))
        return np.diff(np.interp(self.edges_s, timeline.edges_s, elapsed)) / np.diff(self.edges_s)


NO_SKETCH = Sketch(np.zeros(1), np.zeros((0, sum(map(len, summaries.COLUMNS.values()))), np.float16))


@cache
def _scale() -> Arrays:
    return likeness_scale(
        summaries.group_weights(summaries.COLUMNS), FULL_BAND_RATE_HZ, span_in_steps(SPAN_S)
    )


def sketch(patches: FrameStream, duration_s: float) -> Sketch:
    edges_s = window_edges(duration_s, SPAN_S)
    batches = summaries.batches(cut_windows(patches, edges_s), stride=1, reach=0)
    rows = [scaled(_scale(), batch.summaries).astype(np.float16) for batch in batches]
    return Sketch(edges_s, np.concatenate(rows))
