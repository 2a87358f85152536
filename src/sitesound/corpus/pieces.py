"""Short pieces of the labelled audio, held in memory one at a time, to make altered copies from."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from sitesound.dsp.spans import read_spans
from sitesound.methods.folds import balanced_sample
from sitesound.sound import Resampled, Samples, Sound

PIECE_S = 15
MARGIN_S = 1.5  # So that the features at a piece's ends have their context.


class Piece(NamedTuple):
    rows: pd.DataFrame  # Its windows, of one recording and in order.
    start_s: float
    audio: Samples


def pieces(
    rows: pd.DataFrame, audio_of: Callable[[int], Sound], *, rate_hz: int, limit_s: float
) -> Iterator[Piece]:
    """Pieces that cover these rows of a window table, or about `limit_s` of them spread over all labels."""
    groups = [group for _, group in rows.groupby(["recording", rows["start"] // PIECE_S])]
    total_s = (rows["end"] - rows["start"]).sum()
    counts = rows["label"].value_counts()
    rarest = np.array([min(group["label"].unique(), key=counts.get) for group in groups])
    chosen = [groups[index] for index in balanced_sample(rarest, int(len(groups) * limit_s / total_s))]
    by_recording: dict[int, list[pd.DataFrame]] = {}
    for group in chosen:
        by_recording.setdefault(int(group["recording"].iloc[0]), []).append(group)
    for recording, own in by_recording.items():
        spans_s = [
            (max(0, group["start"].iloc[0] - MARGIN_S), group["end"].iloc[-1] + MARGIN_S) for group in own
        ]
        for group, (start_s, _), audio in zip(
            own, spans_s, read_spans(audio_of(recording), spans_s), strict=True
        ):
            yield Piece(group, start_s, _within(audio, rate_hz))


def _within(audio: Samples, rate_hz: int) -> Samples:
    if audio.rate <= rate_hz or not len(samples := Resampled(audio, rate_hz).read()):
        return audio
    return Samples(samples, rate_hz)
